// SPDX-License-Identifier: GPL-2.0
/*
 * The findings about single QPs. Each has a function that picks the QPs with its
 * fault and sorts them, and one that words the finding for each sort.
 */
#include <errno.h>
#include <signal.h>

#include "tools/lib/analysis/verbs/parts.h"

static void pick_refusal(struct table *tallies, const struct qp *qp)
{
	const struct refusal *refusal = qp->refusal;
	struct tally_key key;

	if (!refusal)
		return;
	key = tally_key_of(qp, refusal->call.err, refusal->call.state << 1 | refusal->overcome);
	key.peer = path_destination(&refusal->call);
	tally_add(tallies, &key, qp, &refusal->at, 0);
}

/* On RoCE, ib_core looks up the source GID, a route and a neighbour before it calls the driver. */
static const char *resolution_failure(const struct ft_qp_modify_rec *call)
{
	if (!(call->mask & FT_QP_AV) || !call->global || call->dlid)
		return NULL;
	switch (call->err) {
	case ETIMEDOUT:
		return "nothing answered for that address, or for its gateway";
	case ENETUNREACH:
	case EHOSTUNREACH:
		return "there is no route to it from that GID's interface";
	case ENODATA:
		return "that entry of the GID table is empty";
	default:
		return NULL;
	}
}

static struct words as_refusal_cause(const struct ft_qp_modify_rec *call)
{
	struct endpoint peer = path_destination(call);
	const char *unresolved = resolution_failure(call);

	if (unresolved)
		return words(", while resolving %s from GID index %u: %s", as_peer(&peer).text,
			     call->sgid_index, unresolved);
	if (call->mask & FT_QP_AV && call->global)
		return words(", with a path to %s from GID index %u", as_peer(&peer).text,
			     call->sgid_index);
	if (call->mask & FT_QP_AV)
		return words(", with a path to lid 0x%04x and no GRH", call->dlid);
	return words(", with the attribute mask %#x", call->mask);
}

static void report_refusal(struct analysis *an, const struct tally *tally)
{
	const struct refusal *refusal = tally->first->refusal;
	const struct ft_qp_modify_rec *call = &refusal->call;
	enum severity level = refusal->overcome ? SEVERITY_WARNING : SEVERITY_ERROR;

	/* Whoever clears up asks for the error state without knowing whether it can be had. */
	if (call->state == FT_QPS_ERR)
		level = SEVERITY_NOTE;
	tally_report(an, tally, level, "qp-modify-failed", "%s: %s failed with %s after %s%s%s%s%s",
		     as_qp(tally->first).text, as_change(call).text, as_errno(call->err).text,
		     as_time(time_of_count(call->duration_ns)).text, as_refusal_cause(call).text,
		     refusal->attempts > 1 ? words("; it failed %u times", refusal->attempts).text : "",
		     refusal->overcome ? "; a later attempt succeeded" : "", as_others(tally).text);
}

static void pick_error(struct table *tallies, const struct qp *qp)
{
	struct tally_key key = tally_key_of(qp, qp->error.sort, qp->error.code);

	key.peer = path_destination(&qp->is);
	if (qp->error.sort)
		tally_add(tallies, &key, qp, &qp->error.at, qp->flushed);
}

/* What else the trace knows about why a QP heard nothing from its peer. */
static struct words as_silence_cause(const struct qp *qp)
{
	const struct qp *peer = qp->peer;
	struct words patience = words("%s", "");

	if (qp_timeout(qp) > 0 && qp_has(qp, FT_QP_RETRY_CNT))
		patience = words("; it has a timeout of %s and a retry count of %u",
				 as_time(qp_timeout(qp)).text, qp->is.retry_cnt);
	if (qp_met_outage(qp))
		return words("%s; its port went down", patience.text);
	if (peer && qp_met_outage(peer))
		return words("%s; the peer's port went down", patience.text);
	if (peer && ended_before(peer, &qp->error.at))
		return words("%s; the peer, %s, had %s", patience.text,
			     as_owner(FT_OWNER_OF(&peer->is)).text,
			     peer->cause == FT_QP_OWNER_KILLED ? "been killed" :
			     peer->cause == FT_QP_OWNER_EXITED ? "exited" : "closed its QP");
	return patience;
}

static void report_error(struct analysis *an, const struct tally *tally)
{
	const struct qp *qp = tally->first;
	const struct qp_error *error = &qp->error;
	struct words flushes = words("%s", "");

	if (tally->sum)
		flushes = words("; %s flushed after it", as_count(tally->sum, "work request").text);
	if (error->sort == ERROR_EVENT)
		tally_report(an, tally, SEVERITY_ERROR, "qp-event", "%s: the adapter raised %s%s%s",
			     as_connection(qp).text, as_async_event(error->code).text,
			     as_others(tally).text, flushes.text);
	else
		tally_report(an, tally, SEVERITY_ERROR, "completion-error",
			     "%s: work failed with %s%s%s%s%s", as_connection(qp).text,
			     as_status(error->code).text,
			     error->vendor_err ? words(", vendor syndrome %#x", error->vendor_err).text : "",
			     error->code == FT_WC_RETRY_EXC_ERR ? as_silence_cause(qp).text : "",
			     as_others(tally).text, flushes.text);
}

/* Every orderly disconnection flushes work, so the next two say when flushes alone are a fault. */
static void add_flush(struct table *tallies, const struct qp *qp)
{
	struct tally_key key = tally_key_of(qp, 0, 0);

	key.peer = path_destination(&qp->is);
	if (qp->flushed && !qp->error.sort && qp->is.qpn > 1)
		tally_add(tallies, &key, qp, &qp->first_flush, qp->flushed);
}

static void pick_flush_after_outage(struct table *tallies, const struct qp *qp)
{
	if (qp_met_outage(qp))
		add_flush(tallies, qp);
}

static void pick_flush_unasked(struct table *tallies, const struct qp *qp)
{
	/* An iWARP driver enters the error state by itself, and its QPs have no path. */
	bool has_path = qp->is.gid_type || qp->is.dlid;
	bool asked = qp->stopped ? qp->stop_time <= qp->first_flush.time :
				   ended_before(qp, &qp->first_flush);
	/* Destroying a QP may flush it, and ib_core polls a module's CQ meanwhile. */
	bool cut_short = qp->end == QP_DESTROYED && !qp->stopped && !qp->is.pid;

	if (qp->watched && has_path && !asked && !cut_short && !qp_met_outage(qp))
		add_flush(tallies, qp);
}

static void report_flush(struct analysis *an, const struct tally *tally)
{
	tally_report(an, tally, SEVERITY_WARNING, "qp-flushed", "%s: %s%s; %s failed with WR_FLUSH_ERR",
		     as_connection(tally->first).text,
		     qp_met_outage(tally->first) ? "it entered the error state after its port went down" :
		     "it entered the error state unasked, and the cause is not in the trace",
		     as_others(tally).text, as_count(tally->sum, "work request").text);
}

/*
 * A process that dies says nothing to peers that connected without CM. A program
 * that has done its work need not destroy its QPs, so a status of 0 is no fault.
 */
static void pick_death(struct table *tallies, const struct qp *qp)
{
	struct tally_key key = tally_key_of(qp, qp->signal, qp->exit_status);
	const struct qp *peer = qp->peer;

	if (!(qp->signal || qp->exit_status) || !qp_is_connected(qp) || qp->stopped)
		return;
	/* Nobody was left waiting if the peer, in another process, had gone first. */
	if (peer && ended_before(peer, &qp->ended) &&
	    (peer->is.pid != qp->is.pid || peer->first.source != qp->first.source))
		return;
	tally_add(tallies, &key, qp, &qp->ended, 0);
}

static void report_death(struct analysis *an, const struct tally *tally)
{
	const struct qp *qp = tally->first;
	/* Ctrl-C is somebody's wish, and a program that exits can say why itself. */
	bool sudden = qp->signal && qp->signal != SIGINT;

	tally_report(an, tally, sudden ? SEVERITY_ERROR : SEVERITY_WARNING,
		     qp->signal ? "process-killed" : "process-failed",
		     "%s %s with %s on %s%s qp 0x%06x to %s; a peer that goes on sending will get RETRY_EXC_ERR",
		     as_owner(FT_OWNER_OF(&qp->is)).text,
		     (qp->signal ? words("was killed by %s", as_signal(qp->signal).text) :
				  words("exited with status %u", qp->exit_status)).text,
		     as_count(tally->qps, "connected QP").text, as_verbs_device(qp->device).text,
		     tally->qps > 1 ? ", such as" : ":", qp->is.qpn, as_far_end(qp).text);
}

static const struct verdict {
	void (*pick)(struct table *tallies, const struct qp *qp);
	void (*report)(struct analysis *an, const struct tally *tally);
	bool by_absence;	/* it does not hold if events may have been lost since the QP was seen */
} verdicts[] = {
	{ pick_refusal, report_refusal, false },
	{ pick_error, report_error, false },
	{ pick_flush_after_outage, report_flush, false },
	{ pick_flush_unasked, report_flush, true },
	{ pick_death, report_death, false },
};

void verdicts_conclude(struct analysis *an)
{
	for (const struct verdict *v = verdicts; v < verdicts + ARRAY_SIZE(verdicts); v++) {
		struct table tallies = TABLE_OF(struct tally);
		const struct tally *tally;
		const struct qp *qp;

		for_each_entry(qp, &an->verbs->qps)
			if (!v->by_absence || qp->epoch == an->epoch)
				v->pick(&tallies, qp);
		for_each_entry(tally, &tallies)
			v->report(an, tally);
		table_free(&tallies);
	}
}
