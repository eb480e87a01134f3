// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/watch/rows.h"
#include "tools/lib/util/util.h"

struct walk {
	struct sheet sheet;
	void (*take)(void *context, enum row_table table, const struct row *row);
	void *context;
	enum row_table table;	/* ROW_TABLES for one that is not wanted */
	bool in_row;
	int depth;		/* of groups and lists, whose cells are passed over */
	struct row row;
};

#define ROW_PLACE(key)	{ #key, offsetof(struct row, key) },

static const struct place {
	const char *key;
	size_t offset;
} places[] = { ROW_KEYS(ROW_PLACE) };

static void end_row(struct walk *walk)
{
	if (walk->in_row)
		walk->take(walk->context, walk->table, &walk->row);
	walk->in_row = false;
}

static void begin_table(struct sheet *sheet, const char *key, const char *title __attribute__((unused)))
{
	static const char *const keys[ROW_TABLES] = {
		[TABLE_FLOWS] = "flows", [TABLE_QPS] = "qps", [TABLE_PORT_COUNTERS] = "port_counters",
		[TABLE_QUEUES] = "queues",
	};
	struct walk *walk = container_of(sheet, struct walk, sheet);

	end_row(walk);
	if (!key)
		return;
	for (walk->table = 0; walk->table < ROW_TABLES && strcmp(key, keys[walk->table]) != 0;)
		walk->table++;
}

static bool begin_row(struct sheet *sheet)
{
	struct walk *walk = container_of(sheet, struct walk, sheet);

	end_row(walk);
	walk->in_row = walk->table != ROW_TABLES;
	if (walk->in_row)
		walk->row = (struct row){};
	return walk->in_row;
}

/* A text that is too long is cut between two UTF-8 characters. */
static void copy_text(char *to, const char *text)
{
	size_t len = strnlen(text, ROW_TEXT_SIZE - 1);

	while (len && (text[len] & 0xc0) == 0x80)
		len--;
	memcpy(to, text, len);
}

static void take_cell(struct sheet *sheet, const struct cell *cell)
{
	struct walk *walk = container_of(sheet, struct walk, sheet);

	walk->depth += cell->kind == CELL_BEGIN_GROUP || cell->kind == CELL_BEGIN_LIST;
	walk->depth -= cell->kind == CELL_END_GROUP || cell->kind == CELL_END_LIST;
	if (walk->depth || !cell->key || cell->kind == CELL_UNKNOWN)
		return;
	for (const struct place *place = places; place < places + ARRAY_SIZE(places); place++) {
		struct row_cell *kept = (struct row_cell *)((char *)&walk->row + place->offset);

		if (*place->key != *cell->key || strcmp(place->key, cell->key) != 0)
			continue;
		kept->known = true;
		if (cell->kind == CELL_TEXT)
			copy_text(kept->text, cell->text);
		else
			kept->number = cell->number;
		return;
	}
}

void rows_walk(struct analysis *an, void (*take)(void *context, enum row_table table, const struct row *row),
	       void *context)
{
	struct walk walk = { { begin_table, begin_row, take_cell, true }, .take = take, .context = context };

	analysis_tables(an, &walk.sheet);
	end_row(&walk);
}
