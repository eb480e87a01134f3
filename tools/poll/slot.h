/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A queue takes a slot at its first poll, and parks it when polling stops. Programs
 * do not say whether a queue will be polled again, so a parked slot goes back to the
 * next queue of that name in that thread, unless the collector has freed it first.
 */
#ifndef FIELDTRACE_POLL_SLOT_H
#define FIELDTRACE_POLL_SLOT_H

#include "tools/poll/process.h"

/* NULL if @poll has none: it is new or stopped, or it is a copy that fork() made. */
static __always_inline struct poll_slot *slot_of(const struct fieldtrace_queue *poll)
{
	return poll->counts->due ? (struct poll_slot *)poll->counts : NULL;
}

/* Makes @poll a queue with no slot, which takes one at its next poll. */
void slot_forget(struct fieldtrace_queue *poll);

/* NULL if all are taken, and the poll is counted as missed; or if nothing is collecting. */
struct poll_slot *slot_take(struct fieldtrace_queue *poll);

/* If a span is open, the collector ends it at the last poll whose time is known. */
void slot_park(struct fieldtrace_queue *poll);

/* False if the ring is full. Only an @urgent entry may have its last quarter. */
bool slot_push(struct poll_slot *slot, const struct poll_entry *entry, bool urgent);

#endif
