// SPDX-License-Identifier: GPL-2.0
/* Ties QPs to their packets: tells the flows what is known of each. */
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
