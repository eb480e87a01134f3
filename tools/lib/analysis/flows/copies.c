// SPDX-License-Identifier: GPL-2.0
/*
 * Whether a repeat is a copy, which the network or the sniffer made, or was sent again.
 * A sender repeats itself only for a reason, and that takes a round trip at least. Copies
 * need no reason, and one sniffer's come at much the same delay. repeat_compare() settles
 * what is certain at once, and gathers the sniffer's evidence for the rest.
 */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/repeats.h"

/* Few adapters have a shorter round trip, so it stands in for one that cannot be seen. */
#define ROUND_TRIP_SHORT	4000
/* Where packets are missed, a reply may be to a sending that was not seen. One of so many is not. */
#define ROUND_TRIP_SAMPLES	8
/* So many PSNs may be lost and not yet resent, behind a sniffer that misses nothing. */
#define LOST_AT_ONCE		8
/* The least wait that an RNR NAK can ask for. */
#define RNR_SHORTEST		(10 * 1000)

/* Whether a NAK that has not led to anything yet can have asked for this request. */
static bool was_asked_for(const struct repeat *repeat)
{
	const struct refusal *nak = &repeat->refusal;

	return repeat->packet.role == ROLE_REQUEST && nak->serial && nak_covers(repeat) &&
	       (!is_rnr(nak->syn) || repeat->delay >= RNR_SHORTEST) &&
	       (!repeat->acknowledged || time_sub(repeat->packet.at.time, nak->time) < COPY_LAG_MAX) &&
	       time_sub(repeat->packet.at.time, nak->time) <= time_add(repeat->delay, repeat->delay);
}

/* A sender that has just gone back further still heeds a NAK, and sends from its PSN once more. */
static bool is_named_by_nak(const struct repeat *repeat)
{
	const struct view_trouble *trouble = repeat->view->trouble;

	return repeat->packet.role == ROLE_REQUEST && repeat->refusal.syn == SYN_SEQUENCE_NAK &&
	       repeat->refusal.psn == repeat->psn && trouble->rewind.psn != repeat->psn;
}

void repeat_prove_copy(struct repeat *repeat)
{
	struct sniffer *sniffer = repeat->view->sniffer;

	repeat->kind = REPEAT_DUPLICATE;
	if (repeat->delay > sniffer->proven_lag && repeat->delay < COPY_LAG_MAX)
		sniffer->proven_lag = repeat->delay > ROUND_TRIP_SHORT * 2 / 3 ? repeat->delay : ROUND_TRIP_SHORT * 2 / 3;
}

/* A host counts its packets in their IP IDs, so one from a little before the last is a copy too. */
static bool has_new_id(const struct repeat *repeat, const struct sighting *sighting)
{
	u16 behind = sighting->ip_id - repeat->packet.ip_id;

	return behind && (behind > COPY_DISTANCE || repeat->delay >= TIMER_MIN);
}

/* Whether a sender can have a reason to send this so soon after the last time. */
static bool may_be_quick(const struct repeat *repeat)
{
	const struct view *requests = view_opposite(repeat->flow, repeat->view);

	/* A burst of resends draws a burst of equal replies. */
	if (repeat->packet.traits & IS_READ_REPLY && requests && !repeat->flow->contested)
		return repeat->owed;
	if (repeat->packet.role == ROLE_REPLY)
		return !is_refusal(repeat->packet.syn) && requests &&
		       (repeat->flow->contested || (requests->trouble && requests->trouble->previous_firsts));
	return repeat->in_run || was_asked_for(repeat) || is_named_by_nak(repeat) ||
	       (repeat->packet.traits & IS_READ && repeat->view->trouble->asked_run);
}

/* A request that comes twice is acknowledged with the latest PSN, so no ACK is sent again after a later one. */
static bool is_outdated_ack(const struct repeat *repeat)
{
	const struct sighting *latest = history_newest(&repeat->view->sides[ROLE_REPLY].history);

	return latest && is_plain_ack(&repeat->packet) && repeat->delay <= COPY_LAG_SHORT &&
	       sighting_past(latest, repeat->psn) > is_refusal(latest->syn);
}

/* Nor is a READ answered more often than it was asked for, if the sniffer has the requests. */
static bool is_surplus_reply(const struct repeat *repeat)
{
	const struct view *requests = view_opposite(repeat->flow, repeat->view);

	return repeat->packet.traits & IS_READ_REPLY && !repeat->owed && repeat->delay <= COPY_LAG_SHORT &&
	       requests && !repeat->flow->contested && requests->sniffer->holes <= LOST_AT_ONCE;
}

/* A run of copies keeps its delay. A sender that goes back catches up with what it sent last. */
static bool is_catching_up(const struct repeat *repeat)
{
	s64 first = repeat->view->trouble->run_delay;

	return repeat->in_run && first > COPY_LAG_SHORT && first / 2 > repeat->delay;
}

/* Adds to the evidence of whether the sniffer copies packets. */
static void testify(const struct repeat *repeat, const struct sighting *sighting)
{
	struct sniffer *sniffer = repeat->view->sniffer;
	s64 pace = time_sub(sighting->last, sighting->first);

	if (repeat->kind == REPEAT_SENT_AGAIN || repeat->delay >= COPY_LAG_MAX ||
	    !is_witness(repeat->flow, repeat->view, &repeat->packet) ||
	    (repeat->kind == REPEAT_DOUBTFUL &&
	     (was_asked_for(repeat) || repeat->in_asked_run || is_catching_up(repeat))))
		return;
	if (sighting->times == 1)
		sniffer_note_second(sniffer, repeat->delay);
	else if (sighting->times == 2 && repeat->delay < 2 * pace && pace < 2 * repeat->delay &&
		 repeat->delay >= 2 * ROUND_TRIP_SHORT)
		sniffer->thirds++;
}

/* How often the READ that @repeat answers was seen, whole or as a remainder that takes it in. */
static unsigned int times_asked_for(const struct repeat *repeat)
{
	const struct view *requests = view_opposite(repeat->flow, repeat->view);
	const struct history *history = requests ? &requests->sides[ROLE_REQUEST].history : NULL;
	unsigned int index, times = 0;

	if (!history)
		return 0;
	index = history_seek(history, psn_unwrap(requests->reach, repeat->psn) + 1);
	while (index--) {
		times += history_at(history, index)->times;
		if (!history_at(history, index)->remainder)
			break;
	}
	return times;
}

void repeat_compare(struct repeat *repeat, struct sighting *sighting)
{
	const struct packet *packet = &repeat->packet;
	bool ids_vary = repeat->view->ids_vary;

	repeat->delay = llabs(time_sub(packet->at.time, sighting->last));
	repeat->earlier = (struct moment){ sighting->first, sighting->item, packet->at.source };
	repeat->owed = packet->traits & IS_READ_REPLY && times_asked_for(repeat) > sighting->times;
	if (ids_vary ? has_new_id(repeat, sighting) : repeat->delay >= COPY_LAG_MAX)
		repeat->kind = REPEAT_SENT_AGAIN;
	else if (ids_vary || is_outdated_ack(repeat) || is_surplus_reply(repeat) ||
		 (repeat->delay < ROUND_TRIP_SHORT && !may_be_quick(repeat)))
		repeat_prove_copy(repeat);
	testify(repeat, sighting);
	sighting->times += sighting->times != 255;
	sighting->last = packet->at.time;
	if (repeat->kind == REPEAT_SENT_AGAIN)
		sighting->ip_id = packet->ip_id;
}

/* A responder acknowledges again each request that it gets twice (rxe_resp.c, duplicate_request()). */
static bool is_owed_ack(const struct repeat *repeat)
{
	const struct view *requests = view_opposite(repeat->flow, repeat->view);

	if (!requests || !requests->trouble || !requests->trouble->acks_owed ||
	    requests->trouble->duplicates)
		return false;
	requests->trouble->acks_owed--;
	return true;
}

/* Whether the NAK for just this request came between its last sighting and this one. */
static bool answers_nak(const struct repeat *repeat)
{
	const struct refusal *nak = &repeat->refusal;

	return was_asked_for(repeat) && nak->psn == repeat->psn &&
	       time_sub(repeat->packet.at.time, nak->time) <= repeat->delay;
}

/* Nothing can make a sender repeat itself in less than a round trip. Measured ones vary. */
static bool is_within_round_trip(const struct repeat *repeat)
{
	const struct view *requests = repeat->view;

	if (repeat->packet.role == ROLE_REPLY)
		requests = view_opposite(repeat->flow, repeat->view);
	/* What holds packets up holds their copies up too. */
	if (repeat->delay < ROUND_TRIP_SHORT * (repeat->view->trouble->reordered ? 2 : 1))
		return true;
	if (!requests || (requests->sniffer->holes && requests->named.count < ROUND_TRIP_SAMPLES))
		return false;
	return repeat->delay < requests->round_trip * 3 / 4 && repeat->delay < TIMER_MIN;
}

/* Whether the same trace has the sender too, which did not send again as much as has come here. */
static bool sender_denies(const struct repeat *repeat)
{
	const struct source *source = repeat->packet.at.source;
	const struct view *view;

	if (repeat->packet.role != ROLE_REQUEST || repeat->view->out || source->capture || repeat->epoch ||
	    repeat->remainder)
		return false;
	for_each_view(view, repeat->flow) {
		const struct sighting *sent = history_find(&view->sides[ROLE_REQUEST].history, repeat->psn);

		if (view->out && view->sniffer->key.source == source && sent && sent->first <= repeat->earlier.time)
			return !view->trouble || view->trouble->counts[RESENT] <= repeat->view->trouble->counts[RESENT];
	}
	return false;
}

bool repeat_is_copy(const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;
	s64 lag;

	if (sender_denies(repeat))
		return true;
	if (repeat->kind != REPEAT_DOUBTFUL)
		return repeat->kind == REPEAT_DUPLICATE;
	lag = sniffer_copy_lag(repeat->view->sniffer);
	if (repeat->delay <= lag)
		return true;
	if (resend_continues(repeat, lag < 0) || (lag < 0 && is_named_by_nak(repeat)))
		return false;
	/* Where copies are made at all, one that is a little late is likelier than a resend unasked. */
	if (lag >= 0 && repeat->delay <= COPY_LAG_SHORT && !answers_nak(repeat))
		return true;
	if (packet->role > ROLE_REPLY || repeat->flow->transport == TRANSPORT_UC)
		return repeat->delay < TIMER_MIN;
	if (packet->role == ROLE_REPLY && packet->traits & IS_ACK && !is_refusal(packet->syn))
		return repeat->delay < TIMER_MIN && !is_owed_ack(repeat);
	if (was_asked_for(repeat) && (repeat->delay >= ROUND_TRIP_SHORT ||
				      time_sub(packet->at.time, repeat->refusal.time) <= repeat->delay))
		return false;
	if (repeat->owed && flow_count(repeat->flow->partner, RESENT))
		return false;
	if (packet->traits & IS_READ_REPLY && !repeat->flow->contested && repeat->delay <= COPY_LAG_SHORT)
		return true;
	return is_within_round_trip(repeat);
}

/*
 * A sender that goes back sends all the rest again, and goes back only for a
 * reason. So where nothing is missing, one early request alone can only be a copy.
 */
bool repeat_may_be_lone(const struct repeat *repeat)
{
	const struct view *view = repeat->view;

	/* Where packets overtake each other, the rest of its rewind need not be next to it. */
	if (repeat->delay > COPY_LAG_SHORT && view->trouble->previous_firsts &&
	    time_sub(repeat->packet.at.time, view->trouble->previous_time) < COPY_LAG_SHORT)
		return false;
	/* A sniffer's first packets have had no chance to show that it misses any. */
	if (repeat->delay > COPY_LAG_SHORT && view->sniffer->firsts < ROUND_TRIP_SAMPLES && repeat->packet.at.source->capture)
		return false;
	return repeat->kind == REPEAT_DOUBTFUL && repeat->packet.role == ROLE_REQUEST &&
	       repeat->delay < TIMER_MIN && !(repeat->packet.traits & (IS_READ | IS_ATOMIC)) &&
	       !view->sniffer->holes && !view->sniffer->sampling && !was_asked_for(repeat) &&
	       view->trouble->previous_firsts != repeat->firsts;
}
