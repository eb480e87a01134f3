// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/recoveries.h"

#define QUEUE_SIZE	8192
/* Few adapters have a shorter round trip, so it stands in for one that cannot be seen. */
#define ROUND_TRIP_SHORT	4000

void repeats_init(struct flows *flows)
{
	flows->repeats = xcalloc(1, sizeof(*flows->repeats));
}

void repeats_free(struct flows *flows)
{
	free(flows->repeats->queue);
	free(flows->repeats);
}

static struct repeat *repeat_at(const struct repeats *repeats, u64 number)
{
	return &repeats->queue[number % QUEUE_SIZE];
}

struct repeat repeat_begin(struct analysis *an, struct flow *flow, struct view *view,
			   const struct packet *packet, s64 psn)
{
	const struct sequence *sequence = &view->sides[packet->role == ROLE_REPLY];
	const struct view *opposite = view_opposite(flow, view);
	const struct sequence *replies = opposite ? &opposite->sides[ROLE_REPLY] : NULL;
	struct repeat repeat = {
		.packet = *packet, .flow = flow, .view = view, .psn = psn,
		.quiet = time_sub(packet->at.time, sequence->time),
		.refusal = view_trouble(view)->refusal, .firsts = sequence->firsts, .epoch = an->epoch,
		.acknowledged = is_acknowledged(view, psn),
		.oldest = !view->answered || psn <= view->acknowledged + 1,
	};

	repeat.in_run = packet->role == ROLE_REQUEST && view->trouble->previous_firsts == sequence->firsts &&
			view->trouble->previous_psn < psn;
	repeat.in_asked_run = repeat.in_run && view->trouble->asked_run;

	if (packet->role != ROLE_REQUEST || !replies || !replies->firsts)
		return repeat;
	if (flow->pairing != PAIRED_BY_GUESS && replies->time > sequence->time &&
	    replies->time <= packet->at.time && same_clock(packet->at.source, replies->time, packet->at.time))
		repeat.quiet = time_sub(packet->at.time, replies->time);
	return repeat;
}

/* Whether a NAK that has not led to anything yet can have asked for this request. */
static bool was_asked_for(const struct repeat *repeat)
{
	const struct refusal *nak = &repeat->refusal;

	return repeat->packet.role == ROLE_REQUEST && nak->serial && nak_covers(repeat) &&
	       (!repeat->acknowledged || time_sub(repeat->packet.at.time, nak->time) < COPY_LAG_MAX) &&
	       time_sub(repeat->packet.at.time, nak->time) <= time_add(repeat->delay, repeat->delay);
}

static void prove_copy(struct repeat *repeat)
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
	if (repeat->packet.role == ROLE_REPLY)
		return !is_refusal(repeat->packet.syn) && requests &&
		       (repeat->flow->contested || (requests->trouble && requests->trouble->previous_firsts));
	return repeat->in_run || was_asked_for(repeat) ||
	       (repeat->packet.traits & IS_READ && repeat->view->trouble->asked_run);
}

/* Adds to the evidence of whether the sniffer copies packets. */
static void testify(const struct repeat *repeat, const struct sighting *sighting)
{
	struct sniffer *sniffer = repeat->view->sniffer;
	s64 pace = time_sub(sighting->last, sighting->first);

	if (repeat->kind == REPEAT_SENT_AGAIN || repeat->delay >= COPY_LAG_MAX ||
	    !is_witness(repeat->flow, repeat->view, &repeat->packet) ||
	    (repeat->kind == REPEAT_DOUBTFUL && (was_asked_for(repeat) || repeat->in_asked_run)))
		return;
	if (sighting->times == 1)
		sniffer_note_second(sniffer, repeat->delay);
	else if (sighting->times == 2 && repeat->delay < 2 * pace && pace < 2 * repeat->delay &&
		 repeat->delay >= 2 * ROUND_TRIP_SHORT)
		sniffer->thirds++;
}

void repeat_compare(struct repeat *repeat, struct sighting *sighting)
{
	const struct packet *packet = &repeat->packet;
	bool ids_vary = repeat->view->ids_vary;

	repeat->delay = llabs(time_sub(packet->at.time, sighting->last));
	repeat->earlier = (struct moment){ sighting->first, sighting->item, packet->at.source };
	if (ids_vary ? has_new_id(repeat, sighting) : repeat->delay >= COPY_LAG_MAX)
		repeat->kind = REPEAT_SENT_AGAIN;
	else if (ids_vary || (repeat->delay < ROUND_TRIP_SHORT && !may_be_quick(repeat)))
		prove_copy(repeat);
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

static bool is_duplicate(const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;
	const struct view *requests = repeat->view;

	if (repeat->kind != REPEAT_DOUBTFUL)
		return repeat->kind == REPEAT_DUPLICATE;
	if (repeat->delay <= sniffer_copy_lag(repeat->view->sniffer))
		return true;
	if (resend_continues(repeat))
		return false;
	if (packet->role > ROLE_REPLY || repeat->flow->transport == TRANSPORT_UC)
		return repeat->delay < TIMER_MIN;
	if (packet->role == ROLE_REPLY && packet->traits & IS_ACK && !is_refusal(packet->syn))
		return repeat->delay < TIMER_MIN && !is_owed_ack(repeat);
	if (was_asked_for(repeat) && (repeat->delay >= ROUND_TRIP_SHORT ||
				      time_sub(packet->at.time, repeat->refusal.time) <= repeat->delay))
		return false;
	if (packet->traits & IS_READ_REPLY && flow_count(repeat->flow->partner, RESENT))
		return false;
	/* Nothing can make a sender repeat itself in less than a round trip. Measured ones vary. */
	if (packet->role == ROLE_REPLY)
		requests = view_opposite(repeat->flow, repeat->view);
	return repeat->delay < ROUND_TRIP_SHORT ||
	       (requests && repeat->delay < requests->round_trip * 3 / 4 && repeat->delay < TIMER_MIN);
}

static void judge(struct analysis *an, const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;
	struct view_trouble *trouble = repeat->view->trouble;

	if (repeat->kind == REPEAT_FILLS_HOLE) {
		resend_add(an, repeat);
		return;
	}
	if (is_duplicate(repeat)) {
		if (!trouble->duplicates++)
			trouble->first_duplicate = packet->at;
		tell_mark(an, MARK_DUPLICATE, packet->at.item, 0);
		tell_mark(an, MARK_COPY, packet->at.item, 0);
		return;
	}
	count_packet(an, repeat->flow, repeat->view, packet);
	if (!is_reliable(repeat->flow) || repeat->flow->unnumbered)
		return;
	if (packet->role == ROLE_REQUEST)
		resend_add(an, repeat);
	else if (packet->traits & IS_READ_REPLY)
		count_fault(repeat->flow, repeat->view, packet, REPLAYED);
}

static void judge_oldest(struct analysis *an)
{
	struct repeats *repeats = an->flows->repeats;
	const struct repeat *repeat = repeat_at(repeats, repeats->head++);

	repeats->count--;
	if (repeat->kind == REPEAT_MOVED)
		return;
	repeat->view->trouble->waiting--;
	judge(an, repeat);
}

void repeats_judge_due(struct analysis *an, s64 now)
{
	const struct repeats *repeats = an->flows->repeats;

	while (repeats->count &&
	       time_sub(now, repeat_at(repeats, repeats->head)->packet.placed) >= PATIENCE)
		judge_oldest(an);
}

void repeats_judge_all(struct analysis *an)
{
	while (an->flows->repeats->count)
		judge_oldest(an);
}

/*
 * A sender that goes back sends all the rest again, and goes back only for a
 * reason. So where nothing is missing, one early request alone can only be a copy.
 */
static bool may_be_lone(const struct repeat *repeat)
{
	const struct view *view = repeat->view;

	return repeat->kind == REPEAT_DOUBTFUL && repeat->packet.role == ROLE_REQUEST &&
	       repeat->delay < TIMER_MIN && !(repeat->packet.traits & (IS_READ | IS_ATOMIC)) &&
	       !view->sniffer->holes && !view->sniffer->sampling && !was_asked_for(repeat) &&
	       view->trouble->previous_firsts != repeat->firsts;
}

void repeats_add(struct analysis *an, const struct repeat *repeat)
{
	struct repeats *repeats = an->flows->repeats;
	struct view_trouble *trouble = repeat->view->trouble;
	bool lone = may_be_lone(repeat);
	struct repeat *queued;

	recoveries_note_repeat(an, repeat);
	if (repeat->packet.role == ROLE_REQUEST) {
		trouble->previous_firsts = repeat->firsts;
		trouble->previous_psn = repeat->psn;
		trouble->asked_run = repeat->in_asked_run || (repeat->remainder && !repeat->earlier.source);
		trouble->lone_repeat = 0;
	}
	if (repeat->kind != REPEAT_DOUBTFUL && !trouble->waiting && !trouble->restarting) {
		judge(an, repeat);
		return;
	}
	if (!repeats->queue)
		repeats->queue = xcalloc(QUEUE_SIZE, sizeof(*repeats->queue));
	if (repeats->count == QUEUE_SIZE)
		judge_oldest(an);
	queued = repeat_at(repeats, repeats->head + repeats->count++);
	*queued = *repeat;
	trouble->waiting++;
	/* Nothing comes after the latest request for a sender to leave out, so this need not wait. */
	if (lone && repeat->view->answered && repeat->psn == repeat->view->reach &&
	    repeat->delay < TIMER_MIN / 2)
		queued->kind = REPEAT_DUPLICATE;
	if (lone)
		trouble->lone_repeat = repeats->head + repeats->count;
}

void repeats_confirm_lone(struct flows *flows, struct view *view)
{
	u64 number = view->trouble->lone_repeat - 1;

	if (number >= flows->repeats->head)
		prove_copy(repeat_at(flows->repeats, number));
}

void repeats_move(struct analysis *an, struct view *view)
{
	struct repeats *repeats = an->flows->repeats;
	struct packet *packets = xcalloc(view->trouble->waiting + 1, sizeof(*packets));
	u32 count = 0;

	for (u32 i = 0; i < repeats->count; i++) {
		struct repeat *repeat = repeat_at(repeats, repeats->head + i);

		if (repeat->view != view || repeat->kind == REPEAT_MOVED ||
		    repeat->kind == REPEAT_FILLS_HOLE)
			continue;
		packets[count++] = repeat->packet;
		repeat->kind = REPEAT_MOVED;
		view->trouble->waiting--;
	}
	for (u32 i = 0; i < count; i++)
		packet_follow(an, &packets[i]);
	free(packets);
}
