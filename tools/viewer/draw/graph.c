// SPDX-License-Identifier: GPL-2.0
/* A graph's frame: its title, keys and scale. */
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/model/units.h"

#define KEY_Y		(-GRAPH_HEAD / 2.0)
#define KEY_GAP		14
/* The keys of a narrower graph start to the left of it, to have room. */
#define WIDE		900
#define TICK_SPACING	30

void plot_title(struct plot *plot, const char *title)
{
	struct pen *pen = &plot->p->pen;
	int left = MARGIN - plot->p->at.left;

	plot->key_at = left + pen_take_bold(pen, title) + KEY_GAP;
	if (plot->p->at.width >= WIDE)
		plot->key_at = MAX(plot->key_at, 0);
	pen_write(pen, left, KEY_Y, theme->ink);
}

/* Writes @text after room for a symbol, and returns that room's middle; or NAN if it does not fit. */
static double write_key(struct plot *plot, int symbol, const char *text, u32 colour)
{
	int x = plot->key_at, width = pen_take(&plot->p->pen, text, 0);

	if (x + symbol + width > plot->p->at.width + MARGIN)
		return NAN;
	pen_write(&plot->p->pen, x + symbol, KEY_Y, colour);
	plot->key_at += symbol + width + KEY_GAP;
	return x + SYMBOL_WIDTH / 2.0;
}

void plot_key(struct plot *plot, const struct kind *kind, u32 colour, const char *text)
{
	double x = write_key(plot, SYMBOL_WIDTH + 3, text, theme->ink);

	if (!isnan(x) && kind)
		paint_symbol(plot->p->pen.cr, kind, false, x, KEY_Y);
	else if (!isnan(x))
		paint_box(plot->p->pen.cr, x - 5, KEY_Y - 5, 10, 10, colour);
}

void plot_line_key(struct plot *plot, u32 colour, bool dashed, const char *text)
{
	double x = write_key(plot, SYMBOL_WIDTH + 4, text, theme->ink);

	if (!isnan(x))
		paint_rule(plot->p->pen.cr, x - 8, x + 8, KEY_Y, colour, dashed);
}

void plot_remark(struct plot *plot, const char *text)
{
	write_key(plot, 0, text, theme->faint_ink);
}

void plot_tick(struct plot *plot, double value, const char *label)
{
	double y = MIN(floor(panel_y(plot->panel, value)), plot->panel->height - 1);
	struct pen *pen = &plot->p->pen;

	paint_wash(pen->cr, 0, y, plot->p->at.width, 1, theme->ink, 0.1);
	paint_box(pen->cr, -4, y, 4, 1, theme->faint_ink);
	pen_write(pen, -8 - pen_take(pen, label, 0), CLAMP(y, 4, plot->panel->height - 4),
		  theme->faint_ink);
}

void plot_linear_scale(struct plot *plot, double high, const char *unit)
{
	double step = round_up_real(MAX(high, 1e-9) / MAX(plot->panel->height / TICK_SPACING, 2));
	char text[UNITS_TEXT_MAX];

	plot->panel->high = MAX(1.06 * high, step);
	for (int i = 0; i * step <= plot->panel->high; i++)
		plot_tick(plot, i * step, amount_text(text, i * step, unit));
}

void plot_label(struct plot *plot, double x, double y, double align, const char *text, u32 colour)
{
	struct pen *pen = &plot->p->pen;
	int width = pen_take(pen, text, 0);

	x = round(MAX(MIN(x - align * width, plot->p->at.width - width - 3), 3));
	y = round(CLAMP(y, 9, plot->panel->height - 9));
	paint_wash(pen->cr, x - 2, y - 7, width + 4, 14, theme->paper, 0.8);
	pen_write(pen, x, y, colour);
}

void plot_nothing(struct plot *plot, const char *why)
{
	plot_label(plot, plot->p->at.width / 2.0, plot->panel->height / 2.0, 0.5, why, theme->faint_ink);
}

void plot_value(struct plot *plot, const char *series, s64 from, s64 to, double value)
{
	struct output *out = plot->p->values;
	char *p;

	if (!out)
		return;
	p = ft_put_literal(stpcpy(output_room(out), graph_names[plot->panel->graph]), ",");
	p = ft_put_literal(csv_put_string(p, series, strnlen(series, 1024)), ",");
	p = ft_put_literal(time_put(ft_put_literal(time_put(p, from), ","), to), ",");
	out->at = ft_put_literal(json_put_real(p, value), "\n");
}

char *side_text(const struct timeline *timeline, u32 row)
{
	const char *name = timeline->rows[row].track->name, *arrow = strstr(name, " -> ");

	return g_strdup_printf("from %.*s", (int)(arrow ? arrow - name : (int)strlen(name)), name);
}

/* Says whose the graphs are. */
static void draw_subject(struct picture *p)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const struct row *rows = p->view->timeline->rows, *row = &rows[p->view->subject];
	int y = p->at.panels[0].top - GRAPH_HEAD - SUBJECT_HEIGHT;

	g_string_append(text, row->track->kind == TRACK_FLOW ? row->track->name : row->name);
	if (row->partner != NOWHERE && 2 * pen_take(&p->pen, text->str, 0) + 100 < p->at.left + p->at.width)
		g_string_append_printf(text, "    and back: %s", rows[row->partner].track->name);
	paint_box(p->pen.cr, 0, y + 2, p->at.left + p->at.width, SUBJECT_HEIGHT - 2, theme->highlight);
	pen_take(&p->pen, text->str, p->at.left + p->at.width - 2 * MARGIN);
	pen_write(&p->pen, MARGIN, y + 1 + SUBJECT_HEIGHT / 2.0, theme->ink);
}

void draw_graphs(struct picture *p)
{
	static void (*const drawers[GRAPHS])(struct plot *plot) = {
		[GRAPH_THROUGHPUT] = draw_throughput, [GRAPH_PSN] = draw_psns,
		[GRAPH_LATENCY] = draw_latencies, [GRAPH_SHARE] = draw_share,
		[GRAPH_COUNTERS] = draw_counters,
	};
	struct timeline *timeline = p->view->timeline;
	cairo_t *cr = p->pen.cr;

	if (p->at.panel_count)
		draw_subject(p);
	for (struct panel *panel = p->at.panels; panel < p->at.panels + p->at.panel_count; panel++) {
		struct plot plot = { p, panel, timeline, p->view->subject,
				     timeline->rows[p->view->subject].partner, 0 };

		cairo_save(cr);
		cairo_translate(cr, p->at.left, panel->top);
		paint_box(cr, -1, 0, 1, panel->height, theme->faint_ink);
		paint_box(cr, -1, panel->height, p->at.width + 1, 1, theme->faint_ink);
		drawers[panel->graph](&plot);
		cairo_restore(cr);
	}
}
