/* SPDX-License-Identifier: GPL-2.0 */
/* A test program's own account of one queue, to hold the recording against. */
#ifndef FIELDTRACE_TESTING_TALLY_H
#define FIELDTRACE_TESTING_TALLY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define MS	1000000ULL

struct tally {
	uint64_t polls, spans;
	bool idle;
};

static inline uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static inline void tally_poll(struct tally *tally, int work)
{
	tally->polls += !work;
	tally->spans += !work && !tally->idle;
	tally->idle = !work;
}

/* One line, in one write, since threads and processes share the output. */
static inline void tally_print(const struct tally *tally, const char *dev, unsigned int queue)
{
	dprintf(STDOUT_FILENO, "tally %s %u %d %d %llu %llu\n", dev, queue, getpid(), gettid(),
		(unsigned long long)tally->polls, (unsigned long long)tally->spans);
}

#endif
