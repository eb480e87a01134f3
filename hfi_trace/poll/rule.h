/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rule for idle spans. The drivers' calls, the taps and the library for
 * programs all follow it; they differ only in where they keep a queue's state.
 *
 * A span begins at a poll that finds nothing, counts every such poll, and ends
 * at the next that finds work. It also ends when polling stops.
 */
#ifndef FIELDTRACE_POLL_RULE_H
#define FIELDTRACE_POLL_RULE_H

#include <fieldtrace/base.h>

enum ft_span_step {
	FT_SPAN_BUSY,		/* work, outside a span */
	FT_SPAN_BEGIN,
	FT_SPAN_COUNT,		/* one more empty poll */
	FT_SPAN_END,
};

/* What a poll that found @work does to a queue whose span is @open, or not. */
static __always_inline enum ft_span_step ft_span_step(bool open, int work)
{
	if (work > 0)
		return open ? FT_SPAN_END : FT_SPAN_BUSY;
	return open ? FT_SPAN_COUNT : FT_SPAN_BEGIN;
}

/* Never negative: a clock may step back a little when it is updated, or read on another CPU. */
static __always_inline u64 ft_span_length(u64 from, u64 to)
{
	return (s64)(to - from) > 0 ? to - from : 0;
}

#endif
