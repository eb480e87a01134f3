/* SPDX-License-Identifier: GPL-2.0 */
/* What a poll event says, in one shape for the module's records and for programs'. */
#ifndef FIELDTRACE_ANALYSIS_POLL_NOTE_H
#define FIELDTRACE_ANALYSIS_POLL_NOTE_H

#include <fieldtrace/field.h>

/* All zero for a queue of the kernel's. */
struct poll_thread {
	u32 pid, id;
	char comm[FT_COMM_SIZE];
};

struct poll_note {
	u32 queue, kind;
	struct poll_thread thread;
	u64 lag_ns;		/* how long before the event all this was so */
	u64 spans, polls, wasted_ns;
	u64 length_ns;		/* of the time, ending then, in which those spans lay */
	bool last;		/* the queue is polled no more */
};

/* @event is a poll_idle_begin, poll_idle_end or poll_idle_total. */
struct poll_note poll_note_of(const struct ft_event *event);

#endif
