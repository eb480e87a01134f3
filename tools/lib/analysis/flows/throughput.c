// SPDX-License-Identifier: GPL-2.0
/*
 * A lasting fall in throughput. Progress is measured in slots of time, by how far
 * the PSN moved, so packets that the sniffer missed still count, as do resends. A sender that
 * stops altogether is idle or stalled, and that is no fall.
 */
#include "tools/lib/analysis/flows/count.h"

#define SLOT		(50 * 1000 * 1000)
#define IDLE		(10 * SLOT)
/* The usual rate is known after so many slots in a row of at least so many PSNs. */
#define USUAL_SLOTS	4
#define BUSY_PSNS	32
/* A fall is to less than this part of the usual rate, for at least this long. */
#define FALL_DIVISOR	4
#define LASTING		(10 * SLOT)

static u32 resent_in(const struct view *view)
{
	return view->trouble ? view->trouble->counts[RESENT] : 0;
}

struct fall throughput_worst_fall(const struct view *view)
{
	struct fall now = view->pace->now;

	now.resent = resent_in(view) > now.resent ? resent_in(view) - now.resent : 0;
	return now.length >= LASTING && now.length > view->pace->worst.length ? now : view->pace->worst;
}

static void end_fall(struct analysis *an, const struct flow *flow, struct view *view)
{
	struct fall *now = &view->pace->now;

	view->pace->worst = throughput_worst_fall(view);
	if (now->length >= LASTING && view == flow->timed)
		tell_flow_span(an, flow, now->at.source, &(struct span){
			.kind = SPAN_SLOW, .start = now->placed, .end = time_add(now->placed, now->length) });
	now->length = 0;
}

void throughput_finish(struct analysis *an, struct flow *flow)
{
	if (flow->timed->pace)
		end_fall(an, flow, flow->timed);
}

static void add_slot(struct analysis *an, const struct flow *flow, struct view *view,
		     const struct packet *packet, s64 length, double bytes)
{
	struct pace *pace = view->pace;
	double rate = bytes * NSEC_PER_SEC / (double)length;

	if (pace->usual_slots < USUAL_SLOTS || rate * FALL_DIVISOR >= pace->usual) {
		end_fall(an, flow, view);
		/* The start of a fall must not pull the usual rate down with it. */
		if (pace->usual_slots >= USUAL_SLOTS && 2 * rate < pace->usual)
			rate = pace->usual * 3 / 4;
		pace->usual_slots += pace->usual_slots < 4 * USUAL_SLOTS;
		pace->usual += (rate - pace->usual) / pace->usual_slots;
		return;
	}
	if (!pace->now.length)
		pace->now = (struct fall){ .at = packet->at, .placed = time_sub(packet->placed, length),
					   .before = pace->usual, .resent = resent_in(view) };
	pace->now.length += length;
	pace->now.bytes += bytes;
}

void throughput_end_slot(struct analysis *an, struct flow *flow, struct view *view,
			 const struct packet *packet)
{
	const struct sequence *sequence = &view->sides[ROLE_REQUEST];
	s64 length = time_add(time_sub(packet->at.time, view->slot_end), SLOT);
	s64 psns = view->reach - view->slot_psn, seen = view->reach - sequence->low + 1 - sequence->holes;

	if (!sequence->firsts || length > IDLE) {
		if (view->pace) {
			end_fall(an, flow, view);
			view->pace->usual_slots = 0;
		}
	} else if ((view->pace || psns >= BUSY_PSNS) && seen > 0) {
		double bytes = (double)psns * (double)view->work / (double)seen;

		if (!view->pace)
			view->pace = xcalloc(1, sizeof(*view->pace));
		else if (bytes < (double)(view->bytes - view->pace->bytes))
			bytes = view->bytes - view->pace->bytes;
		add_slot(an, flow, view, packet, length, bytes);
	}
	if (view->pace)
		view->pace->bytes = view->bytes;
	view->slot_end = time_add(packet->at.time, SLOT);
	view->slot_psn = sequence->firsts ? view->reach : sequence->high;
}
