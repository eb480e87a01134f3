// SPDX-License-Identifier: GPL-2.0
/* What the flows add up to, in sentences. */
#include "tools/lib/analysis/flows/flow.h"

#define NAK_ACCESS	2
#define RETRIES_MAX	7
/* Fewer congestion marks than this are congestion control at its ordinary work. */
#define MARKS_NOTED	10

struct words as_flow(const struct flow *flow)
{
	return words("%s -> %s qp 0x%06x", as_peer(&flow->key.ends[0]).text,
		     as_peer(&flow->key.ends[1]).text, flow->key.qpn);
}

/* NAKs are told of the requests that drew them, if those are in the trace. */
static struct words as_drawer(const struct flow *replies)
{
	if (replies->partner)
		return as_flow(replies->partner);
	return words("%s -> %s (from qp 0x%06x)", as_peer(&replies->key.ends[1]).text,
		     as_peer(&replies->key.ends[0]).text, replies->key.qpn);
}

static void judge_fatal_nak(struct analysis *an, const struct flow *replies)
{
	static const char *const causes[] = {
		[1] = "invalid request NAK: the operation is not allowed on that QP, or is too long for the receive buffer",
		[2] = "remote access error NAK: a wrong R_Key, a range outside the region, or a missing access right",
		[3] = "remote operational error NAK: the receiver failed, as with a bad receive buffer",
	};
	const struct nak *nak = &replies->trouble->fatal;
	const struct flow *flow = replies->partner;
	struct words cause = words("NAK with code %u", nak->code), request = {};
	struct ft_packet_rec any_link = {};

	if (nak->code < ARRAY_SIZE(causes))
		cause = words("%s", causes[nak->code]);
	if (flow && flow->keyed.op && flow->keyed.psn == nak->psn)
		request = words(" (%s, rkey 0x%08x)",
				as_name(&ft_op_names, &any_link, flow->keyed.op).text, flow->keyed.rkey);
	add_finding(an, SEVERITY_ERROR, nak->code == NAK_ACCESS ? "access-nak" : "fatal-nak", &nak->at,
		    "%s: psn 0x%08x%s drew %s %s", as_drawer(replies).text, nak->psn, request.text,
		    nak->code == 1 ? "an" : "a", cause.text);
}

static void judge_rnr(struct analysis *an, const struct flow *replies)
{
	const struct trouble *trouble = replies->trouble;
	const struct nak *nak = &trouble->last_rnr;
	s64 high = replies->high[REPLIES];
	bool stuck = psn_unwrap(high, nak->psn) > high && trouble->rnr_epoch == an->epoch &&
		     (trouble->rnr_run > 2 || age_of(an, nak->at.source, nak->at.time) > PATIENCE);
	struct words ending = stuck ? words("; psn 0x%08x was never accepted", nak->psn) : words("%s", "");

	add_finding(an, stuck ? SEVERITY_ERROR : SEVERITY_WARNING, "rnr", &trouble->first[RNR_NAKS],
		    "%s: %s: the receiver was not ready, with no receive buffer posted, and asked for a wait of %s%s",
		    as_drawer(replies).text, as_count(replies->counts.faults[RNR_NAKS], "RNR NAK").text,
		    as_name(&ft_rnr_names, NULL, nak->code).text, ending.text);
}

static void judge_naks(struct analysis *an, const struct flow *replies)
{
	const struct trouble *trouble = replies->trouble;
	const u32 *faults = replies->counts.faults;

	if (faults[FATAL_NAKS])
		judge_fatal_nak(an, replies);
	if (faults[RNR_NAKS])
		judge_rnr(an, replies);
	if (faults[SEQUENCE_NAKS] > trouble->naks_after_rnr)
		add_finding(an, SEVERITY_WARNING, "sequence-nak", &trouble->first_nak.at,
			    "%s: %s, the first for psn 0x%08x: requests were lost or reordered on the way",
			    as_drawer(replies).text,
			    as_count(faults[SEQUENCE_NAKS] - trouble->naks_after_rnr, "sequence NAK").text,
			    trouble->first_nak.psn);
}

/* The time between rewinds, or 0 if it is not known. */
static s64 interval_of(const struct episode *e)
{
	if (e->rewinds < 2 || !same_clock(e->last.source, e->first.time, e->last.time))
		return 0;
	return time_sub(e->last.time, e->first.time) / (e->rewinds - 1);
}

/* Whether the sender was still going back to one PSN when the flow ended. */
static bool ended_in_rewinds(const struct analysis *an, const struct flow *flow, s64 interval)
{
	const struct episode *e = &flow->trouble->episode;
	const struct sight *home = sender_sight(flow);

	/* After one, the resend may yet be answered. */
	if (e->silent_since_loss < 2 && !(e->silent_since_loss &&
					  age_of(an, e->last.source, e->last.time) > PATIENCE))
		return false;
	if (flow->partner && !is_acknowledged(flow, e->psn))
		return true;
	/* With no acknowledgement to go by, a sender that went on its way must have had one. */
	return e->silent > 1 && (e->burst.packets == e->burst.faults[RESENT] ||
				 (!flow->partner && time_sub(home->time, e->last.time) <= interval));
}

static bool judge_silence(struct analysis *an, const struct flow *flow)
{
	const struct episode *e = &flow->trouble->episode;
	const struct sight *home = sender_sight(flow);
	s64 interval = interval_of(e);
	struct words sent;

	if (!ended_in_rewinds(an, flow, interval))
		return false;
	sent = words("psn 0x%08x sent %s%s%s%s%s", e->shown_psn, an->epoch ? "at least " : "",
		     as_times(e->sends).text, interval ? ", " : "",
		     interval ? as_time(interval).text : "", interval ? " apart" : "");
	if (!is_acknowledged(flow, e->psn) || (flow->doubted && e->unheard == e->rewinds))
		add_finding(an, SEVERITY_ERROR, "silence", &e->first, "%s: %s, never acknowledged%s",
			    as_flow(flow).text, sent.text,
			    an->epoch ? "" : locate_silence(an, flow, interval).text);
	else if (!heard_at(flow, home, e->psn) && !an->epoch)
		add_finding(an, SEVERITY_ERROR, "replies-lost", &e->first,
			    "%s: %s; the peer acknowledged it, but packets from %s to %s went missing",
			    as_flow(flow).text, sent.text, as_peer(&flow->key.ends[1]).text,
			    as_peer(&flow->key.ends[0]).text);
	else if (home->in_vain > 1)
		add_finding(an, e->sends > RETRIES_MAX ? SEVERITY_ERROR : SEVERITY_WARNING,
			    "replies-lost", &e->first,
			    "%s: %s although acknowledged: the acknowledgements do not get back to the sender in time",
			    as_flow(flow).text, sent.text);
	else
		return false;
	return true;
}

static void judge_resends(struct analysis *an, const struct flow *flow)
{
	const struct trouble *trouble = flow->trouble;
	const struct episode *e = &trouble->episode;
	u32 resent = flow->counts.faults[RESENT], timeouts = trouble->timeouts;
	bool stuck = judge_silence(an, flow);
	struct words why = {};

	if (stuck) {
		resent = e->resent_before;
		timeouts = e->timeouts_before;
	}
	/* Those that NAKs asked for are told with the NAKs. */
	if (!resent || (!timeouts && flow->counts.faults[REWINDS]))
		return;
	if (timeouts && flow->partner && !an->epoch)
		why = words("; the sender went back %s with no NAK, as after a timeout%s",
			    as_times(timeouts).text,
			    (flow->keyed.op & 0x1f) == OP_READ_REQUEST ? " or a lost READ reply" : "");
	add_finding(an, SEVERITY_WARNING, "retransmission", &trouble->first[RESENT],
		    "%s: %s retransmitted%s%s", as_flow(flow).text, as_count(resent, "packet").text,
		    stuck ? " before it got stuck" : "", why.text);
}

static void judge_gaps(struct analysis *an, const struct flow *flow)
{
	struct words gaps = as_count(flow->counts.faults[GAPS], "PSN gap");

	if (!is_reliable(flow))
		add_finding(an, SEVERITY_WARNING, "gap", &flow->trouble->first[GAPS],
			    "%s: %s: unless the trace missed them, packets were lost, and UC does not resend",
			    as_flow(flow).text, gaps.text);
	else if (!flow->counts.faults[RESENT] && !naks_in(flow->partner))
		add_finding(an, SEVERITY_NOTE, "gap", &flow->trouble->first[GAPS],
			    "%s: %s with no NAK and no retransmission: the trace missed those packets, or has them out of order",
			    as_flow(flow).text, gaps.text);
}

/* A QP with no retries, or no timeout, sends once and then only waits. */
static void judge_wait(struct analysis *an, const struct flow *flow)
{
	const struct waiter *waiter = waiters_first(&flow->waiters);
	struct moment at;
	s64 psn, age;

	if (!waiter || !waiter->asked || flow->trouble || !flow->partner || flow->replaced ||
	    flow->doubted || naks_in(flow->partner))
		return;
	psn = psn_unwrap(flow->high[REQUESTS], waiter->psn);
	at = (struct moment){ waiter->time, flow->first_item, flow->timed->source };
	age = age_of(an, at.source, at.time);
	if (age > PATIENCE && !is_acknowledged(flow, psn))
		add_finding(an, SEVERITY_NOTE, "waiting", &at,
			    "%s: psn 0x%08x was neither acknowledged nor resent in the last %s of the trace",
			    as_flow(flow).text, waiter->psn, as_time(age).text);
}

static void judge(struct analysis *an, struct flow *flow)
{
	const u32 *faults = flow->counts.faults;

	judge_wait(an, flow);
	if (flow->sight.next)
		compare_points(an, flow);
	if (!flow->trouble)
		return;
	judge_naks(an, flow);
	judge_resends(an, flow);
	if (faults[GAPS])
		judge_gaps(an, flow);
	if (faults[MARKS] >= MARKS_NOTED)
		add_finding(an, SEVERITY_NOTE, "congestion", &flow->trouble->first[MARKS],
			    "%s: %u of %llu packets were marked for congestion on the way",
			    as_flow(flow).text, faults[MARKS], flow->counts.packets);
	if (faults[NOTICES] >= MARKS_NOTED)
		add_finding(an, SEVERITY_NOTE, "congestion", &flow->trouble->first[NOTICES],
			    "%s: %u congestion notices asked that QP to slow down",
			    as_flow(flow).text, faults[NOTICES]);
}

void flows_conclude(struct analysis *an)
{
	struct flows *flows = an->flows;

	for (size_t i = 0; i < flows->count; i++) {
		if (flow_at(flows, i)->epoch != an->epoch)
			flow_note_loss(an, flow_at(flows, i));
		twins_settle(flow_at(flows, i));
	}
	for (size_t i = 0; i < flows->count; i++)
		judge(an, flow_at(flows, i));

	if (flows->untracked)
		add_finding(an, SEVERITY_WARNING, "limit", &flows->first_untracked,
			    "%s are left out, since there are more than %zu flows; use --filter, --from or --to",
			    as_count(flows->untracked, "packet").text, flows->count);
	if (flows->damaged)
		add_finding(an, SEVERITY_WARNING, "truncated", &flows->first_damaged,
			    "%s had no whole BTH, being cut short or malformed, and belong to no flow",
			    as_count(flows->damaged, "packet").text);
	if (flows->untimed)
		add_finding(an, SEVERITY_NOTE, "clocks", &flows->first_untimed,
			    "some packets are stamped with uptime and others with the date, so %s could not be timed",
			    as_count(flows->untimed, "acknowledgement").text);
}
