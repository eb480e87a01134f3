/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A program's idle spans, by the rule of hfi_trace/poll/rule.h.
 *
 * The clock is read when a span begins and ends, and at a few of the polls between.
 * A program that calls the library says when it stops polling. One that is hooked
 * does not, so a long stretch between two readings is judged by what its thread
 * did: if it slept or did other work, the span ended at the earlier reading.
 */
#ifndef FIELDTRACE_POLL_SPANS_H
#define FIELDTRACE_POLL_SPANS_H

#include "hfi_trace/poll/fields.h"
#include "tools/poll/slot.h"

/* fieldtrace_poll_init(), for a queue of any kind. Its counts are never NULL, so hooks need not look. */
void spans_init(struct fieldtrace_queue *poll, enum ft_poll_kind kind, const char *dev, u32 queue);

/* The calling thread has asked to be woken when the queue has work, so it may sleep at any time. */
void spans_arm(struct fieldtrace_queue *poll);

#endif
