// SPDX-License-Identifier: GPL-2.0
/*
 * usage: poll-cost polls|work
 *
 * "polls" prints the nanoseconds of each sort of poll, less those of the loop alone;
 * under "vm --icount" they are instructions. "work" prints by how many percent the
 * calls slow a loop that has 1 us of work after every poll, or after each productive
 * one, for runs of several lengths. Each figure is from the least of many short batches.
 */
#include <err.h>
#include <string.h>

#include <fieldtrace/poll.h>

#include "tools/testing/programs/tally.h"

#define BATCHES		200
#define BATCH_POLLS	1024

/* After which polls the loop works. */
enum working { NEVER, IF_PRODUCTIVE, ALWAYS };

static struct fieldtrace_queue queue;
static int found[BATCH_POLLS];
static unsigned long work_steps, work_value = 3;

/* Each step needs the one before, across calls too, or the CPU would overlap two calls. */
static __attribute__((noinline)) void work(void)
{
	unsigned long value = work_value;

	for (unsigned long step = work_steps; step; step--) {
		value *= value;
		asm volatile("" : "+r" (value));
	}
	work_value = value;
}

static __always_inline uint64_t batch(bool traced, enum working working)
{
	uint64_t began = now_ns();

	for (int i = 0; i < BATCH_POLLS; i++) {
		int count = found[i];

		asm volatile("" : "+r" (count) : : "memory");
		if (traced)
			fieldtrace_poll(&queue, count);
		if (working == ALWAYS || (working == IF_PRODUCTIVE && count))
			work();
	}
	return now_ns() - began;
}

struct least {
	double plain, traced;
};

/* For runs of @empty empty polls and @busy productive ones, in turn. */
static __always_inline struct least measure(int empty, int busy, enum working working)
{
	struct least least = { 1e18, 1e18 };

	for (int i = 0; i < BATCH_POLLS; i++)
		found[i] = i % (empty + busy) >= empty;
	for (int i = 0; i < BATCHES; i++) {
		double plain = batch(false, working), traced = batch(true, working);

		least.plain = plain < least.plain ? plain : least.plain;
		least.traced = traced < least.traced ? traced : least.traced;
	}
	return least;
}

static void print_poll(const char *name, int empty, int busy)
{
	struct least least = measure(empty, busy, NEVER);

	printf("%s %.1f\n", name, (least.traced - least.plain) / BATCH_POLLS * (empty + busy));
}

static void print_slowing(int run)
{
	struct least always = measure(run, run, ALWAYS), productive = measure(run, run, IF_PRODUCTIVE);

	printf("always-%d %.2f\n", run, 100 * (always.traced / always.plain - 1));
	printf("productive-%d %.2f\n", run, 100 * (productive.traced / productive.plain - 1));
}

int main(int argc, char **argv)
{
	fieldtrace_poll_init(&queue, "cost", 0);
	if (argc == 2 && !strcmp(argv[1], "polls")) {
		print_poll("empty", 1, 0);
		print_poll("productive", 0, 1);
		print_poll("span", 1, 1);
	} else if (argc == 2 && !strcmp(argv[1], "work")) {
		work_steps = 1000;
		for (int pass = 0; pass < 2; pass++)
			work_steps = work_steps * 1000.0 * BATCH_POLLS / measure(0, 1, ALWAYS).plain;
		for (int run = 1; run <= 128; run *= 2)
			print_slowing(run);
	} else {
		errx(2, "usage: poll-cost polls|work");
	}
	return 0;
}
