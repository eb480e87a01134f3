// SPDX-License-Identifier: GPL-2.0
/* The request packets of a connection: gaps, rewinds and retransmissions. */
#include "tools/lib/analysis/flows/count.h"

#define MTU_MAX		8192	/* Omni-Path's, for verbs */
#define MTU_IB_MAX	4096

/* Sets of operations: those that fill the MTU, and those that always draw a reply. */
#define FULL_SIZE	(1U << 0x00 | 1U << 0x01 | 1U << 0x06 | 1U << 0x07)
#define ANSWERED	(1U << OP_READ_REQUEST | 1U << 0x13 | 1U << 0x14 | 1U << 0x1c | 1U << 0x1d)

static s64 psns_for(u32 bytes, u32 mtu)
{
	return ((s64)bytes + mtu - 1) / mtu;
}

/* A READ takes one PSN for each packet of its reply. With no MTU known, any that fits will do. */
static s64 read_span(const struct flow *flow, const struct sight *sight, s64 step)
{
	u32 mtu = flow->mtu ?: flow->partner ? flow->partner->mtu : 0;

	if (mtu)
		return psns_for(sight->read_bytes, mtu);
	for (mtu = MTU_MIN; mtu <= MTU_MAX; mtu *= 2)
		if (psns_for(sight->read_bytes, mtu) <= step)
			return psns_for(sight->read_bytes, mtu);
	return psns_for(sight->read_bytes, MTU_IB_MAX);
}

static void close_read(struct flow *flow, struct sight *sight, s64 psn)
{
	sight->high[REQUESTS] += read_span(flow, sight, psn - sight->high[REQUESTS]) - 1;
	sight->read_bytes = 0;
	if (sight->high[REQUESTS] > flow->high[REQUESTS])
		flow->high[REQUESTS] = sight->high[REQUESTS];
}

/* Marks @psn as seen at this point, and returns whether it had been. */
static bool mark_seen(struct sight *sight, s64 psn)
{
	if (!sight->used[REQUESTS]) {
		sight->low = psn;
		return false;
	}
	if (psn > sight->high[REQUESTS]) {
		if (unlikely(psn > sight->high[REQUESTS] + 1))
			holes_add(&sight->holes, sight->high[REQUESTS] + 1, psn - 1);
		return false;
	}
	if (psn >= sight->low)
		return !holes_fill(&sight->holes, psn);
	holes_add(&sight->holes, psn + 1, sight->low - 1);
	sight->low = psn;
	return false;
}

static bool is_gap(const struct flow *flow, const struct sight *sight, s64 psn)
{
	/* Two links may take turns to carry the packets. */
	return sight->used[REQUESTS] && psn > sight->high[REQUESTS] + 1 &&
	       psn != flow->high[REQUESTS] + 1 && !flow->unnumbered;
}

static void note_rewind(struct analysis *an, struct flow *flow, const struct packet *packet, s64 psn,
			bool seen)
{
	struct trouble *trouble = flow->trouble;
	struct episode *e = &trouble->episode;
	u64 partner_packets;

	if (flow->doubted && naks_in(flow->partner) == trouble->naks_heeded)
		pairing_claim_nak(an, flow, packet->psn);
	partner_packets = flow->partner ? flow->partner->counts.packets : 0;
	if (!e->sends || e->psn != psn)
		*e = (struct episode){ .psn = psn, .shown_psn = packet->psn, .sends = seen,
				       .resent_before = flow->counts.faults[RESENT],
				       .timeouts_before = trouble->timeouts, .first = an->now,
				       .partner_packets = partner_packets };
	e->sends++;
	e->rewinds++;
	e->last = an->now;
	e->burst = (struct counts){};
	e->acknowledged |= is_acknowledged(flow, psn);
	e->unheard = partner_packets == e->partner_packets ? e->unheard + 1 : 0;
	e->partner_packets = partner_packets;
	if (naks_in(flow->partner) != trouble->naks_heeded) {
		trouble->naks_heeded = naks_in(flow->partner);
		e->silent = 0;
		e->silent_since_loss = 0;
	} else {
		trouble->timeouts++;
		e->silent++;
		e->silent_since_loss++;
	}
}

/* The sender's own output is the best place to time from, and otherwise the first. */
static void choose_timed(struct flow *flow, const struct point *point, bool leads)
{
	const struct point *timed = flow->timed;

	if (timed && (point->out == timed->out ? !leads : !point->out))
		return;
	if (timed && point->out != timed->out)
		latency_clear(&flow->latency);
	if (timed && (point->out != timed->out || point->source != timed->source))
		flow->waiters.count = 0;
	flow->timed = point;
}

static void start_timing(struct analysis *an, struct flow *flow, const struct packet *packet)
{
	bool asked = packet->asks || ANSWERED >> packet->operation & 1;

	if (asked || !(FULL_SIZE >> packet->operation & 1))
		waiters_push(&flow->waiters, (struct waiter){ an->now.time, packet->psn, asked },
			     &an->flows->budget);
}

static void note_headers(struct flow *flow, struct sight *sight, const struct packet *packet, s64 psn)
{
	if (FULL_SIZE >> packet->operation & 1)
		learn_mtu(flow, packet);
	flow->sport = packet->sport;
	if (!packet->keyed)
		return;
	flow->keyed.psn = packet->psn;
	flow->keyed.rkey = packet->rkey;
	flow->keyed.op = packet->op;
	if (packet->operation == OP_READ_REQUEST && psn == sight->high[REQUESTS])
		sight->read_bytes = packet->length;
}

/* What only a flow that has skipped or gone back needs. True for a retransmission not yet counted. */
static bool note_disorder(struct analysis *an, struct flow *flow, struct sight *sight,
			  const struct packet *packet, s64 psn, bool rewind, bool seen)
{
	if (!is_reliable(flow) || flow->unnumbered)
		return false;
	if (rewind)
		sight->in_vain = heard_at(flow, sight, psn) ? sight->in_vain + 1 : 0;
	if (rewind && tally(an, flow, sight, REWINDS))
		note_rewind(an, flow, packet, psn, seen);
	return seen && tally(an, flow, sight, RESENT);
}

void request_add(struct analysis *an, struct flow *flow, struct sight *sight,
		 const struct packet *packet)
{
	s64 psn = psn_at(sight, packet);
	bool fresh, leads, gap, rewind, seen, first, resent = false;

	if (sight->read_bytes && psn > sight->high[REQUESTS])
		close_read(flow, sight, psn);
	fresh = !sight->used[REQUESTS] || psn > sight->high[REQUESTS];
	leads = !flow->used[REQUESTS] || psn > flow->high[REQUESTS];
	rewind = sight->used[REQUESTS] && psn <= sight->last;
	gap = is_gap(flow, sight, psn);
	seen = !flow->unnumbered && mark_seen(sight, psn);
	first = tally_packet(flow, sight, packet, psn);

	if (unlikely(gap && sight->after_loss))
		trouble_of(flow)->gaps_withheld = true;
	else if (unlikely(gap))
		tally(an, flow, sight, GAPS);
	if (unlikely(!fresh))
		resent = note_disorder(an, flow, sight, packet, psn, rewind, seen);
	if (unlikely(flow->trouble) && first) {
		flow->trouble->episode.burst.packets++;
		flow->trouble->episode.burst.bytes += packet->bytes;
		flow->trouble->episode.burst.faults[RESENT] += resent;
	}
	sight->after_loss &= !fresh;
	sight->last = psn;
	note_headers(flow, sight, packet, psn);
	if (flow->unnumbered)
		return;
	log_psn(an, flow, sight, REQUESTS, psn);

	if (fresh && is_reliable(flow)) {
		if (unlikely(flow->timed != sight->point))
			choose_timed(flow, sight->point, leads);
		if (flow->timed == sight->point)
			start_timing(an, flow, packet);
		if (unlikely(!flow->filed || flow->block != BLOCK_OF(psn)) && leads)
			pairing_file(an, flow);
	}
	if (unlikely(resent))
		tell_mark(an, MARK_RESENT, an->now.item, 0);
}
