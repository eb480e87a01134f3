// SPDX-License-Identifier: GPL-2.0
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/fieldtrace/summary/writer.h"
#include "tools/lib/analysis/base/words.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define COLUMNS_MAX	32
#define LABEL_WIDTH	4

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
	int width;		/* of the terminal; 0 if the output is none */
	bool numbers, nonzero;	/* the table has numbers; and one of them is not zero */
	bool shares, timed;	/* it shares out time; and there was some */
	const char *title;
	size_t rows;		/* those past the limit too */
	unsigned int column;	/* of the next cell */
	struct text_column columns[COLUMNS_MAX];
	char *(*cells)[COLUMNS_MAX];
};

/* The columns from @first up to @end. With no @cells, their headings. @label may be NULL. */
static void print_row(struct text_sheet *text, char *const *cells, unsigned int first, unsigned int end,
		      const char *label)
{
	int gap = 0;

	if (label)
		output_printf(text->out, "%*s", LABEL_WIDTH, label);
	for (unsigned int i = first; i < end; i++) {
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

/* The end of the columns from @first on that fit in @room; at least one does. */
static unsigned int columns_fitting(const struct text_sheet *text, unsigned int first, int room)
{
	bool any = false;

	for (unsigned int i = first; i < COLUMNS_MAX; i++) {
		if (!text->columns[i].used)
			continue;
		room -= 2 + text->columns[i].width;
		if (room < 0 && any && text->width)
			return i;
		any = true;
	}
	return COLUMNS_MAX;
}

/* A table that is too wide for the terminal comes in several pieces, with its rows numbered. */
static void print_table(struct text_sheet *text, size_t rows)
{
	bool split = columns_fitting(text, 0, text->width) < COLUMNS_MAX;

	output_printf(text->out, "\n%s\n", text->title);
	for (unsigned int first = 0, end; first < COLUMNS_MAX; first = end) {
		end = columns_fitting(text, first, text->width - (split ? LABEL_WIDTH : 0));
		if (first)
			output_printf(text->out, "\n");
		print_row(text, NULL, first, end, split ? "#" : NULL);
		for (size_t row = 0; row < rows; row++)
			print_row(text, text->cells[row], first, end, split ? words("%zu", row + 1).text : NULL);
	}
}

static void print_rest(struct output *out, size_t count, size_t limit)
{
	if (count > limit)
		output_printf(out, "  and %zu more, which --all shows\n", count - limit);
}

static void end_table(struct text_sheet *text)
{
	size_t rows = text->rows < text->limit ? text->rows : text->limit;

	if (rows && (text->nonzero || !text->numbers) && (text->timed || !text->shares)) {
		print_table(text, rows);
		print_rest(text->out, text->rows, text->limit);
	}
	for (size_t row = 0; row < rows; row++)
		for (unsigned int i = 0; i < COLUMNS_MAX; i++)
			free(text->cells[row][i]);
	text->numbers = false;
	text->nonzero = false;
	text->shares = false;
	text->timed = false;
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
	case CELL_BYTES:
		return xasprintf("%s", as_volume(cell->number).text);
	case CELL_BYTE_RATE:
		return xasprintf("%s", as_volume(cell->real).text);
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
	if (cell->kind != CELL_UNKNOWN && cell->kind != CELL_TEXT && cell->kind != CELL_HEX) {
		text->numbers = true;
		text->nonzero |= cell->number;
		text->shares |= cell->kind == CELL_SHARE;
		text->timed |= cell->number && (cell->kind == CELL_SHARE || cell->kind == CELL_DURATION);
	}
	shown = cell_text(cell);
	text->cells[text->rows - 1][text->column++] = shown;
	if (!shown)
		return;
	column->used = true;
	column->left = cell->kind == CELL_TEXT || cell->kind == CELL_HEX || cell->kind == CELL_FLAG;
	if ((int)strlen(shown) > column->width)
		column->width = strlen(shown);
}

static void print_finding(struct output *out, const struct finding *finding, bool colour)
{
	static const char *const colours[] = { "\033[1;31m", "\033[1;33m", "\033[1;36m" };
	const struct source *source = finding->at.source;
	char time[TIME_TEXT_MAX];

	*time_put(time, finding->at.time) = '\0';
	output_printf(out, "%s%s%s: %s [%s%s%s]\n", colour ? colours[finding->severity] : "",
		      severity_name(finding->severity), colour ? "\033[0m" : "", finding->text, time,
		      source->alone ? "" : " in ", source->alone ? "" : source->label);
}

static void print_findings(struct analysis *an, struct output *out, size_t limit, bool colour)
{
	size_t count;
	const struct finding *findings = analysis_findings(an, &count);

	if (!analysis_events(an))
		output_printf(out, "No events to summarise.\n");
	else if (!count || (findings[0].severity == SEVERITY_NOTE && !findings[0].unexamined))
		output_printf(out, "No faults in %s over %s.\n",
			      as_count(analysis_events(an), "event").text,
			      as_time(analysis_duration(an)).text);
	for (size_t i = 0; i < count && i < limit; i++)
		print_finding(out, &findings[i], colour);
	print_rest(out, count, limit);
}

void summary_write_text(struct analysis *an, struct output *out, size_t limit)
{
	struct text_sheet text = { { begin_table, begin_row, put_cell, false }, out, .limit = limit };
	const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");
	bool terminal = isatty(out->fd);
	struct winsize size = {};

	if (terminal && !ioctl(out->fd, TIOCGWINSZ, &size))
		text.width = size.ws_col;
	print_findings(an, out, limit,
		       terminal && !(no_colour && *no_colour) && !(term && !strcmp(term, "dumb")));
	analysis_tables(an, &text.sheet);
	end_table(&text);
}
