/* SPDX-License-Identifier: GPL-2.0 */
/* What is done for every packet, whatever its role. */
#ifndef FIELDTRACE_ANALYSIS_COUNT_H
#define FIELDTRACE_ANALYSIS_COUNT_H

#include "tools/lib/analysis/flows/flow.h"

/* In one file, a second point that has not seen a flow after so many packets never will. */
#define LONE_PACKETS	256

/* Counts a packet at one point, before any tally(). False if another point has counted it. */
static __always_inline bool tally_packet(struct flow *flow, struct sight *sight,
					 const struct packet *packet, s64 psn)
{
	enum side side = packet->side;

	if (packet->role != ROLE_OTHER) {
		/* A point that is first with a PSN is past all that the others have counted. */
		if (!flow->used[side] || psn > flow->high[side]) {
			if (sight->counts.packets != flow->counts.packets)
				sight->counts = flow->counts;
			if (!flow->used[side])
				flow->low[side] = psn;
			flow->high[side] = psn;
			flow->used[side] = true;
		} else if (psn < flow->low[side]) {
			flow->low[side] = psn;
		}
		if (!sight->used[side] || psn > sight->high[side])
			sight->high[side] = psn;
		sight->used[side] = true;
	}
	sight->counts.bytes += packet->bytes;
	if (sight->counts.bytes > flow->counts.bytes)
		flow->counts.bytes = sight->counts.bytes;
	if (++sight->counts.packets <= flow->counts.packets)
		return false;
	flow->counts.packets++;
	return true;
}

/* Keeps the PSN for compare.c. */
static __always_inline void log_psn(struct analysis *an, const struct flow *flow, struct sight *sight,
				    enum side side, s64 psn)
{
	if (sight->unlogged)
		return;
	runs_add(&sight->runs[side], psn, &an->flows->budget);
	if (unlikely(sight->counts.packets == LONE_PACKETS))
		sight->unlogged = sight->point->source->alone && !flow->sight.next;
}

#endif
