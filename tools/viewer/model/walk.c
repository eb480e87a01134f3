// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/model/walk.h"

bool spot_precedes(struct spot a, struct spot b)
{
	if (spot_time(a) != spot_time(b))
		return spot_time(a) < spot_time(b);
	return a.lane == b.lane ? a.index < b.index : a.lane->number < b.lane->number;
}

u32 lane_rank(const struct lane *lane, struct cut cut)
{
	const struct lane *other = cut.next.lane;

	if (other == lane)
		return cut.next.index;
	return lane_find(lane, time_add(cut.time, other && lane->number < other->number));
}

u64 lanes_rank(const GPtrArray *lanes, struct cut cut)
{
	u64 rank = 0;

	for (u32 i = 0; i < lanes->len; i++)
		rank += lane_rank(lanes->pdata[i], cut);
	return rank;
}

/* The latest time that has no more than @rank marks before it. */
static s64 time_of_rank(const GPtrArray *lanes, u64 rank)
{
	s64 low = INT64_MAX, high = -INT64_MAX;

	for (u32 i = 0; i < lanes->len; i++) {
		const struct lane *lane = lanes->pdata[i];

		low = MIN(low, lane->marks[0].time);
		high = MAX(high, lane->marks[lane->count - 1].time);
	}
	while (low < high) {
		s64 middle = high - (s64)(((u64)high - (u64)low) / 2);

		if (lanes_rank(lanes, cut_at(middle)) <= rank)
			low = middle;
		else
			high = middle - 1;
	}
	return low;
}

struct cut lanes_cut(const GPtrArray *lanes, u64 rank)
{
	s64 time = time_of_rank(lanes, rank);
	u64 left = rank - lanes_rank(lanes, cut_at(time));

	for (u32 i = 0; i < lanes->len; i++) {
		const struct lane *lane = lanes->pdata[i];
		u32 first = lane_find(lane, time), ties = lane_find(lane, time_add(time, 1)) - first;

		if (left < ties)
			return (struct cut){ time, { lane, first + left } };
		left -= ties;
	}
	return cut_at(time_add(time, 1));
}

/* The heap gives its least first, so a walk backwards turns the times round. */
static s64 turn_of(const struct walk *walk, struct spot spot)
{
	return walk->backwards ? ~spot_time(spot) : spot_time(spot);
}

void walk_start(struct walk *walk, const GPtrArray *lanes, struct cut from, bool backwards)
{
	*walk = (struct walk){ .heap.nodes = g_new(struct heap_node, lanes->len),
			       .next = g_new(struct spot, lanes->len), .backwards = backwards };
	for (u32 i = 0; i < lanes->len; i++) {
		const struct lane *lane = lanes->pdata[backwards ? lanes->len - 1 - i : i];

		/* Before the first mark, an index wraps round to past the lane's count. */
		walk->next[i] = (struct spot){ lane, lane_rank(lane, from) - backwards };
		if (walk->next[i].index < lane->count)
			heap_push(&walk->heap, turn_of(walk, walk->next[i]), i);
	}
}

struct spot walk_next(struct walk *walk)
{
	struct spot *next, found;

	if (!walk->heap.count)
		return (struct spot){};
	walk->last_lane = walk->heap.nodes[0].index;
	next = &walk->next[walk->last_lane];
	found = *next;
	next->index += walk->backwards ? -1 : 1;
	if (next->index < next->lane->count)
		heap_advance(&walk->heap, turn_of(walk, *next));
	else
		heap_pop(&walk->heap);
	return found;
}

void walk_end(struct walk *walk)
{
	g_free(walk->heap.nodes);
	g_free(walk->next);
}
