/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns one slot into events. A follower remembers what it has told of the slot,
 * so that every span and every empty poll is told once. The program may be
 * writing the slot meanwhile, and may have written anything.
 */
#ifndef FIELDTRACE_POLLS_FOLLOWER_H
#define FIELDTRACE_POLLS_FOLLOWER_H

#include "tools/fieldtrace/polls/collector.h"
#include "tools/fieldtrace/polls/ticks.h"

/* Times are in ticks. */
struct follower {
	struct poll_slot *slot;		/* NULL while it follows none */
	const struct ticks *ticks;
	const struct event_sink *sink;
	struct poll_identity identity;
	char comm[FT_COMM_SIZE];
	u32 tail;

	u64 polls, polls_changed;	/* the slot's count at the last sweep, and when it last rose */
	u64 polls_told;			/* in spans and totals together */
	struct poll_sums sums_told;
	u64 interval_start;		/* of the next total */

	u64 begun;			/* the start of a span whose begin alone is told, or 0 */
	u64 latest_since;		/* of the latest span that has ended */
	/* The part of the open span that was told early, because its polls had ceased. */
	struct {
		u64 since, until, polls;
	} cut;

	struct poll_entry failure;	/* the latest */
	u64 repeats_told;
};

void follower_start(struct follower *follower, struct poll_slot *slot, const struct ticks *ticks,
		    const struct event_sink *sink);

/* Tells what is new. The queue was being polled @until then: now, or when it was parked. */
void follower_sweep(struct follower *follower, u64 until);

/* Tells all the rest, and follows the slot no more. Polling stopped at @end, or soon after. */
void follower_finish(struct follower *follower, u64 end);

#endif
