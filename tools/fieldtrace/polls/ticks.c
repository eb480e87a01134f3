// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "hfi_trace/poll/rule.h"
#include "tools/fieldtrace/polls/ticks.h"

#define CLOCKSOURCES	"/sys/devices/system/clocksource/clocksource0/available_clocksource"
#define READING_TRIES	3

/* The kernel lists the counter only while it runs at one rate, and alike on every CPU. */
static bool counter_is_sound(void)
{
	FILE *file = fopen(CLOCKSOURCES, "re");
	bool found = false;
	char name[64];

	if (!file)
		return false;
	while (!found && fscanf(file, "%63s", name) == 1)
		found = !strcmp(name, "tsc") || !strcmp(name, "arch_sys_counter");
	fclose(file);
	return found;
}

/* Both clocks at one moment: the tightest of a few tries, since any may be interrupted. */
static struct reading read_both(const struct poll_clock *clock)
{
	struct reading best = {};
	u64 least = ~0ULL;

	for (int i = 0; i < READING_TRIES; i++) {
		u64 before = read_ticks(clock), ns = monotonic_ns(), width = read_ticks(clock) - before;

		if (width <= least) {
			least = width;
			best = (struct reading){ before + width / 2, ns };
		}
	}
	return best;
}

void ticks_init(struct ticks *ticks)
{
	*ticks = (struct ticks){ .clock.counts_cycles = counter_is_sound(), .ns_per_tick = 1 };
	ticks->start = read_both(&ticks->clock);
	while (monotonic_ns() - ticks->start.ns < 1000000)
		nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
	ticks_update(ticks);
	ticks->clock.long_span = LONG_SPAN_NS / ticks->ns_per_tick;
}

u64 ticks_update(struct ticks *ticks)
{
	struct reading now = read_both(&ticks->clock);

	if (ticks->clock.counts_cycles && now.ticks > ticks->start.ticks)
		ticks->ns_per_tick = (double)(now.ns - ticks->start.ns) / (now.ticks - ticks->start.ticks);
	return now.ticks;
}

u64 ticks_to_ns(const struct ticks *ticks, u64 count)
{
	double ns = count * ticks->ns_per_tick + 0.5;

	/* A program may have written anything. */
	return ns < 0x1p63 ? ns : __LONG_LONG_MAX__;
}

u64 ticks_age(const struct ticks *ticks, u64 time)
{
	return ticks_to_ns(ticks, ft_span_length(time, read_ticks(&ticks->clock)));
}
