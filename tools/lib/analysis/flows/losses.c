// SPDX-License-Identifier: GPL-2.0
/* What a connection recovered from, and what that cost. */
#include "tools/lib/analysis/flows/verdicts.h"

/* Less time than this lost in stalls is only in the table. */
#define STALL_NOTED	(100 * 1000 * 1000)

const char *const resent_noun = "retransmitted packet";

/* The view that saw most of what was sent again. */
static const struct view *best_witness(const struct flow *flow)
{
	const struct view *view, *best = sender_view(flow);

	for_each_view(view, flow)
		if (view->trouble && (!best->trouble || view->trouble->counts[RESENT] > best->trouble->counts[RESENT]))
			best = view;
	return best;
}

static struct words as_stalls(const struct view_trouble *trouble)
{
	if (trouble->stalls == 1)
		return words("stalled once, for %s", as_fine_time(trouble->stalled).text);
	return words("stalled for %s in all: %s, the longest %s", as_fine_time(trouble->stalled).text,
		     as_count(trouble->stalls, "stall").text, as_time(trouble->longest_stall).text);
}

/*
 * Under a guess, the replies that seemed to answer a READ may have been another QP's. And where
 * packets are out of order, a READ that follows a NAK, seen or missed, may seem to come first.
 */
static u32 sure_read_retries(const struct flow *flow, const struct view *view)
{
	const struct view_trouble *trouble = view->trouble;
	bool doubtful = flow->contested ||
			(trouble->reordered && (trouble->refusal.serial || view->sniffer->quality.missed));

	return doubtful ? trouble->read_remainders : trouble->read_retries;
}

static void judge_read_retries(struct judge *judge, const struct flow *flow, const struct view *view)
{
	const struct view_trouble *trouble = view->trouble;
	const struct view *replies = view_opposite(flow, view);
	struct verdict verdict = { SEVERITY_WARNING, "replies-lost", flow, trouble->first_read_retry,
				   sure_read_retries(flow, view), "repeated READ", .paired = true };
	struct words lost = words("READ replies");
	bool seen_lost = replies && replies->trouble && replies->trouble->replies_recovered;

	if (seen_lost && sees_everything(flow, view) && !flow->contested)
		lost = words("%u READ %s", replies->trouble->replies_recovered,
			     replies->trouble->replies_recovered == 1 ? "reply" : "replies");
	add_verdict(judge, &verdict, "%s from %s to %s went missing%s, so a READ was asked for again %s%s%s",
		    lost.text, as_peer(&flow->key.ends[1]).text, as_peer(&flow->key.ends[0]).text,
		    seen_lost ? "" : " or came late", as_times(verdict.count).text,
		    trouble->stalls ? "; " : "", trouble->stalls ? as_stalls(trouble).text : "");
}

void judge_resends(struct judge *judge, const struct flow *flow, bool stuck)
{
	const struct view *view = best_witness(flow);
	const struct view_trouble *trouble = view->trouble;
	const u32 *rewinds = trouble->rewinds;
	u32 timeouts = stuck ? trouble->retries.timeouts_before : timeouts_in(view);
	u32 unasked = timeouts + rewinds[CAUSE_READ_RETRY];
	bool naks = rewinds[CAUSE_NAK] || rewinds[CAUSE_RNR];
	struct verdict verdict = { SEVERITY_WARNING, "retransmission", flow, flow->trouble->first[RESENT],
				   stuck ? trouble->retries.resent_before : flow_count(flow, RESENT),
				   .noun = resent_noun };
	u32 read_retries = stuck ? 0 : sure_read_retries(flow, view);
	struct words why = {};

	if (read_retries)
		judge_read_retries(judge, flow, view);
	/* Those that NAKs asked for are told with the NAKs. */
	if (verdict.count && (unasked > read_retries || (!naks && !stuck && !read_retries))) {
		if (timeouts && sees_everything(flow, view) && !judge->an->filtered)
			why = words("; the sender went back %s with no NAK, after a timeout", as_times(timeouts).text);
		else if (timeouts)
			why = words("; the sender went back %s after a long wait", as_times(timeouts).text);
		add_verdict(judge, &verdict, "%s retransmitted%s%s", as_count(verdict.count, "packet").text,
			    stuck ? " before it got stuck" : "", why.text);
	}

	trouble = sender_view(flow)->trouble;
	if (stuck || !trouble || read_retries || trouble->stalled < STALL_NOTED)
		return;
	verdict = (struct verdict){ SEVERITY_NOTE, "stall", flow, trouble->first_stall,
				    .count = trouble->stalled / 1000000 };
	add_verdict(judge, &verdict, "%s", as_stalls(trouble).text);
}

/* A program may send less of its own accord, so a fall is a fault only if packets were resent in it. */
void judge_pace(struct judge *judge, const struct flow *flow)
{
	const struct view *view = sender_view(flow);
	struct verdict verdict;
	struct fall fall;

	if (!view->pace)
		return;
	fall = throughput_worst_fall(view);
	if (!fall.length)
		return;
	verdict = (struct verdict){ fall.resent ? SEVERITY_WARNING : SEVERITY_NOTE, "slowdown", flow, fall.at,
				    .count = fall.length / 1000000 };
	add_verdict(judge, &verdict, "throughput fell from %s/s to %s/s for %s%s", as_volume(fall.before).text,
		    as_volume(fall.bytes * NSEC_PER_SEC / (double)fall.length).text, as_time(fall.length).text,
		    fall.resent ? words(", with %s retransmitted", as_count(fall.resent, "packet").text).text :
		    "; nothing was resent, so the program may just have sent less");
}
