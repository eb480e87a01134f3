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

static void add_bar(struct timeline *timeline, const struct span *span)
{
	struct kind *kind = kind_of_span(&timeline->kinds, span->kind);

	timeline_add(timeline, timeline_lane(timeline, span->track, kind), span->start, span->end,
		     NULL);
}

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

static struct arrival place(struct arranger *a, const struct flat *flat, s64 placed, bool resent)
{
	struct timeline *timeline = a->timeline;
	struct kind *kind;
	struct lane *lane;
	struct item item;
	struct span span;

	unflatten(&item, flat, placed, timeline->sources);
	kind = kind_of_item(&timeline->kinds, &item, resent);
	lane = timeline_lane(timeline, tracks_place(timeline->tracks, &item, &span), kind);
	if (lane->count) {
		__builtin_prefetch(timeline->store.bases.at + lane->base.ref);
		__builtin_prefetch(lane->marks + lane->count, 1);
	}
	if (span.kind != SPAN_NONE)
		add_bar(timeline, &span);
	timeline->events += item.kind != ITEM_LOSS;
	a->lanes[a->count++] = lane->number;
	return (struct arrival){ flat, lane, start_of(&a->histories[flat->source], &item, kind) };
}

static void take_batch(struct arranger *a, const struct batch *batch)
{
	const u32 *words = batch->words;
	struct arrival group[GROUP];

	if (a->count + batch->count > a->room) {
		a->room = 2 * a->room + BATCH_ITEMS;
		a->lanes = xreallocarray(a->lanes, a->room, sizeof(*a->lanes));
	}
	for (u32 first = 0; first < batch->count; first += GROUP) {
		u32 count = MIN(GROUP, batch->count - first);

		for (u32 i = 0; i < count; i++, words += *words)
			group[i] = place(a, (const struct flat *)words, batch->placed[first + i],
					 batch->resent[first + i]);
		for (u32 i = 0; i < count; i++)
			timeline_add(a->timeline, group[i].lane, group[i].start,
				     batch->placed[first + i], group[i].flat);
	}
}

void *arrange(void *arranger)
{
	struct arranger *a = arranger;
	struct span span;
	bool last;

	a->histories = xcalloc(a->timeline->source_count, sizeof(*a->histories));
	do {
		struct batch *batch = g_async_queue_pop(a->full);

		take_batch(a, batch);
		last = batch->count < BATCH_ITEMS;
		g_async_queue_push(a->empty, batch);
	} while (!last);
	while (tracks_open_span(a->timeline->tracks, &span))
		add_bar(a->timeline, &span);
	free(a->histories);
	return NULL;
}
