// SPDX-License-Identifier: GPL-2.0
/* Puts a request in its place in the sequence: a new one, one that fills a hole, or a repeat. */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/pairing.h"
#include "tools/lib/analysis/flows/repeats.h"

/* A QP that begins again from the same PSN takes longer than this to be set up. */
#define RESTART_PAUSE	(1000 * 1000)

void request_refused(struct view *view, s64 psn, u8 syndrome, s64 time)
{
	struct refusal *refusal = &view_trouble(view)->refusal;

	/* The sequence NAK that follows an RNR NAK changes nothing for the sender. */
	if (refusal->serial && is_rnr(refusal->syn) && refusal->psn == psn &&
	    refusal->time >= view->sides[ROLE_REQUEST].time)
		syndrome = refusal->syn;
	*refusal = (struct refusal){ psn, time, refusal->serial + 1, syndrome };
}

/* Whether @packet asks for the rest of @read, from @offset PSNs in (rxe_req.c, req_retry()). */
static bool is_remainder(const struct flow *flow, const struct sighting *read,
			 const struct packet *packet, s64 offset)
{
	u32 known = flow_mtu(flow);

	if (!(packet->traits & IS_READ))
		return false;
	if (known)
		return offset < read_span(read->length, known);
	for (u32 mtu = MTU_MIN; mtu <= MTU_MAX; mtu *= 2)
		if (offset == read_span(read->length, mtu))
			return false;
	for (u32 mtu = MTU_MIN; mtu <= MTU_MAX; mtu *= 2)
		if (read->length - offset * mtu == packet->length && read->rkey == packet->rkey &&
		    (read->address + offset * mtu) % ADDRESS_MODULUS == packet->address)
			return true;
	return false;
}

/* How many PSNs @request took, if the next seen is @offset on. With no MTU known, the most that fit. */
static s64 span_of(const struct flow *flow, const struct sighting *request, s64 offset)
{
	u32 mtu = flow_mtu(flow);

	if (!(traits_of(request->op) & IS_READ))
		return 1;
	if (!request->described)
		return offset;
	if (mtu)
		return read_span(request->length, mtu);
	for (mtu = MTU_MIN; mtu < MTU_MAX && read_span(request->length, mtu) > offset; mtu *= 2)
		;
	return read_span(request->length, mtu);
}

/* A message is FIRST, any MIDDLEs and LAST of one operation (rxe_resp.c, check_op_seq()). */
static __always_inline void check_order(struct flow *flow, struct view *view,
					const struct packet *packet, u8 earlier_op)
{
	unsigned int earlier = traits_of(earlier_op);
	struct breach *breach;

	if (likely(earlier & ENDS ? packet->traits & BEGINS :
		   !(packet->traits & BEGINS) && earlier & packet->traits & ANY_REQUEST))
		return;
	view->write_left = 0;
	breach = count_breach(flow, view, packet, BREACH_ORDER);
	if (breach)
		breach->earlier_op = earlier_op;
}

/* The packets of a WRITE carry just what its RETH says. Some tools count padding as payload. */
static void check_length(struct flow *flow, struct view *view, const struct packet *packet)
{
	u32 left = packet->traits & BEGINS ? packet->length : view->write_left;
	struct breach *breach;

	view->write_left = 0;
	if (packet->payload == PAYLOAD_UNKNOWN || (!left && !(packet->traits & BEGINS)))
		return;
	if (packet->traits & ENDS ? left == packet->payload : left > packet->payload) {
		view->write_left = left - packet->payload;
		return;
	}
	breach = count_breach(flow, view, packet, BREACH_LENGTH);
	if (breach) {
		breach->promised = left;
		breach->carried = packet->payload;
	}
}

static __always_inline void add_new(struct analysis *an, struct flow *flow, struct view *view,
				    const struct packet *packet, s64 psn)
{
	struct sequence *sequence = &view->sides[ROLE_REQUEST];
	const struct history *history = &sequence->history;
	bool wanted = false;

	if (history->count && history->count == history->room && is_reliable(flow)) {
		const struct sighting *oldest = history_at(history, 0);

		/* One that waits for its reply, unless this sniffer sees none. */
		if (!view->answered)
			wanted = time_sub(packet->at.time, oldest->last) < PATIENCE;
		else
			wanted = sighting_past(oldest, view->acknowledged) > 0 ||
				 (traits_of(oldest->op) & IS_READ && !oldest->completed &&
				  time_sub(packet->at.time, oldest->last) < PATIENCE);
	}
	if (unlikely(packet->at.time >= view->slot_end))
		throughput_end_slot(an, flow, view, packet);
	sequence_advance(an->flows, view, sequence, packet, psn, wanted);
	view->reach = psn;
	view->work += packet->bytes;
	if (packet->traits & IS_READ) {
		view->reach += read_span(packet->length, flow_mtu(flow) ?: MTU_MIN) - 1;
		view->work += packet->length;
	} else if (packet->traits & IS_WRITE) {
		check_length(flow, view, packet);
	}
	count_packet(an, flow, view, packet);
	if (unlikely(!flow->listed || flow->block != pairing_block(psn)) && !is_declared(flow) &&
	    is_reliable(flow))
		pairing_list(an, flow, view);
}

static bool is_same_request(const struct sighting *sighting, const struct packet *packet)
{
	if (!(traits_of(sighting->op) & packet->traits & ANY_REQUEST))
		return false;
	if (!sighting->described || !packet->described)
		return true;
	/* A READ may be asked for again in smaller pieces, and a WRITE may begin again further on. */
	if (packet->traits & IS_READ)
		return sighting->rkey == packet->rkey && (sighting->remainder ||
							  sighting->address == packet->address);
	if (sighting->op != packet->op)
		return packet->traits & IS_WRITE && !(traits_of(sighting->op) & BEGINS);
	return sighting->bytes == (u16)packet->bytes && sighting->rkey == packet->rkey &&
	       sighting->length == packet->length && sighting->address == packet->address;
}

/* Whether a step back to @psn may be the start of a new connection with the same numbers. */
static bool may_restart(const struct flow *flow, const struct view *view, const struct packet *packet,
			s64 psn)
{
	const struct sequence *sequence = &view->sides[ROLE_REQUEST];

	return time_sub(packet->at.time, sequence->time) >= RESTART_PAUSE &&
	       psn - sequence->low <= (sequence->high - psn) / 2 &&
	       (!is_reliable(flow) || !view->answered || is_acknowledged(view, psn));
}

static void note_reuse(struct analysis *an, struct flow *flow, struct view *view,
		       const struct packet *packet, s64 psn, const struct sighting *earlier)
{
	struct breach *breach;

	if (may_restart(flow, view, packet, psn)) {
		view_end(flow, view);
		packet_follow(an, packet);
		return;
	}
	breach = count_breach(flow, view, packet, BREACH_PSN_REUSED);
	if (breach)
		breach->earlier_op = earlier->op;
	view->sides[ROLE_REQUEST].time = packet->at.time;
	count_packet(an, flow, view, packet);
}

/* @before and @after are its neighbours in the history; either may be NULL. */
static void fill_hole(struct analysis *an, struct repeat *repeat, const struct sighting *before,
		      const struct sighting *after)
{
	const struct packet *packet = &repeat->packet;
	struct sequence *sequence = &repeat->view->sides[ROLE_REQUEST];
	struct sighting self = { .op = packet->op, .length = packet->length,
				 .described = packet->described };
	s64 above = after ? sighting_past(after, repeat->psn) : 1;
	s64 below = before ? -sighting_past(before, repeat->psn) : 0;
	s64 span = span_of(repeat->flow, &self, above);
	bool joins_below = before && span_of(repeat->flow, before, below) >= below;

	repeat->kind = REPEAT_FILLS_HOLE;
	repeat->delay = after ? llabs(time_sub(packet->at.time, after->first)) : 0;
	if (repeat->psn < sequence->low) {
		if (sequence->low - repeat->psn > span)
			count_hole(an, repeat->view, packet, sequence->low - 1,
				   sequence->low - repeat->psn - span);
		sequence->low = repeat->psn;
	} else {
		count_filled(repeat->view, ROLE_REQUEST, span);
		repeat->closes_gap = joins_below && span >= above;
		repeat->splits_gap = before && !joins_below && span < above;
	}
	history_insert(&sequence->history, packet, repeat->psn, &an->flows->budget);
	repeat->view->sniffer->firsts++;
	count_packet(an, repeat->flow, repeat->view, packet);
}

/* The latest request before index @end that is not the remainder of a READ; or NULL. */
static const struct sighting *request_before(const struct history *history, unsigned int end)
{
	while (end && history_at(history, end - 1)->remainder)
		end--;
	return end ? history_at(history, end - 1) : NULL;
}

/* For a request at or below the highest PSN, or inside the last READ. */
static void add_old(struct analysis *an, struct flow *flow, struct view *view,
		    const struct packet *packet, s64 psn)
{
	struct sequence *sequence = &view->sides[ROLE_REQUEST];
	struct history *history = &sequence->history;
	unsigned int index = history_seek(history, psn);
	struct sighting *after = index < history->count ? history_at(history, index) : NULL;
	const struct sighting *before = request_before(history, index);
	s64 offset = before ? -sighting_past(before, psn) : 0;
	struct view_trouble *trouble = view_trouble(view);
	struct repeat repeat;

	if (!is_declared(flow) && (psn <= trouble->previous_psn || trouble->previous_firsts != sequence->firsts))
		pairing_heed_nak(an, flow, view, psn);
	repeat = repeat_begin(an, flow, view, packet, psn);
	if (after && !sighting_past(after, psn)) {
		if (!is_same_request(after, packet)) {
			note_reuse(an, flow, view, packet, psn, after);
			return;
		}
		repeat.remainder = after->remainder;
		repeat_compare(&repeat, after);
	} else if (before && traits_of(before->op) & IS_READ && is_remainder(flow, before, packet, offset)) {
		repeat.kind = REPEAT_SENT_AGAIN;
		repeat.remainder = true;
		repeat.delay = llabs(time_sub(packet->at.time, history_at(history, index - 1)->last));
		history_insert(history, packet, psn, &an->flows->budget)->remainder = true;
	} else if (before && offset < span_of(flow, before, offset)) {
		note_reuse(an, flow, view, packet, psn, before);
		return;
	} else if (!before && psn >= sequence->low && (!sequence->holes || psn > trouble->last_hole[ROLE_REQUEST])) {
		/* It has left the history, so it was last seen before the oldest that is there. */
		struct sighting forgotten = *history_at(history, 0);
		bool ids_vary = view->ids_vary;

		forgotten.times = 1;
		forgotten.last = forgotten.first;
		view->ids_vary = false;
		repeat_compare(&repeat, &forgotten);
		view->ids_vary = ids_vary;
		repeat.earlier = (struct moment){};
	} else {
		fill_hole(an, &repeat, before, after);
	}
	if (may_restart(flow, view, packet, psn) && repeat.acknowledged)
		trouble->restarting = true;
	sequence->time = packet->at.time;
	repeats_add(an, &repeat);
}

/* For a request past the highest PSN that does not simply come next. */
static void add_after_jump(struct analysis *an, struct flow *flow, struct view *view,
			   const struct packet *packet, s64 psn)
{
	const struct sequence *sequence = &view->sides[ROLE_REQUEST];
	const struct sighting *last = request_before(&sequence->history, sequence->history.count);
	s64 offset = psn - sequence->high, span = last ? span_of(flow, last, offset) : 1;

	if (last && traits_of(last->op) & IS_READ &&
	    (offset < span || is_remainder(flow, last, packet, offset))) {
		add_old(an, flow, view, packet, psn);
		return;
	}
	if (offset > span) {
		count_hole(an, view, packet, psn - 1, offset - span);
		view->write_left = 0;
	} else if (last && (!(traits_of(last->op) & IS_READ) || (flow_mtu(flow) && last->described))) {
		check_order(flow, view, packet, last->op);
	}
	add_new(an, flow, view, packet, psn);
}

void request_add(struct analysis *an, struct flow *flow, struct view *view,
		 const struct packet *packet)
{
	const struct sequence *sequence = &view->sides[ROLE_REQUEST];
	s64 psn = psn_unwrap(sequence->high, packet->psn);

	learn_mtu(flow, packet);
	if (sequence->firsts && psn <= sequence->high) {
		add_old(an, flow, view, packet, psn);
		return;
	}
	if (unlikely(view->trouble)) {
		if (view->trouble->lone_repeat && psn == sequence->high + 1)
			repeats_confirm_lone(an->flows, view);
		view->trouble->lone_repeat = 0;
	}
	if (sequence->firsts && (psn != sequence->high + 1 || view->reach != sequence->high)) {
		add_after_jump(an, flow, view, packet, psn);
		return;
	}
	if (sequence->firsts)
		check_order(flow, view, packet, history_newest(&sequence->history)->op);
	add_new(an, flow, view, packet, psn);
}
