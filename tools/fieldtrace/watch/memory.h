/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps the analysis's memory level, in steps of rising cost:
 *
 * 1. What has been quiet for a minute is forgotten.
 * 2. While it is over budget, that horizon comes nearer, down to a tenth of a second.
 * 3. Over budget even so, it is begun anew. That sheds what it never forgets, such
 *    as the name of each peer, and is no worse than a trace that starts in mid-run.
 * 4. If a new one comes to that within two seconds, all that it holds is in use,
 *    and the budget grows by half.
 */
#ifndef FIELDTRACE_WATCH_MEMORY_H
#define FIELDTRACE_WATCH_MEMORY_H

#include "tools/lib/analysis/analysis.h"

/* Start with {}. Times are on the items' clock. */
struct memory {
	size_t budget;
	s64 horizon;
	s64 begun;		/* the analysis */
	s64 forgotten;		/* up to here */
};

/* @other_bytes of the heap are not the analysis's. */
bool memory_is_over_budget(const struct memory *memory, size_t other_bytes);

/* Once in each round. True if the caller must replace @an with a new one before the next call. */
bool memory_tend(struct memory *memory, struct analysis *an, s64 now, size_t other_bytes);

#endif
