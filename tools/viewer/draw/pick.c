// SPDX-License-Identifier: GPL-2.0
/* Which mark a click is meant for. */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/draw/pick.h"

static s64 distance(struct spot spot, s64 time)
{
	return time_sub(MAX(spot_time(spot), time), MIN(spot_time(spot), time));
}

static struct spot span_near(const struct lane *lane, s64 time, s64 slack)
{
	u32 first = lane_find_reach(lane, time_sub(time, slack));
	u32 after = lane_find(lane, time_add(time, 1));

	for (u32 i = after; i > first; i--)
		if (lane->extents[i - 1].end >= time)
			return (struct spot){ lane, i - 1 };
	if (first < lane->count && lane->marks[first].time <= time_add(time, slack))
		return (struct spot){ lane, first };
	return (struct spot){};
}

/* A point within @slack of @time, or else a span. */
static struct spot mark_near(const struct view *view, u32 row, s64 time, s64 slack)
{
	struct spot point = {}, span = {};
	s64 best = INT64_MAX;

	for (const struct lane *lane = view->timeline->rows[row].lanes; lane; lane = lane->next) {
		u32 after = lane_find(lane, time);

		if (!view_shows(view, lane))
			continue;
		if (lane->extents) {
			span = span.lane ? span : span_near(lane, time, slack);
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

static struct spot alert_near(const struct view *view, s64 time, s64 slack)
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
	return mark_near(view, best.lane->marks[best.index].ref, spot_time(best), 0);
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
	if (at->strip && y >= at->strip && y < at->top)
		return alert_near(view, time, slack);
	for (s64 i = 0; i <= 2 * reach; i++) {
		s64 near = row + (i % 2 ? -(i + 1) / 2 : i / 2);
		struct spot spot;

		if (near < 0 || near >= at->rows || at->first + near >= view->listed)
			continue;
		spot = mark_near(view, view->order[at->first + near], time, slack);
		if (spot.lane && kind_is_alert(spot.lane->key.kind))
			return spot;
		best = best.lane ? best : spot;
	}
	return best;
}
