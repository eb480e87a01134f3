// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/analysis/base/sheet.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* The arguments after @kind set the cell's value. */
#define GIVE(kind, ...)	sheet->cell(sheet, &(struct cell){ kind, key, heading, __VA_ARGS__ })

void **sheet_sort(const struct table *table, int (*compare)(const void *, const void *))
{
	void **entries = xcalloc(table->count + 1, sizeof(*entries));

	for (u32 i = 0; i < table->count; i++)
		entries[i] = table_at(table, i);
	qsort(entries, table->count, sizeof(*entries), compare);
	return entries;
}

void sheet_unknown(struct sheet *sheet, const char *key, const char *heading)
{
	GIVE(CELL_UNKNOWN, .number = 0);
}

void sheet_text(struct sheet *sheet, const char *key, const char *heading, const char *text)
{
	GIVE(text ? CELL_TEXT : CELL_UNKNOWN, .text = text);
}

void sheet_count(struct sheet *sheet, const char *key, const char *heading, u64 count)
{
	GIVE(CELL_COUNT, .number = count);
}

void sheet_bytes(struct sheet *sheet, const char *key, const char *heading, u64 bytes)
{
	GIVE(CELL_BYTES, .number = bytes);
}

void sheet_faults(struct sheet *sheet, const char *key, const char *heading, u64 count)
{
	GIVE(CELL_FAULTS, .number = count);
}

void sheet_hex(struct sheet *sheet, const char *key, const char *heading, u32 value, int digits)
{
	GIVE(CELL_HEX, .digits = digits, .number = value);
}

void sheet_flag(struct sheet *sheet, const char *key, const char *heading, bool set)
{
	GIVE(CELL_FLAG, .number = set);
}

void sheet_duration(struct sheet *sheet, const char *key, const char *heading, s64 ns)
{
	GIVE(ns < 0 ? CELL_UNKNOWN : CELL_DURATION, .time = ns);
}

void sheet_moment(struct sheet *sheet, const char *key, const char *heading, s64 time)
{
	GIVE(CELL_MOMENT, .time = time);
}

void sheet_rate(struct sheet *sheet, const char *key, const char *heading, double count, s64 ns)
{
	double rate = ns > 0 ? count * NSEC_PER_SEC / ns : NAN;

	GIVE(isfinite(rate) ? CELL_RATE : CELL_UNKNOWN, .real = rate);
}

void sheet_byte_rate(struct sheet *sheet, const char *key, const char *heading, double bytes, s64 ns)
{
	GIVE(ns > 0 ? CELL_BYTE_RATE : CELL_UNKNOWN, .real = ns > 0 ? bytes * NSEC_PER_SEC / ns : 0);
}

void sheet_share(struct sheet *sheet, const char *key, const char *heading, double share)
{
	GIVE(isfinite(share) ? CELL_SHARE : CELL_UNKNOWN, .real = share);
}

void sheet_nest(struct sheet *sheet, const char *key, enum cell_kind kind)
{
	sheet->cell(sheet, &(struct cell){ .kind = kind, .key = key });
}
