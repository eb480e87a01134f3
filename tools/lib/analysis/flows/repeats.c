// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/recoveries.h"

#define QUEUE_SIZE	8192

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

static void judge(struct analysis *an, const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;
	struct view_trouble *trouble = repeat->view->trouble;

	if (repeat->kind == REPEAT_FILLS_HOLE) {
		resend_add(an, repeat);
		return;
	}
	if (repeat_is_copy(repeat)) {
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

/* A flow's repeats are judged in the order in which they came. */
static bool is_waiting(const struct flow *flow)
{
	const struct view *view;

	for_each_view(view, flow)
		if (view->trouble && view->trouble->waiting)
			return true;
	return false;
}

void repeats_add(struct analysis *an, const struct repeat *repeat)
{
	struct repeats *repeats = an->flows->repeats;
	struct view_trouble *trouble = repeat->view->trouble;
	bool lone = repeat_may_be_lone(repeat);
	struct repeat *queued;

	recoveries_note_repeat(an, repeat);
	if (repeat->packet.role == ROLE_REQUEST) {
		trouble->previous_firsts = repeat->firsts;
		trouble->previous_psn = repeat->psn;
		trouble->previous_time = repeat->packet.at.time;
		if (!repeat->in_run)
			trouble->run_delay = repeat->delay;
		trouble->asked_run = repeat->in_asked_run || (repeat->remainder && !repeat->earlier.source) ||
				     (repeat->kind == REPEAT_FILLS_HOLE && repeat->delay > COPY_LAG_SHORT);
		trouble->lone_repeat = 0;
	}
	if (repeat->kind != REPEAT_DOUBTFUL && !is_waiting(repeat->flow) && !trouble->restarting) {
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
		repeat_prove_copy(repeat_at(flows->repeats, number));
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
