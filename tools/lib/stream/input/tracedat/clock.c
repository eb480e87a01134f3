// SPDX-License-Identifier: GPL-2.0
/* From a ring's timestamps to the times that trace-cmd prints. */
#include "tools/lib/stream/input/tracedat/file.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define SYNC_INTERPOLATE	1

/* How a guest's clock stood to its host's at one moment. */
struct sync {
	u64 time;
	s64 offset;
	u64 scale;
	u64 fraction_bits;
};

struct guest_cpu {
	struct sync *syncs;
	u32 count;
};

void clock_release(struct clock *clock)
{
	for (u32 i = 0; i < clock->count; i++)
		free(clock->cpus[i].syncs);
	free(clock->cpus);
	clock->cpus = NULL;
	clock->count = 0;
}

static u32 take_count(struct cursor *option, unsigned int least_bytes)
{
	u32 count = cursor_number(option, 4);

	return count <= (option->end - option->at) / least_bytes ? count : cursor_fail(option);
}

static void read_time_shift(struct clock *clock, struct cursor *option)
{
	clock_release(clock);
	cursor_skip(option, 8);
	clock->interpolate = cursor_number(option, 4) & SYNC_INTERPOLATE;
	clock->count = take_count(option, 4);
	clock->cpus = xcalloc(clock->count, sizeof(*clock->cpus));
	for (struct guest_cpu *cpu = clock->cpus; cpu < clock->cpus + clock->count; cpu++) {
		cpu->count = take_count(option, 24);
		cpu->syncs = xcalloc(cpu->count, sizeof(*cpu->syncs));
		for (u32 i = 0; i < cpu->count; i++)
			cpu->syncs[i].time = cursor_number(option, 8);
		for (u32 i = 0; i < cpu->count; i++)
			cpu->syncs[i].offset = (s64)cursor_number(option, 8);
		for (u32 i = 0; i < cpu->count; i++)
			cpu->syncs[i].scale = cursor_number(option, 8);
	}
	/* Only newer files have these. */
	for (struct guest_cpu *cpu = clock->cpus; cpu < clock->cpus + clock->count; cpu++)
		for (u32 i = 0; i < cpu->count && option->at < option->end; i++)
			cpu->syncs[i].fraction_bits = cursor_number(option, 8) % 64;
}

void clock_read_option(struct clock *clock, enum option_id id, struct cursor *option)
{
	if (id == OPTION_DATE || id == OPTION_TIME_OFFSET) {
		u64 offset = strtoll((const char *)option->window, NULL, 0);

		clock->offset = time_add(clock->offset, (s64)(id == OPTION_DATE ? offset * 1000 : offset));
	} else if (id == OPTION_TSC2NSEC) {
		clock->multiplier = cursor_number(option, 4);
		clock->shift = cursor_number(option, 4);
		if (clock->shift > 32)
			clock->shift = cursor_fail(option);
	} else if (id == OPTION_TIME_SHIFT) {
		read_time_shift(clock, option);
	}
}

/* @name may be all of trace_clock, with the one in use in brackets. */
void clock_name(struct clock *clock, const char *name)
{
	static const char *const unitless[] = { "counter", "uptime", "x86-tsc", "ppc-tb" };
	const char *bracket = strchr(name, '[');

	if (bracket)
		name = bracket + 1;
	for (size_t i = 0; i < ARRAY_SIZE(unitless); i++)
		clock->unitless |= !strncmp(name, unitless[i], strlen(unitless[i]));
}

/* (@a * @b) >> @shift, with no 128-bit type, which 32-bit machines lack. */
static u64 scale(u64 a, u64 b, unsigned int shift)
{
	u64 low = (u64)(u32)a * (u32)b;
	u64 middle = (a >> 32) * (u32)b + (low >> 32);
	u64 other = (u32)a * (b >> 32) + (u32)middle;
	u64 high = (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);

	return shift ? high << (64 - shift) | a * b >> shift : a * b;
}

static u64 to_host(const struct clock *clock, const struct guest_cpu *cpu, u64 stamp)
{
	const struct sync *sync = cpu->syncs;
	u64 offset;

	if (cpu->count == 1)
		return stamp + sync->offset;
	for (u32 pairs = cpu->count - 1; pairs > 1; pairs -= pairs / 2)
		if (sync[pairs / 2].time <= stamp)
			sync += pairs / 2;
	offset = sync->offset;
	if (clock->interpolate && sync[1].time > sync->time) {
		long double drift = ((long double)stamp - sync->time) *
				    time_sub(sync[1].offset, sync->offset) / (sync[1].time - sync->time);

		if (drift > -0x1p62L && drift < 0x1p62L)
			offset += (s64)(drift + 0.5L);
	}
	return scale(stamp, sync->scale, sync->fraction_bits) + offset;
}

s64 clock_convert(const struct clock *clock, u64 stamp, int cpu)
{
	if (unlikely((u32)cpu < clock->count) && clock->cpus[cpu].count)
		stamp = to_host(clock, &clock->cpus[cpu], stamp);
	if (unlikely(clock->multiplier))
		stamp = scale(stamp, clock->multiplier, clock->shift);
	return (s64)(stamp + clock->offset);
}
