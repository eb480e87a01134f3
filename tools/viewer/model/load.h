/* SPDX-License-Identifier: GPL-2.0 */
/* Reading is two threads: one reads and summarises, and hands batches to one that arranges. */
#ifndef FIELDTRACE_VIEWER_LOAD_H
#define FIELDTRACE_VIEWER_LOAD_H

#include "tools/lib/analysis/summary.h"
#include "tools/viewer/model/timeline.h"

#define BATCH_ITEMS	1024

struct batch {
	u32 count;		/* the last batch has fewer than BATCH_ITEMS */
	s64 placed[BATCH_ITEMS];
	bool resent[BATCH_ITEMS];
	u32 *words;		/* the flat items, one after another */
	size_t room;
};

struct arranger {
	struct timeline *timeline;
	GAsyncQueue *full, *empty;
	struct history *histories;
	u32 *lanes;		/* the number of each item's, for the findings */
	u64 count, room;
};

/* A thread's function: takes batches until the last. */
void *arrange(void *arranger);

/* Before and after timeline_finish(). */
void notes_take(struct timeline *timeline, struct summary *summary, const u32 *lanes, u64 items);
void notes_find_again(struct timeline *timeline);

#endif
