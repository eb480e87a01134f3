// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/recoveries.h"

static struct recoveries *recoveries_of(struct view *view)
{
	if (!view->trouble->recoveries) {
		view->trouble->recoveries = xcalloc(1, sizeof(struct recoveries));
		view->trouble->recoveries->last_end = NO_TIME;
	}
	return view->trouble->recoveries;
}

static struct recovery *open_recovery(const struct recoveries *all)
{
	return all->count && all->list[all->count - 1].end == NO_TIME ? &all->list[all->count - 1] : NULL;
}

/* From the first sending, or from when the PSN was skipped. One that lasts is counted only once. */
static s64 start_of(const struct recoveries *all, const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;
	s64 wait = repeat->delay > repeat->quiet ? repeat->delay : repeat->quiet, start;

	if (repeat->earlier.source && same_clock(packet->at.source, repeat->earlier.time, packet->at.time))
		wait = time_sub(packet->at.time, repeat->earlier.time);
	else if (repeat->kind == REPEAT_FILLS_HOLE)
		wait = repeat->delay;
	else if (repeat->remainder)
		wait = repeat->quiet;
	start = time_sub(packet->placed, wait > 0 ? wait : 0);
	return start > all->last_end ? start : all->last_end;
}

static void note_request(const struct repeat *repeat)
{
	struct recoveries *all = recoveries_of(repeat->view);
	struct recovery *open = open_recovery(all);
	const struct packet *packet = &repeat->packet;

	if (open) {
		open->last_item = packet->at.item;
		return;
	}
	/* The rest of what was sent again is no new loss, and nor is what has been acknowledged. */
	if ((repeat->view->trouble->previous_firsts == repeat->firsts &&
	     repeat->psn > repeat->view->trouble->previous_psn && repeat->quiet < COPY_LAG_MAX) ||
	    (repeat->acknowledged && !(packet->traits & (IS_READ | IS_ATOMIC))))
		return;
	if (all->count == all->room) {
		all->room = 2 * all->room + 1;
		all->list = xreallocarray(all->list, all->room, sizeof(*all->list));
	}
	all->list[all->count++] = (struct recovery){
		repeat->psn, start_of(all, repeat), NO_TIME, packet->at.item, packet->at.item,
		packet->at.source, false,
	};
}

/* Files have their own clocks, so another file's view must have gone past the PSN to be believed. */
static bool lacks(const struct view *view, const struct packet *packet)
{
	const struct sequence *sequence = &view->sides[packet->role];
	s64 psn = psn_unwrap(sequence->high, packet->psn);

	return sequence->history.count && sighting_past(history_at(&sequence->history, 0), psn) < 0 &&
	       !history_find(&sequence->history, psn) &&
	       (sequence->high > psn || view->sniffer->key.source == packet->sniffer->key.source);
}

static void note_absence(const struct repeat *repeat)
{
	const struct view *other;

	for_each_view(other, repeat->flow) {
		struct recoveries *all;

		if (other == repeat->view || other->out || !lacks(other, &repeat->packet))
			continue;
		all = recoveries_of(repeat->view);
		all->absences = xgrow(all->absences, all->absence_count, sizeof(*all->absences));
		all->absences[all->absence_count++] = (struct absence){ repeat->earlier.item, other->sniffer };
	}
}

void recoveries_note_repeat(struct analysis *an, const struct repeat *repeat)
{
	const struct packet *packet = &repeat->packet;

	if (repeat->kind == REPEAT_DUPLICATE || !is_reliable(repeat->flow) || repeat->flow->unnumbered)
		return;
	if (an->listener.span && packet->role == ROLE_REQUEST && repeat->view == repeat->flow->timed)
		note_request(repeat);
	if (an->listener.mark && !an->filtered && repeat->earlier.source &&
	    (packet->role == ROLE_REQUEST || (packet->role == ROLE_REPLY && packet->traits & IS_READ_REPLY)))
		note_absence(repeat);
}

void recoveries_confirm(const struct repeat *repeat)
{
	struct recoveries *all = repeat->view->trouble->recoveries;
	u64 item = repeat->packet.at.item;
	u32 low = 0, high = all ? all->count : 0;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (all->list[middle].last_item < item)
			low = middle + 1;
		else
			high = middle;
	}
	if (all && low < all->count && all->list[low].first_item <= item)
		all->list[low].confirmed = true;
}

/* Tells of those that have closed and are confirmed, and forgets all but the open one. */
static void tell_closed(struct analysis *an, const struct flow *flow, struct recoveries *all)
{
	const struct recovery *open = open_recovery(all);

	for (const struct recovery *each = all->list; each < all->list + all->count; each++)
		if (each != open && each->confirmed)
			tell_flow_span(an, flow, each->source, &(struct span){
				.kind = SPAN_RECOVERY, .start = each->start, .end = each->end,
				.value = each->psn & MASK_24 });
	if (open)
		all->list[0] = *open;
	all->count = !!open;
}

/* While repeats keep waiting to be judged, the list is kept no longer than their queue. */
void recoveries_note_reply(struct analysis *an, const struct flow *flow, struct view *view,
			   const struct packet *reply, s64 psn)
{
	struct recoveries *all = view->trouble->recoveries;
	struct recovery *open = open_recovery(all);

	if (open && psn >= open->psn) {
		open->end = reply->placed > open->start ? reply->placed : open->start;
		all->last_end = open->end;
	}
	if (!view->trouble->waiting || all->count > 2 * view->trouble->waiting + 1024)
		tell_closed(an, flow, all);
}

void recoveries_finish(struct analysis *an, struct flow *flow)
{
	struct view *view;

	for_each_view(view, flow) {
		struct recoveries *all = view->trouble ? view->trouble->recoveries : NULL;

		if (!all)
			continue;
		tell_closed(an, flow, all);
		for (size_t i = 0; i < all->absence_count; i++)
			if (all->absences[i].from->quality.whole)
				tell_mark(an, MARK_LOST, all->absences[i].item, 0);
	}
}

void recoveries_free(struct recoveries *recoveries)
{
	if (!recoveries)
		return;
	free(recoveries->list);
	free(recoveries->absences);
	free(recoveries);
}
