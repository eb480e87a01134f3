// SPDX-License-Identifier: GPL-2.0
/*
 * Why a sender went back, and what that cost. An RC requester goes back to its
 * oldest unacknowledged request, and sends all from there again, for one of four
 * reasons (rxe_comp.c, rxe_completer()): a sequence NAK, an RNR NAK, a hole in the
 * replies to a READ, or its timer.
 */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/recoveries.h"

/* A sender that goes back later than this after a sequence NAK did not get or heed it. */
#define NAK_HEEDED_MAX	(32 * 1000 * 1000)

/* A round trip adds to an RNR wait; but not to this one, or a timer of 1 ms would pass for it. */
#define RNR_SLACK	(120 * 1000)
#define RNR_LONGEST	655360000
#define RNR_NEAR_TIMER	(960 * 1000)

/* RNR NAKs ask for 10 us times 1 or 1.5 times a power of two. No timer has such a length. */
bool may_be_rnr_wait(s64 wait)
{
	for (s64 base = 20 * 1000; base < NSEC_PER_SEC; base *= 2)
		for (s64 asked = base; asked < 2 * base; asked += base / 2)
			if (asked <= RNR_LONGEST && wait >= asked && wait <= asked + asked / 40 + (asked == RNR_NEAR_TIMER ? 0 : RNR_SLACK))
				return true;
	return false;
}

static bool could_be_timer(const struct repeat *repeat, s64 wait)
{
	return wait >= TIMER_MIN && wait / 2 >= repeat->view->round_trip &&
	       wait >= repeat->flow->timeout_us * 500LL;
}

/* Where packets overtake each other, one that comes after such a wait may only have been held up. */
static bool is_reordering(const struct view *view, s64 wait)
{
	return wait / 2 <= view->trouble->lateness ||
	       (wait < COPY_LAG_MAX && (view->trouble->lateness >= TIMER_MIN / 8 || view->trouble->reordered > 8 ||
					(view->trouble->reordered && view->trouble->refusal.serial)));
}

static bool heeds_nak(const struct repeat *repeat)
{
	const struct refusal *nak = &repeat->refusal;

	return nak->serial != repeat->view->trouble->heeded && nak_covers(repeat) &&
	       (is_rnr(nak->syn) || repeat->delay < NAK_HEEDED_MAX ||
		time_sub(repeat->packet.at.time, nak->time) < NAK_HEEDED_MAX);
}

static enum cause cause_of(const struct repeat *repeat)
{
	const struct view_trouble *trouble = repeat->view->trouble;
	/* With no replies in sight, a long queue and a NAK that was not seen look like a timer. */
	bool sees_naks = repeat->view->answered && !repeat->view->sniffer->holes;

	if (heeds_nak(repeat))
		return is_rnr(repeat->refusal.syn) ? CAUSE_RNR : CAUSE_NAK;
	if ((!(repeat->packet.traits & IS_READ) && may_be_rnr_wait(repeat->delay)) ||
	    (!repeat->oldest && may_be_rnr_wait(repeat->quiet)))
		return CAUSE_UNKNOWN;
	/* The timer starts again when it fires. */
	if (trouble->rewinds[CAUSE_TIMEOUT] &&
	    time_sub(repeat->packet.at.time, trouble->last_timeout) < trouble->last_wait / 2)
		return CAUSE_UNKNOWN;
	if (could_be_timer(repeat, repeat->delay) && !is_reordering(repeat->view, repeat->delay) &&
	    (could_be_timer(repeat, repeat->quiet) || (sees_naks && repeat->oldest)))
		return CAUSE_TIMEOUT;
	return repeat->packet.traits & IS_READ ? CAUSE_READ_RETRY : CAUSE_UNKNOWN;
}

static void log_rewind(struct flows *flows, struct view_trouble *trouble)
{
	if (!trouble->rewind.count)
		return;
	if (flows->budget < sizeof(struct rewind)) {
		trouble->log_incomplete = true;
		return;
	}
	flows->budget -= sizeof(struct rewind);
	trouble->log = xgrow(trouble->log, trouble->logged, sizeof(*trouble->log));
	trouble->log[trouble->logged++] = trouble->rewind;
}

static void begin_rewind(struct analysis *an, const struct repeat *repeat)
{
	struct view_trouble *trouble = repeat->view->trouble;

	log_rewind(an->flows, trouble);
	trouble->rewind = (struct rewind){
		.psn = repeat->psn, .wait = repeat->delay, .cause = cause_of(repeat),
		.acknowledged = repeat->acknowledged,
		.first_seen = repeat->kind != REPEAT_FILLS_HOLE, .earlier = repeat->earlier,
	};
	if (trouble->rewind.cause == CAUSE_NAK || trouble->rewind.cause == CAUSE_RNR)
		trouble->heeded = repeat->refusal.serial;
	trouble->in_rewind = true;
	trouble->rewind_start = repeat->packet.at.time;
	trouble->rewind_firsts = repeat->firsts;
	trouble->rewind_quiet = repeat->quiet < repeat->delay ? repeat->quiet : repeat->delay;
}

/* Whether the sender has gone on from the PSN that it kept going back to, and now goes back to this. */
static bool starts_retries(const struct repeat *repeat)
{
	const struct view *view = repeat->view;
	const struct retries *retries = &view->trouble->retries;

	if (!retries->sends || repeat->psn < retries->psn)
		return true;
	if (repeat->psn == retries->psn)
		return false;
	/* The sniffer may have missed that PSN this time, or put it later. */
	return retries->passed_over || (view->answered && repeat->oldest) ||
	       (!view->answered && !view->sniffer->holes && !view->trouble->reordered);
}

/* @first: it is the first request of its rewind that was seen before. */
static void note_retry(const struct repeat *repeat, bool first)
{
	struct view_trouble *trouble = repeat->view->trouble;
	const struct rewind *rewind = &trouble->rewind;
	struct retries *retries = &trouble->retries;
	const struct packet *packet = &repeat->packet;
	bool asked = rewind->cause == CAUSE_NAK || rewind->cause == CAUSE_RNR;

	if (first && starts_retries(repeat))
		*retries = (struct retries){
			.psn = repeat->psn, .wire_psn = packet->psn, .sends = 1,
			.first = repeat->earlier.source ? repeat->earlier : packet->at,
			.request = { packet->rkey, packet->length, packet->address, packet->bytes,
				     packet->op, packet->described },
		};
	if (repeat->psn != retries->psn) {
		retries->passed_over |= first;
		return;
	}
	retries->passed_over = false;
	retries->sends++;
	retries->firsts = repeat->firsts;
	retries->acknowledged = repeat->acknowledged;
	if (asked || repeat->delay < TIMER_MIN) {
		retries->timeouts = 0;
		retries->timeouts_since_loss = 0;
		return;
	}
	if (!retries->timeouts++) {
		retries->first_retry = packet->at.time;
		retries->shortest_wait = repeat->delay;
		retries->resent_before = trouble->counts[RESENT];
		retries->timeouts_before = trouble->rewinds[CAUSE_TIMEOUT];
	}
	if (retries->epoch != repeat->epoch)
		retries->timeouts_since_loss = 0;
	retries->epoch = repeat->epoch;
	retries->timeouts_since_loss++;
	retries->last_retry = packet->at.time;
	if (repeat->delay < retries->shortest_wait)
		retries->shortest_wait = repeat->delay;
}

/* A stall is a time in which the connection stood still, and which the sender ended by going back. */
static void note_stall(struct analysis *an, const struct repeat *repeat)
{
	struct view_trouble *trouble = repeat->view->trouble;
	const struct packet *packet = &repeat->packet;
	s64 quiet = trouble->rewind_quiet;

	if (quiet < TIMER_MIN || quiet / 2 < repeat->view->round_trip || is_reordering(repeat->view, quiet) ||
	    quiet < trouble->rewind.wait / 4)
		return;
	if (!trouble->stalls++)
		trouble->first_stall = packet->at;
	trouble->stalled = time_add(trouble->stalled, quiet);
	if (quiet > trouble->longest_stall)
		trouble->longest_stall = quiet;
	if (repeat->view == repeat->flow->timed)
		tell_flow_span(an, repeat->flow, packet->at.source, &(struct span){
			.kind = SPAN_STALL, .start = time_sub(packet->placed, quiet),
			.end = packet->placed, .value = packet->psn });
}

/* A rewind counts from its first packet that was seen before. Until then it may be reordering. */
static void confirm_rewind(struct analysis *an, const struct repeat *repeat)
{
	struct view_trouble *trouble = repeat->view->trouble;
	enum cause cause = trouble->rewind.cause;

	note_stall(an, repeat);
	trouble->rewinds[cause]++;
	if (cause == CAUSE_TIMEOUT) {
		trouble->last_timeout = trouble->rewind_start;
		trouble->last_wait = trouble->rewind_quiet;
	}
	if (repeat->packet.traits & IS_READ && repeat->psn == trouble->rewind.psn &&
	    (repeat->acknowledged || repeat->remainder) &&
	    (cause == CAUSE_TIMEOUT || cause == CAUSE_READ_RETRY)) {
		if (!trouble->read_retries++)
			trouble->first_read_retry = repeat->packet.at;
		trouble->read_remainders += repeat->remainder;
	}
	if (cause == CAUSE_NAK && repeat->refusal.psn == repeat->psn && repeat->earlier.source &&
	    repeat->view == repeat->flow->timed)
		tell_mark(an, MARK_LOST, repeat->earlier.item, 0);
}

/* A hole is filled by a packet that was overtaken, unless the sender had cause to go back. */
static void note_fill(const struct repeat *repeat, bool begins)
{
	struct view_trouble *trouble = repeat->view->trouble;
	enum cause cause = trouble->rewind.cause;

	if (trouble->rewind.count || cause == CAUSE_NAK || cause == CAUSE_RNR ||
	    (cause == CAUSE_TIMEOUT && repeat->oldest))
		return;
	trouble->reordered++;
	trouble->gaps += repeat->splits_gap;
	trouble->gaps -= repeat->closes_gap && trouble->gaps;
	if (begins && !repeat->oldest && repeat->delay > trouble->lateness &&
	    repeat->delay < COPY_LAG_MAX)
		trouble->lateness = repeat->delay;
}

bool resend_continues(const struct repeat *repeat, bool skipping)
{
	const struct view_trouble *trouble = repeat->view->trouble;

	return repeat->packet.role == ROLE_REQUEST && trouble->rewind.count &&
	       repeat->firsts == trouble->rewind_firsts && repeat->psn != trouble->rewind.psn &&
	       (skipping ? repeat->psn >= trouble->rewind_next : repeat->psn == trouble->rewind_next) &&
	       time_sub(repeat->packet.at.time, repeat->delay) <= trouble->rewind_start;
}

static bool begins_rewind(const struct repeat *repeat)
{
	const struct view_trouble *trouble = repeat->view->trouble;
	s64 since = time_sub(repeat->packet.at.time, trouble->rewind_start);

	if (!trouble->in_rewind || (repeat->remainder && since >= TIMER_MIN) ||
	    (heeds_nak(repeat) && repeat->refusal.psn == repeat->psn))
		return true;
	/* The packets of one rewind may be seen out of order, and mixed with the new ones after it. */
	if ((trouble->rewind.count || trouble->rewind.cause == CAUSE_NAK) && since < TIMER_MIN &&
	    repeat->delay > since)
		return false;
	return repeat->psn <= trouble->rewind.last_psn || repeat->firsts != trouble->rewind_firsts ||
	       (repeat->quiet >= TIMER_MIN && repeat->quiet >= repeat->delay / 2);
}

void resend_add(struct analysis *an, const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;
	struct view_trouble *trouble = repeat->view->trouble;
	bool begins = begins_rewind(repeat);
	u32 mtu = flow_mtu(repeat->flow);

	if (begins)
		begin_rewind(an, repeat);
	if (begins || repeat->psn > trouble->rewind.last_psn)
		trouble->rewind.last_psn = repeat->psn;
	trouble->rewind_next = repeat->psn + (packet->traits & IS_READ && mtu ? read_span(packet->length, mtu) : 1);
	if (repeat->kind != REPEAT_FILLS_HOLE || trouble->rewind.cause == CAUSE_NAK)
		recoveries_confirm(repeat);
	if (repeat->kind == REPEAT_FILLS_HOLE) {
		note_fill(repeat, begins);
		return;
	}
	note_retry(repeat, !trouble->rewind.count);
	if (!trouble->rewind.count++)
		confirm_rewind(an, repeat);
	trouble->acks_owed += trouble->rewind.cause != CAUSE_NAK || trouble->reordered || repeat->acknowledged;
	count_fault(repeat->flow, repeat->view, packet, RESENT);
	tell_mark(an, MARK_RESENT, packet->at.item, 0);
}

u32 rewinds_in(const struct view *view)
{
	return view->trouble ? view->trouble->logged + !!view->trouble->rewind.count : 0;
}

const struct rewind *rewind_at(const struct view *view, u32 index)
{
	return index < view->trouble->logged ? &view->trouble->log[index] : &view->trouble->rewind;
}

u32 timeouts_in(const struct view *view)
{
	u32 count = view->trouble ? view->trouble->rewinds[CAUSE_TIMEOUT] : 0;

	/* How late packets can come may only have shown after some were taken for resends. */
	for (u32 i = 0; i < rewinds_in(view); i++)
		count -= rewind_at(view, i)->cause == CAUSE_TIMEOUT &&
			 is_reordering(view, rewind_at(view, i)->wait);
	return count;
}
