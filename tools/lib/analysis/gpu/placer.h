/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts one OA stream's events on the timeline, and gives the listener those and
 * the spans of their contexts.
 *
 * A recorder's file says when each report was made. The kernel's events say only
 * when it was read, along with all that had piled up, so they are held back
 * until many reads have been seen. A report was made no later than it was read.
 * The straight line from ticks to time that keeps to that, and comes closest to
 * the reads, then places every one of them.
 */
#ifndef FIELDTRACE_ANALYSIS_PLACER_H
#define FIELDTRACE_ANALYSIS_PLACER_H

#include "tools/lib/analysis/base/state.h"

/* A count of the stream's ticks, and its time. */
struct gpu_instant {
	u64 ticks;
	s64 time;
};

/* Starts zeroed. */
struct placer {
	struct held_event *held;
	size_t count;
	bool anchored;
	struct gpu_instant anchor;	/* the last report placed: the next line starts there */
	s64 last_read;
	s64 last_placed;		/* of the last whole report */
	bool running;
	struct span span;		/* so far, if a context is running */
};

/*
 * Takes the stream's next event. For a whole report, @ticks counts from the
 * stream's first report, and @ran is the context that ran since the one before,
 * or FT_OA_NO_CONTEXT.
 */
void placer_add(struct analysis *an, struct placer *placer, const struct item *item, u64 ticks,
		u32 ran);

/* Gives the listener all that is held, and the last span. */
void placer_finish(struct analysis *an, struct placer *placer);
void placer_free(struct placer *placer);

#endif
