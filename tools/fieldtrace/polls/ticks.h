/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The clock of programs' spans, and its rate. The rate is measured against
 * CLOCK_MONOTONIC from the start to the latest sweep, so it grows more exact.
 */
#ifndef FIELDTRACE_POLLS_TICKS_H
#define FIELDTRACE_POLLS_TICKS_H

#include "tools/lib/record/poll_memory.h"

struct ticks {
	struct poll_clock clock;
	struct reading {
		u64 ticks, ns;
	} start;
	double ns_per_tick;
};

/* Chooses the clock and measures it, which takes a millisecond. */
void ticks_init(struct ticks *ticks);

/* Measures the rate again, and returns the time in ticks. */
u64 ticks_update(struct ticks *ticks);

u64 ticks_to_ns(const struct ticks *ticks, u64 count);

/* How many nanoseconds ago @time was; 0 if it is to come. */
u64 ticks_age(const struct ticks *ticks, u64 time);

#endif
