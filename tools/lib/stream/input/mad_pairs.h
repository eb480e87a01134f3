/* SPDX-License-Identifier: GPL-2.0 */
/*
 * In a trace, a MAD's detail event follows its header event on the same CPU, but
 * an interrupt can put other MADs between the two. So the last few are kept.
 */
#ifndef FIELDTRACE_MAD_PAIRS_H
#define FIELDTRACE_MAD_PAIRS_H

#include "tools/lib/record/record.h"
#include "tools/lib/util/util.h"

#define MADS_KEPT	4

/* For one CPU. Start with zero. */
struct mad_pairs {
	unsigned int seen;
	struct ft_mad_rec *kept;
};

/* Takes each of the CPU's records, and returns what its item's mad should be. */
static inline const struct ft_mad_rec *mad_pair(struct mad_pairs *pairs, const struct ft_record *record)
{
	const struct ft_mad_owner *owner = &record->detail.owner;

	if (record->event.type->kind == FT_KIND_MAD) {
		if (!pairs->kept)
			pairs->kept = xcalloc(MADS_KEPT, sizeof(*pairs->kept));
		pairs->kept[pairs->seen++ % MADS_KEPT] = record->mad;
		return &record->mad;
	}
	if (record->event.type->kind != FT_KIND_MAD_DETAIL)
		return NULL;
	for (unsigned int back = 1; back <= MADS_KEPT && back <= pairs->seen; back++) {
		const struct ft_mad_rec *mad = &pairs->kept[(pairs->seen - back) % MADS_KEPT];

		if (mad->tid == owner->tid && mad->port == owner->port && mad->method == owner->method)
			return mad;
	}
	return NULL;
}

static inline void mad_pairs_free(struct mad_pairs *pairs)
{
	free(pairs->kept);
}

#endif
