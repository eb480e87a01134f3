/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rows that verbs records share: which QP, and whose it is. ib_core notes
 * the owner of each resource, as "rdma resource show" lists it: the thread that
 * made it, or the name of a kernel module. Records name the thread's process.
 *
 * Each function fills rows that are zero beforehand, and runs in any context.
 */
#ifndef FIELDTRACE_VERBS_OWNER_H
#define FIELDTRACE_VERBS_OWNER_H

#include "core/ib_core.h"
#include "verbs_trace/fields.h"

/* The process of @task, which may have exited. */
void ft_fill_process(struct ft_verbs_owner *owner, struct task_struct *task);

/*
 * The kernel module called @name, working on @device for the owner of @pd. Either
 * may be NULL or have been freed, and what cannot be read stays empty.
 */
void ft_fill_module(struct ft_verbs_owner *owner, const char *name, const struct ib_device *device,
		    const struct ib_pd *pd);

/* Whoever owns @res, which is not a QP. */
void ft_fill_owner(struct ft_verbs_owner *owner, const struct rdma_restrack_entry *res);

/* The identity and the owner of @qp. */
void ft_fill_qp(struct ft_qp_id *id, struct ft_verbs_owner *owner, const struct ib_qp *qp);

#endif
