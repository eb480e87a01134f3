// SPDX-License-Identifier: GPL-2.0
/*
 * Where packets went missing, from two views of one flow. A PSN that was never
 * resent was not lost, whoever missed it, so only rewinds are compared. And what a
 * sniffer lacks says nothing unless that sniffer misses nothing else.
 */
#include "tools/lib/analysis/flows/verdicts.h"

/* How often @view saw the PSN of a rewind again. Rewinds rise, so the search goes on from @from. */
static u32 repeats_at(const struct view *view, s64 psn, u32 *from, bool *acknowledged)
{
	u32 count = 0;

	while (*from < rewinds_in(view) && rewind_at(view, *from)->last_psn < psn)
		++*from;
	for (u32 i = *from; i < rewinds_in(view) && i < *from + 64 && rewind_at(view, i)->psn <= psn; i++) {
		const struct rewind *rewind = rewind_at(view, i);

		if (rewind->last_psn >= psn && (rewind->psn < psn || rewind->first_seen)) {
			count++;
			*acknowledged |= rewind->psn == psn && rewind->acknowledged;
		}
	}
	return count;
}

struct missing {
	u64 confirmed;		/* the losses that made the sender go back */
	struct moment first;
};

static void note_missing(struct missing *missing, const struct moment *at)
{
	if (!missing->confirmed++ || !missing->first.source)
		missing->first = *at;
}

/* Whether @far was still being captured when the requests of @rewind would have got there. */
static bool outlasts(struct analysis *an, const struct view *far, const struct rewind *rewind)
{
	const struct sequence *seen = &far->sides[ROLE_REQUEST];
	unsigned int index = history_seek(&seen->history, rewind->psn);
	const struct sighting *arrival = index < seen->history.count ? history_at(&seen->history, index) : NULL;

	if (seen->high > rewind->last_psn)
		return true;
	if (!arrival || !index)
		return false;
	/* Either what it saw came so late that it is the resend, or it would have seen that too. */
	return time_sub(arrival->last, history_at(&seen->history, index - 1)->first) >= rewind->wait / 2 ||
	       age_of(an, far->sniffer->key.source, arrival->first) > rewind->wait;
}

/* ways[0] is for requests and ways[1] for replies. */
static void compare_rewinds(struct analysis *an, const struct view *near, const struct view *far,
			    struct missing ways[2])
{
	const struct sequence *seen = &far->sides[ROLE_REQUEST];
	u32 near_from = 0, far_from = 0;
	s64 done = NO_TIME;

	for (u32 i = 0; i < rewinds_in(near); i++) {
		const struct rewind *rewind = rewind_at(near, i);
		bool answered = false, ignored = false;

		/* The far trace must have been running before and after. */
		if (rewind->psn <= done || !rewind->first_seen || rewind->psn <= seen->low ||
		    !is_acknowledged(far, rewind->psn) || !is_acknowledged(near, rewind->psn) ||
		    rewind->cause == CAUSE_RNR || !outlasts(an, far, rewind))
			continue;
		done = rewind->psn;
		if (repeats_at(near, rewind->psn, &near_from, &ignored) >
		    repeats_at(far, rewind->psn, &far_from, &answered)) {
			if (!answered && !rewind->acknowledged && rewind->cause != CAUSE_READ_RETRY)
				note_missing(&ways[0], &rewind->earlier);
		} else if (answered && (!rewind->acknowledged || rewind->cause == CAUSE_READ_RETRY)) {
			note_missing(&ways[1], &rewind->earlier);
		}
	}
}

/* Whether two views saw just the same stretch of a flow, so that their totals can be compared. */
static bool cover_the_same(const struct view *a, const struct view *b)
{
	const struct sequence *one = &a->sides[ROLE_REQUEST], *other = &b->sides[ROLE_REQUEST];

	return one->low == other->low && one->high == other->high && a->answered && b->answered &&
	       a->acknowledged == b->acknowledged;
}

static void report(struct judge *judge, const struct flow *flow, const struct view *from,
		   const struct view *to, const struct missing *missing, bool totals)
{
	struct verdict verdict = { SEVERITY_WARNING, "path-loss", flow,
				   missing->first.source ? missing->first : flow->first, missing->confirmed,
				   .noun = "lost packet" };
	u64 absent = totals && from->packets > to->packets ? from->packets - to->packets : 0;

	if (absent < missing->confirmed)
		add_verdict(judge, &verdict, "at least %s went missing in this direction, between %s and %s",
			    as_count(missing->confirmed, "packet").text, as_view(from).text, as_view(to).text);
	else
		add_verdict(judge, &verdict, "%llu of %llu packets went missing in this direction, between %s and %s%s",
			    absent, from->packets, as_view(from).text, as_view(to).text,
			    absent == missing->confirmed ? "" :
			    words("; resends confirm %llu of them", missing->confirmed).text);
}

void judge_between_views(struct judge *judge, const struct flow *flow)
{
	const struct view *near = sender_view(flow), *view, *far = NULL;
	struct missing ways[2] = {};

	if (judge->an->filtered || !rewinds_in(near) || !sees_everything(flow, near) ||
	    near->trouble->log_incomplete || near->trouble->duplicates || flow->contested)
		return;
	for_each_view(view, flow)
		if (view != near && !view->out && sees_everything(flow, view) &&
		    !(view->trouble && (view->trouble->log_incomplete || view->trouble->duplicates)) &&
		    (!far || view->packets < far->packets))
			far = view;
	if (!far || near->sniffer->quality.reordered || far->sniffer->quality.reordered)
		return;
	compare_rewinds(judge->an, near, far, ways);
	if (ways[0].confirmed && !(cover_the_same(near, far) && near->packets <= far->packets))
		report(judge, flow, near, far, &ways[0], cover_the_same(near, far));
	/* A missed ACK does not show, so what the sender's sniffer lacks must add up as well. */
	if (ways[1].confirmed &&
	    view_opposite(flow, far)->packets >= view_opposite(flow, near)->packets + ways[1].confirmed)
		report(judge, flow->partner, view_opposite(flow, far), view_opposite(flow, near), &ways[1],
		       cover_the_same(near, far));
}
