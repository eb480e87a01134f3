// SPDX-License-Identifier: GPL-2.0
/*
 * The feature tests behind core/ib_core.h. Unlike those in features.c, they read the
 * headers of the RDMA stack, which may be a vendor's and newer than the kernel.
 */
#include <linux/types.h>

/* 5.12: a program can register a dma-buf. */
#ifdef TRY_REG_DMABUF_MR
#include <rdma/ib_user_ioctl_cmds.h>
int test = UVERBS_METHOD_REG_DMABUF_MR;
#endif

/* 5.15: QPs are made by ib_create_qp_kernel() and ib_create_qp_user(). */
#ifdef TRY_IB_CREATE_QP_KERNEL
#include <rdma/ib_verbs.h>
void *test = ib_create_qp_kernel;
#endif

/* 6.11: a QP's events go through ib_core, which calls the owner's handler. */
#ifdef TRY_QP_REGISTERED_EVENT_HANDLER
#include <rdma/ib_verbs.h>
size_t test = offsetof(struct ib_qp, registered_event_handler);
#endif

/* 6.17: one method registers either memory or a dma-buf. */
#ifdef TRY_REG_MR_METHOD
#include <rdma/ib_user_ioctl_cmds.h>
int test = UVERBS_METHOD_REG_MR;
#endif
