// SPDX-License-Identifier: GPL-2.0
/* Ties QPs to their packets: tells the flows what is known, and timelines what goes together. */
#include "tools/lib/analysis/flows/flows.h"
#include "tools/lib/analysis/verbs/parts.h"

/* Flows keep a pointer to their process's name, and may outlive its QP. */
struct process_name {
	char key[4 * FT_MODULE_SIZE + 4];	/* with every byte escaped, and in brackets */
};

void connections_init(struct verbs *verbs)
{
	verbs->process_names = TABLE_OF(struct process_name);
}

static const char *process_name(struct analysis *an, const struct qp *qp)
{
	struct words name = as_process(FT_OWNER_OF(&qp->is));
	struct process_name wanted = {};

	memcpy(wanted.key, name.text, strnlen(name.text, sizeof(wanted.key) - 1));
	return *name.text ? table_get(&an->verbs->process_names, wanted.key, NULL) : NULL;
}

/* Whether it is known where its packets go. */
static bool has_flow(const struct qp *qp)
{
	return qp_is_connected(qp) && (qp->is.dlid || !ft_all_zero(qp->is.dgid, sizeof(qp->is.dgid)));
}

void qp_declare(struct analysis *an, const struct qp *qp, bool just_connected)
{
	s64 timeout = qp_timeout(qp);

	if (!has_flow(qp))
		return;
	flows_declare(an, &(struct qp_facts){
		.own = path_source(&qp->is), .own_qpn = qp->is.qpn,
		.peer = path_destination(&qp->is), .peer_qpn = qp->is.dest_qpn,
		.mtu = qp_mtu(qp), .timeout = timeout > 0 ? timeout : 0,
		.process = process_name(an, qp),
	}, just_connected ? QP_CONNECTED : QP_DESCRIBED);
}

/* The QP that sends a flow. */
struct sender {
	struct sender_key {
		struct endpoint ends[2];
		u32 dest_qpn;
	} key;
	const struct qp *qp;
};

struct senders {
	const struct analysis *an;
	struct table table;
};

static void pair_tracks(void *context, const struct flow_outline *flow)
{
	const struct senders *senders = context;
	const struct listener *listener = &senders->an->listener;
	struct sender_key key = { { flow->ends[0], flow->ends[1] }, flow->qpn };
	const struct sender *sender = table_find(&senders->table, &key);
	struct track_key ours = {}, theirs = {};

	/* An InfiniBand QP does not know its own LID. */
	key.ends[0] = (struct endpoint){};
	sender = sender ?: table_find(&senders->table, &key);
	if (!sender)
		return;
	ours.place.source = sender->qp->device->key.source;
	ours.place.kind = TRACK_QP;
	ours.place.id = sender->qp->is.qpn;
	memcpy(ours.dev, sender->qp->device->key.name, sizeof(ours.dev));
	theirs.place.source = flow->first.source;
	theirs.place.kind = TRACK_FLOW;
	theirs.place.id = flow->qpn;
	memcpy(theirs.place.ends, flow->ends, sizeof(theirs.place.ends));
	listener->paired(listener->context, &ours, &theirs);
}

void connections_finish(struct analysis *an)
{
	struct senders senders = { an, TABLE_OF(struct sender) };
	const struct qp *qp;

	if (!an->listener.paired || !an->verbs->qps.count)
		return;
	for_each_entry(qp, &an->verbs->qps) {
		struct sender_key key = { { path_source(&qp->is), path_destination(&qp->is) },
					  qp->is.dest_qpn };

		if (has_flow(qp))
			((struct sender *)table_get(&senders.table, &key, NULL))->qp = qp;
	}
	flows_for_each(an, pair_tracks, &senders);
	table_free(&senders.table);
}
