/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The marks of many lanes as one sequence. It is ordered by time, then by the
 * number of the lane, then by the place in the lane. Each function takes its
 * lanes as an array, in the order of their numbers.
 */
#ifndef FIELDTRACE_VIEWER_WALK_H
#define FIELDTRACE_VIEWER_WALK_H

#include "tools/lib/util/heap.h"
#include "tools/viewer/model/lane.h"

/* A place between two marks of that sequence. */
struct cut {
	s64 time;
	struct spot next;	/* orders it among the marks at its time; with none, it is first */
};

static inline struct cut cut_at(s64 time)
{
	return (struct cut){ .time = time };
}

static inline struct cut cut_before(struct spot spot)
{
	return (struct cut){ spot_time(spot), spot };
}

static inline struct cut cut_after(struct spot spot)
{
	return (struct cut){ spot_time(spot), { spot.lane, spot.index + 1 } };
}

bool spot_precedes(struct spot a, struct spot b);

/* How many marks come before @cut: in one lane, and in all of @lanes. */
u32 lane_rank(const struct lane *lane, struct cut cut);
u64 lanes_rank(const GPtrArray *lanes, struct cut cut);

/* The cut that has @rank marks before it, or the end if there are not so many. */
struct cut lanes_cut(const GPtrArray *lanes, u64 rank);

struct walk {
	struct heap heap;
	struct spot *next;	/* in each lane */
	size_t last_lane;	/* going forwards, the place in the array of the last mark's lane */
	bool backwards;
};

void walk_start(struct walk *walk, const GPtrArray *lanes, struct cut from, bool backwards);

/* The next mark, or none at the end. */
struct spot walk_next(struct walk *walk);
void walk_end(struct walk *walk);

#endif
