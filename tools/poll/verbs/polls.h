/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What takes the place of a provider's calls. Each makes the provider's own call,
 * notes an empty or productive poll and any failed completion, and returns the result.
 */
#ifndef FIELDTRACE_POLL_VERBS_POLLS_H
#define FIELDTRACE_POLL_VERBS_POLLS_H

#include <infiniband/verbs.h>

int hooked_poll_cq(struct ibv_cq *cq, int room, struct ibv_wc *completions);
int hooked_req_notify_cq(struct ibv_cq *cq, int solicited_only);
int hooked_start_poll(struct ibv_cq_ex *cq, struct ibv_poll_cq_attr *attr);
int hooked_next_poll(struct ibv_cq_ex *cq);

#endif
