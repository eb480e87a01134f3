// SPDX-License-Identifier: GPL-2.0
/*
 * The PSNs of one side's requests against time, as tcptrace draws TCP's sequence
 * numbers. A healthy connection is a rising line of dots, with the line of what
 * is acknowledged close under it.
 */
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/model/walk.h"

#define TICK_SPACING	26
#define PSNS_MIN	4
/* With more recoveries in view, none is labelled; with more than the second, none is drawn. */
#define LABELS_MAX	12
#define RECOVERIES_MAX	400
/* One of so many pixels has its packets named, if they are among its first so many. */
#define WIDE_RECOVERY	170
#define NAMED_AMONG	20000

/* Those of @from that are not hidden, and are of @kind if that is given. */
static void choose_series(GPtrArray *to, const struct plot *plot, const GPtrArray *from,
			  const struct kind *kind)
{
	for (u32 i = 0; i < from->len; i++) {
		const struct lane *lane = ((const struct series *)from->pdata[i])->lane;

		if (view_shows(plot->p->view, lane) && (!kind || lane->key.kind == kind))
			g_ptr_array_add(to, from->pdata[i]);
	}
}

/* A NAK acknowledges all before its own PSN, and any other reply its own too (IBA 9.7.5.1). */
static double acknowledged_by(const struct series *series, u32 index)
{
	enum style style = series->lane->key.kind->style;

	return series_at(series, index) - (style == STYLE_NAK || style == STYLE_RNR);
}

/*
 * What the last reply before @time acknowledges, or NAN. Only the marks from
 * @starts on are looked at, one for each series, and those are moved to @time.
 */
static double acknowledged_at(const GPtrArray *replies, u32 *starts, s64 time)
{
	struct spot latest = {};
	double psn = NAN;

	for (u32 i = 0; i < replies->len; i++) {
		const struct series *series = replies->pdata[i];
		u32 end = lane_find_from(series->lane, starts[i], time);
		struct spot last = series_last(series, starts[i], end);

		starts[i] = end;
		if (!last.lane || last.lane->key.kind->alias ||
		    (latest.lane && spot_time(last) < spot_time(latest)))
			continue;
		latest = last;
		psn = acknowledged_by(series, last.index);
	}
	return psn;
}

/* The lanes of the recoveries of the plot's own side. */
static GPtrArray *recoveries_of(const struct plot *plot)
{
	const struct timeline *timeline = plot->timeline;
	GPtrArray *lanes = g_ptr_array_new();

	for (u32 row = plot->row; row != NOWHERE; row = timeline->rows[row].next_view)
		for (struct lane *lane = timeline->rows[row].lanes; lane; lane = lane->next)
			if (lane->key.kind == timeline->kinds.fixed[KIND_RECOVERY])
				g_ptr_array_add(lanes, lane);
	return lanes;
}

/* READ replies go on past one that was lost, but acknowledge nothing until it has been recovered. */
static double held_back(const GPtrArray *recoveries, s64 time, double psn)
{
	for (u32 i = 0; i < recoveries->len; i++) {
		struct spot open = { recoveries->pdata[i], lane_find_reach(recoveries->pdata[i], time) };

		if (open.index < open.lane->count && spot_time(open) < time)
			psn = MIN(psn, psn_near(open.lane->marks[open.index].ref, psn) - 1);
	}
	return psn;
}

static void draw_acknowledged(struct plot *plot, const GPtrArray *replies)
{
	g_autoptr(GPtrArray) recoveries = recoveries_of(plot);
	u32 *starts = g_new0(u32, replies->len + 1);
	int width = plot->p->at.width, since = 0;
	int end = CLAMP((int)x_of(plot->p, plot->timeline->last) + 2, 0, width);
	cairo_t *cr = plot->p->pen.cr;
	double replied = NAN, level = NAN, y = 0;

	paint_colour(cr, theme->acknowledged);
	for (int x = 0; x <= end; x++) {
		s64 time = view_time_at(plot->p->view, (double)x / width);
		double psn = acknowledged_at(replies, starts, time), next;

		replied = isnan(psn) ? replied : psn;
		if (isnan(replied))
			continue;
		psn = held_back(recoveries, time, replied);
		if (psn == level && x < end)
			continue;
		next = CLAMP(floor(panel_y(plot->panel, psn)), 0, plot->panel->height - 1);
		if (!isnan(level)) {
			if (level > plot->panel->low && level < plot->panel->high)
				cairo_rectangle(cr, since, y, MAX(x - since, 1), x - since > 2 ? 2 : 1);
			cairo_rectangle(cr, x - 1, MIN(y, next), 1, fabs(next - y) + 1);
			cairo_fill(cr);
		}
		plot_value(plot, "acknowledged", time, time, wire_psn(psn));
		level = psn;
		y = next;
		since = MAX(x - 1, 0);
	}
	g_free(starts);
}

/* Steps are powers of two, so that the labels are round in the hex that lines show. */
static void set_scale(struct plot *plot, const struct tally *tally)
{
	struct panel *panel = plot->panel;
	double range = MAX(tally->high - tally->low, PSNS_MIN), middle = (tally->high + tally->low) / 2;
	double half = (range / 2 + 1) * panel->height / MAX(panel->height - 36, 8);
	s64 step = 1;

	panel->low = middle - half;
	panel->high = middle + half;
	while ((double)step * panel->height / (2 * half) < TICK_SPACING)
		step *= 2;
	for (s64 psn = (s64)ceil(panel->low / (double)step) * step; (double)psn < panel->high; psn += step) {
		char text[UNITS_TEXT_MAX];

		g_snprintf(text, sizeof(text), "0x%06x", wire_psn((double)psn));
		plot_tick(plot, (double)psn, text);
	}
}

/* Names the packets that bear @psn during @recovery, each under its mark, as far as there is room. */
static void name_packets(struct plot *plot, struct spot recovery, double psn)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	g_autoptr(GPtrArray) lanes = g_ptr_array_new();
	const struct curves *curves = curves_of(plot->timeline, plot->row);
	double taken = -INFINITY, y = panel_y(plot->panel, psn) + 18;
	struct walk walk;
	struct spot spot;

	choose_series(all, plot, curves->requests, NULL);
	choose_series(all, plot, curves->replies, NULL);
	for (u32 i = 0; i < all->len; i++)
		g_ptr_array_add(lanes, (void *)((const struct series *)all->pdata[i])->lane);
	walk_start(&walk, lanes, cut_at(spot_time(recovery)), false);
	for (int left = NAMED_AMONG; left && (spot = walk_next(&walk)).lane; left--) {
		const struct kind *kind = spot.lane->key.kind;
		bool again = kind->style == STYLE_RESENT ||
			     (kind->role == ROLE_REQUEST && spot_time(spot) > spot_time(recovery));
		const char *name = again ? "resent" : kind->style == STYLE_GAP ? "missing" :
				   kind->style == STYLE_LOST ? "lost" : kind_is_alert(kind) ? kind->name : NULL;
		double x = x_of(plot->p, spot_time(spot)), half;

		if (!name || spot_time(spot) > spot_end(recovery) || x < 0 || x > plot->p->at.width ||
		    series_at(all->pdata[walk.last_lane], spot.index) != psn)
			continue;
		half = pen_take(&plot->p->pen, name, 0) / 2.0;
		x = MAX(x, MIN(taken + half, x + half));
		if (x - half < taken)
			continue;
		plot_label(plot, x, y, 0.5, name, theme->ink);
		taken = x + half + 6;
	}
	walk_end(&walk);
}

/* A bracket at the PSN that was lost, from its first sending to its acknowledgement. */
static void draw_recovery(struct plot *plot, struct spot spot, bool labelled, double *taken)
{
	g_autofree char *text = NULL;
	const struct panel *panel = plot->panel;
	double psn = psn_near(spot.lane->marks[spot.index].ref, (panel->low + panel->high) / 2);
	double left = MAX(floor(x_of(plot->p, spot_time(spot))), 0), y = floor(panel_y(panel, psn));
	double right = MIN(floor(x_of(plot->p, spot_end(spot))), plot->p->at.width);
	u32 colour = kind_colour(spot.lane->key.kind);
	char length[UNITS_TEXT_MAX];
	int width;

	if (y < 0 || y >= panel->height || right - left < 4)
		return;
	paint_box(plot->p->pen.cr, left, y, right - left, 1, colour);
	paint_box(plot->p->pen.cr, right, y - 4, 1, 9, colour);
	rough_duration_text(length, (double)time_sub(spot_end(spot), spot_time(spot)));
	text = g_strdup_printf("%s%s", right - left > WIDE_RECOVERY ? "recovered in " : "", length);
	width = pen_take(&plot->p->pen, text, 0);
	if (!labelled || (left + right - width) / 2 < *taken)
		return;
	plot_label(plot, (left + right) / 2, y + (y > 22 ? -14 : 32), 0.5, text, colour);
	*taken = (left + right + width) / 2 + 8;
	if (right - left > WIDE_RECOVERY)
		name_packets(plot, spot, psn);
}

/* False if there is none in view. */
static bool draw_recoveries(struct plot *plot)
{
	g_autoptr(GPtrArray) lanes = recoveries_of(plot);
	const struct view *view = plot->p->view;
	bool any = false;

	for (u32 i = 0; i < lanes->len; i++) {
		const struct lane *lane = lanes->pdata[i];
		double taken = -INFINITY;
		u32 first, end;

		if (!view_shows(view, lane))
			continue;
		first = lane_find_reach(lane, view->from);
		end = MAX(lane_find(lane, view_end(view)), first);
		for (struct spot spot = { lane, first }; spot.index < end; spot.index++) {
			if (end - first > RECOVERIES_MAX && !plot->p->values)
				break;
			any = true;
			draw_recovery(plot, spot, end - first <= LABELS_MAX, &taken);
			plot_value(plot, "recovery", spot_time(spot), spot_end(spot),
				   (double)time_sub(spot_end(spot), spot_time(spot)));
		}
	}
	return any;
}

static int dot_size(const struct plot *plot, u64 count)
{
	return count < (u64)plot->p->at.width / 24 ? 7 : count < (u64)plot->p->at.width / 4 ? 5 : 3;
}

/* Draws the packets of one kind, with its key if any is in view. ACKs are only the line. */
static void draw_kind(struct plot *plot, const GPtrArray *all, const struct kind *kind, u64 count)
{
	g_autoptr(GPtrArray) own = g_ptr_array_new();

	choose_series(own, plot, all, kind);
	if (kind == plot->timeline->kinds.fixed[KIND_ACK] || !tally_in_view(plot, own).count)
		return;
	plot_key(plot, kind, 0, kind->name);
	if (!kind_is_alert(kind))
		plot_dots(plot, own, kind->name, kind_colour(kind), dot_size(plot, count));
	for (u32 i = 0; kind_is_alert(kind) && i < own->len; i++)
		plot_alerts(plot, own->pdata[i]);
}

/* In a stall nothing is sent, and the scale is set by what was sent last. */
static struct tally psns_to_show(const struct plot *plot, const GPtrArray *all)
{
	struct tally tally = tally_in_view(plot, all);
	struct spot latest = {};

	for (u32 i = 0; !tally.count && i < all->len; i++) {
		const struct series *series = all->pdata[i];
		struct spot last = series_last(series, 0, lane_find(series->lane, plot->p->view->from));

		if (!last.lane || (latest.lane && spot_time(last) < spot_time(latest)))
			continue;
		latest = last;
		tally.low = series_at(series, last.index);
		tally.high = tally.low;
	}
	return tally;
}

void draw_psns(struct plot *plot)
{
	/* Later ones are drawn over earlier ones. */
	static const enum fixed_kind alerts[] = {
		KIND_DUPLICATE, KIND_RESENT, KIND_GAP, KIND_RNR, KIND_NAK, KIND_LOST,
	};
	g_autoptr(GPtrArray) replies = g_ptr_array_new();
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	const struct curves *curves = curves_of(plot->timeline, plot->row);
	struct kind *const *kinds = plot->timeline->kinds.fixed;
	struct tally tally;

	choose_series(replies, plot, curves->replies, NULL);
	choose_series(all, plot, curves->replies, NULL);
	choose_series(all, plot, curves->requests, NULL);
	tally = psns_to_show(plot, all);
	plot_title(plot, "PSN");
	plot_bands(plot);
	if (tally.low > tally.high) {
		plot_nothing(plot, "No requests yet");
		return;
	}
	set_scale(plot, &tally);
	for (enum fixed_kind kind = KIND_READ_RESPONSE; kind >= KIND_SEND; kind--)
		draw_kind(plot, all, kinds[kind], tally.count);
	draw_acknowledged(plot, replies);
	if (replies->len)
		plot_line_key(plot, theme->acknowledged, false, "acknowledged");
	if (draw_recoveries(plot))
		plot_line_key(plot, kind_colour(kinds[KIND_RECOVERY]), false, "recovery");
	for (size_t i = 0; i < ARRAY_SIZE(alerts); i++)
		draw_kind(plot, all, kinds[alerts[i]], tally.count);
	if (plot->panel == plot->p->at.panels)
		plot_band_labels(plot);
	plot_selection(plot, all);
}
