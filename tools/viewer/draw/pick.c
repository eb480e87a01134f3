// SPDX-License-Identifier: GPL-2.0
/* Which mark a click is meant for. */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/draw/pick.h"

static s64 distance(struct spot spot, s64 time)
{
	return time_sub(MAX(spot_time(spot), time), MIN(spot_time(spot), time));
}

/* Of bars that are stacked @depth deep, that at @level; failing that, any. */
static struct spot span_near(const struct lane *lane, s64 time, s64 slack, int level, int depth)
{
	u32 first = lane_find_reach(lane, time_sub(time, slack));
	u32 after = lane_find(lane, time_add(time, 1));

	for (u32 i = after; depth > 1 && i > first; i--)
		if (lane->extents[i - 1].end >= time && lane->levels[i - 1] % depth == level)
			return (struct spot){ lane, i - 1 };
	for (u32 i = after; i > first; i--)
		if (lane->extents[i - 1].end >= time)
			return (struct spot){ lane, i - 1 };
	if (first < lane->count && lane->marks[first].time <= time_add(time, slack))
		return (struct spot){ lane, first };
	return (struct spot){};
}

/* A point within @slack of @time, or else a span. @down is the share of the way down the row. */
static struct spot mark_near(const struct view *view, const struct layout *at, u32 row, s64 time,
			     s64 slack, double down)
{
	struct spot point = {}, span = {};
	s64 best = INT64_MAX;

	for (const struct lane *lane = view->timeline->rows[row].lanes; lane; lane = lane->next) {
		u32 after = lane_find(lane, time);

		if (!view_shows(view, lane))
			continue;
		if (lane->extents) {
			int depth = bars_depth(view, lane, at->row_height);
			bool thin = lane->key.kind == view->timeline->kinds.fixed[KIND_RECOVERY];
			struct spot near = span_near(lane, time, slack, (int)(down * depth), depth);

			if (near.lane && (!span.lane || thin == (down > 0.8)))
				span = near;
			continue;
		}
		for (u32 i = after ? after - 1 : 0; i <= after && i < lane->count; i++) {
			s64 away = distance((struct spot){ lane, i }, time);

			if (away > slack)
				continue;
			/* An alert is drawn over its neighbours, so it takes their clicks. */
			if (kind_is_alert(lane->key.kind))
				away -= slack + 1;
			if (away < best) {
				best = away;
				point = (struct spot){ lane, i };
			}
		}
	}
	return point.lane ? point : span;
}

static struct spot alert_near(const struct view *view, const struct layout *at, s64 time, s64 slack)
{
	struct spot best = {};

	for (int kind = 0; kind < ALERT_KINDS; kind++) {
		const struct lane *all = &view->timeline->alerts[kind];
		u32 after = lane_find(all, time);

		for (u32 i = after ? after - 1 : 0; i <= after && i < all->count; i++)
			if (view_shows(view, all) && distance((struct spot){ all, i }, time) <=
			    (best.lane ? distance(best, time) : slack))
				best = (struct spot){ all, i };
	}
	if (!best.lane)
		return best;
	return mark_near(view, at, best.lane->marks[best.index].ref, spot_time(best), 0, 0);
}

static const struct panel *panel_at(const struct layout *at, double y)
{
	for (const struct panel *panel = at->panels; panel < at->panels + at->panel_count; panel++)
		if (y >= panel->top && y < panel->top + panel->height)
			return panel;
	return NULL;
}

/* The series that have dots in @graph. */
static GPtrArray *dots_of(const struct view *view, enum graph graph)
{
	struct timeline *timeline = view->timeline;
	const struct curves *own = curves_of(timeline, view->subject);
	const struct curves *other = curves_of(timeline, timeline->rows[view->subject].partner);
	GPtrArray *all = graph == GRAPH_LATENCY ? other_round_trips(timeline, view->subject) :
						  g_ptr_array_new();

	if (graph == GRAPH_PSN) {
		g_ptr_array_extend(all, own->requests, NULL, NULL);
		g_ptr_array_extend(all, own->replies, NULL, NULL);
	} else if (graph == GRAPH_LATENCY) {
		g_ptr_array_extend(all, own->latencies, NULL, NULL);
		if (other)
			g_ptr_array_extend(all, other->latencies, NULL, NULL);
	}
	return all;
}

/* An alert is drawn over its neighbours, and an ACK is only a corner of a line. */
static int favour_of(const struct view *view, const struct kind *kind)
{
	if (kind == view->timeline->kinds.fixed[KIND_ACK])
		return -PICK_SLACK / 2;
	return kind_is_alert(kind) ? PICK_SLACK : 0;
}

/* The nearest dot, or else a span of the connection. */
static struct spot pick_in_graph(const struct view *view, const struct layout *at, double x, double y)
{
	g_autoptr(GPtrArray) all = dots_of(view, panel_at(at, y)->graph);
	g_autoptr(GPtrArray) lanes = connection_lanes(view->timeline, view->subject, NULL);
	const struct panel *panel = panel_at(at, y);
	double pixels_per_ns = at->width / (double)view->span, nearest = 2 * PICK_SLACK;
	s64 time = layout_time_at(at, view, x), slack = (s64)(nearest / pixels_per_ns);
	struct spot best = {};

	for (u32 i = 0; i < all->len; i++) {
		const struct series *series = all->pdata[i];
		struct spot spot = { series->lane, lane_find(series->lane, time_sub(time, slack)) };
		u32 end = view_shows(view, spot.lane) ? lane_find(spot.lane, time_add(time, slack + 1)) : 0;

		for (; spot.index < end; spot.index++) {
			double value = series_at(series, spot.index), away;

			if (isnan(value))
				continue;
			away = hypot((double)distance(spot, time) * pixels_per_ns,
				     panel->top + panel_y(panel, value) - y) -
			       favour_of(view, spot.lane->key.kind);
			best = away < nearest ? spot : best;
			nearest = MIN(nearest, away);
		}
	}
	for (u32 i = 0; i < lanes->len && !best.lane; i++) {
		const struct lane *lane = lanes->pdata[i];

		if (lane->extents && view_shows(view, lane) && panel->graph != GRAPH_LATENCY)
			best = span_near(lane, time, 0, 0, 1);
	}
	return best;
}

char *pick_rate(const struct view *view, const struct layout *at, double x, double y)
{
	struct picture p = { .view = view, .at = *at };
	const struct panel *panel = panel_at(at, y);

	if (!panel || panel->graph != GRAPH_THROUGHPUT || x < at->left)
		return NULL;
	return throughput_text(&(struct plot){ &p, NULL, view->timeline, view->subject,
					       view->timeline->rows[view->subject].partner, 0 },
			       x - at->left);
}

u32 pick_row(const struct view *view, const struct layout *at, double y)
{
	u32 place = at->first + (u32)(MAX(y - at->top, 0) / at->row_height);

	if (y < at->top || place >= MIN(at->first + at->rows, view->listed))
		return NOWHERE;
	return view->order[place];
}

/* In low rows a symbol covers its neighbours, so those are looked at too. */
struct spot pick_at(const struct view *view, const struct layout *at, double x, double y)
{
	s64 time = layout_time_at(at, view, x);
	s64 slack = (s64)((double)view->span * PICK_SLACK / at->width);
	s64 row = (s64)floor((y - at->top) / at->row_height);
	s64 reach = at->row_height < 8 ? (s64)(4 / at->row_height) : 0;
	struct spot best = {};

	if (x < at->left)
		return best;
	if (panel_at(at, y) && view->subject != NOWHERE)
		return pick_in_graph(view, at, x, y);
	if (at->strip && y >= at->strip && y < at->top)
		return alert_near(view, at, time, slack);
	for (s64 i = 0; i <= 2 * reach; i++) {
		s64 near = row + (i % 2 ? -(i + 1) / 2 : i / 2);
		struct spot spot;

		if (near < 0 || near >= at->rows || at->first + near >= view->listed)
			continue;
		spot = mark_near(view, at, view->order[at->first + near], time, slack,
				 (y - at->top) / at->row_height - (double)row);
		if (spot.lane && kind_is_alert(spot.lane->key.kind))
			return spot;
		best = best.lane ? best : spot;
	}
	return best;
}
