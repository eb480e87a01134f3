/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Collections of PSNs. A PSN is unwrapped into an s64 that is near one seen
 * before. 24 bits decide that, which suits Omni-Path's 31-bit PSNs as well.
 *
 * Those that grow with the trace draw on a @budget of bytes, and go without
 * once it is spent.
 */
#ifndef FIELDTRACE_ANALYSIS_SEQUENCE_H
#define FIELDTRACE_ANALYSIS_SEQUENCE_H

#include <fieldtrace/base.h>

static inline s64 psn_unwrap(s64 near, s64 psn)
{
	return near + ((s32)((u32)(psn - near) << 8) >> 8);
}

/* The latest ranges of PSNs that were skipped and have not been seen since. */
struct holes;

void holes_add(struct holes **holes, s64 first, s64 last);
bool holes_has(const struct holes *holes, s64 psn);
bool holes_fill(struct holes **holes, s64 psn);	/* false if it was in none */

/* Every PSN in order, as runs with a constant step. Steady traffic is one run. */
struct run {
	s64 last;
	s32 step;
	u32 count;
};

struct runs {
	struct run now;
	struct old_runs *old;
};

void runs_break(struct runs *runs, s64 psn, size_t *budget);

static inline void runs_add(struct runs *runs, s64 psn, size_t *budget)
{
	if (likely(runs->now.count + 1 > 2 && psn == runs->now.last + runs->now.step)) {
		runs->now.last = psn;
		runs->now.count++;
	} else {
		runs_break(runs, psn, budget);
	}
}

/* Narrows a range to the PSNs that @runs spans. False if it has none, or has left some out. */
bool runs_narrow(const struct runs *runs, s64 *low, s64 *high);
u64 runs_count(const struct runs *runs, s64 low, s64 high);

/* Requests that wait for their acknowledgement, oldest first. */
struct waiter {
	s64 time;
	u32 psn;
	bool asked;		/* for an acknowledgement of its own */
};

struct waiters {
	struct waiter *ring;
	u16 head, count, room;
};

bool waiters_grow(struct waiters *waiters, size_t *budget);

static inline void waiters_push(struct waiters *waiters, struct waiter waiter, size_t *budget)
{
	if (waiters->count < waiters->room || waiters_grow(waiters, budget))
		waiters->ring[(waiters->head + waiters->count++) & (waiters->room - 1)] = waiter;
}

static inline const struct waiter *waiters_first(const struct waiters *waiters)
{
	return waiters->count ? &waiters->ring[waiters->head] : NULL;
}

static inline void waiters_pop(struct waiters *waiters)
{
	waiters->head = (waiters->head + 1) & (waiters->room - 1);
	waiters->count--;
}

#endif
