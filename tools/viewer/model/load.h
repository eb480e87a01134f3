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
	bool resent;
};

struct batch {
	struct batch_item *items;
	size_t count, item_room;
	u32 *words;		/* the flat items, one after another */
	size_t used, room;
	GArray *spans;
	bool last;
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
void notes_take(struct timeline *timeline, struct analysis *an, const u32 *lanes, u64 items);
void notes_find_again(struct timeline *timeline);

#endif
