// SPDX-License-Identifier: GPL-2.0
/* The time that several files cover between them. */
#include "tools/lib/analysis/base/state.h"

static int by_start(const void *a, const void *b)
{
	return DESCENDING(((const struct extent *)b)->first, ((const struct extent *)a)->first);
}

s64 covered_time(const struct analysis *an)
{
	struct extent *extents = xcalloc(an->file_count + 1, sizeof(*extents));
	s64 longest = 0;

	for (unsigned int clock = 0; clock < CLOCKS; clock++) {
		s64 sum = 0, end = -__LONG_LONG_MAX__;

		for (unsigned int i = 0; i < an->file_count; i++)
			extents[i] = an->files[i].clocks[clock];
		qsort(extents, an->file_count, sizeof(*extents), by_start);
		for (const struct extent *e = extents; e < extents + an->file_count; e++) {
			if (!e->seen || e->last <= end)
				continue;
			sum = time_add(sum, time_sub(e->last, e->first > end ? e->first : end));
			end = e->last;
		}
		if (sum > longest)
			longest = sum;
	}
	free(extents);
	return longest;
}

void capture_join(struct analysis *an, const struct source *earlier, const struct source *part)
{
	struct file_times *own = &an->files[part->index];

	own->capture = capture_of(an, earlier);
	for (unsigned int clock = 0; clock < CLOCKS; clock++) {
		struct extent *whole = &an->files[own->capture->index].clocks[clock];

		if (own->clocks[clock].seen) {
			extent_add(whole, own->clocks[clock].first);
			extent_add(whole, own->clocks[clock].last);
		}
	}
}
