/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs in struct ib_device_ops between kernels and vendors' stacks,
 * found from the types of its own members.
 */
#ifndef TEST_ADAPTER_COMPAT_H
#define TEST_ADAPTER_COMPAT_H

#include <rdma/ib_verbs.h>

#define OP_TYPE(op)	typeof(((struct ib_device *)0)->ops.op)

/* The type @then if the operation @op has the type @prototype, and @otherwise if not. */
#define TYPE_IF_OP_IS(op, prototype, then, otherwise)				\
	typeof(__builtin_choose_expr(__builtin_types_compatible_p(OP_TYPE(op), prototype), \
				     (then)0, (otherwise)0))

/* A port's number has 32 bits from 5.13. */
#define port_number_t								\
	TYPE_IF_OP_IS(query_port, int (*)(struct ib_device *, u8, struct ib_port_attr *), u8, u32)

/* create_cq() takes all of a user's attributes from 6.11. */
#define create_cq_user_t							\
	TYPE_IF_OP_IS(create_cq,						\
		      int (*)(struct ib_cq *, const struct ib_cq_init_attr *, struct ib_udata *), \
		      struct ib_udata *, struct uverbs_attr_bundle *)

/* ib_core allocates QPs from 5.15, with a macro that came in the same commit. */
#ifdef rdma_zalloc_drv_obj_numa
#define CORE_ALLOCATES_QPS
#endif

#endif
