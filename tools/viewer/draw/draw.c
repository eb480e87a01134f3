// SPDX-License-Identifier: GPL-2.0
/* A picture as a whole, and all that is around and over the marks. */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/draw/draw.h"
#include "tools/viewer/model/units.h"

static bool is_subject(const struct picture *p, const struct row *row)
{
	const struct timeline *timeline = p->view->timeline;

	return p->at.panel_count && same_connection(timeline, row - timeline->rows, p->view->subject);
}

/* Where rows are too low for a label each, every so many have one, with a tick. */
static void draw_rows(struct picture *p)
{
	const struct layout *at = &p->at;
	u32 every = at->row_height >= TEXT_HEIGHT ? 1 : (u32)ceil(26 / at->row_height);
	cairo_t *cr = p->pen.cr;

	for (u32 i = 0; i < at->rows; i++) {
		const struct row *row = row_of(p, i);
		int y = at->top + y_of(p, i), height = MAX(y_of(p, i + 1) - y_of(p, i), 1);
		bool chosen = p->view->order[at->first + i] == p->view->chosen;

		if (every == 1 && (at->first + i) % 2 == 0)
			paint_box(cr, 0, y, at->left + at->width, height, theme->stripe);
		if (every == 1 && (chosen || is_subject(p, row)))
			paint_box(cr, 0, y, at->left, height, theme->highlight);
		if (chosen)
			paint_wash(cr, at->left, y, at->width, height, theme->highlight, 0.45);
		if (at->first + i < p->view->chased)
			paint_box(cr, 0, y, 4, height, theme->ruler);
		if (i % every != every / 2)
			continue;
		pen_take(&p->pen, row->name, at->left - 2 * MARGIN + 2);
		pen_write(&p->pen, MARGIN, y + height / 2.0, theme->ink);
		if (every > 1)
			paint_box(cr, at->left - 6, y + floor(height / 2.0), 6, 1, theme->faint_ink);
	}
	if (at->strip) {
		pen_take(&p->pen, "Alerts, all tracks", at->left - MARGIN);
		pen_write(&p->pen, MARGIN, at->strip + STRIP_HEIGHT / 2.0, theme->faint_ink);
	}
	paint_box(cr, 0, at->top - 1, at->left + at->width, 1, theme->rule);
	paint_box(cr, at->left - 1, at->top, 1, at->height, theme->rule);
}

static void draw_selection(struct picture *p)
{
	struct spot spot = p->view->selected;
	double start = floor(x_of(p, spot_time(spot))), end = floor(x_of(p, spot_end(spot)));
	cairo_t *cr = p->pen.cr;

	paint_wash(cr, start, 0, 1, p->at.height, theme->ink, 0.4);
	for (const struct panel *panel = p->at.panels; panel < p->at.panels + p->at.panel_count; panel++)
		paint_wash(cr, start, panel->top - p->at.top, 1, panel->height, theme->ink, 0.3);
	for (u32 i = 0; i < p->at.rows; i++) {
		double height = MAX(p->at.row_height, 12), margin = end > start ? 2 : 8;

		if (p->view->order[p->at.first + i] != spot.lane->key.track)
			continue;
		paint_colour(cr, theme->ink);
		cairo_set_line_width(cr, 2);
		cairo_rectangle(cr, start - margin + 1,
				round((i + 0.5) * p->at.row_height - height / 2),
				end - start + 2 * margin, round(height));
		cairo_stroke(cr);
	}
}

static void draw_ruler(struct picture *p)
{
	const s64 *ruler = p->view->ruler;
	s64 from = MIN(ruler[0], ruler[1]), to = MAX(ruler[0], ruler[1]);
	double start = floor(x_of(p, from)), end = floor(x_of(p, to));
	int y = (p->at.strip ?: p->at.top) - p->at.top - 4, height = p->at.bottom - p->at.top - y, width;
	char text[UNITS_TEXT_MAX];
	cairo_t *cr = p->pen.cr;

	paint_wash(cr, start, y, end - start, height, theme->ruler, 0.08);
	paint_box(cr, start, y, 1, height, theme->ruler);
	paint_box(cr, end, y, 1, height, theme->ruler);
	paint_box(cr, start, y, end - start, 2, theme->ruler);
	width = pen_take(&p->pen, duration_text(text, time_sub(to, from)), 0);
	pen_write(&p->pen, CLAMP((start + end - width) / 2, 0, p->at.width - width), y - 9,
		  theme->ruler);
}

static void draw_note(struct picture *p, int width, bool standalone)
{
	g_autofree char *text = NULL;
	const struct layout *at = &p->at;
	char full[UNITS_TEXT_MAX], time[UNITS_TEXT_MAX];

	rough_duration_text(time, (double)p->view->span * at->cell / at->width);
	text = g_strdup_printf("Tracks %u–%u of %u.  %s, from 1 to %s or more in %s (log scale).%s%s",
			       at->first + !!at->rows, at->first + at->rows, p->view->listed,
			       at->row_height >= TALL_ROW ? "Taller marks hold more events" :
							    "Darker marks hold more events",
			       count_text(full, (u64)at->full), time,
			       p->view->by_track ? "  Colours tell tracks apart." : "",
			       p->view->timeline->gpu_clock && !standalone ?
			       "  OA reports are placed by the GPU's clock." : "");
	pen_take(&p->pen, text, width - 2 * MARGIN);
	pen_write(&p->pen, MARGIN, at->bottom + AXIS_HEIGHT + NOTE_HEIGHT / 2.0,
		  theme->faint_ink);
}

static void draw_title(struct picture *p, int width)
{
	const struct timeline *timeline = p->view->timeline;
	char count[UNITS_TEXT_MAX];
	g_autofree char *title = g_strdup_printf("%s: %s event%s", timeline->title,
						 count_text(count, timeline->events),
						 timeline->events == 1 ? "" : "s");

	pen_take(&p->pen, title, width - 2 * MARGIN);
	pen_write(&p->pen, MARGIN, 16, theme->ink);
	if (timeline->errors) {
		pen_take(&p->pen, timeline->errors, width - 2 * MARGIN);
		pen_write(&p->pen, MARGIN, 16 + TITLE_HEIGHT, theme->warning);
	}
}

static void draw_inside(struct picture *p)
{
	cairo_t *cr = p->pen.cr;

	cairo_save(cr);
	cairo_translate(cr, p->at.left, p->at.top);
	cairo_rectangle(cr, 0, -p->at.top, p->at.width, p->at.bottom);
	cairo_clip(cr);
	if (p->at.rows) {
		draw_marks(p);
		draw_losses(p);
	}
	if (p->view->measuring)
		draw_ruler(p);
	draw_captions(p);
	draw_alerts(p);
	if (p->view->selected.lane)
		draw_selection(p);
	cairo_restore(cr);
}

struct layout draw(cairo_t *cr, const struct view *view, int width, int height, bool standalone)
{
	struct picture p = { .view = view, .pen = pen_open(cr) };

	lay_out(&p, width, height, standalone);
	paint_box(cr, 0, 0, width, height, theme->paper);
	if (!view->no_tracks)
		draw_rows(&p);
	draw_axis(&p);
	draw_graphs(&p);
	draw_inside(&p);
	if (p.at.noted)
		draw_note(&p, width, standalone);
	if (standalone) {
		draw_title(&p, width);
		draw_legend(&p, p.at.bottom + AXIS_HEIGHT + NOTE_HEIGHT + 2, width);
	}
	pen_close(&p.pen);
	return p.at;
}

void draw_values(struct output *out, const struct view *view, int width, int height)
{
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
	cairo_t *cr = cairo_create(surface);
	struct picture p = { .view = view, .pen = pen_open(cr), .values = out };

	output_printf(out, "graph,series,from,to,value\n");
	lay_out(&p, width, height, true);
	draw_graphs(&p);
	pen_close(&p.pen);
	cairo_destroy(cr);
	cairo_surface_destroy(surface);
}
