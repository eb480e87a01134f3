/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A number for some of the marks of one lane, such as each packet's PSN. The
 * marks are summed up in blocks and longer stretches, so a graph of millions
 * looks at few of them. A value costs four bytes.
 */
#ifndef FIELDTRACE_VIEWER_SERIES_H
#define FIELDTRACE_VIEWER_SERIES_H

#include <math.h>

#include "tools/viewer/model/lane.h"

#define SERIES_BLOCK	64
#define SERIES_STRETCH	(32 * SERIES_BLOCK)

/* Of some values. With none, low is above high. */
struct tally {
	double low, high, sum;
	u64 count;
};

#define NO_TALLY	((struct tally){ .low = INFINITY, .high = -INFINITY })

struct series {
	const struct lane *lane;
	struct tally *blocks, *stretches;
	/* Less the lowest of its block, which keeps a float exact for PSNs. NAN for none. */
	float *values;
	u32 filling;		/* while it is made: the block that these are for */
	double *pending;
};

struct series *series_new(const struct lane *lane);

/* Gives the mark at @index a value. Indexes must rise. */
void series_put(struct series *series, u32 index, double value);

/* After the last value, and before the calls below. */
void series_finish(struct series *series);
void series_free(void *series);

/* NAN if that mark has no value. */
static inline double series_at(const struct series *series, u32 index)
{
	const struct tally *block = &series->blocks[index / SERIES_BLOCK];

	return block->count ? block->low + series->values[index] : NAN;
}

/* Adds to @tally the values of the marks from @first to before @end. */
void series_tally(const struct series *series, u32 first, u32 end, struct tally *tally);

/* The last of those marks that has a value, or none. */
struct spot series_last(const struct series *series, u32 first, u32 end);

#endif
