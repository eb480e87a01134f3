/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A set of durations, for percentiles. It starts zeroed. Up to 512 are kept exactly;
 * after that they are counted in buckets, and a percentile is within 1.6%.
 */
#ifndef FIELDTRACE_ANALYSIS_LATENCY_H
#define FIELDTRACE_ANALYSIS_LATENCY_H

#include "tools/lib/analysis/base/sheet.h"

#define LATENCY_FEW	2
#define LATENCY_EXACT	512

struct latency {
	u64 count;
	s64 max;
	/* The durations as floats, or a count for each bucket. Many sets never get a third. */
	union {
		u32 few[LATENCY_FEW];
		u32 *values;
	};
};

/* Adds one duration, which is not negative. */
void latency_add(struct latency *latency, s64 ns);

/* Frees its memory, and leaves it empty. */
void latency_clear(struct latency *latency);

/* One with the same durations and memory of its own. */
struct latency latency_copy(const struct latency *latency);

/* Adds the durations of @more to @latency. */
void latency_merge(struct latency *latency, const struct latency *more);

/* By nearest rank; -1 if there are no durations. It may reorder them. */
s64 latency_percentile(struct latency *latency, unsigned int percent);

/* Three cells: p50, p99 and max. */
void latency_cells(struct latency *latency, struct sheet *sheet);

#endif
