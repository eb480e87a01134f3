/* SPDX-License-Identifier: GPL-2.0 */
/* One track's marks of one kind, in the order of time. */
#ifndef FIELDTRACE_VIEWER_LANE_H
#define FIELDTRACE_VIEWER_LANE_H

#include "tools/viewer/model/kind.h"
#include "tools/viewer/model/store.h"

struct __attribute__((packed, aligned(4))) mark {
	s64 time;		/* a span's start */
	u32 ref;		/* in the store; for a bar, the value of its span */
};

struct extent {
	s64 end;
	s64 covered;		/* the time under this span and all before it, overlaps once */
};

struct lane {
	struct {
		struct kind *kind;
		size_t track;
	} key;
	struct mark *marks;
	u32 count, room;
	struct store_base base;
	s64 latest;		/* the time last added */
	u32 number;		/* orders marks that have the same time */
	bool unsorted;
	bool has_holes;		/* some marks have left it, and have the ref STORE_NONE */
	bool timed;		/* some of its events have a latency or a round trip's time */
	struct extent *extents;	/* spans only */
	s64 *reach;		/* the latest end so far; NULL if that is each span's own */
	u8 *levels;		/* round trips that overlap: how far down each is stacked */
	struct lane *next;	/* in its row */
};

/* One mark, or none if lane is NULL. */
struct spot {
	const struct lane *lane;
	u32 index;
};

/* For a span, the caller then sets its end. */
void lane_append(struct lane *lane, s64 time, u32 ref);

/* Puts the mark at @from in the place of that at @to. */
void lane_move(struct lane *lane, u32 to, u32 from);
void lane_close_holes(struct lane *lane);

/* Puts its marks in order, which lane_find() needs. lane_finish() does that too. */
void lane_sort(struct lane *lane);

/* After the last mark, and before the calls below. */
void lane_finish(struct lane *lane);

/* Gives spans that overlap levels of their own, from 0. Past the last they share. */
#define LEVELS_MAX	16
void lane_stack(struct lane *lane);
void lane_release(struct lane *lane);

/* The number of marks before @time. */
u32 lane_find(const struct lane *lane, s64 time);

/* The same, but at least @first; quicker if it is little more. */
u32 lane_find_from(const struct lane *lane, u32 first, s64 time);

/* The number of spans before the first that lasts until @time. */
u32 lane_find_reach(const struct lane *lane, s64 time);

static inline s64 lane_reach(const struct lane *lane, u32 index)
{
	return lane->reach ? lane->reach[index] : lane->extents[index].end;
}

static inline bool same_spot(struct spot a, struct spot b)
{
	return a.lane == b.lane && (!a.lane || a.index == b.index);
}

static inline s64 spot_time(struct spot spot)
{
	return spot.lane->marks[spot.index].time;
}

static inline s64 spot_end(struct spot spot)
{
	return spot.lane->extents ? spot.lane->extents[spot.index].end : spot_time(spot);
}

#endif
