/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flows that a pause held up: RoCE of its priority that was under way during
 * it. Where some of that is addressed to the port that paused, it is just those.
 * A switch's port has an address of its own, which no packet bears; then any that
 * the port did not send may have been held up.
 *
 * A packet's priority is its VLAN tag's, or the upper three bits of its DSCP, as
 * adapters map it by default. Which of the two a port trusts is not on the wire.
 */
#ifndef FIELDTRACE_ANALYSIS_HELD_H
#define FIELDTRACE_ANALYSIS_HELD_H

#include "tools/lib/analysis/base/state.h"

/* In place of a priority, for a frame that pauses them all. */
#define WHOLE_LINK	FT_PRIORITIES

#define HELD_NAMED	3

struct held_flows {
	u64 count;
	/* Those whose requests waited longest, the worst first. */
	struct held_flow {
		struct endpoint ends[2];
		u32 qpn;
		s64 latency;	/* the longest, or -1 */
	} named[HELD_NAMED];
};

struct held {
	/* The pause. */
	const u8 *sender;
	unsigned int priority;
	s64 start, end;
	/* What held_find() makes of it. */
	struct held_flows toward, others;
};

/* Fills in each of @count pauses, in one pass over the flows. */
void held_find(struct analysis *an, struct held *const *pauses, size_t count);

/* A clause for a finding, which begins with "; ". Empty if there are none. */
struct words as_held(const struct held *held);

/* The cells of a table's row. */
void held_put(struct sheet *sheet, const struct held *held);

#endif
