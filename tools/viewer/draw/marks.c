// SPDX-License-Identifier: GPL-2.0
/*
 * Points. Events are counted into cells a few pixels wide by sampling their
 * lanes, so the work follows the pixels and not the events.
 */
#include <math.h>

#include "tools/viewer/draw/plotter.h"

/* With no more events than this in view, every one is looked at. */
#define SAMPLES		150000
/* With no more than this, a PDF or SVG holds shapes and not an image. */
#define SHAPES_MAX	20000

static float cell_of(const struct plotter *t, const struct mark *mark)
{
	return (float)((double)(mark->time - t->p->view->from) * t->cells_per_ns);
}

/*
 * Counts the @count marks from @mark, which is at @a; the one after them is at
 * @b. A cell gets a count if and only if a mark is in it.
 */
static void tally(const struct plotter *t, float *counts, const struct mark *mark, u32 count,
		  float a, float b)
{
	int cell = (int)a;
	float share;

	while (count > 1 && (int)b > cell + 1) {
		u32 half = count / 2;
		float middle = cell_of(t, mark + half);

		tally(t, counts, mark + half, count - half, middle, b);
		count = half;
		b = middle;
	}
	share = (float)(count - 1) * MIN((cell + 1 - a) / (b - a + 1e-9f), 1.0f);
	counts[cell] += 1 + share;
	counts[cell + 1] += (float)(count - 1) - share;
}

static void count_points(struct plotter *t, const struct lane *lane)
{
	const struct mark *mark = lane->marks + lane_find(lane, t->p->view->from);
	const struct mark *end = lane->marks + lane_find(lane, view_end(t->p->view));
	float *counts = t->counts[colour_of(t, lane)], a;

	if (mark == end)
		return;
	t->used |= 1 << colour_of(t, lane);
	for (a = cell_of(t, mark); mark < end - 1;) {
		u32 count = MIN(t->sampling, end - 1 - mark);
		float b = cell_of(t, mark + count);

		if (end - mark > 8LL * t->sampling)
			__builtin_prefetch(mark + 8LL * t->sampling);
		tally(t, counts, mark, count, a, b);
		mark += count;
		a = b;
	}
	counts[(int)a]++;
}

/* How much of the way from one event to a full cell @count is, on a log scale. */
static float fullness(const struct plotter *t, float count)
{
	return count <= 1 ? 0 : MIN(log2f(count) / log2f((float)t->p->at.full), 1.0f);
}

/* A column whose height is the count, shared among the colours; each gets at least a pixel. */
static void draw_column(struct plotter *t, const struct band *band, int cell, float total)
{
	int room = band->height - MAX(band->height / 6, 2);
	int left = (int)((float)room * (0.5f + 0.5f * fullness(t, total)) + 0.5f);
	int y = band->y + (band->height + room) / 2, colours = 0;

	for (int c = 0; c < COLOURS; c++)
		colours += t->counts[c][cell] > 0;
	for (int c = 0; c < COLOURS && left > 0; c++) {
		float count = t->counts[c][cell];
		int height;

		if (count <= 0)
			continue;
		height = --colours ? (int)((float)left * count / total + 0.5f) : left;
		height = MAX(MIN(height, left - colours), 1);
		y -= height;
		fill(t, cell * t->p->at.cell, y, t->p->at.cell, height, theme->palette[c]);
		left -= height;
		total -= count;
	}
}

static void draw_counts(struct plotter *t, const struct band *band)
{
	int width = t->p->at.cell;

	for (int cell = 0; t->used && cell < t->cells; cell++) {
		float total = 0, most = 0;
		int commonest = 0;

		for (unsigned int used = t->used; used; used &= used - 1) {
			float count = t->counts[__builtin_ctz(used)][cell];

			total += count;
			commonest = count > most ? __builtin_ctz(used) : commonest;
			most = MAX(most, count);
		}
		if (total <= 0)
			continue;
		if (t->measuring)
			t->peak = MAX(t->peak, total);
		else if (band->height >= TALL_ROW)
			draw_column(t, band, cell, total);
		else
			fill(t, cell * width, band->y, width, band->height - (band->height > 2),
			     tint(theme->palette[commonest], 0.5 + 0.5 * fullness(t, total)));
	}
	for (; t->used; t->used &= t->used - 1)
		memset(t->counts[__builtin_ctz(t->used)], 0, (t->cells + 2) * sizeof(float));
}

/* A queue's events are only the ends of its bars. In a crowd they would hide how much is wasted. */
static bool bars_say_all(const struct picture *p, const struct row *row)
{
	for (const struct lane *lane = row->lanes; lane && row->track->kind == TRACK_QUEUE; lane = lane->next)
		if (lane->key.kind->is_share && view_shows(p->view, lane) && bars_crowd(p, lane))
			return true;
	return false;
}

static void draw_band(struct plotter *t, const struct band *band)
{
	for (u32 i = band->first; i < band->end; i++) {
		const struct row *row = row_of(t->p, i);
		bool with_points = !bars_say_all(t->p, row);

		for (const struct lane *lane = row->lanes; lane; lane = lane->next) {
			enum style style = lane->key.kind->style;

			if (!view_shows(t->p->view, lane))
				continue;
			if (style == STYLE_BAR && !t->measuring)
				draw_bars(t, band, lane);
			else if (style == STYLE_POINT && with_points && !lane->key.kind->alias)
				count_points(t, lane);
		}
	}
	draw_counts(t, band);
}

static void draw_bands(struct plotter *t)
{
	g_autofree float *counts = g_new0(float, COLOURS * (t->cells + 2));
	const struct picture *p = t->p;

	for (int c = 0; c < COLOURS; c++)
		t->counts[c] = counts + c * (t->cells + 2);
	for (struct band band = {}; band.end < p->at.rows; band.first = band.end) {
		band.y = y_of(p, band.first);
		while (++band.end < p->at.rows && y_of(p, band.end) == band.y)
			;
		band.height = MAX(y_of(p, band.end) - band.y, 1);
		if (band.y + band.height <= p->at.height)
			draw_band(t, &band);
	}
}

/*
 * Sets the sampling and the scale, and returns how many marks are in view. Few
 * marks are counted for their peak; for many, the busiest row's mean will do.
 */
static u64 survey(struct plotter *t)
{
	struct picture *p = t->p;
	u64 total = 0, busiest = 0;

	for (u32 i = 0; i < p->at.rows; i++) {
		u64 count = 0;

		for (const struct lane *lane = row_of(p, i)->lanes; lane; lane = lane->next)
			if (view_shows(p->view, lane) && lane->key.kind->style >= STYLE_POINT)
				count += lane_find(lane, view_end(p->view)) -
					 lane_find(lane, p->view->from);
		busiest = MAX(busiest, count);
		total += count;
	}
	t->sampling = total / SAMPLES + 1;
	if (total <= SHAPES_MAX) {
		t->measuring = true;
		draw_bands(t);
		t->measuring = false;
	} else {
		t->peak = (float)(2.0 * busiest / t->cells / MIN(p->at.row_height, 1));
	}
	for (p->at.full = 10; p->at.full < t->peak;)
		p->at.full *= 10;
	return total;
}

/* The origin is at the top left of the marks. */
void draw_marks(struct picture *p)
{
	cairo_t *cr = p->pen.cr;
	cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(cr));
	struct plotter t = { .p = p };
	cairo_surface_t *image;
	u64 total;

	p->at.cell = p->at.row_height < 2 ? 4 : 3;
	t.cells = (p->at.width + p->at.cell - 1) / p->at.cell;
	t.cells_per_ns = (double)p->at.width / p->at.cell / (double)p->view->span;
	total = survey(&t);
	if ((type == CAIRO_SURFACE_TYPE_PDF || type == CAIRO_SURFACE_TYPE_SVG) &&
	    total <= SHAPES_MAX) {
		draw_bands(&t);
		return;
	}
	image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, p->at.width, p->at.height);
	t.pixels = (u32 *)cairo_image_surface_get_data(image);
	t.stride = cairo_image_surface_get_stride(image) / (int)sizeof(u32);
	draw_bands(&t);
	cairo_surface_mark_dirty(image);
	cairo_set_source_surface(cr, image, 0, 0);
	cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
	cairo_paint(cr);
	cairo_surface_destroy(image);
}
