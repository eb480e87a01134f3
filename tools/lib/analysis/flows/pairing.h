/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pairs the two directions of a connection that nobody declared. A packet names
 * only its destination QP, so a reply belongs to whichever flow the other way
 * waits for its PSN. Several may, since many programs start every QP at 0. The
 * pairing is then a guess, and gives way to what later packets show: a reply
 * that cannot be for that flow, or another flow going back for its NAK.
 */
#ifndef FIELDTRACE_ANALYSIS_PAIRING_H
#define FIELDTRACE_ANALYSIS_PAIRING_H

#include "tools/lib/analysis/flows/flow.h"

#define PAIRING_BLOCK_BITS	12

/* Flows are listed by the block of PSNs that their latest request is in. */
static inline u16 pairing_block(s64 psn)
{
	return (psn & MASK_24) >> PAIRING_BLOCK_BITS;
}

/* Whether @reply can be for a request that the view @requests has seen. */
static inline bool pairing_fits(const struct view *requests, const struct packet *reply)
{
	s64 psn = psn_unwrap(requests->reach, reply->psn);

	return requests->sides[ROLE_REQUEST].firsts && psn <= requests->reach &&
	       psn >= requests->sides[ROLE_REQUEST].low - WINDOW;
}

/* The lists in which replies look for their requests. */
void pairing_init(struct flows *flows);
void pairing_free(struct flows *flows);

/* Lists @flow under the latest request of @view, where replies will look for it. */
void pairing_list(struct analysis *an, struct flow *flow, const struct view *view);

/* Makes @a and @b partners. With @b NULL, @a has none. Partners that they leave get each other. */
void pairing_join(struct analysis *an, struct flow *a, struct flow *b, enum pairing how);

/* Looks for a partner for @flow, whose @reply does not fit the one that it has, if any. */
void pairing_search(struct analysis *an, struct flow *flow, const struct view *view,
		    const struct packet *reply);

/* Notes a NAK of @flow, for pairing_heed_nak(). */
void pairing_note_nak(struct analysis *an, struct flow *flow, const struct packet *nak);

/* @flow has gone back to @psn. If another flow's partner asked for that, it is really @flow's. */
void pairing_heed_nak(struct analysis *an, struct flow *flow, struct view *view, s64 psn);

/* Takes @flow out of every list and from its partner, so that it can be removed. */
void pairing_forget(struct analysis *an, struct flow *flow);

#endif
