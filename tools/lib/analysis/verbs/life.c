// SPDX-License-Identifier: GPL-2.0
/* Follows each QP through its events. A trace may begin at any of them, and lose any. */
#include "tools/lib/analysis/verbs/parts.h"

/* The local ACK timeout is this many ns, times two to the power of the attribute. */
#define TIMEOUT_UNIT	4096LL
#define TIMEOUT_MAX	31

struct number {
	struct number_key {
		const struct verbs_device *device;
		u32 qpn;
		u32 port;	/* of QP 0 and QP 1, which each port has; else 0 */
	} key;
	u64 latest;		/* the key of a struct qp; 0 for none */
};

void life_init(struct verbs *verbs)
{
	verbs->qps = TABLE_OF(struct qp);
	verbs->numbers = TABLE_OF(struct number);
}

void life_free(struct verbs *verbs)
{
	struct qp *qp;

	for_each_entry(qp, &verbs->qps)
		free(qp->refusal);
	table_free(&verbs->qps);
	table_free(&verbs->numbers);
}

/* Of a QP that only an error has shown, no end may ever be seen. */
static bool release_if_over(void *entry, void *before)
{
	struct qp *qp = entry;

	qp->peer = NULL;
	if (qp->last >= *(s64 *)before || (qp->end == QP_ALIVE && qp->watched))
		return false;
	free(qp->refusal);
	return true;
}

static bool is_unused(void *number, void *qps)
{
	return !table_find(qps, &((struct number *)number)->latest);
}

void life_forget(struct verbs *verbs, s64 before)
{
	table_remove_if(&verbs->qps, release_if_over, &before);
	table_remove_if(&verbs->numbers, is_unused, &verbs->qps);
}

static struct number *number_of(struct analysis *an, const struct verbs_device *device,
				const struct ft_qp_id *id)
{
	struct number_key key = { device, id->qpn, id->qpn <= 1 ? id->port : 0 };

	return table_get(&an->verbs->numbers, &key, NULL);
}

/* The QP that last had the number in @id, or NULL. */
static struct qp *find_qp(struct analysis *an, const struct item *item, const struct ft_qp_id *id)
{
	return table_find(&an->verbs->qps, &number_of(an, verbs_device_of(an, item), id)->latest);
}

/* Adds what an event says of its QP. One from user space may lack the port and the type. */
static void learn(struct analysis *an, struct qp *qp, const struct ft_qp_id *id,
		  const struct ft_verbs_owner *owner)
{
	qp->last = an->now.time;
	qp->is.qp_type = id->qp_type ?: qp->is.qp_type;
	if (id->port && id->port != qp->is.port)
		qp_joins_port(an, qp, id->port);
	/* The kernel's list of QPs does not name a module's client. */
	if (!qp->is.pid && (!qp->is.module[0] || owner->client[0]))
		*FT_OWNER_OF(&qp->is) = *owner;
}

static struct qp *begin_qp(struct analysis *an, const struct item *item, const struct ft_qp_id *id,
			   const struct ft_verbs_owner *owner, bool watched)
{
	u64 key = ++an->verbs->qps_seen;
	struct qp *qp = table_get(&an->verbs->qps, &key, NULL);
	struct number *number;

	qp->device = verbs_device_of(an, item);
	qp->is.qpn = id->qpn;
	qp->watched = watched;
	qp->epoch = an->epoch;
	qp->first = an->now;
	number = number_of(an, qp->device, id);
	qp->previous = number->latest;
	number->latest = key;
	learn(an, qp, id, owner);
	return qp;
}

static void end_qp(struct analysis *an, struct qp *qp, int how)
{
	if (qp->end == QP_ALIVE) {
		qp->met_outage = qp_met_outage(qp);
		qp->ended = an->now;
	}
	qp->end = how;
}

void qp_created(struct analysis *an, const struct item *item)
{
	const struct ft_qp_create_rec *rec = item->event.rec;
	struct qp *before = find_qp(an, item, FT_QP_OF(rec)), *qp;

	/* Its destruction is not in the trace. */
	if (before)
		end_qp(an, before, QP_DESTROYED);
	qp = begin_qp(an, item, FT_QP_OF(rec), FT_OWNER_OF(rec), true);
	qp->is.mask = FT_QP_STATE;
	qp->is.state = FT_QPS_RESET;
	/* Linux 5.10 knows the port of QP 0 and QP 1 only while it makes them. */
	number_of(an, qp->device, &(struct ft_qp_id){ .qpn = rec->qpn })->latest = qp->key;
}

static bool asks_for(const struct ft_qp_modify_rec *call, u8 state)
{
	return call->mask & FT_QP_STATE && call->state == state;
}

static void note_refusal(struct analysis *an, struct qp *qp, const struct ft_qp_modify_rec *call)
{
	if (!qp->refusal)
		qp->refusal = xcalloc(1, sizeof(*qp->refusal));
	/* The first failure explains those that follow, unless it was got over. */
	if (!qp->refusal->attempts || qp->refusal->overcome)
		*qp->refusal = (struct refusal){ .at = an->now, .call = *call };
	if (qp->refusal->call.state == call->state)
		qp->refusal->attempts++;
}

#define COPY_SETTING(to, from, key, type, bit, ...)				\
	if ((from)->mask & FT_QP_##bit)						\
		(to)->key = (from)->key;
#define COPY_NUMBER(r, name, ...)	to->name = from->name;
#define COPY_ARRAY(r, name, ...)	memcpy(to->name, from->name, sizeof(to->name));

static void copy_attributes(struct ft_qp_modify_rec *to, const struct ft_qp_modify_rec *from)
{
	to->mask |= from->mask;
	FT_QP_SETTINGS(COPY_SETTING, to, from)
	if (from->mask & FT_QP_AV) {
		FT_QP_LOCAL_ROUTE(COPY_NUMBER, FT_ROW_SKIP, COPY_ARRAY, void)
		FT_QP_GLOBAL_ROUTE(COPY_NUMBER, FT_ROW_SKIP, COPY_ARRAY, void)
	}
}

static void note_change(struct analysis *an, struct qp *qp, const struct ft_qp_modify_rec *call)
{
	if (qp->refusal && qp->refusal->call.state == call->state)
		qp->refusal->overcome = true;
	if (!qp->stopped && (asks_for(call, FT_QPS_ERR) || asks_for(call, FT_QPS_RESET))) {
		/* The call is recorded when it returns, and its flushes can come before that. */
		qp->stop_time = time_sub(an->now.time, time_of_count(call->duration_ns));
		qp->stopped = true;
	}
	copy_attributes(&qp->is, call);
	if (call->mask & (FT_QP_DEST_QPN | FT_QP_TIMEOUT))
		qp_declare(an, qp, call->mask & FT_QP_DEST_QPN);
	if (asks_for(call, FT_QPS_RESET))
		end_qp(an, qp, QP_RESET);
}

/* The recorder lists QPs while events already flow, and what those said is more exact. */
static void note_existing(struct analysis *an, const struct item *item)
{
	struct ft_qp_modify_rec listed = *(const struct ft_qp_modify_rec *)item->event.rec;
	struct qp *qp = find_qp(an, item, FT_QP_OF(&listed));

	if (!qp)
		qp = begin_qp(an, item, FT_QP_OF(&listed), FT_OWNER_OF(&listed), true);
	learn(an, qp, FT_QP_OF(&listed), FT_OWNER_OF(&listed));
	listed.mask &= ~(qp->is.mask | FT_QP_RQ_PSN | FT_QP_SQ_PSN);
	/* The kernel lists a peer's number of 0 for a QP that has no peer. */
	if (!listed.dest_qpn)
		listed.mask &= ~FT_QP_DEST_QPN;
	qp->stopped |= asks_for(&listed, FT_QPS_ERR);
	copy_attributes(&qp->is, &listed);
	qp_declare(an, qp, false);
}

void qp_modified(struct analysis *an, const struct item *item)
{
	const struct ft_qp_modify_rec *call = item->event.rec;
	const struct ft_qp_id *id = FT_QP_OF(call);
	struct qp *qp;

	if (item->event.type == &ft_type_qp_exists)
		return note_existing(an, item);
	qp = find_qp(an, item, id);
	/* A QP that is reset and destroyed has not been used again. */
	if (qp && qp->end == QP_RESET && (asks_for(call, FT_QPS_RESET) || asks_for(call, FT_QPS_ERR)))
		return;
	if (!qp || qp->end != QP_ALIVE)
		qp = begin_qp(an, item, id, FT_OWNER_OF(call),
			      !call->err && call->mask & FT_QP_STATE);
	learn(an, qp, id, FT_OWNER_OF(call));
	if (call->err)
		note_refusal(an, qp, call);
	else
		note_change(an, qp, call);
}

/* The QP of an event that can come after its end, as a completion does. */
static struct qp *qp_of(struct analysis *an, const struct item *item, const struct ft_qp_id *id,
			const struct ft_verbs_owner *owner)
{
	struct qp *qp = find_qp(an, item, id) ?: begin_qp(an, item, id, owner, false);

	learn(an, qp, id, owner);
	return qp;
}

void qp_destroyed(struct analysis *an, const struct item *item)
{
	const struct ft_qp_destroy_rec *rec = item->event.rec;
	struct qp *qp = qp_of(an, item, FT_QP_OF(rec), FT_OWNER_OF(rec));

	if (rec->err)
		return;
	end_qp(an, qp, QP_DESTROYED);
	qp->cause = rec->cause;
	qp->signal = rec->signal;
	qp->exit_status = rec->exit_status;
}

static void note_error(struct qp *qp, const struct qp_error *error)
{
	if (!qp->error.sort)
		qp->error = *error;
}

void qp_had_event(struct analysis *an, const struct item *item)
{
	const struct ft_async_event_rec *rec = item->event.rec;
	struct qp *qp = qp_of(an, item, FT_QP_OF(rec), FT_OWNER_OF(rec));

	switch (rec->event_type) {
	case FT_ASYNC_QP_FATAL:
	case FT_ASYNC_QP_REQ_ERR:
	case FT_ASYNC_QP_ACCESS_ERR:
		note_error(qp, &(struct qp_error){ an->now, ERROR_EVENT, rec->event_type, 0 });
		break;
	case FT_ASYNC_PATH_MIG:
	case FT_ASYNC_PATH_MIG_ERR:
		device_had_event(an, item);
		break;
	}
}

void qp_work_failed(struct analysis *an, const struct item *item)
{
	const struct ft_completion_error_rec *rec = item->event.rec;
	struct qp *qp = qp_of(an, item, FT_QP_OF(rec), FT_OWNER_OF(rec));
	struct moment polled = an->now;
	u32 count = rec->count ?: 1;

	polled.time = time_sub(polled.time, time_of_count(rec->lag_ns));
	/* The number may have gone to another QP since then. */
	if (polled.time < qp->first.time)
		qp = table_find(&an->verbs->qps, &qp->previous) ?: qp;
	qp->failed += count;
	if (rec->status != FT_WC_WR_FLUSH_ERR)
		return note_error(qp, &(struct qp_error){ polled, ERROR_COMPLETION, rec->status,
							  rec->vendor_err });
	if (!qp->flushed)
		qp->first_flush = polled;
	qp->flushed += count;
}

/* Packets within an InfiniBand subnet are known by their LIDs, even if they have a GRH. */
struct endpoint path_source(const struct ft_qp_modify_rec *path)
{
	struct endpoint end = {};

	if (!path->dlid)
		memcpy(end.gid, path->sgid, sizeof(end.gid));
	return end;
}

struct endpoint path_destination(const struct ft_qp_modify_rec *path)
{
	struct endpoint end = { .lid = path->dlid };

	if (!path->dlid)
		memcpy(end.gid, path->dgid, sizeof(end.gid));
	return end;
}

/* enum ib_mtu counts from 1, for 256 bytes, to 5, for 4096. Omni-Path goes on with 8192. */
u32 qp_mtu(const struct qp *qp)
{
	return qp_has(qp, FT_QP_PATH_MTU) && qp->is.mtu >= 1 && qp->is.mtu <= 6 ? 128U << qp->is.mtu : 0;
}

s64 qp_timeout(const struct qp *qp)
{
	if (!qp_has(qp, FT_QP_TIMEOUT) || qp->is.timeout > TIMEOUT_MAX)
		return -1;
	return qp->is.timeout ? TIMEOUT_UNIT << qp->is.timeout : 0;
}
