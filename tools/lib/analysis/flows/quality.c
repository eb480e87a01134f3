// SPDX-License-Identifier: GPL-2.0
/* What each sniffer was able to see, and what could not be looked into. */
#include "tools/lib/analysis/flows/verdicts.h"

/* With no reply at all to so many requests, or for so long, replies are not merely in flight. */
#define UNANSWERED_COUNT	32
#define UNANSWERED_TIME		(100 * 1000 * 1000)
/* A sniffer samples if it sees less than this part of the packets, and few of them in a row. */
#define SAMPLED_DIVISOR		4

/* The PSNs that were skipped among those from @psn on. With no @mtu, none is known to follow a READ. */
static u64 holes_from(const struct sequence *sequence, s64 psn, u32 mtu)
{
	const struct history *history = &sequence->history;
	s64 expected = psn > sequence->low ? psn : sequence->low;
	bool after_read = false;
	u64 holes = 0;

	for (unsigned int i = history_seek(history, psn); i < history->count; i++) {
		const struct sighting *sighting = history_at(history, i);
		s32 past = sighting_past(sighting, expected);
		bool read = traits_of(sighting->op) & IS_READ;

		holes += past > 0 && !after_read ? past : 0;
		after_read = read && !(mtu && sighting->described);
		expected += past + (read && !after_read ? read_span(sighting->length, mtu) : 1);
	}
	return holes < sequence->holes ? holes : sequence->holes;
}

/* A PSN that was never seen and yet got through was missed. One that is still awaited may be lost. */
static u64 missed_in(const struct flow *flow, const struct view *view)
{
	const struct sequence *requests = &view->sides[ROLE_REQUEST], *replies = &view->sides[ROLE_REPLY];
	const struct view *opposite = view_opposite(flow, view);
	u64 missed = requests->holes + replies->holes;

	if (flow->transport == TRANSPORT_UC)
		return 0;
	if (requests->holes && view->answered &&
	    (view->trouble->refusal.psn > view->acknowledged || flow_count(flow->partner, FATAL_NAKS)))
		missed -= holes_from(requests, view->acknowledged + 1, flow_mtu(flow));
	if (replies->holes && opposite && opposite->trouble && opposite->trouble->retries.timeouts > 1)
		missed -= holes_from(replies, psn_unwrap(replies->high, opposite->trouble->retries.psn), 0);
	if (view->answered && view->acknowledged > view->reach && requests->firsts > 1 &&
	    flow->pairing != PAIRED_BY_GUESS &&
	    !(opposite && flow->partner->trouble &&
	      flow->partner->trouble->breaches[BREACH_STRAY_ACK].count) &&
	    view->acknowledged - view->reach < WINDOW)
		missed += view->acknowledged - view->reach;
	return missed;
}

static void assess_view(const struct flow *flow, const struct view *view)
{
	const struct sequence *requests = &view->sides[ROLE_REQUEST], *replies = &view->sides[ROLE_REPLY];
	struct sniffer_quality *quality = &view->sniffer->quality;
	const struct view_trouble *trouble = view->trouble;
	u64 missed = flow->unnumbered ? 0 : missed_in(flow, view);

	quality->packets += view->packets;
	quality->asked |= requests->firsts && is_reliable(flow);
	quality->answered |= replies->firsts;
	quality->missed += missed;
	quality->checked += (is_reliable(flow) ? requests->firsts : 0) + (flow->mtu || replies->holes ? replies->firsts : 0);
	if (missed && (!quality->first_gap.source || (trouble && trouble->first_gap.source &&
						      trouble->first_gap.item < quality->first_gap.item)))
		quality->first_gap = trouble && trouble->first_gap.source ? trouble->first_gap : flow->first;
	if (!trouble)
		return;
	quality->gaps += trouble->gaps + trouble->reply_gaps;
	quality->reordered += trouble->reordered;
	if (trouble->duplicates && (!quality->duplicates ||
				    trouble->first_duplicate.item < quality->first_duplicate.item))
		quality->first_duplicate = trouble->first_duplicate;
	quality->duplicates += trouble->duplicates;
}

void assess_sniffers(struct judge *judge)
{
	struct flows *flows = judge->an->flows;
	const struct flow *flow;
	const struct view *view;
	struct sniffer *sniffer;

	for_each_entry(sniffer, &flows->sniffers)
		sniffer->quality = (struct sniffer_quality){};
	for_each_flow(flow, flows)
		for_each_view(view, flow)
			assess_view(flow, view);
	for_each_entry(sniffer, &flows->sniffers)
		sniffer->quality.whole = !sniffer->quality.missed && !sniffer->sampling && !judge->losses;
}

static double missed_share(const struct sniffer_quality *quality)
{
	return (double)quality->missed / (double)(quality->missed + quality->checked);
}

/* One packet in how many it keeps; 0 if it does not sample. */
static u64 sampling_of(const struct sniffer *sniffer)
{
	const struct sniffer_quality *quality = &sniffer->quality;

	if (sniffer->sampling || quality->checked < UNANSWERED_COUNT || quality->gaps < quality->checked / 2 ||
	    quality->missed < (SAMPLED_DIVISOR - 1) * quality->checked)
		return sniffer->sampling;
	return (quality->missed + quality->checked * 3 / 2) / quality->checked;
}

/* A reply proves that there was a request. A few requests may only not have had their replies yet. */
static bool is_one_way(const struct sniffer_quality *quality)
{
	return quality->asked != quality->answered &&
	       (quality->answered || quality->packets >= UNANSWERED_COUNT);
}

static struct words as_sniffer(const struct sniffer *sniffer)
{
	struct point point = sniffer->key;

	point.directed = false;
	return as_point(&point);
}

static void judge_sniffer(struct analysis *an, const struct sniffer *sniffer)
{
	const struct sniffer_quality *quality = &sniffer->quality;
	struct words name = as_sniffer(sniffer);

	if (sampling_of(sniffer))
		add_finding(an, SEVERITY_NOTE, "sampled", &quality->first_gap,
			    "%s holds about one packet in %llu: counts are of those, and most faults would not show",
			    name.text, sampling_of(sniffer));
	else if (quality->missed && !an->epoch)
		add_finding(an, SEVERITY_NOTE, "gap", &quality->first_gap,
			    "%s: the trace missed %s (%.3g%%) that got through: they were not lost, and counts are lower bounds",
			    name.text, as_count(quality->missed, "packet").text,
			    100 * missed_share(quality))->size = quality->missed;
	if (quality->duplicates && sniffer_doubles(sniffer))
		add_finding(an, SEVERITY_NOTE, "duplicates", &quality->first_duplicate,
			    "%s holds every packet twice, as a mirror port may; each is counted once",
			    name.text)->size = quality->duplicates;
	else if (quality->duplicates)
		add_finding(an, SEVERITY_NOTE, "duplicates", &quality->first_duplicate,
			    "%s: %s of packets, made by the network or the sniffer and not by the sender",
			    name.text, as_count(quality->duplicates, "duplicate").text)->size = quality->duplicates;
}

void judge_sniffers(struct judge *judge)
{
	const struct sniffer *sniffer;

	for_each_entry(sniffer, &judge->an->flows->sniffers)
		judge_sniffer(judge->an, sniffer);
}

static struct words as_state(const struct analysis *an, const struct sniffer *sniffer)
{
	const struct sniffer_quality *quality = &sniffer->quality;
	struct words state = {};

	if (sampling_of(sniffer))
		state = words(", sampled");
	else if (quality->missed)
		state = words(", missed %.3g%%", 100 * missed_share(quality));
	else if (!quality->whole)
		state = words(", lost events");
	state = words("%s%s%s%s", state.text, an->filtered ? ", filtered" : "",
		      is_one_way(quality) ? ", one direction" : "",
		      quality->duplicates && sniffer_doubles(sniffer) ? ", every packet twice" : "");
	return words("%s", state.text[0] ? state.text + 2 : "whole");
}

void sniffers_table(struct analysis *an, struct sheet *sheet)
{
	const struct sniffer *sniffer;

	sheet_begin(sheet, "captures", "Captures");
	for_each_entry(sniffer, &an->flows->sniffers) {
		const struct sniffer_quality *quality = &sniffer->quality;

		if (!quality->packets || !sheet_row(sheet))
			continue;
		sheet_text(sheet, "file", NULL, sniffer->key.source->path);
		sheet_text(sheet, "point", "point", as_sniffer(sniffer).text);
		sheet_text(sheet, "state", "state", as_state(an, sniffer).text);
		sheet_count(sheet, "packets", "packets", quality->packets);
		sheet_faults(sheet, "missed", "missed", quality->missed);
		if (sampling_of(sniffer))
			sheet_count(sheet, "sampling", "one in", sampling_of(sniffer));
		else
			sheet_unknown(sheet, "sampling", "one in");
		sheet_faults(sheet, "duplicates", "duplicates", quality->duplicates);
		sheet_faults(sheet, "reordered", "reordered", quality->reordered);
		sheet_flag(sheet, "one_direction", NULL, is_one_way(quality));
		sheet_flag(sheet, "twice", NULL, quality->duplicates && sniffer_doubles(sniffer));
	}
}

static void judge_unfollowed(struct judge *judge, const struct flow *flow)
{
	const struct view_trouble *trouble = sender_view(flow)->trouble;
	struct verdict verdict = { SEVERITY_NOTE, "not-followed", flow, flow->trouble->first[UNFOLLOWED],
				   flow_count(flow, UNFOLLOWED), "packet", .unexamined = true };
	struct words repeated = {};

	if (!trouble || !trouble->longest_run)
		return;
	if (trouble->longest_run > 2)
		repeated = words("; psn 0x%08x came %s in a row, as from a sender that gets no answer",
				 trouble->longest_run_psn, as_times(trouble->longest_run).text);
	add_verdict(judge, &verdict, "%s not analysed: opcode 0x%02x %s%s", as_count(verdict.count, "packet").text,
		    trouble->unfollowed_op, flow->transport == TRANSPORT_RD ?
		    "is RD's, or Mellanox's DC with another layout, and neither is followed" :
		    "is not one that is followed", repeated.text);
}

/* The oldest request that asked for a reply and has had none; or NULL. */
static const struct sighting *oldest_unanswered(const struct view *view)
{
	const struct history *history = &view->sides[ROLE_REQUEST].history;
	unsigned int index = view->answered ? history_seek(history, view->acknowledged + 1) : 0;

	for (; index < history->count; index++) {
		const struct sighting *request = history_at(history, index);

		if (request->asks || traits_of(request->op) & (IS_READ | IS_ATOMIC))
			return request;
	}
	return NULL;
}

static bool is_answered_anywhere(const struct flow *flow)
{
	const struct view *view;

	for_each_view(view, flow)
		if (view->answered)
			return true;
	if (flow->partner)
		for_each_view(view, flow->partner)
			if (view->sides[ROLE_REPLY].firsts)
				return true;
	return false;
}

static void judge_unanswered(struct judge *judge, const struct flow *flow)
{
	const struct view *view = sender_view(flow);
	const struct sequence *requests = &view->sides[ROLE_REQUEST];
	const struct sighting *oldest = oldest_unanswered(view);
	struct verdict verdict = { SEVERITY_NOTE, "unanswered", flow, flow->first, requests->firsts,
				   "request packet", .unexamined = true };
	const struct path *back;
	s64 age;

	if (!oldest || (view->trouble && view->trouble->retries.timeouts > 2))
		return;
	age = age_of(judge->an, view->sniffer->key.source, oldest->first);
	if (is_answered_anywhere(flow)) {
		/* A QP with no retries, or no timeout, sends once and then only waits. */
		verdict = (struct verdict){ SEVERITY_NOTE, "waiting", flow,
					    { oldest->first, oldest->item, view->sniffer->key.source }, 1,
					    .paired = true, .unexamined = true };
		if (age > PATIENCE && sees_everything(flow, view) && !judge->an->filtered && !flow->contested &&
		    oldest->times == 1 && !flow->replaced && !view->ended && !flow_count(flow->partner, FATAL_NAKS) &&
		    !(flow->partner->trouble && flow->partner->trouble->breaches[BREACH_STRAY_ACK].count))
			add_verdict(judge, &verdict,
				    "psn 0x%08x was neither acknowledged nor resent in the last %s of the trace",
				    oldest->psn & MASK_24, as_time(age).text);
		return;
	}
	if (requests->firsts < UNANSWERED_COUNT && age < UNANSWERED_TIME)
		return;
	back = path_of(judge, flow, true);
	if (back && back->has_replies && (flow->contested || !view->sniffer->quality.whole))
		return;
	add_verdict(judge, &verdict, "no reply to any of %s over %s: %s",
		    as_count(requests->firsts, "request packet").text,
		    as_time(llabs(time_sub(requests->time, view->first_time))).text,
		    judge->an->filtered ? "the filter may have left the replies out" :
		    back && back->has_replies ? "the peer's QP is silent, or its replies take another way" :
		    "the peer is silent, or the capture holds one direction only");
}

void judge_coverage(struct judge *judge, const struct flow *flow)
{
	const struct view *view;
	struct verdict verdict;

	if (flow_count(flow, UNFOLLOWED))
		judge_unfollowed(judge, flow);
	if (flow->unnumbered)
		return;
	if (is_reliable(flow))
		judge_unanswered(judge, flow);
	if (flow->transport != TRANSPORT_UC || judge->an->epoch)
		return;
	/* UC has no acknowledgements, so only a sniffer that is whole otherwise makes a gap a loss. */
	for_each_view(view, flow) {
		if (!view->sides[ROLE_REQUEST].holes || !view->trouble->gaps)
			continue;
		verdict = (struct verdict){ view->sniffer->quality.whole ? SEVERITY_WARNING : SEVERITY_NOTE,
					    "gap", flow, view->trouble->first_gap, view->trouble->gaps,
					    .noun = "PSN gap" };
		add_verdict(judge, &verdict, "%s: unless the trace missed them, packets were lost, and UC does not resend",
			    as_count(verdict.count, "PSN gap").text);
		return;
	}
}
