// SPDX-License-Identifier: GPL-2.0
/*
 * Values as dots. They are first set in a grid, of a cell for each pixel of the
 * panel, and each column of it is then drawn as a few runs. Where a column has
 * too many values, a sample of them is set, with the lowest and the highest.
 */
#include "tools/viewer/draw/graph.h"

/* With more values than this in view, they are sampled. */
#define SAMPLES		24000
/* With more than this, columns are two pixels wide. */
#define CROWD		4000

struct grid {
	const struct plot *plot;
	int pitch, columns, height;
	u8 *cells;		/* column by column */
	u32 samples;		/* the most that one series sets in a column */
};

struct tally tally_in_view(const struct plot *plot, const GPtrArray *all)
{
	const struct view *view = plot->p->view;
	struct tally tally = NO_TALLY;

	for (u32 i = 0; i < all->len; i++) {
		const struct series *series = all->pdata[i];

		series_tally(series, lane_find(series->lane, view->from),
			     lane_find(series->lane, view_end(view)), &tally);
	}
	return tally;
}

static void set_cell(struct grid *grid, int column, double value)
{
	double y = isnan(value) ? -1 : panel_y(grid->plot->panel, value);

	if (y >= 0 && y < grid->height)
		grid->cells[column * grid->height + (int)y] = true;
}

static void set_column(struct grid *grid, const struct series *series, int column, u32 first, u32 end)
{
	/* An odd stride, since every other mark is a copy in a trace of both ends. */
	u32 stride = (end - first) / grid->samples | 1;
	struct tally tally = NO_TALLY;

	for (u32 i = first; i < end; i += stride)
		set_cell(grid, column, series_at(series, i));
	if (stride == 1)
		return;
	series_tally(series, first, end, &tally);
	if (tally.count) {
		set_cell(grid, column, tally.low);
		set_cell(grid, column, tally.high);
	}
}

static void set_series(struct grid *grid, const struct series *series)
{
	const struct picture *p = grid->plot->p;
	const struct lane *lane = series->lane;
	u32 first = lane_find(lane, p->view->from), end = lane_find(lane, view_end(p->view));

	while (first < end) {
		int column = MIN((int)x_of(p, lane->marks[first].time) / grid->pitch, grid->columns - 1);
		s64 edge = view_time_at(p->view, (double)(column + 1) * grid->pitch / p->at.width);
		u32 next = MIN(lane_find_from(lane, first + 1, edge), end);

		set_column(grid, series, column, first, next);
		first = next;
	}
}

static struct grid grid_new(const struct plot *plot, int pitch, u32 samples)
{
	struct grid grid = { plot, pitch, plot->p->at.width / pitch + 1, plot->panel->height, NULL, samples };

	grid.cells = g_new0(u8, (size_t)grid.columns * grid.height);
	return grid;
}

static void put_values(struct plot *plot, const struct series *series, const char *name)
{
	const struct view *view = plot->p->view;
	u32 end = lane_find(series->lane, view_end(view));

	for (u32 i = lane_find(series->lane, view->from); plot->p->values && i < end; i++) {
		double value = series_at(series, i);

		if (!isnan(value))
			plot_value(plot, name, series->lane->marks[i].time, series->lane->marks[i].time,
				   plot->panel->graph == GRAPH_PSN ? wire_psn(value) : round(value));
	}
}

/* Dots that touch are one box. */
static void draw_column(const struct grid *grid, int column, int size)
{
	const u8 *cells = grid->cells + column * grid->height, *end = cells + grid->height;
	int left = column * grid->pitch - (size - grid->pitch) / 2, above = size / 2;
	cairo_t *cr = grid->plot->p->pen.cr;

	for (const u8 *top = cells, *bottom; (top = memchr(top, true, end - top)); top = bottom + 1) {
		bottom = top;
		for (const u8 *next = top; next < end && next <= bottom + size; next++)
			bottom = *next ? next : bottom;
		cairo_rectangle(cr, left, (int)(top - cells) - above, MAX(size, grid->pitch),
				(int)(bottom - top) + size);
	}
	cairo_fill(cr);
}

void plot_dots(struct plot *plot, const GPtrArray *all, const char *name, u32 colour, int size)
{
	u64 count = tally_in_view(plot, all).count;
	int pitch = count > CROWD ? 2 : 1;
	u32 samples = count <= SAMPLES ? SAMPLES : SAMPLES * pitch / plot->p->at.width / all->len + 1;
	struct grid grid;

	if (!count)
		return;
	grid = grid_new(plot, pitch, samples);
	for (u32 i = 0; i < all->len; i++) {
		set_series(&grid, all->pdata[i]);
		put_values(plot, all->pdata[i], name);
	}
	paint_colour(plot->p->pen.cr, colour);
	for (int column = 0; column < grid.columns; column++)
		draw_column(&grid, column, size);
	g_free(grid.cells);
}

/* A symbol is left out if one has just been drawn within a few pixels of it. */
void plot_alerts(struct plot *plot, const struct series *series)
{
	enum { APART = 5, SAMPLES_A_COLUMN = 32 };
	const struct kind *kind = series->lane->key.kind;
	struct stamp stamp = stamp_open(plot->p->pen.cr, kind->style, kind->style == STYLE_RESENT ? 5 : 6);
	int *taken = g_new0(int, plot->panel->height / APART + 1);
	struct grid grid = grid_new(plot, 1, SAMPLES_A_COLUMN);

	set_series(&grid, series);
	put_values(plot, series, kind->name);
	for (int x = 0; x < grid.columns; x++) {
		const u8 *cells = grid.cells + x * grid.height, *end = cells + grid.height;

		for (const u8 *cell = cells; (cell = memchr(cell, true, end - cell)); cell++) {
			int y = (int)(cell - cells);

			if (x < taken[y / APART])
				continue;
			stamp_at(plot->p->pen.cr, &stamp, x, y);
			taken[y / APART] = x + APART;
		}
	}
	stamp_close(&stamp);
	g_free(taken);
	g_free(grid.cells);
}

void plot_selection(struct plot *plot, const GPtrArray *all)
{
	const struct view *view = plot->p->view;
	struct spot spot = view->selected;
	cairo_t *cr = plot->p->pen.cr;

	if (!spot.lane || spot_time(spot) < view->from || spot_time(spot) >= view_end(view))
		return;
	for (u32 i = 0; i < all->len; i++) {
		const struct series *series = all->pdata[i];

		if (series->lane != spot.lane || isnan(series_at(series, spot.index)))
			continue;
		paint_colour(cr, theme->ink);
		cairo_set_line_width(cr, 1.5);
		cairo_arc(cr, floor(x_of(plot->p, spot_time(spot))) + 0.5,
			  floor(panel_y(plot->panel, series_at(series, spot.index))) + 0.5, 9, 0, 2 * G_PI);
		cairo_stroke(cr);
	}
}
