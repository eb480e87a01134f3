// SPDX-License-Identifier: GPL-2.0
/* A sender that was still going back to one PSN when its flow ended, and why. */
#include "tools/lib/analysis/flows/verdicts.h"

/* Programs ask for six or seven retries, so a sender that has timed out so often has all but failed. */
#define TIMEOUTS_FATAL	6
/* Where every packet was captured, fewer than that are no longer bad luck. */
#define TIMEOUTS_SURE	3
/* With its headers, a packet of the smallest MTU is shorter than this. */
#define SHORT_PACKET	(MTU_MIN + 100)

struct stuck {
	const struct flow *flow;
	const struct view *view;	/* the nearest to the sender that saw it go back */
	const struct retries *retries;
	bool acknowledged;		/* at that view, and yet it was sent again */
	bool conclusive;
	bool whole;
};

/* The view of @flow in the same capture as @home; or NULL. */
static const struct view *view_beside(const struct flow *flow, const struct view *home)
{
	const struct view *view, *best = NULL;

	for_each_view(view, flow)
		if (view->sniffer->key.source == home->sniffer->key.source &&
		    (!best || view->sniffer == home->sniffer))
			best = view;
	return best;
}

static bool is_after(const struct stuck *stuck, s64 time, s64 mark)
{
	return time >= mark || !same_clock(stuck->view->sniffer->key.source, time, mark);
}

/* Whether a reply that was put down to another flow, or to none, can have answered the last resend. */
static bool rival_may_have_answer(struct judge *judge, const struct stuck *stuck)
{
	const struct path *back = path_of(judge, stuck->flow, true);
	const struct flow *flow;

	if (is_declared(stuck->flow) || !back || !back->has_replies)
		return false;
	for_each_on_path(flow, judge, back) {
		const struct view *view = view_beside(flow, stuck->view);
		const struct sequence *replies = view ? &view->sides[ROLE_REPLY] : NULL;
		s64 psn = replies ? psn_unwrap(stuck->retries->psn, replies->high) : 0;

		if (replies && replies->firsts && !is_declared(flow) && psn >= stuck->retries->psn &&
		    psn <= stuck->view->reach && is_after(stuck, replies->time, stuck->retries->last_retry) &&
		    (flow != stuck->flow->partner || !stuck->acknowledged))
			return true;
	}
	return false;
}

static bool has_recovered(const struct stuck *stuck)
{
	const struct retries *retries = stuck->retries;
	const struct view *view = stuck->view;

	if (traits_of(retries->request.op) & IS_READ && view->read_completed &&
	    is_after(stuck, view->read_completed, retries->last_retry) &&
	    (view->read_completed >= retries->last_retry || !retries->acknowledged))
		return true;
	if (stuck->acknowledged)
		return !retries->acknowledged || view->sides[ROLE_REQUEST].firsts != retries->firsts;
	/* A sender that has had no answer would have gone back again by now. */
	return time_sub(view->sides[ROLE_REQUEST].time, retries->last_retry) / 2 > retries->shortest_wait &&
	       !stuck->whole;
}

static bool is_acknowledged_elsewhere(const struct stuck *stuck)
{
	const struct view *view;

	for_each_view(view, stuck->flow)
		if (view != stuck->view && is_acknowledged(view, stuck->retries->psn))
			return !stuck->flow->contested;
	return false;
}

static bool find_stuck(struct judge *judge, const struct flow *flow, struct stuck *stuck)
{
	const struct view *view = sender_view(flow), *opposite = view_opposite(flow, view);
	const struct retries *retries = view->trouble ? &view->trouble->retries : NULL;
	bool over;

	if (!retries || retries->timeouts < 2 || retries->epoch != judge->losses ||
	    retries->timeouts_since_loss < 2)
		return false;
	*stuck = (struct stuck){ flow, view, retries, is_acknowledged(view, retries->psn),
				 .whole = sees_everything(flow, view) };
	/* A guessed partner that acknowledged it long ago, and nothing since, is another's. */
	if (flow->contested && opposite && !is_after(stuck, opposite->sides[ROLE_REPLY].time, retries->first_retry))
		stuck->acknowledged = false;
	if (has_recovered(stuck) || rival_may_have_answer(judge, stuck))
		return false;
	over = age_of(judge->an, view->sniffer->key.source, retries->last_retry) / 2 > retries->shortest_wait;
	if (stuck->whole && !stuck->acknowledged)
		stuck->conclusive = retries->timeouts >= TIMEOUTS_SURE || over;
	else
		stuck->conclusive = retries->timeouts_since_loss >= TIMEOUTS_FATAL &&
				    (stuck->whole || !may_be_rnr_wait(retries->shortest_wait));
	if (stuck->conclusive || stuck->whole)
		return true;
	/* Its answer may have been missed, and probably was if the sender then stopped trying. */
	return !over && !judge->an->filtered && retries->timeouts >= TIMEOUTS_SURE &&
	       !may_be_rnr_wait(retries->shortest_wait) && !is_acknowledged_elsewhere(stuck);
}

/* The longest packet that is known to have gone the way of @path and arrived. */
static u32 longest_delivered(struct judge *judge, const struct path *path, const struct path *back)
{
	const struct flow *flow;
	const struct view *view;
	u32 longest = 0;

	for_each_on_path(flow, judge, path)
		for_each_view(view, flow)
			longest = view->longest_through > longest ? view->longest_through : longest;
	for_each_on_path(flow, judge, back) {
		view = sender_view(flow);
		/* The requester shows that it got a READ's replies by going on. */
		if (view->longest_read > longest && view->longest_read_psn < view->sides[ROLE_REQUEST].high &&
		    !(view->trouble && view->trouble->retries.timeouts > 1 &&
		      view->trouble->retries.psn <= view->longest_read_psn))
			longest = view->longest_read;
	}
	return longest;
}

/* Whether the far end of the way that fails answered anything else while it failed. */
static bool short_ones_pass(struct judge *judge, const struct stuck *stuck, const struct path *back)
{
	const struct refusal *nak = &stuck->view->trouble->refusal;
	const struct flow *flow;

	if (nak->serial && nak->psn == stuck->retries->psn && nak->syn == SYN_SEQUENCE_NAK &&
	    stuck->view->sides[ROLE_REQUEST].high > nak->psn &&
	    history_newest(&stuck->view->sides[ROLE_REQUEST].history)->bytes < stuck->retries->request.bytes)
		return true;
	for_each_on_path(flow, judge, back) {
		const struct view *view = view_beside(flow, stuck->view);
		const struct sequence *answers;

		if (!view || (flow->transport == TRANSPORT_UD && flow->key.qpn != 1))
			continue;
		answers = &view->sides[flow->transport == TRANSPORT_UD ? ROLE_REQUEST : ROLE_REPLY];
		if (answers->firsts && answers->time > stuck->retries->first_retry &&
		    same_clock(view->sniffer->key.source, answers->time, stuck->retries->first_retry))
			return true;
	}
	return false;
}

/* The view past the sender's that is farthest along; or NULL. */
static const struct view *far_view(const struct stuck *stuck)
{
	const struct view *view, *far = NULL;

	for_each_view(view, stuck->flow)
		if (view != stuck->view && !view->out && (!far || view->packets < far->packets))
			far = view;
	return far;
}

static bool has_seen(const struct view *view, s64 psn)
{
	return history_find(&view->sides[ROLE_REQUEST].history, psn) || is_acknowledged(view, psn);
}

/* Where the packet got to, as the end of a sentence. */
static struct words where_it_got(const struct judge *judge, const struct stuck *stuck)
{
	const struct view *far = far_view(stuck);
	const struct source *source = far ? far->sniffer->key.source : NULL;

	if (far && has_seen(far, stuck->retries->psn))
		return words("; it got as far as %s, so the peer does not answer", as_view(far).text);
	if (!far || !far->sniffer->quality.whole)
		return words("%s", "");
	if (source == stuck->view->sniffer->key.source ||
	    age_of(judge->an, source, far->sides[ROLE_REQUEST].time) / 2 > stuck->retries->shortest_wait)
		return words("; it never reached %s, so it is lost on the way", as_view(far).text);
	return words("; it is not in %s, so it is lost on the way unless that trace had ended",
		     as_view(far).text);
}

static struct words as_sendings(const struct judge *judge, const struct stuck *stuck)
{
	const struct retries *retries = stuck->retries;
	s64 interval = time_sub(retries->last_retry, retries->first_retry) / (retries->timeouts - 1);

	return words("psn 0x%08x sent %s%s, %s apart", retries->wire_psn,
		     judge->losses || stuck->view->sniffer->quality.missed ? "at least " : "",
		     as_times(retries->sends).text,
		     as_time(stuck->view->sniffer->quality.whole ? interval : retries->shortest_wait).text);
}

struct size_limit {
	u32 fails, passes;	/* bytes; fails is 0 if size is not to blame */
	bool proven;		/* the shorter ones pass even now */
};

static struct size_limit find_size_limit(struct judge *judge, const struct stuck *stuck)
{
	const struct sighting_copy *request = &stuck->retries->request;
	bool read = traits_of(request->op) & IS_READ;
	const struct path *path = path_of(judge, stuck->flow, read), *back = path_of(judge, stuck->flow, !read);
	const struct view *far = far_view(stuck), *replies = view_opposite(stuck->flow, stuck->view);
	struct size_limit limit = { .fails = read ? 0 : request->bytes };
	const struct sighting *reply = NULL;

	if (read && replies)
		reply = history_find(&replies->sides[ROLE_REPLY].history,
				     psn_unwrap(replies->sides[ROLE_REPLY].high, stuck->retries->psn));
	if (reply)
		limit.fails = reply->bytes;
	else if (read && (stuck->acknowledged || (far && has_seen(far, stuck->retries->psn))))
		limit.fails = request->length < flow_mtu(stuck->flow) || !flow_mtu(stuck->flow) ?
			      request->length : flow_mtu(stuck->flow);
	if (limit.fails < SHORT_PACKET || !stuck->whole ||
	    (!read && (stuck->acknowledged || (far && has_seen(far, stuck->retries->psn)))))
		return (struct size_limit){};
	limit.passes = longest_delivered(judge, path, back);
	if (!limit.passes || limit.passes + SHORT_PACKET - MTU_MIN > limit.fails)
		return (struct size_limit){};
	limit.proven = (read && stuck->acknowledged && !reply) || short_ones_pass(judge, stuck, back);
	return limit;
}

bool judge_silence(struct judge *judge, const struct flow *flow)
{
	struct verdict verdict = { .flow = flow, .paired = true };
	struct words sent, hosts[2];
	struct size_limit limit;
	struct stuck stuck;
	bool read;

	if (!find_stuck(judge, flow, &stuck))
		return false;
	sent = as_sendings(judge, &stuck);
	limit = find_size_limit(judge, &stuck);
	read = traits_of(stuck.retries->request.op) & IS_READ;
	hosts[0] = as_peer(&flow->key.ends[0]);
	hosts[1] = as_peer(&flow->key.ends[1]);
	verdict.severity = stuck.conclusive ? SEVERITY_ERROR : SEVERITY_WARNING;
	verdict.at = stuck.retries->first;
	verdict.count = stuck.retries->sends;
	verdict.kind = "replies-lost";

	if (limit.proven && (stuck.conclusive || stuck.retries->timeouts >= TIMEOUTS_SURE ||
			     age_of(judge->an, verdict.at.source, stuck.retries->last_retry) > PATIENCE)) {
		verdict.severity = SEVERITY_ERROR;
		verdict.kind = "mtu";
		add_verdict(judge, &verdict,
			    "long packets never get through from %s to %s, though short ones do: %s of %u bytes failed, and none over %u has passed, so an MTU on the way is too small; %s%s",
			    hosts[read].text, hosts[!read].text, read ? "READ replies" : "packets",
			    limit.fails, limit.passes, sent.text, read ? "" : where_it_got(judge, &stuck).text);
	} else if (stuck.acknowledged) {
		add_verdict(judge, &verdict, "%s although %s: the %s from %s do not get back to the sender in time",
			    sent.text, read ? "answered" : "acknowledged",
			    read ? "READ replies" : "acknowledgements", hosts[1].text);
	} else if (is_acknowledged_elsewhere(&stuck)) {
		add_verdict(judge, &verdict, "%s; the peer acknowledged it, but packets from %s to %s went missing",
			    sent.text, hosts[1].text, hosts[0].text);
	} else {
		verdict.kind = "silence";
		add_verdict(judge, &verdict, "%s, %s%s%s", sent.text,
			    stuck.conclusive ? "never acknowledged" : "never acknowledged in the trace",
			    where_it_got(judge, &stuck).text, !limit.fails ? "" :
			    words("; it has %u bytes and none over %u has passed, so check the MTUs",
				  limit.fails, limit.passes).text);
	}
	return true;
}
