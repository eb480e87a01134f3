// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/lane.h"

/* Growth is slow because, with many lanes, the room to spare is resident too. */
void lane_append(struct lane *lane, s64 time, u32 ref)
{
	if (lane->count == lane->room) {
		if (lane->room > INT32_MAX)
			errx(EXIT_FAILURE, "a track has more than 2^31 events of one kind");
		lane->room += lane->room / 4 + 4;
		lane->marks = xreallocarray(lane->marks, lane->room, sizeof(*lane->marks));
		if (kind_is_span(lane->key.kind))
			lane->extents = xreallocarray(lane->extents, lane->room,
						      sizeof(*lane->extents));
	}
	if (lane->count && time < lane->latest)
		lane->unsorted = true;
	lane->latest = time;
	lane->marks[lane->count++] = (struct mark){ time, ref };
}

void lane_move(struct lane *lane, u32 to, u32 from)
{
	lane->marks[to] = lane->marks[from];
	if (lane->extents)
		lane->extents[to] = lane->extents[from];
}

void lane_close_holes(struct lane *lane)
{
	u32 kept = 0;

	for (u32 i = 0; i < lane->count; i++)
		if (lane->marks[i].ref != STORE_NONE)
			lane_move(lane, kept++, i);
	lane->count = kept;
	lane->has_holes = false;
}

static int compare_marks(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
	const struct mark *x = a, *y = b;

	return (x->time > y->time) - (x->time < y->time);
}

/* The sort is stable, so events with one time keep the order of their file. */
void lane_sort(struct lane *lane)
{
	struct span_mark { struct mark start; s64 end; } *pairs;
	u32 i;

	if (!lane->unsorted)
		return;
	lane->unsorted = false;
	if (!lane->extents) {
		g_qsort_with_data(lane->marks, lane->count, sizeof(struct mark), compare_marks,
				  NULL);
		return;
	}
	pairs = xcalloc(lane->count, sizeof(*pairs));
	for (i = 0; i < lane->count; i++)
		pairs[i] = (struct span_mark){ lane->marks[i], lane->extents[i].end };
	g_qsort_with_data(pairs, lane->count, sizeof(*pairs), compare_marks, NULL);
	for (i = 0; i < lane->count; i++) {
		lane->marks[i] = pairs[i].start;
		lane->extents[i].end = pairs[i].end;
	}
	free(pairs);
}

static void measure_spans(struct lane *lane)
{
	s64 reach = lane->marks[0].time, covered = 0;

	for (u32 i = 0; i < lane->count; i++) {
		s64 end = lane->extents[i].end;

		if (end < reach && !lane->reach) {
			lane->reach = xcalloc(lane->count, sizeof(*lane->reach));
			for (u32 j = 0; j < i; j++)
				lane->reach[j] = lane->extents[j].end;
		}
		if (lane->key.kind->is_total)
			covered = time_add(covered, lane->marks[i].ref);
		else if (end > reach)
			covered = time_add(covered, time_sub(end, MAX(reach, lane->marks[i].time)));
		reach = MAX(reach, end);
		lane->extents[i].covered = covered;
		if (lane->reach)
			lane->reach[i] = reach;
	}
}

void lane_finish(struct lane *lane)
{
	lane_sort(lane);
	if (lane->extents)
		measure_spans(lane);
}

void lane_stack(struct lane *lane)
{
	s64 ends[LEVELS_MAX];
	int used = 0;

	lane->levels = xcalloc(lane->count, sizeof(*lane->levels));
	for (u32 i = 0; i < lane->count; i++) {
		int level = 0;

		while (level < used && ends[level] > lane->marks[i].time)
			level++;
		if (level == LEVELS_MAX)
			level = (int)(i % LEVELS_MAX);
		else if (level == used)
			ends[used++] = INT64_MIN;
		ends[level] = MAX(ends[level], lane->extents[i].end);
		lane->levels[i] = level;
	}
}

void lane_release(struct lane *lane)
{
	free(lane->marks);
	free(lane->extents);
	free(lane->reach);
	free(lane->levels);
}

u32 lane_find(const struct lane *lane, s64 time)
{
	u32 low = 0, high = lane->count;

	if (!high || time <= lane->marks[0].time)
		return 0;
	if (time > lane->marks[high - 1].time)
		return high;
	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (lane->marks[middle].time < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

u32 lane_find_from(const struct lane *lane, u32 first, s64 time)
{
	u64 step = 1;

	for (; first + step <= lane->count && lane->marks[first + step - 1].time < time; step *= 2)
		first += step;
	while (step /= 2)
		if (first + step <= lane->count && lane->marks[first + step - 1].time < time)
			first += step;
	return first;
}

u32 lane_find_reach(const struct lane *lane, s64 time)
{
	u32 low = 0, high = lane->count;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (lane_reach(lane, middle) < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
