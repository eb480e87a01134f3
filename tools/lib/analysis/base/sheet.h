/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How tables leave the analysis. A program embeds a struct sheet, and is given
 * each table's rows as typed cells, to write or show as it likes.
 *
 * A cell has a key for programs to read, and a heading for people. One that is
 * meant for only one of the two has NULL for the other. Every row of a table
 * has the same headings in the same order.
 */
#ifndef FIELDTRACE_ANALYSIS_SHEET_H
#define FIELDTRACE_ANALYSIS_SHEET_H

#include "tools/lib/util/table.h"

enum cell_kind {
	CELL_UNKNOWN,
	CELL_TEXT,		/* text, which is printable */
	CELL_COUNT,		/* number */
	CELL_BYTES,		/* number */
	CELL_FAULTS,		/* number, of something that is normally zero */
	CELL_HEX,		/* number, which people know by its hex digits */
	CELL_FLAG,		/* number: 0 or 1 */
	CELL_DURATION,		/* time, in ns */
	CELL_MOMENT,		/* time, on a file's clock */
	CELL_RATE,		/* real, per second */
	CELL_BYTE_RATE,		/* real, bytes per second */
	CELL_SHARE,		/* real, from 0 to 1 */
	/* The cells between a beginning and its end are the parts of one value. */
	CELL_BEGIN_GROUP,	/* they have keys */
	CELL_END_GROUP,
	CELL_BEGIN_LIST,	/* they have none */
	CELL_END_LIST,
};

/* Its key and text last only as long as the call that is given it. */
struct cell {
	enum cell_kind kind;
	const char *key, *heading;
	int digits;		/* of CELL_HEX */
	union {
		const char *text;
		u64 number;
		s64 time;
		double real;
	};
};

struct sheet {
	/* A table begins. With no @key, programs take its rows for more of the table before. */
	void (*begin)(struct sheet *sheet, const char *key, const char *title);
	/* A row begins. If this returns false, it gets no cells. */
	bool (*row)(struct sheet *sheet);
	void (*cell)(struct sheet *sheet, const struct cell *cell);
	/* Rows that have nothing but zeros to say are wanted too. */
	bool every_row;
};

/* The rest is for families. */

static inline void sheet_begin(struct sheet *sheet, const char *key, const char *title)
{
	sheet->begin(sheet, key, title);
}

static inline bool sheet_row(struct sheet *sheet)
{
	return sheet->row(sheet);
}

/* Pointers to a table's entries, in order; @compare gets pointers to those. Free the array. */
void **sheet_sort(const struct table *table, int (*compare)(const void *, const void *));

/* One cell each. NULL text, a negative duration, a rate over no time and a NaN are unknown. */
void sheet_text(struct sheet *sheet, const char *key, const char *heading, const char *text);
void sheet_unknown(struct sheet *sheet, const char *key, const char *heading);
void sheet_count(struct sheet *sheet, const char *key, const char *heading, u64 count);
void sheet_bytes(struct sheet *sheet, const char *key, const char *heading, u64 bytes);
void sheet_faults(struct sheet *sheet, const char *key, const char *heading, u64 count);
void sheet_hex(struct sheet *sheet, const char *key, const char *heading, u32 value, int digits);
void sheet_flag(struct sheet *sheet, const char *key, const char *heading, bool set);
void sheet_duration(struct sheet *sheet, const char *key, const char *heading, s64 ns);
void sheet_moment(struct sheet *sheet, const char *key, const char *heading, s64 time);
void sheet_rate(struct sheet *sheet, const char *key, const char *heading, double count, s64 ns);
void sheet_byte_rate(struct sheet *sheet, const char *key, const char *heading, double bytes, s64 ns);
void sheet_share(struct sheet *sheet, const char *key, const char *heading, double share);

/* One of the four kinds of cell that begin and end a group or a list. An end has no @key. */
void sheet_nest(struct sheet *sheet, const char *key, enum cell_kind kind);

#endif
