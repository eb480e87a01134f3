// SPDX-License-Identifier: GPL-2.0
#include <malloc.h>

#include "tools/fieldtrace/watch/memory.h"
#include "tools/lib/util/times.h"

#define BUDGET		(20 << 20)
#define LARGE_BLOCK	(128 << 10)
#define HORIZON		(60 * NSEC_PER_SEC)
#define HORIZON_MIN	(NSEC_PER_SEC / 10)
#define YOUNG		(2 * NSEC_PER_SEC)

static size_t heap_bytes(void)
{
	struct mallinfo2 heap = mallinfo2();

	return heap.uordblks + heap.hblkhd;
}

bool memory_is_over_budget(const struct memory *memory, size_t other_bytes)
{
	return heap_bytes() - other_bytes > (memory->budget ?: BUDGET);
}

static s64 within_limits(s64 horizon)
{
	return horizon < HORIZON_MIN ? HORIZON_MIN : horizon > HORIZON ? HORIZON : horizon;
}

static void forget(struct memory *memory, struct analysis *an, s64 now)
{
	if (time_sub(now, memory->forgotten) <= memory->horizon)
		return;
	memory->forgotten = time_sub(now, memory->horizon);
	analysis_forget(an, memory->forgotten);
}

bool memory_tend(struct memory *memory, struct analysis *an, s64 now, size_t other_bytes)
{
	if (!memory->budget) {
		*memory = (struct memory){ .budget = BUDGET, .horizon = HORIZON, .begun = now, .forgotten = now };
		/* Left to itself, malloc() raises this as large blocks are freed, and then keeps them. */
		mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
	}
	forget(memory, an, now);
	if (!memory_is_over_budget(memory, other_bytes)) {
		memory->horizon = within_limits(memory->horizon + memory->horizon / 8);
		return false;
	}
	while (memory->horizon > HORIZON_MIN) {
		memory->horizon = within_limits(memory->horizon / 2);
		forget(memory, an, now);
		if (!memory_is_over_budget(memory, other_bytes))
			return false;
	}
	if (time_sub(now, memory->begun) < YOUNG) {
		memory->budget += memory->budget / 2;
		return false;
	}
	*memory = (struct memory){};
	return true;
}
