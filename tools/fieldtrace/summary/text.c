// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/summary/writer.h"
#include "tools/lib/analysis/base/words.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define COLUMNS_MAX	24

struct text_column {
	const char *heading;
	bool left, used;
	int width;
};

/* A table is kept until it ends, when the widths of its columns are known. */
struct text_sheet {
	struct sheet sheet;
	struct output *out;
	size_t limit;
	const char *title;
	size_t rows;		/* those past the limit too */
	unsigned int column;	/* of the next cell */
	struct text_column columns[COLUMNS_MAX];
	char *(*cells)[COLUMNS_MAX];
};

/* With no @cells, the headings. */
static void print_row(struct text_sheet *text, char *const *cells)
{
	int gap = 0;

	for (unsigned int i = 0; i < COLUMNS_MAX; i++) {
		const struct text_column *column = &text->columns[i];
		const char *shown = cells ? cells[i] ?: "-" : column->heading;
		int spare;

		if (!column->used)
			continue;
		spare = column->width - (int)strlen(shown);
		output_printf(text->out, "%*s%s", gap + 2 + (column->left ? 0 : spare), "", shown);
		gap = column->left ? spare : 0;
	}
	output_printf(text->out, "\n");
}

static void print_rest(struct output *out, size_t count, size_t limit)
{
	if (count > limit)
		output_printf(out, "  and %zu more, which --all shows\n", count - limit);
}

static void end_table(struct text_sheet *text)
{
	if (text->rows) {
		output_printf(text->out, "\n%s\n", text->title);
		print_row(text, NULL);
	}
	for (size_t row = 0; row < text->rows && row < text->limit; row++) {
		print_row(text, text->cells[row]);
		for (unsigned int i = 0; i < COLUMNS_MAX; i++)
			free(text->cells[row][i]);
	}
	print_rest(text->out, text->rows, text->limit);
	free(text->cells);
	text->cells = NULL;
	text->rows = 0;
	memset(text->columns, 0, sizeof(text->columns));
}

static void begin_table(struct sheet *sheet, const char *key __attribute__((unused)),
			const char *title)
{
	struct text_sheet *text = container_of(sheet, struct text_sheet, sheet);

	end_table(text);
	text->title = title;
}

static bool begin_row(struct sheet *sheet)
{
	struct text_sheet *text = container_of(sheet, struct text_sheet, sheet);
	size_t row = text->rows++;

	if (row >= text->limit)
		return false;
	text->column = 0;
	text->cells = xgrow(text->cells, row, sizeof(*text->cells));
	memset(text->cells[row], 0, sizeof(*text->cells));
	return true;
}

static char *real_text(double value, const char *unit)
{
	return xasprintf("%.*f%s", value > 0 && value < 0.1 ? 3 : value < 99.95, value, unit);
}

/* NULL if the cell has nothing to show. The caller frees it. */
static char *cell_text(const struct cell *cell)
{
	char time[TIME_TEXT_MAX];

	switch (cell->kind) {
	case CELL_TEXT:
		return xasprintf("%s", cell->text);
	case CELL_COUNT:
		return xasprintf("%llu", cell->number);
	case CELL_FAULTS:
		return cell->number ? xasprintf("%llu", cell->number) : NULL;
	case CELL_HEX:
		return xasprintf("0x%0*llx", cell->digits, cell->number);
	case CELL_FLAG:
		return cell->number ? xasprintf("yes") : NULL;
	case CELL_DURATION:
		return xasprintf("%s", as_time(cell->time).text);
	case CELL_MOMENT:
		return xstrndup(time, time_put(time, cell->time) - time);
	case CELL_RATE:
		return real_text(cell->real, "");
	case CELL_SHARE:
		return real_text(100 * cell->real, "%");
	default:
		return NULL;
	}
}

static void put_cell(struct sheet *sheet, const struct cell *cell)
{
	struct text_sheet *text = container_of(sheet, struct text_sheet, sheet);
	struct text_column *column = &text->columns[text->column];
	char *shown;

	if (!cell->heading)
		return;
	assert(text->column < COLUMNS_MAX);
	if (!column->heading)
		*column = (struct text_column){ cell->heading, .width = strlen(cell->heading) };
	shown = cell_text(cell);
	text->cells[text->rows - 1][text->column++] = shown;
	if (!shown)
		return;
	column->used = true;
	column->left = cell->kind == CELL_TEXT || cell->kind == CELL_HEX || cell->kind == CELL_FLAG;
	if ((int)strlen(shown) > column->width)
		column->width = strlen(shown);
}

static void print_findings(struct analysis *an, struct output *out, size_t limit)
{
	size_t count;
	const struct finding *findings = analysis_findings(an, &count);

	if (!analysis_events(an))
		output_printf(out, "No events to summarise.\n");
	else if (!count || findings[0].severity == SEVERITY_NOTE)
		output_printf(out, "No faults in %s over %s.\n",
			      as_count(analysis_events(an), "event").text,
			      as_time(analysis_duration(an)).text);
	for (size_t i = 0; i < count && i < limit; i++)
		output_printf(out, "%s: %s\n", severity_name(findings[i].severity), findings[i].text);
	print_rest(out, count, limit);
}

void summary_write_text(struct analysis *an, struct output *out, size_t limit)
{
	struct text_sheet text = { { begin_table, begin_row, put_cell, false }, out, .limit = limit };

	print_findings(an, out, limit);
	analysis_tables(an, &text.sheet);
	end_table(&text);
}
