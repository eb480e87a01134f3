/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The QPs that exist now, from RDMA netlink, as "rdma resource show" has them.
 * Netlink gives a QP's owner, state and peer's number. It gives addresses only
 * for connections that the RDMA CM made. With no ib_core there are no QPs.
 */
#ifndef FIELDTRACE_SESSION_QPS_H
#define FIELDTRACE_SESSION_QPS_H

#include "tools/fieldtrace/session/scope.h"

/* Writes a qp_exists event to @marker_fd for each QP in @scope. */
void qps_note(const struct scope *scope, int marker_fd);

/* A packet bears only its destination's QP, so this adds the peers of the QPs in @scope. */
void qps_add_peers(struct scope *scope);

#endif
