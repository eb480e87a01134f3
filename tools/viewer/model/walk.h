/* SPDX-License-Identifier: GPL-2.0 */
/* What searches share: going through many lanes in the order of time. */
#ifndef FIELDTRACE_VIEWER_WALK_H
#define FIELDTRACE_VIEWER_WALK_H

#include "tools/viewer/model/search.h"

#define PREFETCH	8

struct search {
	const struct view *view;
	bool backwards;
	bool (*lane_wanted)(struct search *search, const struct lane *lane);
	bool (*matches)(struct search *search, struct spot spot);	/* NULL: all do */
	void *context;
};

/* A walk along a lane will soon want the items on either side. */
static inline const struct item *walk_to(struct timeline *timeline, struct spot spot, bool backwards)
{
	u32 ahead = backwards ? spot.index - PREFETCH : spot.index + PREFETCH;

	if (ahead < spot.lane->count)
		store_prefetch(&timeline->store, spot.lane->marks[ahead].ref);
	return spot_item(timeline, spot);
}

/* The first match, or none. */
struct spot search_lanes(struct search *search);

static inline bool lane_has_items(const struct lane *lane)
{
	return lane->key.kind->style != STYLE_BAR;
}

/* The same, as a lane_wanted. */
bool search_has_items(struct search *search, const struct lane *lane);

#endif
