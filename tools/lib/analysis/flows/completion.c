// SPDX-License-Identifier: GPL-2.0
/*
 * Latency: from the first sending of a message's first packet to the reply that
 * completes it. An ACK completes every SEND and WRITE up to its PSN, and a NAK
 * those before its own. A READ or an atomic is completed only by its own reply,
 * and a READ only when all of that has come (rxe_comp.c, check_psn()).
 */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/recoveries.h"

/* @own: @reply names the message's last packet, and does not merely cover it. */
static __always_inline void add_latency(struct analysis *an, struct flow *flow, struct view *view,
					const struct packet *reply, s64 start, bool own)
{
	s64 latency = time_sub(reply->at.time, start);

	if (unlikely(!same_clock(reply->at.source, start, reply->at.time))) {
		if (view == flow->timed)
			occur(&an->flows->untimed, &reply->at);
		return;
	}
	if (latency < 0)
		return;
	latency_add(own ? &view->named : &view->covered, latency);
	if (unlikely(an->listener.mark) && view == flow->timed && (own || !view->sniffer->holes))
		tell_mark(an, MARK_LATENCY, reply->at.item, latency);
}

/* Of two sendings either may be answered, so only a request with at most a quick copy shows the round trip. */
static __always_inline void note_round_trip(struct view *view, const struct sighting *request,
					    const struct packet *reply)
{
	s64 time = time_sub(reply->at.time, request->first) ?: 1;

	if (time > 0 && time < PATIENCE && (time < view->round_trip || !view->round_trip) &&
	    time_sub(request->last, request->first) <= COPY_LAG_SHORT)
		view->round_trip = time;
}

/* Whether the view @replies has seen every reply from @first to @last. */
static bool has_all(const struct view *replies, s64 first, s64 last)
{
	const struct sequence *sequence = &replies->sides[ROLE_REPLY];
	const struct history *history = &sequence->history;
	s64 shift = psn_unwrap(sequence->high, last) - last;

	if (!sequence->holes || replies->trouble->last_hole[ROLE_REPLY] < first + shift)
		return true;
	return history_seek(history, last + shift + 1) - history_seek(history, first + shift) > last - first;
}

static void check_read_length(struct flow *flow, const struct view *replies, const struct sighting *read,
			      const struct packet *reply, s64 offset)
{
	const struct history *seen = &replies->sides[ROLE_REPLY].history;
	s64 carried = offset * flow_mtu(flow) + reply->payload;
	struct breach *breach;

	/* Some tools count padding as payload. */
	if (reply->payload == PAYLOAD_UNKNOWN || !read->described || (offset && !flow_mtu(flow)) ||
	    llabs(carried - read->length) < 4 || read->times > 1 || flow->contested ||
	    history_seek(seen, replies->sides[ROLE_REPLY].high - offset) + offset + 1 != seen->count ||
	    flow->partner->contested || replies->sniffer->holes || replies->trouble)
		return;
	breach = count_breach(flow->partner, (struct view *)replies, reply, BREACH_LENGTH);
	if (breach) {
		breach->promised = read->length;
		breach->carried = carried;
	}
}

/* For the last reply to a READ, or the only reply to an atomic. */
static void complete_own(struct analysis *an, struct flow *flow, struct view *view,
			 const struct view *replies, const struct packet *reply, s64 psn)
{
	const struct history *history = &view->sides[ROLE_REQUEST].history;
	unsigned int index = history_seek(history, psn + 1);
	struct sighting *request;
	s64 offset;

	while (index && history_at(history, index - 1)->remainder)
		index--;
	if (!index)
		return;
	request = history_at(history, index - 1);
	offset = -sighting_past(request, psn);
	if (request->completed || !(traits_of(request->op) & (IS_READ | IS_ATOMIC)))
		return;
	if (traits_of(request->op) & IS_READ) {
		u32 mtu = flow_mtu(flow);

		if (!has_all(replies, psn - offset, psn))
			return;
		if (!view->trouble && !((replies->reply_start ^ request->psn) & MASK_24))
			check_read_length(flow, replies, request, reply, offset);
		if (request->described && offset + 1 != read_span(request->length, mtu ?: MTU_MAX))
			return;
	} else if (offset) {
		return;
	}
	request->completed = true;
	view->read_completed = reply->at.time;
	if ((offset ? flow_mtu(flow) : reply->bytes) > view->longest_read) {
		view->longest_read = offset ? flow_mtu(flow) : reply->bytes;
		view->longest_read_psn = psn;
	}
	add_latency(an, flow, view, reply, request->first, true);
}

void complete_messages(struct analysis *an, struct flow *flow, struct view *view,
		       const struct view *replies, const struct packet *reply)
{
	const struct history *history = &view->sides[ROLE_REQUEST].history;
	/* An ACK that is cut before its syndrome may be a NAK. */
	bool refuses = is_refusal(reply->syn) || (!reply->described && reply->traits & IS_ACK);
	s64 psn = psn_unwrap(view->reach, reply->psn) - refuses, expected = view->acknowledged + 1;
	unsigned int index = 0;

	if (unlikely(view->trouble) && view->trouble->recoveries)
		recoveries_note_reply(an, flow, view, reply, psn);
	if (reply->traits & ENDS && operation_of(reply->op) != OP_ACKNOWLEDGE)
		complete_own(an, flow, view, replies, reply, psn);
	if (is_acknowledged(view, psn))
		return;
	if (view->answered)
		index = history_seek(history, expected);
	for (; index < history->count; index++) {
		const struct sighting *request = history_at(history, index);
		unsigned int traits = traits_of(request->op);
		s32 past = sighting_past(request, psn);

		if (past > 0)
			break;
		if (!past && !refuses)
			note_round_trip(view, request, reply);
		if (request->bytes > view->longest_through)
			view->longest_through = request->bytes;
		if (traits & BEGINS)
			view->message_start = request->first;
		else if (request->psn != (u32)expected)
			view->message_start = NO_TIME;
		expected = psn + past + 1;
		if (!(traits & ENDS))
			continue;
		/* One that asked for no ACK may wait long for one, through no fault of the peer's. */
		if (!(traits & (IS_READ | IS_ATOMIC)) && view->message_start != NO_TIME &&
		    (request->asks || (!past && !refuses)))
			add_latency(an, flow, view, reply, view->message_start, !past && !refuses);
		view->message_start = NO_TIME;
	}
	if (expected != psn + 1)
		view->message_start = NO_TIME;
	view->acknowledged = psn;
	view->answered = true;
}
