// SPDX-License-Identifier: GPL-2.0
/*
 * Pairs the two directions of a connection whose CM exchange was not seen. A
 * packet names only its destination QP, so a reply belongs to whichever flow
 * the other way waits for its PSN. Flows are filed by the block of their latest
 * PSN. Several may wait for the same one, since many programs start from 0: a
 * pairing is then a guess, and gives way to what later packets show.
 */
#include "tools/lib/analysis/flows/flow.h"

#define CANDIDATES_MAX	64
/* How long before a flow's first packet the one that a NAK asks for may have been lost. */
#define NAK_REACH	256
/* Replies whose requests are not in the trace search only now and then. */
#define EAGER_SEARCHES	16

struct shelf {
	struct shelf_key {
		struct endpoint ends[2];
		u32 block;
	} key;
	struct flow *rings[2];	/* those with no partner, and those with one; oldest first */
};

void pairing_init(struct analysis *an)
{
	an->flows->shelves = TABLE_OF(struct shelf);
}

static struct shelf_key shelf_of(const struct flow *flow, bool reverse, u32 block)
{
	return (struct shelf_key){ { flow->key.ends[reverse], flow->key.ends[!reverse] }, block };
}

static void unfile(struct analysis *an, struct flow *flow)
{
	struct shelf_key key = shelf_of(flow, false, flow->block);
	struct shelf *shelf;

	if (!flow->after)
		return;
	shelf = table_find(&an->flows->shelves, &key);
	for (int i = 0; i < 2; i++)
		if (shelf->rings[i] == flow)
			shelf->rings[i] = flow->after == flow ? NULL : flow->after;
	flow->before->after = flow->after;
	flow->after->before = flow->before;
	flow->after = NULL;
	if (!shelf->rings[0] && !shelf->rings[1])
		table_remove(&an->flows->shelves, &key);
}

void pairing_file(struct analysis *an, struct flow *flow)
{
	struct shelf_key key = shelf_of(flow, false, BLOCK_OF(flow->high[REQUESTS]));
	struct flow **ring;

	unfile(an, flow);
	flow->block = key.block;
	flow->filed = flow->used[REQUESTS];
	if (!flow->filed || flow->pairing == PAIRED_BY_CM)
		return;
	ring = &((struct shelf *)table_get(&an->flows->shelves, &key, NULL))->rings[!!flow->partner];
	if (!*ring) {
		*ring = flow;
		flow->before = flow;
	}
	flow->after = *ring;
	flow->before = (*ring)->before;
	flow->before->after = flow;
	(*ring)->before = flow;
}

static void set_partner(struct analysis *an, struct flow *flow, struct flow *partner, enum pairing how)
{
	flow->partner = partner;
	flow->pairing = how;
	flow->searches = 0;
	if (flow->trouble)
		flow->trouble->naks_heeded = 0;
	pairing_file(an, flow);
}

void pairing_join(struct analysis *an, struct flow *a, struct flow *b, enum pairing how)
{
	struct flow *left_by_a = a->partner, *left_by_b = b->partner;
	bool swap = left_by_a && left_by_b && left_by_a != a && left_by_b != b;

	if (left_by_a)
		set_partner(an, left_by_a, swap ? left_by_b : NULL, swap ? PAIRED_BY_GUESS : UNPAIRED);
	if (left_by_b)
		set_partner(an, left_by_b, swap ? left_by_a : NULL, swap ? PAIRED_BY_GUESS : UNPAIRED);
	set_partner(an, a, b, how);
	set_partner(an, b, a, how);
}

/* How well a reply suits @flow; 0 if not at all. */
static int suitability(const struct flow *flow, const struct flow *replies,
		       const struct packet *packet)
{
	bool nak = packet->psn != packet->wire_psn;
	s64 psn = psn_unwrap(flow->high[REQUESTS], packet->wire_psn);
	const struct waiter *waiter = waiters_first(&flow->waiters);

	if (psn > flow->high[REQUESTS] + flow->sight.read_bytes / MTU_MIN + nak ||
	    psn < flow->low[REQUESTS] - (nak ? NAK_REACH : 0) ||
	    flow == replies->partner || is_acknowledged(flow, psn))
		return 0;
	/* Most adapters derive one UDP source port for both directions. */
	return 1 + 8 * (flow != replies) + 4 * !flow->replaced +
	       2 * (waiter && waiter->psn == packet->wire_psn) + (flow->sport == packet->sport);
}

struct choice {
	struct flow *flow;
	int score;
};

static void consider(struct choice *best, struct flow *ring, const struct flow *replies,
		     const struct packet *packet)
{
	struct flow *flow = ring;

	for (int i = 0; flow && i < CANDIDATES_MAX; i++, flow = flow->after == ring ? NULL : flow->after) {
		int score = suitability(flow, replies, packet);

		if (!score)
			continue;
		/* Whichever is passed over now will later seem to be the only choice. */
		if (best->flow) {
			best->flow->doubted = true;
			flow->doubted = true;
		}
		if (score > best->score) {
			best->flow = flow;
			best->score = score;
		}
	}
}

void pairing_search(struct analysis *an, struct flow *replies, const struct packet *packet)
{
	bool nak = packet->psn != packet->wire_psn;
	const struct shelf *shelves[3];
	struct choice best = {};

	if (++replies->searches > EAGER_SEARCHES && replies->searches % EAGER_SEARCHES && !nak)
		return;
	for (int i = 0; i < 3; i++) {
		struct shelf_key key = shelf_of(replies, true, (BLOCK_OF(packet->psn) + i - 1) & 0xfff);

		shelves[i] = table_find(&an->flows->shelves, &key);
	}
	for (int paired = 0; paired < 2 && !best.flow; paired++)
		for (int i = 0; i < 3; i++)
			if (shelves[i])
				consider(&best, shelves[i]->rings[paired], replies, packet);
	if (best.flow)
		pairing_join(an, replies, best.flow, best.flow->doubted ? PAIRED_BY_GUESS : PAIRED_BY_PSN);
}

/* @flow went back to @psn unasked. The NAK that asked may have been given to a rival. */
void pairing_claim_nak(struct analysis *an, struct flow *flow, u32 psn)
{
	struct shelf_key key = shelf_of(flow, false, flow->block);
	const struct shelf *shelf = table_find(&an->flows->shelves, &key);
	struct flow *rival = shelf ? shelf->rings[1] : NULL;

	/* The newest pairings are last. */
	for (int i = 0; rival && i < CANDIDATES_MAX; i++) {
		struct flow *replies;

		rival = rival->before;
		replies = rival->partner;
		if (rival != flow && rival->pairing == PAIRED_BY_GUESS && replies->trouble &&
		    naks_in(replies) > (rival->trouble ? rival->trouble->naks_heeded : 0) &&
		    replies->trouble->last_nak.psn == psn) {
			pairing_join(an, flow, replies, PAIRED_BY_GUESS);
			return;
		}
		if (rival == shelf->rings[1])
			return;
	}
}
