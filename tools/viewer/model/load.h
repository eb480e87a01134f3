/* SPDX-License-Identifier: GPL-2.0 */
/* Reading is two threads: one reads and analyses, and hands batches to one that arranges. */
#ifndef FIELDTRACE_VIEWER_LOAD_H
#define FIELDTRACE_VIEWER_LOAD_H

#include "tools/viewer/model/timeline.h"

/* A batch is handed over once it has this many items. It may have more. */
#define BATCH_ITEMS	1024

struct batch_item {
	s64 placed;
	u64 number;		/* as the analysis counts */
	u32 start;		/* of its flat item among the words */
};

struct batch {
	struct batch_item *items;
	size_t count, item_room;
	u32 *words;		/* the flat items, one after another */
	size_t used, room;
	GArray *spans, *readings;
	GArray *late;		/* the marks that its own items could not take */
	GArray *pairs;		/* of track keys, two by two */
	bool last;
};

/* Two flows that are one connection. */
struct pair {
	u32 rows[2];
};

struct arranger {
	struct timeline *timeline;
	GAsyncQueue *full, *empty;
	struct history *histories;
	u32 *lanes;		/* the number of each item's, for notes.c */
	u64 count, room;
	GArray *late, *pairs;	/* from all batches */
};

/* One ACK can complete several messages. Its item has room for the latency of only one. */
static inline bool is_further_message(const struct flat *flat, const struct event_mark *mark)
{
	return mark->kind == MARK_LATENCY && flat->verdicts & VERDICT_LATENCY;
}

/* A thread's function: takes batches until the last. */
void *arrange(void *arranger);

/*
 * notes.c, in this order, with timeline_finish() before the last. The first gives
 * items their late verdicts, and returns their spots; the third moves those of
 * them that are now of another kind.
 */
GArray *notes_take_late(struct arranger *arranger);
void notes_take(struct arranger *arranger, struct analysis *an);
void notes_refile(struct timeline *timeline, const GArray *spots);
void notes_find_again(struct timeline *timeline);

/* For timeline_finish(). rows_add() returns the new row's number; @route may be NULL. */
u32 rows_add(struct timeline *timeline, const struct track *track, const char *route);
void routes_deal(struct timeline *timeline);
void rows_connect(struct timeline *timeline, const GArray *pairs);

#endif
