// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/stream/filter/filter.h"
#include "tools/lib/util/times.h"
#include "tools/viewer/model/walk.h"

static bool precedes(struct spot a, struct spot b)
{
	if (spot_time(a) != spot_time(b))
		return spot_time(a) < spot_time(b);
	return a.lane == b.lane ? a.index < b.index : a.lane->number < b.lane->number;
}

/* The first index to look at. Going backwards it may wrap round, past the lane's count. */
static u32 start_in(const struct search *search, const struct lane *lane)
{
	const struct view *view = search->view;
	struct spot from = view->selected;

	if (!from.lane)
		return search->backwards ? lane_find(lane, view_end(view)) - 1 :
					   lane_find(lane, view->from);
	if (from.lane == lane)
		return search->backwards ? from.index - 1 : from.index + 1;
	return lane_find(lane, time_add(spot_time(from), lane->number < from.lane->number)) -
	       search->backwards;
}

/* Moves @at along its lane until @limit, and into @best if it matches before that does. */
static void advance(struct search *search, struct spot *at, s64 limit, struct spot *best)
{
	bool back = search->backwards;

	for (; at->index < at->lane->count; at->index += back ? -1 : 1) {
		if (back ? spot_time(*at) < limit : spot_time(*at) > limit)
			return;
		if (best->lane && precedes(*at, *best) == back)
			return;
		if (!search->matches || search->matches(search, *at))
			*best = *at;
	}
}

/* All lanes move on together, by a time that doubles, so a near match costs little. */
struct spot search_lanes(struct search *search)
{
	struct spot *walks = g_new(struct spot, search->view->timeline->lanes.count);
	const struct view *view = search->view;
	const struct timeline *timeline = view->timeline;
	s64 limit = search->backwards ? view_end(view) : view->from;
	s64 step = time_sub(timeline->last, timeline->first) / 4096 + 1;
	struct spot best = {};
	u32 count = 0;

	if (view->selected.lane)
		limit = spot_time(view->selected);
	for (u32 i = 0; i < timeline->lanes.count; i++) {
		const struct lane *lane = table_at(&timeline->lanes, i);

		if (view_shows(view, lane) && search->lane_wanted(search, lane))
			walks[count++] = (struct spot){ lane, start_in(search, lane) };
	}
	do {
		limit = search->backwards ? time_sub(limit, step) : time_add(limit, step);
		step = time_add(step, step);
		for (u32 i = 0; i < count; i++)
			advance(search, &walks[i], limit, &best);
	} while (!best.lane && (search->backwards ? limit > MAX(timeline->first, -INT64_MAX) :
						    limit < timeline->last));
	g_free(walks);
	return best;
}

bool search_has_items(G_GNUC_UNUSED struct search *search, const struct lane *lane)
{
	return lane_has_items(lane);
}

static bool is_trouble(G_GNUC_UNUSED struct search *search, const struct lane *lane)
{
	return lane->key.kind->style <= STYLE_LOSS;
}

static bool passes_filter(struct search *search, struct spot spot)
{
	return filter_match(search->context,
			    walk_to(search->view->timeline, spot, search->backwards));
}

struct spot search_filter(const struct view *view, const char *filter, bool backwards, char **error)
{
	struct search search = { view, backwards, is_trouble, NULL, NULL };
	struct spot found = {};

	if (!filter[strspn(filter, " \t")])
		return search_lanes(&search);
	search.lane_wanted = search_has_items;
	search.matches = passes_filter;
	search.context = filter_compile(filter, stream_foreign_types(view->timeline->stream), error);
	if (search.context) {
		found = search_lanes(&search);
		filter_free(search.context);
	}
	return found;
}

static bool on_selected_track(struct search *search, const struct lane *lane)
{
	const struct lane *selected = search->view->selected.lane;

	return !selected || selected->key.track == lane->key.track;
}

struct spot search_neighbour(const struct view *view, bool backwards)
{
	return search_lanes(&(struct search){ view, backwards, on_selected_track, NULL, NULL });
}
