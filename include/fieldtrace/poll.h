/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls that a program adds to a polling loop. They are the drivers' calls
 * of the same names, and mean the same. Build with "pkg-config fieldtrace-poll".
 *
 * They do nothing unless the program runs under "fieldtrace record --polls",
 * never fail, and leave errno alone. Once a queue is being polled they make no
 * system call. After fork(), the child's copy of a queue is a queue of its own.
 */
#ifndef FIELDTRACE_POLL_H
#define FIELDTRACE_POLL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Not for programs: the part of a queue's state that most polls need. */
struct fieldtrace_counts {
	uint64_t polls;		/* all that were empty */
	uint64_t due;		/* the value of polls at which the library must be called */
};

/* The value of due between spans. */
#define FIELDTRACE_NO_SPAN	1

/**
 * struct fieldtrace_queue - the state of one polled queue
 * @dev: the device's name, which must outlive the queue
 * @queue: the queue's number on that device
 *
 * The program owns it, and must not make two calls on it at once.
 */
struct fieldtrace_queue {
	const char *dev;
	uint32_t queue;
	/* private: */
	uint32_t kind;
	struct fieldtrace_counts *counts;	/* NULL if nothing is recording */
	uint64_t owner;
	uint32_t slot;
	uint32_t unseen;
	uint64_t reserved[3];
};

/* Not for programs: counts a poll that neither begins nor ends a span, or returns 0. */
static inline int fieldtrace_count_poll(struct fieldtrace_counts *counts, int work)
{
	if (work > 0)
		return counts->due == FIELDTRACE_NO_SPAN;
	if (__builtin_expect(counts->polls + 1 >= counts->due, 0))
		return 0;
	__atomic_store_n(&counts->polls, counts->polls + 1, __ATOMIC_RELAXED);
	return 1;
}

/* Not for programs: takes every other poll. */
void fieldtrace_do_poll(struct fieldtrace_queue *poll, int work);

/**
 * fieldtrace_poll_init() - set up a queue's state before its first poll
 * @poll: the state
 * @dev: the device's name, which must outlive the queue; 63 bytes of it are kept
 * @queue: the queue's number on that device
 */
void fieldtrace_poll_init(struct fieldtrace_queue *poll, const char *dev, uint32_t queue);

/**
 * fieldtrace_poll() - report one poll of a queue
 * @poll: the queue's state
 * @work: how much the poll found
 *
 * The time from the first empty poll to the next productive one is an idle span.
 */
static inline void fieldtrace_poll(struct fieldtrace_queue *poll, int work)
{
	if (poll->counts && __builtin_expect(!fieldtrace_count_poll(poll->counts, work), 0))
		fieldtrace_do_poll(poll, work);
}

/**
 * fieldtrace_poll_stop() - report that a queue is no longer being polled
 * @poll: the queue's state
 *
 * Call it before sleeping, freeing the queue or handing it to another thread, so
 * that the time until the next poll is not counted as waste.
 */
void fieldtrace_poll_stop(struct fieldtrace_queue *poll);

#ifdef __cplusplus
}
#endif

#endif
