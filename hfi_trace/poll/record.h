/* SPDX-License-Identifier: GPL-2.0 */
/* Spans of empty polls, for the drivers' calls and the taps alike. */
#ifndef FIELDTRACE_POLL_RECORD_H
#define FIELDTRACE_POLL_RECORD_H

#include <linux/timekeeping.h>

#include <fieldtrace/fieldtrace.h>

#include "hfi_trace/poll/fields.h"
#include "hfi_trace/poll/rule.h"

/*
 * Changes whenever tracing begins. Polls are not reported while it is off, so
 * state from another epoch says nothing about the queue. Never 0.
 */
extern u32 ft_poll_epoch;

/* Safe in an NMI, and the same on every CPU. */
static inline u64 ft_poll_clock(void)
{
	return ktime_get_mono_fast_ns();
}

static __always_inline bool ft_span_is_open(const struct fieldtrace_queue *poll)
{
	return poll->epoch == READ_ONCE(ft_poll_epoch) && poll->polls;
}

/* Notes that the queue is known not to be in a span. */
static __always_inline void ft_span_clear(struct fieldtrace_queue *poll)
{
	poll->epoch = READ_ONCE(ft_poll_epoch);
	poll->polls = 0;
}

void ft_span_begin(struct fieldtrace_queue *poll, enum ft_poll_kind kind, u64 now);
void ft_span_end(struct fieldtrace_queue *poll, enum ft_poll_kind kind, enum ft_poll_cause cause,
		 u64 end, u64 now);
void ft_polls_missed(u64 count);

#endif
