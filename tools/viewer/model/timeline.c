// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/curves.h"
#include "tools/viewer/model/load.h"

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
	if (added)
		(*recent)->number = timeline->lanes.count - 1;
	return *recent;
}

static void add_alias(struct timeline *timeline, const struct lane *lane, u32 index, enum fixed_kind as)
{
	struct kind *kind = timeline->kinds.fixed[as];

	kind->count++;
	lane_append(timeline_lane(timeline, lane->key.track, kind), lane->marks[index].time,
		    lane->marks[index].ref);
}

void timeline_take_verdicts(struct timeline *timeline, struct lane *lane, u32 index, u8 before, u8 now)
{
	u8 verdicts = now & ~before;

	lane->key.kind->count += (s64)counts_as_one(now) - counts_as_one(before);
	lane->timed |= !!(verdicts & (VERDICT_LATENCY | VERDICT_ROUND_TRIP));
	if (unlikely(verdicts & VERDICT_LOST))
		add_alias(timeline, lane, index, KIND_LOST);
	if (unlikely(verdicts & VERDICT_GAP))
		add_alias(timeline, lane, index, KIND_GAP);
}

void timeline_add(struct timeline *timeline, struct lane *lane, s64 start, s64 end,
		  const struct flat *flat)
{
	lane->key.kind->count++;
	lane_append(lane, MIN(start, end), store_put(&timeline->store, &lane->base, flat));
	if (unlikely(lane->extents))
		lane->extents[lane->count - 1].end = end;
	if (flat->verdicts)
		timeline_take_verdicts(timeline, lane, lane->count - 1, 0, flat->verdicts);
}

void timeline_add_span(struct timeline *timeline, const struct span *span)
{
	struct kind *kind = kind_of_span(&timeline->kinds, span->kind);
	struct lane *lane = timeline_lane(timeline, tracks_number(timeline->tracks, &span->track), kind);

	kind->count++;
	lane_append(lane, MIN(span->start, span->end), (u32)CLAMP(span->value, 0, UINT32_MAX));
	lane->extents[lane->count - 1].end = span->end;
}

void timeline_add_reading(struct timeline *timeline, u32 track, const struct reading *reading)
{
	struct rate rate = { reading->start, reading->end, reading->value };
	struct counter **link;

	if (track >= timeline->counters->len)
		g_ptr_array_set_size(timeline->counters, (int)track + 1);
	link = (struct counter **)&timeline->counters->pdata[track];
	while (*link && (*link)->name != reading->name)
		link = &(*link)->next;
	if (!*link) {
		*link = g_new(struct counter, 1);
		**link = (struct counter){ reading->name, reading->unit, reading->group,
					   g_array_new(false, false, sizeof(rate)), NULL };
	}
	g_array_append_val((*link)->rates, rate);
}

/* Makes each row's list of the lanes that have marks. */
static void link_lanes(struct timeline *timeline)
{
	for (u32 i = 0; i < timeline->row_count; i++)
		timeline->rows[i].lanes = NULL;
	for (u32 i = timeline->lanes.count; i--;) {
		struct lane *lane = table_at(&timeline->lanes, i);
		struct row *row = &timeline->rows[lane->key.track];

		lane->next = row->lanes;
		row->lanes = lane->count ? lane : row->lanes;
	}
}

static void finish_lane(struct timeline *timeline, struct lane *lane)
{
	struct kind *kind = lane->key.kind;
	s64 last;

	lane_finish(lane);
	last = lane->extents ? lane_reach(lane, lane->count - 1) : lane->marks[lane->count - 1].time;
	timeline->first = MIN(timeline->first, lane->marks[0].time);
	timeline->last = MAX(timeline->last, last);
	if (!kind->used)
		kind->family = timeline->rows[lane->key.track].track->kind;
	kind->used = true;
	if (kind->style == STYLE_LOSS)
		g_ptr_array_add(timeline->losses, lane);
	if (kind == timeline->kinds.fixed[KIND_PAUSE])
		g_ptr_array_add(timeline->pauses, lane);
	if (kind == timeline->kinds.fixed[KIND_ROUND_TRIP])
		lane_stack(lane);
	for (u32 i = 0; kind_is_alert(kind) && i < lane->count; i++) {
		timeline->alerts[kind->style].key.kind = kind;
		lane_append(&timeline->alerts[kind->style], lane->marks[i].time, lane->key.track);
	}
}

static size_t rough_width(const char *name)
{
	size_t width = 0;

	for (; *name; name++)
		width += strchr(" .:-fijlrt", *name) ? 1 : 2;
	return width;
}

void timeline_finish(struct timeline *timeline, const GArray *pairs)
{
	struct lane *lane;

	for (u32 i = 0; i < tracks_count(timeline->tracks); i++)
		rows_add(timeline, tracks_at(timeline->tracks, i), NULL);
	for (u32 i = 0; i < timeline->counters->len; i++)
		timeline->rows[i].counters = timeline->counters->pdata[i];
	link_lanes(timeline);
	routes_deal(timeline);
	link_lanes(timeline);
	rows_connect(timeline, pairs);
	timeline->longest_name = "";
	for (const struct row *row = timeline->rows; row < timeline->rows + timeline->row_count; row++)
		if (rough_width(row->name) > rough_width(timeline->longest_name))
			timeline->longest_name = row->name;
	timeline->first = INT64_MAX;
	timeline->last = -INT64_MAX;
	for_each_entry(lane, &timeline->lanes)
		if (lane->count)
			finish_lane(timeline, lane);
	for (int i = 0; i < ALERT_KINDS; i++)
		lane_finish(&timeline->alerts[i]);
	kinds_sort(&timeline->kinds);
}

static void release_row(struct row *row)
{
	for (struct counter *counter = row->counters, *next; counter; counter = next) {
		next = counter->next;
		g_array_unref(counter->rates);
		g_free(counter);
	}
	curves_free(row->curves);
	free(row->name);
}

void timeline_free(struct timeline *timeline)
{
	struct lane *lane;

	for_each_entry(lane, &timeline->lanes)
		lane_release(lane);
	for (int i = 0; i < ALERT_KINDS; i++)
		lane_release(&timeline->alerts[i]);
	for (u32 i = 0; i < timeline->row_count; i++)
		release_row(&timeline->rows[i]);
	for (u32 i = 0; i < timeline->notes->len; i++)
		g_free(g_array_index(timeline->notes, struct note, i).text);
	g_array_unref(timeline->notes);
	g_ptr_array_unref(timeline->losses);
	g_ptr_array_unref(timeline->pauses);
	g_ptr_array_unref(timeline->counters);
	free(timeline->orders[0]);
	free(timeline->orders[1]);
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

	if (spot.lane->key.kind->style == STYLE_BAR)
		return NULL;
	unflatten(&timeline->item, store_get(&timeline->store, ref), spot_end(spot),
		  timeline->sources);
	return &timeline->item;
}
