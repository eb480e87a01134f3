// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/pairing.h"

#define BLOCKS		(1 << (24 - PAIRING_BLOCK_BITS))
/* How far from every request seen a reply may be, when the sniffer has missed those near it. */
#define MISSED_MAX	4096
/* Replies whose requests are not in the trace search only now and then. */
#define EAGER_SEARCHES	16
/* Searches look at this many flows at most, and at so many for each packet on the whole. */
#define CANDIDATES_MAX	4096
#define CANDIDATES_EACH	32
#define RECENT_NAKS	256
#define CROWD_PSNS	512
/* So many of a flow's first PSNs may just have been lost. */
#define CROWD_SKIPPED	8

/* The flows between two hosts whose latest request is in one block. */
struct bucket {
	struct flow_key key;	/* with the block in place of a QP number */
	struct flow *rings[2];	/* those with no partner, and those with one; oldest first */
};

struct pairing_index {
	struct table buckets;
	u32 depth;		/* the most blocks that a flow with no partner has spanned */
	u64 candidates;
	struct recent_nak {
		struct flow *flow;
		u32 psn;
	} naks[RECENT_NAKS];
	u32 nak_count;
};

void pairing_init(struct flows *flows)
{
	flows->pairing = xcalloc(1, sizeof(*flows->pairing));
	flows->pairing->buckets = TABLE_OF(struct bucket);
}

void pairing_free(struct flows *flows)
{
	table_free(&flows->pairing->buckets);
	free(flows->pairing);
}

static struct flow_key bucket_key(const struct flow *flow)
{
	struct flow_key key = flow->key;

	key.qpn = flow->block;
	return key;
}

static void unlist(struct pairing_index *index, struct flow *flow)
{
	struct flow_key key = bucket_key(flow);
	struct bucket *bucket;

	if (!flow->listed)
		return;
	bucket = table_find(&index->buckets, &key);
	for (int i = 0; i < 2; i++)
		if (bucket->rings[i] == flow)
			bucket->rings[i] = flow->after == flow ? NULL : flow->after;
	flow->before->after = flow->after;
	flow->after->before = flow->before;
	flow->listed = false;
	if (!bucket->rings[0] && !bucket->rings[1])
		table_remove(&index->buckets, &key);
}

static void list(struct pairing_index *index, struct flow *flow)
{
	struct flow_key key = bucket_key(flow);
	struct bucket *bucket = table_get(&index->buckets, &key, NULL);
	struct flow **ring = &bucket->rings[!!flow->partner];

	if (!*ring) {
		*ring = flow;
		flow->before = flow;
	}
	flow->after = *ring;
	flow->before = (*ring)->before;
	flow->before->after = flow;
	(*ring)->before = flow;
	flow->listed = true;
}

/* @flow is first seen at @psn. If it has been running unseen, the replies that @other took may be its own. */
static void join_crowd(struct analysis *an, struct flow *flow, struct flow *other, s64 psn)
{
	s64 ahead = psn - psn_unwrap(psn, other->view.sides[ROLE_REQUEST].low);

	if (llabs(ahead) > CROWD_PSNS)
		return;
	other->crowded = true;
	flow->crowded = true;
	if (ahead > CROWD_SKIPPED && other->pairing == PAIRED_BY_PSN) {
		flow->contested = true;
		pairing_join(an, other, other->partner, PAIRED_BY_GUESS);
	}
}

/* Random first PSNs are seldom this close, so the latest few flows of each list are enough to look at. */
static void note_crowd(struct analysis *an, struct flow *flow, s64 psn)
{
	struct pairing_index *index = an->flows->pairing;
	struct flow_key key = bucket_key(flow);

	for (int step = -1; step <= 1; step++) {
		key.qpn = (flow->block + step) & (BLOCKS - 1);
		for (int i = 0; i < 2; i++) {
			/* Pairing may move the buckets. */
			const struct bucket *bucket = table_find(&index->buckets, &key);
			struct flow *other = bucket ? bucket->rings[i] : NULL;

			if (other && other->before != flow)
				other = other->before;
			if (other && other != flow)
				join_crowd(an, flow, other, psn);
		}
	}
}

void pairing_list(struct analysis *an, struct flow *flow, const struct view *view)
{
	struct pairing_index *index = an->flows->pairing;
	const struct sequence *sequence = &view->sides[ROLE_REQUEST];
	u32 depth = (sequence->high - sequence->low) >> PAIRING_BLOCK_BITS;

	if (flow->listed && view != &flow->view && flow->partner)
		return;
	unlist(index, flow);
	flow->block = pairing_block(sequence->high);
	list(index, flow);
	if (sequence->firsts == 1)
		note_crowd(an, flow, sequence->low);
	if (!flow->partner && depth > index->depth && depth <= BLOCKS / 16)
		index->depth = depth;
}

/* What its views took as acknowledged came from its former partner. */
static void take_over_replies(struct flow *flow)
{
	struct view *view;

	for_each_view(view, flow) {
		const struct view *opposite = view_opposite(flow, view);
		const struct sighting *last = NULL;

		if (opposite)
			last = history_newest(&opposite->sides[ROLE_REPLY].history);
		view->answered = last && view->sides[ROLE_REQUEST].firsts;
		view->message_start = NO_TIME;
		if (view->answered)
			view->acknowledged = psn_unwrap(view->reach, last->psn) - is_refusal(last->syn);
	}
}

static void set_partner(struct analysis *an, struct flow *flow, struct flow *partner, enum pairing how)
{
	bool listed = flow->listed, changes = flow->partner != partner;

	unlist(an->flows->pairing, flow);
	flow->partner = partner;
	flow->pairing = how;
	flow->searches = 0;
	flow->contested |= how == PAIRED_BY_GUESS;
	if (listed && !is_declared(flow))
		list(an->flows->pairing, flow);
	if (changes)
		take_over_replies(flow);
}

void pairing_join(struct analysis *an, struct flow *a, struct flow *b, enum pairing how)
{
	struct flow *left[2] = { a->partner, b ? b->partner : NULL };
	bool swap;

	for (int i = 0; i < 2; i++)
		if (left[i] == a || left[i] == b)
			left[i] = NULL;
	swap = left[0] && left[1] && how == PAIRED_BY_GUESS;
	for (int i = 0; i < 2; i++)
		if (left[i])
			set_partner(an, left[i], swap ? left[!i] : NULL, swap ? how : UNPAIRED);
	set_partner(an, a, b, how);
	if (b)
		set_partner(an, b, a, how);
}

enum {
	FITS_LOOSELY = 1,	/* the sniffer would have had to miss the request */
	SAME_PORT = 2,		/* most adapters derive one UDP source port for both directions */
	NEXT_TO_ASK = 4,	/* it names the oldest request that asked for a reply */
	FITS = 8,
	OTHER_FLOW = 16,	/* a QP can be connected to itself, but seldom is */
};

static bool is_next_to_ask(const struct view *view, s64 psn)
{
	const struct history *history = &view->sides[ROLE_REQUEST].history;
	unsigned int index = view->answered ? history_seek(history, view->acknowledged + 1) : 0;

	for (int i = 0; index < history->count && i < 64; i++, index++)
		if (history_at(history, index)->asks)
			return !sighting_past(history_at(history, index), psn);
	return false;
}

/* How well @reply, which @replies carries and @seen_in sees, suits @flow; 0 if not at all. */
static int suitability(struct flow *flow, const struct flow *replies, const struct view *seen_in,
		       const struct packet *reply)
{
	const struct view *view, *best = NULL;
	s64 psn, low;
	int score;

	for_each_view(view, flow)
		if (view->sides[ROLE_REQUEST].firsts && !view->ended &&
		    (!best || view->sniffer == seen_in->sniffer))
			best = view;
	if (!best || flow == replies->partner || flow->replaced)
		return 0;
	psn = psn_unwrap(best->reach, reply->psn);
	low = best->sides[ROLE_REQUEST].low;
	if (psn > best->reach + MISSED_MAX || psn < low - MISSED_MAX || is_acknowledged(best, psn))
		return 0;
	score = FITS_LOOSELY | (flow != replies ? OTHER_FLOW : 0) |
		(flow->sport == reply->sport ? SAME_PORT : 0);
	if (psn <= best->reach + is_refusal(reply->syn) && psn >= low)
		score |= FITS | (is_next_to_ask(best, psn) ? NEXT_TO_ASK : 0);
	return score;
}

struct choice {
	struct flow *flow;
	int score;
	bool contested;
	unsigned int left;	/* how many more flows may be looked at */
};

static void consider(struct choice *choice, struct flow *ring, const struct flow *replies,
		     const struct view *view, const struct packet *reply)
{
	const int perfect = 2 * OTHER_FLOW - 1;

	for (struct flow *flow = ring; flow && choice->left && !(choice->contested && choice->score == perfect);
	     flow = flow->after == ring ? NULL : flow->after) {
		int score = suitability(flow, replies, view, reply);

		choice->left--;
		/* Neither of two partners is given up for a reply that only may be right. */
		if (!score || (!(score & FITS) && (flow->partner || replies->partner || flow == replies)))
			continue;
		if (choice->flow && (score & OTHER_FLOW) == (choice->score & OTHER_FLOW)) {
			/* Whichever is passed over now will later seem to be the only choice. */
			choice->flow->contested = true;
			flow->contested = true;
			choice->contested = true;
		}
		if (score > choice->score) {
			choice->flow = flow;
			choice->score = score;
		}
	}
}

void pairing_search(struct analysis *an, struct flow *flow, const struct view *view,
		    const struct packet *reply)
{
	struct pairing_index *index = an->flows->pairing;
	bool lavish = index->candidates < CANDIDATES_EACH * (an->flows->packets + (1 << 18));
	struct choice choice = { .left = lavish ? CANDIDATES_MAX : CANDIDATES_EACH };
	unsigned int allowed = choice.left;

	if (++flow->searches > EAGER_SEARCHES && flow->searches % EAGER_SEARCHES && !is_refusal(reply->syn))
		return;
	for (int paired = 0; paired < 2 && !(choice.score & FITS); paired++) {
		for (int ahead = -1; ahead <= (int)(paired ? 0 : index->depth) + 1; ahead++) {
			struct flow_key key = key_reversed(&flow->key,
							   (pairing_block(reply->psn) + ahead) & (BLOCKS - 1));
			const struct bucket *bucket = table_find(&index->buckets, &key);

			if (bucket)
				consider(&choice, bucket->rings[paired], flow, view, reply);
		}
	}
	index->candidates += allowed - choice.left;
	if (!choice.flow)
		return;
	if (choice.flow->contested || flow->contested || choice.flow->partner || flow->partner)
		pairing_join(an, flow, choice.flow, PAIRED_BY_GUESS);
	else
		pairing_join(an, flow, choice.flow, PAIRED_BY_PSN);
}

void pairing_note_nak(struct analysis *an, struct flow *flow, const struct packet *nak)
{
	struct pairing_index *index = an->flows->pairing;

	if (flow->pairing == PAIRED_BY_PSN && !flow->partner->contested)
		return;
	flow_trouble(flow)->nak_unheeded = true;
	index->naks[index->nak_count++ % RECENT_NAKS] = (struct recent_nak){ flow, nak->psn };
}

static bool asks_for(const struct recent_nak *nak, const struct flow *flow, s64 psn)
{
	struct flow_key back = key_reversed(&flow->key, nak->flow ? nak->flow->key.qpn : 0);

	return nak->flow && !((nak->psn ^ psn) & MASK_24) && nak->flow->trouble->nak_unheeded &&
	       !is_declared(nak->flow) && same_words(&back, &nak->flow->key, sizeof(back));
}

void pairing_heed_nak(struct analysis *an, struct flow *flow, struct view *view, s64 psn)
{
	struct pairing_index *index = an->flows->pairing;
	struct recent_nak *chosen = NULL;
	const struct view *replies;

	if (!index->nak_count || (flow->pairing == PAIRED_BY_PSN && !flow->contested))
		return;
	/* Its own partner's, or else the oldest. */
	for (u32 i = 0; i < RECENT_NAKS; i++) {
		struct recent_nak *nak = &index->naks[(index->nak_count + i) % RECENT_NAKS];

		if (asks_for(nak, flow, psn) && (!chosen || nak->flow == flow->partner))
			chosen = nak;
	}
	if (!chosen)
		return;
	chosen->flow->trouble->nak_unheeded = false;
	if (chosen->flow != flow->partner) {
		pairing_join(an, flow, chosen->flow, PAIRED_BY_GUESS);
		replies = view_opposite(flow, view);
		if (replies && replies->trouble)
			request_refused(view, psn, replies->trouble->last_nak_syn,
					replies->sides[ROLE_REPLY].time);
	}
	chosen->flow = NULL;
}

void pairing_forget(struct analysis *an, struct flow *flow)
{
	struct pairing_index *index = an->flows->pairing;

	unlist(index, flow);
	if (flow->partner && flow->partner != flow)
		set_partner(an, flow->partner, NULL, is_declared(flow) ? flow->pairing : UNPAIRED);
	flow->partner = NULL;
	for (u32 i = 0; flow->trouble && i < RECENT_NAKS; i++)
		if (index->naks[i].flow == flow)
			index->naks[i].flow = NULL;
}
