// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "tools/lib/analysis/sheet.h"
#include "tools/lib/analysis/words.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

static size_t rows_shown(const struct sheet *sheet)
{
	return sheet->rows < sheet->limit ? sheet->rows : sheet->limit;
}

/* With no @cells, the headings. */
static void print_row(struct sheet *sheet, char *const *cells)
{
	int gap = 0;

	for (unsigned int i = 0; i < SHEET_COLUMNS; i++) {
		const struct sheet_column *column = &sheet->columns[i];
		const char *text = cells ? cells[i] ?: "-" : column->heading;
		int spare;

		if (!column->used)
			continue;
		spare = column->width - (int)strlen(text);
		output_printf(sheet->out, "%*s%s", gap + 2 + (column->left ? 0 : spare), "", text);
		gap = column->left ? spare : 0;
	}
	output_printf(sheet->out, "\n");
}

static void end_table(struct sheet *sheet)
{
	size_t shown = rows_shown(sheet);

	if (sheet->title && shown) {
		output_printf(sheet->out, "\n%s\n", sheet->title);
		print_row(sheet, NULL);
	}
	for (size_t row = 0; row < shown; row++) {
		if (sheet->title)
			print_row(sheet, sheet->cells[row]);
		for (unsigned int i = 0; i < SHEET_COLUMNS; i++)
			free(sheet->cells[row][i]);
	}
	if (sheet->rows > shown)
		output_printf(sheet->out, "  and %zu more, which --all shows\n", sheet->rows - shown);
	free(sheet->cells);
	sheet->cells = NULL;
	sheet->rows = 0;
	memset(sheet->columns, 0, sizeof(sheet->columns));
}

static void end_array(struct sheet *sheet)
{
	output_printf(sheet->out, "%s]", sheet->rows ? "}\n" : "");
	sheet->rows = 0;
}

void sheet_begin(struct sheet *sheet, const char *key, const char *title)
{
	if (!sheet->json) {
		end_table(sheet);
		sheet->title = title;
	} else if (key) {
		if (sheet->open)
			end_array(sheet);
		output_printf(sheet->out, "%s\"%s\":[", sheet->open ? ",\n" : "{", key);
		sheet->open = true;
	}
}

void sheet_finish(struct sheet *sheet)
{
	if (sheet->json) {
		end_array(sheet);
		output_printf(sheet->out, "}\n");
	} else {
		end_table(sheet);
	}
}

bool sheet_row(struct sheet *sheet)
{
	size_t row = sheet->rows++;

	sheet->column = 0;
	sheet->comma = false;
	if (sheet->json) {
		output_printf(sheet->out, "%s\n{", row ? "}," : "");
		return true;
	}
	if (row >= sheet->limit)
		return false;
	sheet->cells = xgrow(sheet->cells, row, sizeof(*sheet->cells));
	memset(sheet->cells[row], 0, sizeof(*sheet->cells));
	return true;
}

void **sheet_sort(const struct table *table, int (*compare)(const void *, const void *))
{
	void **entries = xcalloc(table->count + 1, sizeof(*entries));

	for (u32 i = 0; i < table->count; i++)
		entries[i] = table_at(table, i);
	qsort(entries, table->count, sizeof(*entries), compare);
	return entries;
}

void sheet_line(struct sheet *sheet, const char *format, ...)
{
	va_list args;
	char *line;

	if (sheet->json)
		return;
	va_start(args, format);
	line = xvasprintf(format, args);
	va_end(args);
	output_printf(sheet->out, "%s\n", line);
	free(line);
}

static void put_cell(struct sheet *sheet, const char *heading, const char *text, bool left)
{
	struct sheet_column *column;

	if (!heading)
		return;
	assert(sheet->column < SHEET_COLUMNS);
	column = &sheet->columns[sheet->column];
	if (!column->heading)
		*column = (struct sheet_column){ .heading = heading, .width = strlen(heading) };
	if (text) {
		sheet->cells[sheet->rows - 1][sheet->column] = xstrndup(text, strlen(text));
		column->used = true;
		column->left = left;
		if ((int)strlen(text) > column->width)
			column->width = strlen(text);
	}
	sheet->column++;
}

/* Returns where the value goes. */
static char *put_key(struct sheet *sheet, const char *key)
{
	char *p = output_room(sheet->out);

	if (sheet->comma)
		*p++ = ',';
	sheet->comma = true;
	if (!key)
		return p;
	*p++ = '"';
	return ft_put_literal(ft_put_bytes(p, key, strlen(key)), "\":");
}

void sheet_unknown(struct sheet *sheet, const char *key, const char *heading)
{
	if (!sheet->json)
		put_cell(sheet, heading, NULL, false);
	else if (key)
		sheet->out->at = ft_put_literal(put_key(sheet, key), "null");
}

void sheet_text(struct sheet *sheet, const char *key, const char *heading, const char *text)
{
	if (!text)
		sheet_unknown(sheet, key, heading);
	else if (!sheet->json)
		put_cell(sheet, heading, text, true);
	else if (key)
		sheet->out->at = json_put_string(put_key(sheet, key), text,
						 strnlen(text, OUTPUT_ROOM_MAX / 8));
}

void sheet_count(struct sheet *sheet, const char *key, const char *heading, u64 count)
{
	if (!sheet->json)
		put_cell(sheet, heading, words("%llu", count).text, false);
	else if (key)
		sheet->out->at = ft_put_dec(put_key(sheet, key), count);
}

void sheet_faults(struct sheet *sheet, const char *key, const char *heading, u64 count)
{
	if (count || sheet->json)
		sheet_count(sheet, key, heading, count);
	else
		sheet_unknown(sheet, key, heading);
}

void sheet_hex(struct sheet *sheet, const char *key, const char *heading, u32 value, int digits)
{
	if (sheet->json)
		sheet_count(sheet, key, heading, value);
	else
		put_cell(sheet, heading, words("0x%0*x", digits, value).text, true);
}

void sheet_flag(struct sheet *sheet, const char *key, const char *heading, bool set)
{
	if (!sheet->json)
		put_cell(sheet, heading, set ? "yes" : NULL, true);
	else if (key)
		sheet->out->at = stpcpy(put_key(sheet, key), set ? "true" : "false");
}

void sheet_duration(struct sheet *sheet, const char *key, const char *heading, s64 ns)
{
	if (ns < 0)
		sheet_unknown(sheet, key, heading);
	else if (sheet->json)
		sheet_count(sheet, key, heading, ns);
	else
		put_cell(sheet, heading, as_time(ns).text, false);
}

void sheet_moment(struct sheet *sheet, const char *key, const char *heading, s64 time)
{
	char text[TIME_TEXT_MAX + 1];

	*time_put(text, time) = '\0';
	if (!sheet->json)
		put_cell(sheet, heading, text, false);
	else if (key)
		sheet->out->at = stpcpy(put_key(sheet, key), text);
}

static void put_real(struct sheet *sheet, const char *key, const char *heading, double value,
		     double scale, const char *unit)
{
	double shown = value * scale;
	int decimals = shown > 0 && shown < 0.1 ? 3 : shown < 99.95;

	if (!isfinite(value))
		sheet_unknown(sheet, key, heading);
	else if (!sheet->json)
		put_cell(sheet, heading, words("%.*f%s", decimals, shown, unit).text, false);
	else if (key)
		sheet->out->at = json_put_real(put_key(sheet, key), value);
}

void sheet_rate(struct sheet *sheet, const char *key, const char *heading, double count, s64 ns)
{
	put_real(sheet, key, heading, ns > 0 ? count * NSEC_PER_SEC / ns : NAN, 1, "");
}

void sheet_share(struct sheet *sheet, const char *key, const char *heading, double share)
{
	put_real(sheet, key, heading, share, 100, "%");
}

void sheet_nest(struct sheet *sheet, const char *key, char bracket)
{
	if (sheet->json) {
		sheet->out->at = ft_put_bytes(put_key(sheet, key), &bracket, 1);
		sheet->comma = false;
	}
}

void sheet_unnest(struct sheet *sheet, char bracket)
{
	if (sheet->json) {
		output_write(sheet->out, &bracket, 1);
		sheet->comma = true;
	}
}
