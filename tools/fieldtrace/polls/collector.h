/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Records the polls of programs that we run. They keep their spans in shared
 * memory (tools/lib/record/poll_memory.h), and a thread of ours sweeps it and makes events.
 * Each event is a few milliseconds late, and says by how much in lag_ns.
 */
#ifndef FIELDTRACE_POLLS_COLLECTOR_H
#define FIELDTRACE_POLLS_COLLECTOR_H

#include <fieldtrace/field.h>

/* Where events go. put is called from one thread at a time, which need not be the caller's. */
struct event_sink {
	void (*put)(void *context, const struct ft_event *event);
	void *context;
};

struct collector;

/* NULL, after a warning, if it cannot start. Programs then run as they would without it. */
struct collector *collector_start(struct event_sink sink);

/*
 * In a child, between fork() and exec(): lets the program and all that it starts
 * find the shared memory, and preloads the hooks for DPDK and libibverbs.
 */
void collector_prepare_child(const struct collector *collector);

/* Ends the spans that are still open, warns of what was missed, and frees @collector, if any. */
void collector_stop(struct collector *collector);

#endif
