/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writes rows of cells either as aligned tables or as one JSON object of arrays.
 * A cell has a key for JSON and a heading for text, and is left out where it
 * has NULL. Text also leaves out columns that hold nothing but "-".
 */
#ifndef FIELDTRACE_SUMMARY_SHEET_H
#define FIELDTRACE_SUMMARY_SHEET_H

#include "tools/lib/util/output.h"
#include "tools/lib/util/table.h"

#define SHEET_COLUMNS	20

struct sheet_column {
	const char *heading;
	bool left, used;
	int width;
};

struct sheet {
	struct output *out;
	bool json;
	size_t limit;		/* rows in a table of text */

	const char *title;
	bool open;
	size_t rows;
	bool comma;
	unsigned int column;
	struct sheet_column columns[SHEET_COLUMNS];
	char *(*cells)[SHEET_COLUMNS];
};

/* Ends the table before. With no @key, JSON goes on in the same array. */
void sheet_begin(struct sheet *sheet, const char *key, const char *title);
void sheet_finish(struct sheet *sheet);

/* Begins a row. False if it is one too many, and then it takes no cells. */
bool sheet_row(struct sheet *sheet);

/* Pointers to a table's entries, in order; @compare gets pointers to those. Free the array. */
void **sheet_sort(const struct table *table, int (*compare)(const void *, const void *));

/* A line of text outside any table. */
void sheet_line(struct sheet *sheet, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* NULL text, a negative duration and a NaN are unknown. */
void sheet_text(struct sheet *sheet, const char *key, const char *heading, const char *text);
void sheet_unknown(struct sheet *sheet, const char *key, const char *heading);
void sheet_count(struct sheet *sheet, const char *key, const char *heading, u64 count);
void sheet_faults(struct sheet *sheet, const char *key, const char *heading, u64 count);
void sheet_hex(struct sheet *sheet, const char *key, const char *heading, u32 value, int digits);
void sheet_flag(struct sheet *sheet, const char *key, const char *heading, bool set);
void sheet_duration(struct sheet *sheet, const char *key, const char *heading, s64 ns);
void sheet_moment(struct sheet *sheet, const char *key, const char *heading, s64 time);
void sheet_rate(struct sheet *sheet, const char *key, const char *heading, double count, s64 ns);
void sheet_share(struct sheet *sheet, const char *key, const char *heading, double share);

/* In JSON, cells go inside an object ('{') or an array ('[') until its closing bracket. */
void sheet_nest(struct sheet *sheet, const char *key, char bracket);
void sheet_unnest(struct sheet *sheet, char bracket);

#endif
