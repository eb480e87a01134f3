// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/sequence.h"
#include "tools/lib/util/util.h"

#define HOLES_MAX	16
#define WAITERS_MIN	4
#define WAITERS_MAX	16384

struct holes {
	unsigned int count;
	struct hole {
		s64 first, last;
	} at[HOLES_MAX];
};

void holes_add(struct holes **holes, s64 first, s64 last)
{
	struct holes *h;

	if (first > last)
		return;
	if (!*holes)
		*holes = xcalloc(1, sizeof(**holes));
	h = *holes;
	if (h->count == HOLES_MAX)
		memmove(h->at, h->at + 1, --h->count * sizeof(*h->at));
	h->at[h->count++] = (struct hole){ first, last };
}

static int find_hole(const struct holes *holes, s64 psn)
{
	int i = holes ? (int)holes->count : 0;

	while (i-- && (psn < holes->at[i].first || psn > holes->at[i].last))
		;
	return i;
}

bool holes_has(const struct holes *holes, s64 psn)
{
	return find_hole(holes, psn) >= 0;
}

bool holes_fill(struct holes **holes, s64 psn)
{
	struct holes *h = *holes;
	int i = find_hole(h, psn);
	struct hole hole;

	if (i < 0)
		return false;
	hole = h->at[i];
	memmove(h->at + i, h->at + i + 1, (--h->count - i) * sizeof(*h->at));
	holes_add(holes, hole.first, psn - 1);
	holes_add(holes, psn + 1, hole.last);
	return true;
}

struct old_runs {
	u32 count, room;
	bool incomplete;
	struct run at[];
};

static bool spend(size_t *budget, size_t bytes)
{
	if (*budget < bytes)
		return false;
	*budget -= bytes;
	return true;
}

static void keep_run(struct runs *runs, size_t *budget)
{
	struct old_runs *old = runs->old ?: xcalloc(1, sizeof(*old));

	if (old->count == old->room && !old->incomplete) {
		u32 more = old->room ?: 2;

		old->incomplete = !spend(budget, more * sizeof(struct run));
		if (!old->incomplete) {
			old->room += more;
			old = xreallocarray(old, 1, sizeof(*old) + old->room * sizeof(struct run));
		}
	}
	if (!old->incomplete)
		old->at[old->count++] = runs->now;
	runs->old = old;
}

void runs_break(struct runs *runs, s64 psn, size_t *budget)
{
	if (runs->now.count == 1) {
		runs->now = (struct run){ psn, psn - runs->now.last, 2 };
		return;
	}
	if (runs->now.count)
		keep_run(runs, budget);
	runs->now = (struct run){ psn, 0, 1 };
}

/* Run @i, counting the open one as the last, turned so that its step is not negative. */
static bool run_at(const struct runs *runs, u32 i, struct run *run, s64 *first)
{
	u32 old = runs->old ? runs->old->count : 0;
	s64 start;

	if (i > old || !runs->now.count)
		return false;
	*run = i < old ? runs->old->at[i] : runs->now;
	start = run->last - (s64)run->step * (run->count - 1);
	*first = start < run->last ? start : run->last;
	if (run->step < 0)
		*run = (struct run){ start, -run->step, run->count };
	return true;
}

bool runs_narrow(const struct runs *runs, s64 *low, s64 *high)
{
	s64 least = __LONG_LONG_MAX__, most = -__LONG_LONG_MAX__, first;
	struct run run;

	for (u32 i = 0; run_at(runs, i, &run, &first); i++) {
		least = first < least ? first : least;
		most = run.last > most ? run.last : most;
	}
	*low = least > *low ? least : *low;
	*high = most < *high ? most : *high;
	return *low <= *high && !(runs->old && runs->old->incomplete);
}

u64 runs_count(const struct runs *runs, s64 low, s64 high)
{
	struct run run;
	u64 total = 0;
	s64 first;

	for (u32 i = 0; run_at(runs, i, &run, &first); i++) {
		if (run.last < low || first > high)
			continue;
		total += run.count;
		if (first < low)
			total -= (low - first + run.step - 1) / run.step;
		if (run.last > high)
			total -= (run.last - high + run.step - 1) / run.step;
	}
	return total;
}

bool waiters_grow(struct waiters *waiters, size_t *budget)
{
	size_t room = waiters->room;

	if (room == WAITERS_MAX || !spend(budget, room * sizeof(struct waiter)))
		return false;
	waiters->room = 2 * room ?: WAITERS_MIN;
	waiters->ring = xreallocarray(waiters->ring, waiters->room, sizeof(struct waiter));
	memcpy(waiters->ring + room, waiters->ring, waiters->head * sizeof(struct waiter));
	return true;
}
