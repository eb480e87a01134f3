// SPDX-License-Identifier: GPL-2.0
/* Acknowledgements, NAKs, and the replies to READs and atomics. */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/pairing.h"
#include "tools/lib/analysis/flows/repeats.h"

static bool msn_is_before(u32 msn, u32 other)
{
	return psn_unwrap(other, msn) < other;
}

/*
 * A connection that starts again from the same PSN looks like retransmission
 * until its first ACK. A request that comes twice is acknowledged with the
 * responder's present count of messages, the MSN. A new connection counts from zero.
 */
static bool restart(struct analysis *an, struct flow *flow, struct view *view,
		    const struct packet *packet)
{
	struct view *requests = view_opposite(flow, view);

	if (!requests || !requests->trouble || !requests->trouble->restarting || view->ended)
		return false;
	if (!is_plain_ack(packet) || !packet_msn(packet) || !msn_is_before(packet_msn(packet), view->msn) ||
	    packet_msn(packet) > requests->trouble->waiting) {
		requests->trouble->restarting = false;
		return false;
	}
	view->ended = true;
	requests->ended = true;
	repeats_move(an, requests);
	packet_follow(an, packet);
	return true;
}

/* Only the replies to one READ are sure to have consecutive PSNs. */
static s64 replies_skipped(unsigned int earlier, unsigned int later, s64 step)
{
	if (!(earlier & ENDS) || !(later & BEGINS))
		return earlier & later & IS_READ_REPLY ? step - 1 : 1;
	return 0;
}

static void check_order(struct flow *flow, struct view *view, const struct packet *packet, u8 earlier_op)
{
	struct breach *breach;

	/* After a READ is asked for again, its reply may begin or end anywhere. */
	if (!(traits_of(earlier_op) & ENDS) || packet->traits & BEGINS ||
	    !(traits_of(earlier_op) & IS_READ_REPLY) || (view->trouble && view->trouble->waiting) ||
	    flow_count(flow, REPLAYED))
		return;
	breach = count_breach(flow, view, packet, BREACH_ORDER);
	if (breach)
		breach->earlier_op = earlier_op;
}

static __always_inline void add_new(struct analysis *an, struct flow *flow, struct view *view,
				    const struct packet *packet, s64 psn)
{
	struct sequence *sequence = &view->sides[ROLE_REPLY];
	const struct sighting *last = history_newest(&sequence->history);

	if (last && unlikely(!(packet->traits & BEGINS) || !(traits_of(last->op) & ENDS))) {
		/* A NAK bears the PSN of a reply that is still to come. */
		s64 step = psn - sequence->high + is_refusal(last->syn);

		if (step == 1)
			check_order(flow, view, packet, last->op);
		else
			count_hole(an, view, packet, psn - 1,
				   replies_skipped(traits_of(last->op), packet->traits, step));
	}
	sequence_advance(an->flows, view, sequence, packet, psn, false);
	view->sniffer->bystanders += !is_witness(flow, view, packet);
	if (packet->described && packet->traits & (BEGINS | ENDS) && !is_refusal(packet->syn))
		view->msn = packet_msn(packet);
	if (packet->traits & BEGINS)
		view->reply_start = psn;
	learn_mtu(flow, packet);
	count_packet(an, flow, view, packet);
}

/* Replies at one PSN are the same if they are the same NAK, or of one operation. */
static struct sighting *find_same(const struct history *history, const struct packet *packet, s64 psn)
{
	for (unsigned int i = history_seek(history, psn); i < history->count; i++) {
		struct sighting *sighting = history_at(history, i);

		if (sighting_past(sighting, psn))
			break;
		if (traits_of(sighting->op) & packet->traits & (IS_ACK | IS_READ_REPLY) &&
		    (is_refusal(sighting->syn) || is_refusal(packet->syn) ? sighting->syn == packet->syn :
									   true))
			return sighting;
	}
	return NULL;
}

/* Replies that are sent again may be lost too, though they came the first time. */
static void note_replay(struct view *view, const struct packet *packet, s64 psn)
{
	const struct history *history = &view->sides[ROLE_REPLY].history;
	struct view_trouble *trouble = view_trouble(view);

	if (trouble->replay_psn && psn > trouble->replay_psn + 1 && trouble->replies_recovered &&
	    !(packet->traits & BEGINS))
		trouble->replies_recovered += history_seek(history, psn) -
					      history_seek(history, trouble->replay_psn + 1);
	trouble->replay_psn = packet->traits & ENDS || psn == view->sides[ROLE_REPLY].high ? 0 : psn;
}

static void add_old(struct analysis *an, struct flow *flow, struct view *view,
		    const struct packet *packet, s64 psn)
{
	struct sequence *sequence = &view->sides[ROLE_REPLY];
	struct sighting *same = find_same(&sequence->history, packet, psn);

	if (packet->traits & IS_READ_REPLY)
		note_replay(view, packet, psn);
	if (same) {
		struct repeat repeat = repeat_begin(an, flow, view, packet, psn);

		repeat_compare(&repeat, same);
		sequence->time = packet->at.time;
		repeats_add(an, &repeat);
		return;
	}
	if (packet->traits & IS_READ_REPLY && sequence->holes && psn >= sequence->low &&
	    psn <= view->trouble->last_hole[ROLE_REPLY] &&
	    sighting_past(history_at(&sequence->history, 0), psn) < 0) {
		count_filled(view, ROLE_REPLY, 1);
		view->trouble->replies_recovered++;
	}
	history_insert(&sequence->history, packet, psn, &an->flows->budget);
	if (psn < sequence->low)
		sequence->low = psn;
	sequence->time = packet->at.time;
	view->sniffer->firsts++;
	view->sniffer->bystanders += !is_witness(flow, view, packet);
	count_packet(an, flow, view, packet);
}

/*
 * An ACK that comes before its request usually shows that the sniffer missed
 * the request. It was for a PSN never sent if the responder carries that request
 * out only later, which the MSN of its next ACK shows.
 */
static void check_ahead(struct flow *flow, struct view *view, const struct view *requests,
			const struct packet *packet, s64 psn)
{
	struct view_trouble *trouble = view->trouble;
	struct packet stray = *packet;

	if (psn_unwrap(requests->reach, psn) > requests->reach) {
		trouble = view_trouble(view);
		trouble->ahead_seen = true;
		trouble->ahead_psn = psn;
		trouble->ahead_msn = packet_msn(packet);
		trouble->ahead_at = packet->at;
		return;
	}
	trouble->ahead_seen = psn < trouble->ahead_psn;
	if (psn > trouble->ahead_psn || !msn_is_before(trouble->ahead_msn, packet_msn(packet)) ||
	    view->sniffer->holes || flow->contested || flow->partner->contested ||
	    (requests->trouble && requests->trouble->previous_firsts))
		return;
	trouble->ahead_seen = false;
	stray.at = trouble->ahead_at;
	stray.psn = trouble->ahead_psn & MASK_24;
	count_breach(flow, view, &stray, BREACH_STRAY_ACK);
}

void reply_add(struct analysis *an, struct flow *flow, struct view *view,
	       const struct packet *packet)
{
	const struct sequence *sequence = &view->sides[ROLE_REPLY];
	s64 psn = psn_unwrap(sequence->high, packet->psn);
	bool is_new = psn > sequence->high || !sequence->firsts;
	struct view *requests = view_opposite(flow, view);

	if (unlikely(!is_new) && restart(an, flow, view, packet))
		return;
	if (!is_declared(flow) && unlikely(!requests || !pairing_fits(requests, packet))) {
		pairing_search(an, flow, view, packet);
		requests = view_opposite(flow, view);
	}
	if (likely(is_new))
		add_new(an, flow, view, packet, psn);
	else
		add_old(an, flow, view, packet, psn);
	if (unlikely(is_refusal(packet->syn)) && !is_declared(flow))
		pairing_note_nak(an, flow, packet);
	if (!requests || !requests->sides[ROLE_REQUEST].firsts)
		return;

	if (unlikely(packet->syn == SYN_SEQUENCE_NAK || is_rnr(packet->syn)))
		request_refused(requests, psn_unwrap(requests->reach, psn), packet->syn, packet->at.time);
	else if (unlikely(psn_unwrap(requests->reach, psn) > requests->reach ||
			  (view->trouble && view->trouble->ahead_seen)) && is_plain_ack(packet))
		check_ahead(flow, view, requests, packet, psn);
	complete_messages(an, flow->partner, requests, view, packet);
}
