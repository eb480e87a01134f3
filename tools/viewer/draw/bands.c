// SPDX-License-Identifier: GPL-2.0
/* The stretches of time that explain a graph: stalls, falls, pauses, and holes in the recording. */
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/model/units.h"

#define LABELS_MAX	40

/* Later ones are drawn over earlier ones. */
static const enum fixed_kind band_kinds[] = { KIND_SLOW, KIND_STALL, KIND_PAUSE };

/* A pause holds up a whole port, so every one is shown. */
static GPtrArray *lanes_of(const struct plot *plot, const struct kind *kind)
{
	const struct view *view = plot->p->view;
	bool everywhere = kind == plot->timeline->kinds.fixed[KIND_PAUSE];
	GPtrArray *lanes = everywhere ? g_ptr_array_copy(plot->timeline->pauses, NULL, NULL) :
					connection_lanes(plot->timeline, plot->row, NULL);

	for (u32 i = lanes->len; i--;) {
		const struct lane *lane = lanes->pdata[i];

		if (lane->key.kind != kind || !view_shows(view, lane) ||
		    lane_find_reach(lane, view->from) >= lane_find(lane, view_end(view)))
			g_ptr_array_remove_index_fast(lanes, i);
	}
	return lanes;
}

/* Adds to the path each run of pixels that a span of @lanes touches. */
static void outline(struct plot *plot, const GPtrArray *lanes)
{
	int width = plot->p->at.width;
	float *shares = g_new0(float, width + 1);

	for (u32 i = 0; i < lanes->len; i++)
		add_cover(plot->p, lanes->pdata[i], 1, shares);
	for (int first = 0, end; first < width; first = end + 1) {
		for (end = first; shares[end] > 0;)
			end++;
		if (end > first)
			cairo_rectangle(plot->p->pen.cr, first, 0, end - first, plot->panel->height);
	}
	g_free(shares);
}

/* Spans can follow one another with no room between, so each that is wide has an edge. */
static void draw_edges(struct plot *plot, const struct lane *lane)
{
	const struct view *view = plot->p->view;
	u32 first = lane_find_reach(lane, view->from), end = lane_find(lane, view_end(view));

	for (struct spot spot = { lane, first }; end - first <= LABELS_MAX && spot.index < end; spot.index++) {
		double edges[] = { floor(x_of(plot->p, spot_time(spot))), floor(x_of(plot->p, spot_end(spot))) };

		for (int i = 0; i < 2; i++)
			if (edges[i] >= 0 && edges[i] < plot->p->at.width)
				paint_box(plot->p->pen.cr, edges[i], 0, 1, plot->panel->height,
					  tint(kind_colour(lane->key.kind), 0.7));
	}
}

static void put_values(struct plot *plot, const struct lane *lane)
{
	const struct view *view = plot->p->view;
	u32 end = lane_find(lane, view_end(view));

	for (struct spot spot = { lane, lane_find_reach(lane, view->from) }; spot.index < end; spot.index++)
		plot_value(plot, lane->key.kind->name, spot_time(spot), spot_end(spot),
			   (double)time_sub(spot_end(spot), spot_time(spot)));
}

static void hatch_losses(struct plot *plot)
{
	g_autoptr(GPtrArray) lanes = g_ptr_array_new();
	const struct timeline *timeline = plot->timeline;

	for (u32 i = 0; i < timeline->losses->len; i++) {
		struct lane *loss = timeline->losses->pdata[i];
		bool touches = false;

		for (u32 row = plot->row; row != NOWHERE; row = timeline->rows[row].next_view)
			touches |= loss_touches(timeline, loss, timeline->rows[row].track);
		if (touches && view_shows(plot->p->view, loss))
			g_ptr_array_add(lanes, loss);
	}
	outline(plot, lanes);
	paint_hatch(plot->p->pen.cr);
}

void plot_bands(struct plot *plot)
{
	for (size_t i = 0; i < ARRAY_SIZE(band_kinds); i++) {
		g_autoptr(GPtrArray) lanes = lanes_of(plot, plot->timeline->kinds.fixed[band_kinds[i]]);
		const struct kind *kind = plot->timeline->kinds.fixed[band_kinds[i]];

		outline(plot, lanes);
		paint_translucent(plot->p->pen.cr, kind_colour(kind), 0.14);
		cairo_fill(plot->p->pen.cr);
		for (u32 n = 0; n < lanes->len; n++) {
			draw_edges(plot, lanes->pdata[n]);
			if (plot->p->values)
				put_values(plot, lanes->pdata[n]);
		}
	}
	hatch_losses(plot);
}

/* Those that are wide enough have their length, with their name if that fits too. */
static void label_lane(struct plot *plot, const struct lane *lane, double y)
{
	const struct view *view = plot->p->view;
	u32 first = lane_find_reach(lane, view->from), end = lane_find(lane, view_end(view));

	for (struct spot spot = { lane, first }; end - first <= LABELS_MAX && spot.index < end; spot.index++) {
		g_autofree char *named = NULL;
		double left = MAX(x_of(plot->p, spot_time(spot)), 0);
		double right = MIN(x_of(plot->p, spot_end(spot)), plot->p->at.width);
		char length[UNITS_TEXT_MAX];
		const char *text;

		rough_duration_text(length, (double)time_sub(spot_end(spot), spot_time(spot)));
		named = g_strdup_printf("%s: %s", lane->key.kind->name, length);
		text = end - first == 1 || pen_take(&plot->p->pen, named, 0) < right - left - 8 ? named : length;
		if (end - first == 1 || pen_take(&plot->p->pen, text, 0) < right - left - 4)
			plot_label(plot, (left + right) / 2, y, 0.5, text, theme->ink);
	}
}

void plot_band_labels(struct plot *plot)
{
	double y = 11;

	for (size_t i = 0; i < ARRAY_SIZE(band_kinds); i++) {
		g_autoptr(GPtrArray) lanes = lanes_of(plot, plot->timeline->kinds.fixed[band_kinds[i]]);
		const struct kind *kind = plot->timeline->kinds.fixed[band_kinds[i]];

		if (!lanes->len)
			continue;
		plot_key(plot, NULL, tint(kind_colour(kind), 0.3), kind->name);
		for (u32 n = 0; n < MIN(lanes->len, 2); n++, y += 17)
			label_lane(plot, lanes->pdata[n], y);
	}
}
