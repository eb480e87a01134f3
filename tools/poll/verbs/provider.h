/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of libibverbs that providers call and the preload replaces. They are
 * in rdma-core's libibverbs/driver.h, which is not installed. We look only at their
 * first arguments, which are public types, and pass the others on.
 */
#ifndef FIELDTRACE_POLL_VERBS_PROVIDER_H
#define FIELDTRACE_POLL_VERBS_PROVIDER_H

#include <infiniband/verbs.h>

#include "tools/poll/process.h"

EXPORTED void verbs_set_ops(struct verbs_context *context, const void *ops);
EXPORTED int ibv_cmd_alloc_pd(struct ibv_context *context, struct ibv_pd *pd, void *command,
			      size_t command_size, void *response, size_t response_size);
EXPORTED int ibv_cmd_destroy_cq(struct ibv_cq *cq);

#endif
