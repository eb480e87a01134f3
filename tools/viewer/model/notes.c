// SPDX-License-Identifier: GPL-2.0
/*
 * What the analysis says of items that were put away long before: late marks,
 * and findings. It knows an item by its number. Lanes are still in the order of
 * reading here, so counting finds the mark of any item.
 */
#include "tools/lib/analysis/judge.h"
#include "tools/viewer/model/load.h"

#define NOTES_MAX	500

struct finder {
	const struct arranger *arranger;
	u32 *seen;		/* for each lane, the items before this one that are on it */
	u64 item;
};

static struct finder finder_new(const struct arranger *a)
{
	return (struct finder){ a, g_new0(u32, a->timeline->lanes.count + 1), 0 };
}

/* Items must be asked for in the order of their numbers. */
static struct lane *find(struct finder *finder, u64 item, u32 *index)
{
	const u32 *lanes = finder->arranger->lanes;

	for (; finder->item < item; finder->item++)
		finder->seen[lanes[finder->item]]++;
	*index = finder->seen[lanes[item]];
	return table_at(&finder->arranger->timeline->lanes, lanes[item]);
}

static struct flat *flat_copy(const struct flat *flat)
{
	return g_memdup2(flat, flat->words * sizeof(u32));
}

/* It is kept as a second mark, of a copy of the reply that has this latency. */
static void add_further_message(struct timeline *timeline, const struct lane *lane, s64 time,
				struct flat *flat, s64 latency)
{
	struct kind *kind = timeline->kinds.fixed[KIND_FURTHER_MESSAGE];
	u8 verdicts = flat->verdicts;
	s64 took = flat->took;

	flat->verdicts = VERDICT_LATENCY;
	flat->took = latency;
	timeline_add(timeline, timeline_lane(timeline, lane->key.track, kind), time, time, flat);
	flat->verdicts = verdicts;
	flat->took = took;
}

/* The item is stored again, with all of its @count marks. False if they change nothing in it. */
static bool take_late(struct timeline *timeline, struct lane *lane, u32 index,
		      const struct event_mark *marks, u32 count)
{
	g_autofree struct flat *flat = flat_copy(store_get(&timeline->store, lane->marks[index].ref));
	u8 before = flat->verdicts;

	for (const struct event_mark *mark = marks; mark < marks + count; mark++) {
		if (is_further_message(flat, mark))
			add_further_message(timeline, lane, lane->marks[index].time, flat, mark->value);
		else
			flat->verdicts |= verdict_of_mark(mark, &flat->took);
	}
	if (flat->verdicts == before)
		return false;
	lane->marks[index].ref = store_put(&timeline->store, &lane->base, flat);
	timeline_take_verdicts(timeline, lane, index, before, flat->verdicts);
	return true;
}

void notes_refile(struct timeline *timeline, const GArray *spots)
{
	struct lane *lane;

	for (u32 i = 0; i < spots->len; i++) {
		struct spot spot = g_array_index(spots, struct spot, i);
		const struct item *item = spot_item(timeline, spot);
		struct lane *to;

		lane = table_at(&timeline->lanes, spot.lane->number);
		to = timeline_lane(timeline, lane->key.track, kind_of_item(&timeline->kinds, item));
		if (to == lane)
			continue;
		lane_append(to, spot_time(spot), lane->marks[spot.index].ref);
		to->timed |= lane->timed;
		to->key.kind->count += counts_as_one(item->verdicts);
		lane->key.kind->count -= counts_as_one(item->verdicts);
		lane->marks[spot.index].ref = STORE_NONE;
		lane->has_holes = true;
	}
	for_each_entry(lane, &timeline->lanes)
		if (lane->has_holes)
			lane_close_holes(lane);
}

GArray *notes_take_late(struct arranger *a)
{
	GArray *spots = g_array_new(false, false, sizeof(struct spot));
	struct event_mark *marks = (struct event_mark *)a->late->data;
	struct finder finder = finder_new(a);

	g_array_sort(a->late, compare_marks_by_item);
	for (u32 first = 0, end, index; first < a->late->len; first = end) {
		struct lane *lane = find(&finder, marks[first].item, &index);

		for (end = first; end < a->late->len && marks[end].item == marks[first].item;)
			end++;
		if (take_late(a->timeline, lane, index, marks + first, end - first))
			g_array_append_val(spots, ((struct spot){ lane, index }));
	}
	g_free(finder.seen);
	return spots;
}

static int compare_places(const void *a, const void *b, void *findings)
{
	u64 x = ((const struct finding *)findings)[*(const u32 *)a].at.item;
	u64 y = ((const struct finding *)findings)[*(const u32 *)b].at.item;

	return (x > y) - (x < y);
}

void notes_take(struct arranger *a, struct analysis *an)
{
	struct timeline *timeline = a->timeline;
	const struct finding *findings = analysis_findings(an, &timeline->findings);
	u32 count = MIN(timeline->findings, NOTES_MAX), order[NOTES_MAX];
	struct finder finder = finder_new(a);

	g_array_set_size(timeline->notes, count);
	for (u32 i = 0; i < count; i++)
		order[i] = i;
	g_qsort_with_data(order, count, sizeof(*order), compare_places, (void *)findings);
	for (u32 i = 0; i < count; i++) {
		struct note *note = &g_array_index(timeline->notes, struct note, order[i]);
		const struct finding *finding = &findings[order[i]];

		note->text = g_strdup(finding->text);
		note->severity = finding->severity;
		note->kind = finding->kind;
		if (finding->at.item >= a->count)
			continue;
		note->spot.lane = find(&finder, finding->at.item, &note->spot.index);
		note->mark = note->spot.lane->marks[note->spot.index];
	}
	g_free(finder.seen);
}

static struct spot find_mark(const struct lane *lane, struct mark mark)
{
	for (u32 i = lane_find(lane, mark.time); i < lane->count && lane->marks[i].time == mark.time; i++)
		if (lane->marks[i].ref == mark.ref)
			return (struct spot){ lane, i };
	return (struct spot){};
}

static struct spot find_on_row(const struct row *row, struct mark mark)
{
	struct spot spot = {};

	for (const struct lane *lane = row->lanes; lane && !spot.lane; lane = lane->next)
		if (lane->key.kind->style != STYLE_BAR && !lane->key.kind->alias)
			spot = find_mark(lane, mark);
	return spot;
}

/* Its event may have moved to another lane of its row, or to the row of a directed route. */
void notes_find_again(struct timeline *timeline)
{
	for (u32 i = 0; i < timeline->notes->len; i++) {
		struct note *note = &g_array_index(timeline->notes, struct note, i);

		if (!note->spot.lane)
			continue;
		note->spot = find_on_row(&timeline->rows[note->spot.lane->key.track], note->mark);
		for (u32 row = tracks_count(timeline->tracks); !note->spot.lane && row < timeline->row_count; row++)
			note->spot = find_on_row(&timeline->rows[row], note->mark);
	}
}
