// SPDX-License-Identifier: GPL-2.0
/* Acknowledgements, NAKs, and the replies to READs and atomics. */
#include "tools/lib/analysis/flows/count.h"

#define NAK_SEQUENCE	0

/* Moves the requests since @old's last rewind to @new, as the first of a new connection. */
static void hand_over(struct analysis *an, struct flow *old, struct flow *new)
{
	struct episode *e = old->trouble ? &old->trouble->episode : NULL;

	if (!e || !e->acknowledged || e->burst.faults[RESENT] > old->counts.faults[RESENT])
		return;
	old->counts.packets -= e->burst.packets;
	old->counts.bytes -= e->burst.bytes;
	old->counts.faults[RESENT] -= e->burst.faults[RESENT];
	old->trouble->timeouts -= old->trouble->timeouts > 0;
	new->counts = (struct counts){ .packets = e->burst.packets, .bytes = e->burst.bytes };
	new->transport = old->transport;
	new->used[REQUESTS] = true;
	new->low[REQUESTS] = e->psn;
	new->high[REQUESTS] = e->psn + (s64)e->burst.packets - 1;
	pairing_file(an, new);
	*e = (struct episode){};
}

/*
 * A connection that starts again from the same PSN looks like retransmission
 * until the reply. A duplicate is acknowledged with the responder's present
 * count of messages, the MSN, and a new connection counts from zero.
 */
bool reply_restarts(struct analysis *an, struct flow *flow, const struct sight *sight,
		    const struct packet *packet)
{
	struct flow *partner = flow->partner, *renewed;
	const struct episode *e;

	if (packet->operation != OP_ACKNOWLEDGE || packet->syn >> 5 != FT_SYN_ACK ||
	    !packet->msn || !partner || !partner->trouble || partner == flow ||
	    flow->replaced || partner->replaced || psn_at(sight, packet) > sight->high[REPLIES])
		return false;
	e = &partner->trouble->episode;
	if (!e->acknowledged || e->psn > partner->low[REQUESTS] || packet->msn > e->burst.packets)
		return false;

	renewed = flow_renew(an, flow);
	if (!renewed)
		return false;
	hand_over(an, flow, renewed);
	hand_over(an, partner, flow_newest(an->flows, &partner->key, flow_hash(&partner->key)));
	return true;
}

static void note_nak(struct analysis *an, struct flow *flow, struct sight *sight,
		     const struct packet *packet)
{
	struct nak nak = { an->now, packet->wire_psn, packet->syn & 0x1f };
	unsigned int kind = packet->syn >> 5;
	struct trouble *trouble = trouble_of(flow);

	if (kind == FT_SYN_RNR) {
		if (!tally(an, flow, sight, RNR_NAKS))
			return;
		trouble->rnr_run = nak.psn == trouble->last_rnr.psn ? trouble->rnr_run + 1 : 1;
		trouble->rnr_epoch = an->epoch;
		trouble->last_rnr = nak;
	} else if (kind == FT_SYN_NAK && nak.code == NAK_SEQUENCE) {
		if (!tally(an, flow, sight, SEQUENCE_NAKS))
			return;
		if (trouble->rnr_run && trouble->last_nak.at.item == trouble->last_rnr.at.item &&
		    nak.psn == trouble->last_rnr.psn)
			trouble->naks_after_rnr++;
		else if (!trouble->first_nak.at.source)
			trouble->first_nak = nak;
	} else if (kind == FT_SYN_NAK) {
		if (tally(an, flow, sight, FATAL_NAKS) && !trouble->fatal.at.source)
			trouble->fatal = nak;
	}
	trouble->last_nak = nak;
}

/*
 * A request that asked for no acknowledgement may wait long for one, through no
 * fault of the peer's, so it is timed only by one that names it.
 */
static void stop_timing(struct analysis *an, struct flow *requests, const struct point *point, s64 psn)
{
	const struct point *timed = requests->timed;
	const struct waiter *waiter;
	struct flows *flows = an->flows;

	if (!timed || timed->source != point->source || (timed->out && point->out))
		return;
	if (unlikely(requests->epoch != an->epoch))
		flow_note_loss(an, requests);
	for (; (waiter = waiters_first(&requests->waiters)); waiters_pop(&requests->waiters)) {
		s64 waiting = psn_unwrap(psn, waiter->psn);

		if (waiting > psn)
			break;
		if (!waiter->asked && waiting != psn)
			continue;
		if (unlikely(!same_clock(point->source, waiter->time, an->now.time))) {
			if (!flows->untimed++)
				flows->first_untimed = an->now;
		} else if (an->now.time >= waiter->time) {
			latency_add(&requests->latency, time_sub(an->now.time, waiter->time));
		}
	}
}

static bool answers_partner(const struct flow *flow, s64 psn)
{
	const struct flow *partner = flow->partner;
	s64 ahead;

	if (!partner)
		return false;
	ahead = psn_unwrap(partner->high[REQUESTS], psn) - partner->high[REQUESTS];
	return flow->pairing == PAIRED_BY_CM ||
	       (partner->used[REQUESTS] && ahead >= -WINDOW &&
		(ahead <= 0 || ahead <= partner->sight.read_bytes / MTU_MIN));
}

void reply_add(struct analysis *an, struct flow *flow, struct sight *sight,
	       const struct packet *packet)
{
	s64 psn = psn_at(sight, packet);

	if (unlikely(!answers_partner(flow, psn)) && !flow->unnumbered)
		pairing_search(an, flow, packet);
	tally_packet(flow, sight, packet, psn);
	if (!flow->unnumbered)
		log_psn(an, flow, sight, REPLIES, psn);

	if (packet->operation <= OP_READ_RESPONSE_MIDDLE)
		learn_mtu(flow, packet);
	if (packet->has_aeth)
		sight->msn = packet->msn;
	if (unlikely(packet->syn >> 5 != FT_SYN_ACK))
		note_nak(an, flow, sight, packet);
	if (flow->partner)
		stop_timing(an, flow->partner, sight->point, psn);
}
