// SPDX-License-Identifier: GPL-2.0
/*
 * A connection's bytes a second, on a linear scale. Time is cut into intervals
 * of a round length, which stay where they are as the view pans. Each is a
 * column: the new bytes of one direction, those of the other, and resent bytes.
 */
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/model/units.h"

/* With fewer packets in an interval, its height would tell more of rounding than of the rate. */
#define PACKETS_EACH	16
#define INTERVALS_MIN	150
/* A hole that is narrower than this is pointed out, unless there are more than a few. */
#define HOLE_PIXELS	6
#define HOLES_MAX	3

enum layer { BUSIER, QUIETER, RESENT, LAYERS };

struct intervals {
	s64 start, length;
	int count;
	double (*rates)[LAYERS];
};

static struct intervals intervals_for(const struct plot *plot, u64 packets)
{
	const struct view *view = plot->p->view;
	s64 wanted = CLAMP((s64)(packets / PACKETS_EACH), INTERVALS_MIN, MAX(plot->p->at.width * 3 / 2, INTERVALS_MIN));
	struct intervals in = { .length = round_up_125(view->span / wanted) };
	s64 past = time_sub(view->from, plot->timeline->first) % in.length;

	in.start = view->from - (past < 0 ? past + in.length : past);
	in.count = (int)((view_end(view) - in.start) / in.length) + 1;
	in.rates = g_malloc0_n(in.count, sizeof(*in.rates));
	return in;
}

static double total_of(const double *rates)
{
	return rates[BUSIER] + rates[QUIETER] + rates[RESENT];
}

static s64 start_of(const struct intervals *in, int i)
{
	return time_add(in->start, i * in->length);
}

static void add_side(struct intervals *in, const struct curves *curves, enum layer layer)
{
	for (u32 n = 0; curves && n < curves->bytes->len; n++) {
		const struct series *series = curves->bytes->pdata[n];
		enum layer own = series->lane->key.kind->style == STYLE_RESENT ? RESENT : layer;
		u32 first = lane_find(series->lane, in->start);

		for (int i = 0; i < in->count; i++) {
			u32 end = lane_find_from(series->lane, first, start_of(in, i + 1));
			struct tally tally = NO_TALLY;

			series_tally(series, first, end, &tally);
			in->rates[i][own] += tally.sum * NSEC_PER_SEC / (double)in->length;
			first = end;
		}
	}
}

static double edge_of(const struct plot *plot, const struct intervals *in, int i)
{
	return CLAMP(round(x_of(plot->p, start_of(in, i))), 0, plot->p->at.width);
}

/* Whatever is not nothing is at least a pixel high, and resent bytes two. */
static void draw_column(struct plot *plot, const struct intervals *in, int i, const u32 *colours)
{
	double left = edge_of(plot, in, i), right = edge_of(plot, in, i + 1);
	double sum = 0, bottom = plot->panel->height;

	for (enum layer layer = 0; layer < LAYERS && right > left; layer++) {
		double top;

		if (!(in->rates[i][layer] > 0))
			continue;
		sum += in->rates[i][layer];
		top = MIN(round(panel_y(plot->panel, sum)),
			  bottom - (layer == RESENT ? 2 : bottom == plot->panel->height));
		if (top < bottom)
			paint_box(plot->p->pen.cr, left, top, right - left, bottom - top, colours[layer]);
		bottom = MIN(top, bottom);
	}
}

static bool is_busy(const struct intervals *in, int i, double peak)
{
	return i >= 0 && i < in->count && total_of(in->rates[i]) > peak / 4;
}

/* The next run of empty intervals from @first on, with traffic on both sides. It ends before @end. */
static bool next_hole(const struct intervals *in, double peak, int *first, int *end)
{
	for (; *first < in->count; *first = *end + 1) {
		for (*end = *first; *end < in->count && !(total_of(in->rates[*end]) > 0);)
			++*end;
		if (*end > *first && is_busy(in, *first - 2, peak) && is_busy(in, *end + 1, peak))
			return true;
	}
	return false;
}

/* A short silence in a steady stream is a hair's breadth, and would be taken for a line of the grid. */
static void point_out_holes(struct plot *plot, const struct intervals *in, double peak)
{
	int holes = 0, first, end;

	for (first = 0; next_hole(in, peak, &first, &end); first = end)
		holes++;
	for (first = 0; holes <= HOLES_MAX && next_hole(in, peak, &first, &end); first = end) {
		g_autofree char *text = NULL;
		double left = edge_of(plot, in, first), right = edge_of(plot, in, end);
		char length[UNITS_TEXT_MAX];

		if (right - left >= HOLE_PIXELS)
			continue;
		text = g_strdup_printf("nothing for %s", duration_text(length, (end - first) * in->length));
		paint_box(plot->p->pen.cr, left, 0, MAX(right - left, 2), plot->panel->height,
			  theme->palette[ORANGE]);
		plot_label(plot, left - 4, plot->panel->height * 0.6, 1, text, theme->ink);
	}
}

static void draw_keys(struct plot *plot, const struct intervals *in, const u32 *rows, const u32 *colours)
{
	char length[UNITS_TEXT_MAX];
	g_autofree char *remark = g_strdup_printf("in steps of %s", duration_text(length, in->length));

	for (enum layer layer = 0; layer < LAYERS; layer++) {
		g_autofree char *text = NULL;
		const char *name;
		bool any = false;

		if (layer != RESENT && rows[layer] == NOWHERE)
			continue;
		name = layer == RESENT ? "resent" : plot->timeline->rows[rows[layer]].track->name;
		for (int i = 0; i < in->count; i++) {
			any |= in->rates[i][layer] > 0;
			plot_value(plot, name, start_of(in, i), start_of(in, i + 1), in->rates[i][layer]);
		}
		text = layer == RESENT ? g_strdup(name) : side_text(plot->timeline, rows[layer]);
		if (any)
			plot_key(plot, NULL, colours[layer], text);
	}
	plot_band_labels(plot);
	plot_remark(plot, remark);
}

static bool partner_is_busier(struct plot *plot)
{
	const struct curves *other = curves_of(plot->timeline, plot->partner);

	return other && other->all_bytes > curves_of(plot->timeline, plot->row)->all_bytes;
}

/* The caller frees the rates. */
static struct intervals measure(struct plot *plot)
{
	bool swap = partner_is_busier(plot);
	const struct curves *busier = curves_of(plot->timeline, swap ? plot->partner : plot->row);
	struct intervals in = intervals_for(plot, tally_in_view(plot, busier->bytes).count);

	add_side(&in, busier, BUSIER);
	add_side(&in, curves_of(plot->timeline, swap ? plot->row : plot->partner), QUIETER);
	return in;
}

char *throughput_text(struct plot *plot, double x)
{
	char total[UNITS_TEXT_MAX], resent[UNITS_TEXT_MAX], length[UNITS_TEXT_MAX], start[TIME_TEXT_MAX];
	struct intervals in = measure(plot);
	s64 time = view_time_at(plot->p->view, x / plot->p->at.width);
	int i = (int)CLAMP((time - in.start) / in.length, 0, in.count - 1);

	amount_text(total, total_of(in.rates[i]), "B/s");
	amount_text(resent, in.rates[i][RESENT], "B/s");
	*time_put(start, start_of(&in, i)) = 0;
	g_free(in.rates);
	return g_strdup_printf("%s, with %s resent, in the %s from %s", total, resent,
			       duration_text(length, in.length), start);
}

void draw_throughput(struct plot *plot)
{
	bool swap = partner_is_busier(plot);
	const u32 rows[] = { swap ? plot->partner : plot->row, swap ? plot->row : plot->partner };
	const u32 colours[LAYERS] = { theme->sides[swap], theme->sides[!swap], theme->alerts[STYLE_RESENT] };
	struct intervals in = measure(plot);
	double peak = 0;

	for (int i = 0; i < in.count; i++)
		peak = MAX(peak, total_of(in.rates[i]));
	plot_title(plot, "Throughput");
	plot_bands(plot);
	if (peak > 0)
		plot_linear_scale(plot, peak, "B/s");
	else
		plot_nothing(plot, "No packets at these times");
	for (int i = 0; i < in.count; i++)
		draw_column(plot, &in, i, colours);
	point_out_holes(plot, &in, peak);
	draw_keys(plot, &in, rows, colours);
	g_free(in.rates);
}
