// SPDX-License-Identifier: GPL-2.0
/* The table of QPs: one row for each use of one. */
#include "tools/lib/analysis/verbs/parts.h"

static bool is_refused(const struct qp *qp)
{
	return qp->refusal && !qp->refusal->overcome && qp->refusal->call.state != FT_QPS_ERR;
}

static int rank(const struct qp *qp)
{
	if (qp->error.sort || is_refused(qp))
		return 3;
	if (qp->signal || qp->exit_status)
		return 2;
	return qp_is_connected(qp);
}

static int worst_first(const void *left, const void *right)
{
	const struct qp *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(rank(a), rank(b)) ?: DESCENDING(b->key, a->key);
}

/* No words are an unknown value. */
static void put_words(struct sheet *sheet, const char *key, const char *heading, struct words value)
{
	sheet_text(sheet, key, heading, *value.text ? value.text : NULL);
}

static void put_count_if(struct sheet *sheet, const char *key, const char *heading, bool known,
			 u64 count)
{
	if (known)
		sheet_count(sheet, key, heading, count);
	else
		sheet_unknown(sheet, key, heading);
}

static void put_ends(struct analysis *an, struct sheet *sheet, const struct qp *qp)
{
	const struct ft_qp_modify_rec *path = qp_path(qp);
	struct endpoint near = path_source(path), far = path_destination(path);

	/* Only its peer knows a QP's LID. */
	if (qp->peer && qp->peer->is.dlid)
		near = path_destination(&qp->peer->is);
	sheet_text(sheet, "src", "address", peer_name(an, &near));
	sheet_hex(sheet, "qpn", "qp", qp->is.qpn, 6);
	sheet_text(sheet, "dst", "peer", peer_name(an, &far));
	if (path->mask & FT_QP_DEST_QPN)
		sheet_hex(sheet, "dest_qpn", "peer qp", path->dest_qpn, 6);
	else
		sheet_unknown(sheet, "dest_qpn", "peer qp");
	put_words(sheet, "peer_process", NULL,
		  qp->peer ? as_process(FT_OWNER_OF(&qp->peer->is)) : words("%s", ""));
}

static void put_settings(struct sheet *sheet, const struct qp *qp)
{
	s64 timeout = qp_timeout(qp);

	put_count_if(sheet, "mtu", "mtu", qp_mtu(qp), qp_mtu(qp));
	sheet_duration(sheet, "timeout_ns", timeout ? "timeout" : NULL, timeout);
	if (!timeout)
		sheet_text(sheet, NULL, "timeout", "infinite");
	put_count_if(sheet, "retry_cnt", "retries", qp_has(qp, FT_QP_RETRY_CNT), qp->is.retry_cnt);
	put_count_if(sheet, "rnr_retry", "rnr", qp_has(qp, FT_QP_RNR_RETRY), qp->is.rnr_retry);
}

/* The adapter enters the error state with no call. Only a reliable QP does so at any error. */
static void put_state(struct sheet *sheet, const struct qp *qp)
{
	bool reliable = qp->is.qp_type == FT_QPT_RC || qp->is.qp_type == FT_QPT_XRC_INI;
	bool broken = qp->error.sort == ERROR_EVENT || (reliable && qp->failed);

	if (broken && qp->end != QP_RESET)
		sheet_text(sheet, "state", "state", "ERR");
	else if (qp_has(qp, FT_QP_STATE))
		sheet_text(sheet, "state", "state", as_name(&ft_qp_state_names, NULL, qp->is.state).text);
	else
		sheet_unknown(sheet, "state", "state");
}

/* The first thing that made it useless, or no words if it is still in use. */
static struct words as_ending(const struct qp *qp)
{
	if (qp->error.sort)
		return as_name(qp->error.sort == ERROR_EVENT ? &ft_async_names : &ft_wc_status_names,
			       NULL, qp->error.code);
	if (is_refused(qp))
		return words("modify failed: %s", as_errno(qp->refusal->call.err).text);
	if (qp->flushed && qp_met_outage(qp))
		return words("port down");
	if (qp->signal)
		return words("killed by %s", as_signal(qp->signal).text);
	if (qp->cause == FT_QP_OWNER_EXITED)
		return words("exit %u", qp->exit_status);
	return words("%s", qp->end == QP_DESTROYED ? "destroyed" : qp->end == QP_RESET ? "reset" : "");
}

static void put_row(struct analysis *an, struct sheet *sheet, const struct qp *qp)
{
	put_words(sheet, "process", "process", as_process(FT_OWNER_OF(&qp->is)));
	put_words(sheet, "module", NULL, as_text(qp->is.module, sizeof(qp->is.module)));
	put_count_if(sheet, "pid", "pid", qp->is.pid, qp->is.pid);
	sheet_text(sheet, "dev", "device", as_verbs_device(qp->device).text);
	put_count_if(sheet, "port", NULL, qp->is.port, qp->is.port);
	sheet_text(sheet, "type", "type", ft_qp_type_is_known(FT_QP_OF(&qp->is)) ?
		   as_name(&ft_qp_type_names, NULL, qp->is.qp_type).text : NULL);
	put_ends(an, sheet, qp);
	put_settings(sheet, qp);
	put_state(sheet, qp);
	sheet_faults(sheet, "failed", "failed", qp->failed - qp->flushed);
	sheet_count(sheet, "flushed", NULL, qp->flushed);
	put_words(sheet, "ended", "ended", as_ending(qp));
}

void qps_table(struct analysis *an, struct sheet *sheet)
{
	void **rows = sheet_sort(&an->verbs->qps, worst_first);

	sheet_begin(sheet, "qps", "Queue pairs");
	for (u32 i = 0; i < an->verbs->qps.count; i++)
		if (sheet_row(sheet))
			put_row(an, sheet, rows[i]);
	free(rows);
}
