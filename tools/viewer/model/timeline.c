// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/timeline.h"

struct lane *timeline_lane(struct timeline *timeline, u32 track, struct kind *kind)
{
	struct lane **recent = &timeline->recent[(5 * track + kind->number) % RECENT_LANES];
	struct lane wanted;
	bool added;

	if (likely(*recent && (*recent)->key.kind == kind && (*recent)->key.track == track))
		return *recent;
	wanted.key.kind = kind;
	wanted.key.track = track;
	*recent = table_get(&timeline->lanes, &wanted.key, &added);
	if (added) {
		(*recent)->number = timeline->lanes.count - 1;
		kind->family = tracks_at(timeline->tracks, track)->kind;
	}
	return *recent;
}

void timeline_add(struct timeline *timeline, struct lane *lane, s64 start, s64 end,
		  const struct flat *flat)
{
	struct kind *kind = lane->key.kind;

	kind->count++;
	lane_append(lane, MIN(start, end),
		    flat ? store_put(&timeline->store, &lane->base, flat) : STORE_NONE);
	if (kind_is_span(kind))
		lane->extents[lane->count - 1].end = end;
	if (kind_is_alert(kind)) {
		timeline->alerts[kind->style].key.kind = kind;
		lane_append(&timeline->alerts[kind->style], start, lane->key.track);
	}
}

static void finish_lane(struct timeline *timeline, struct lane *lane)
{
	struct row *row = &timeline->rows[lane->key.track];
	s64 last;

	lane_finish(lane);
	last = lane->extents ? lane_reach(lane, lane->count - 1) : lane->marks[lane->count - 1].time;
	timeline->first = MIN(timeline->first, lane->marks[0].time);
	timeline->last = MAX(timeline->last, last);
	lane->next = row->lanes;
	row->lanes = lane;
	if (lane->key.kind->style == STYLE_LOSS)
		g_ptr_array_add(timeline->losses, lane);
}

static size_t rough_width(const char *name)
{
	size_t width = 0;

	for (; *name; name++)
		width += strchr(" .:-fijlrt", *name) ? 1 : 2;
	return width;
}

void timeline_finish(struct timeline *timeline)
{
	timeline->row_count = tracks_count(timeline->tracks);
	timeline->rows = xcalloc(timeline->row_count + 1, sizeof(*timeline->rows));
	for (u32 i = 0; i < timeline->row_count; i++) {
		const struct track *track = tracks_at(timeline->tracks, i);

		timeline->rows[i].track = track;
		timeline->rows[i].name = track->source->alone ? xasprintf("%s", track->name) :
					 xasprintf("%s: %s", track->source->label, track->name);
		if (!i || rough_width(timeline->rows[i].name) > rough_width(timeline->longest_name))
			timeline->longest_name = timeline->rows[i].name;
	}
	timeline->first = INT64_MAX;
	timeline->last = -INT64_MAX;
	for (u32 i = timeline->lanes.count; i--;)
		finish_lane(timeline, table_at(&timeline->lanes, i));
	for (int i = 0; i < ALERT_KINDS; i++)
		lane_finish(&timeline->alerts[i]);
	kinds_sort(&timeline->kinds);
}

void timeline_free(struct timeline *timeline)
{
	struct lane *lane;

	for_each_entry(lane, &timeline->lanes)
		lane_release(lane);
	for (int i = 0; i < ALERT_KINDS; i++)
		lane_release(&timeline->alerts[i]);
	for (u32 i = 0; i < timeline->row_count; i++)
		free(timeline->rows[i].name);
	for (u32 i = 0; i < timeline->notes->len; i++)
		g_free(g_array_index(timeline->notes, struct note, i).text);
	g_array_unref(timeline->notes);
	g_ptr_array_unref(timeline->losses);
	free(timeline->rows);
	free(timeline->sources);
	g_free(timeline->title);
	g_free(timeline->errors);
	table_free(&timeline->lanes);
	kinds_free(&timeline->kinds);
	store_free(&timeline->store);
	tracks_free(timeline->tracks);
	stream_close(timeline->stream);
	free(timeline);
}

const struct item *spot_item(struct timeline *timeline, struct spot spot)
{
	u32 ref = spot.lane->marks[spot.index].ref;

	if (ref == STORE_NONE)
		return NULL;
	unflatten(&timeline->item, store_get(&timeline->store, ref), spot_end(spot),
		  timeline->sources);
	return &timeline->item;
}
