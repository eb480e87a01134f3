// SPDX-License-Identifier: GPL-2.0
/* Giving each item its track, its kind and its lane. */
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/load.h"

/* So many lanes are found, and their memory asked for, before any is written to. */
#define GROUP	16

/* Times in one file, which bound what its losses may have taken. */
struct history {
	bool any, any_report;
	s64 first, last_report;
};

struct arrival {
	const struct flat *flat;
	struct lane *lane;
	s64 start;
};

static s64 start_of(struct history *history, const struct item *item, const struct kind *kind)
{
	if (!history->any)
		*history = (struct history){ .any = true, .first = item->placed };
	if (item->kind == ITEM_LOSS)
		return item->loss.span < 0 ? history->first :
					     time_sub(item->placed, item->loss.span);
	if (item_event_kind(item) == FT_KIND_OA_REPORT) {
		history->any_report = true;
		history->last_report = item->placed;
	}
	return kind->style == STYLE_LOSS && history->any_report ? history->last_report :
								  item->placed;
}

/* OA events can come after items with later numbers. */
static void note_lane(struct arranger *a, u64 item, const struct lane *lane)
{
	if (item >= a->room) {
		a->room = 2 * item + BATCH_ITEMS;
		a->lanes = xreallocarray(a->lanes, a->room, sizeof(*a->lanes));
	}
	a->lanes[item] = lane->number;
	a->count++;
}

static struct arrival place(struct arranger *a, const struct flat *flat,
			    const struct batch_item *told)
{
	struct timeline *timeline = a->timeline;
	struct kind *kind;
	struct lane *lane;
	struct item item;

	unflatten(&item, flat, told->placed, timeline->sources);
	kind = kind_of_item(&timeline->kinds, &item);
	lane = timeline_lane(timeline, tracks_place(timeline->tracks, &item), kind);
	if (lane->count) {
		__builtin_prefetch(timeline->store.bases.at + lane->base.ref);
		__builtin_prefetch(lane->marks + lane->count, 1);
	}
	timeline->gpu_clock |= item_was_read_late(&item);
	timeline->events += item.kind != ITEM_LOSS;
	note_lane(a, told->number, lane);
	return (struct arrival){ flat, lane, start_of(&a->histories[flat->source], &item, kind) };
}

static void take_batch(struct arranger *a, const struct batch *batch)
{
	const u32 *words = batch->words;
	struct arrival group[GROUP];

	for (u32 first = 0; first < batch->count; first += GROUP) {
		u32 count = MIN(GROUP, batch->count - first);

		for (u32 i = 0; i < count; i++, words += *words)
			group[i] = place(a, (const struct flat *)words, &batch->items[first + i]);
		for (u32 i = 0; i < count; i++)
			timeline_add(a->timeline, group[i].lane, group[i].start,
				     batch->items[first + i].placed, group[i].flat);
	}
}

static void take_conclusions(struct arranger *a, const struct batch *batch)
{
	const struct reading *readings = (const struct reading *)batch->readings->data;
	const struct track_key *keys = (const struct track_key *)batch->pairs->data;
	struct tracks *tracks = a->timeline->tracks;

	for (u32 i = 0; i < batch->spans->len; i++)
		timeline_add_span(a->timeline, &g_array_index(batch->spans, struct span, i));
	for (u32 i = 0; i < batch->readings->len; i++)
		timeline_add_reading(a->timeline, tracks_number(tracks, &readings[i].track), &readings[i]);
	for (u32 i = 0; i < batch->pairs->len; i += 2) {
		struct pair pair;

		pair.rows[0] = tracks_number(tracks, &keys[i]);
		pair.rows[1] = tracks_number(tracks, &keys[i + 1]);
		g_array_append_val(a->pairs, pair);
	}
	g_array_append_vals(a->late, batch->late->data, batch->late->len);
}

void *arrange(void *arranger)
{
	struct arranger *a = arranger;
	bool last;

	a->histories = xcalloc(a->timeline->source_count, sizeof(*a->histories));
	do {
		struct batch *batch = g_async_queue_pop(a->full);

		take_batch(a, batch);
		take_conclusions(a, batch);
		last = batch->last;
		g_async_queue_push(a->empty, batch);
	} while (!last);
	free(a->histories);
	return NULL;
}
