// SPDX-License-Identifier: GPL-2.0
/* The objects that ib_core makes for a port's MADs: a PD, a memory region, a CQ, two QPs and AHs. */
#include "adapter.h"

struct loop_pd {
	struct ib_pd pd;
};

static int pd_needs_nothing(struct ib_pd *pd, struct ib_udata *udata)
{
	return 0;
}

static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access)
{
	return kzalloc(sizeof(struct ib_mr), GFP_KERNEL) ?: ERR_PTR(-ENOMEM);
}

static int dereg_mr(struct ib_mr *mr, struct ib_udata *udata)
{
	kfree(mr);
	return 0;
}

/*
 * ib_core opens no port of a device that lacks reg_user_mr. Nothing can call
 * it, since no user context can be made, so its prototype does not matter.
 */
static void reg_user_mr(void)
{
	WARN_ON(1);
}

static int create_ah(struct ib_ah *ah, struct rdma_ah_init_attr *init, struct ib_udata *udata)
{
	/* There is one subnet, and so no need for a GRH. */
	if (rdma_ah_get_ah_flags(init->ah_attr) & IB_AH_GRH)
		return -EOPNOTSUPP;
	container_of(ah, struct loop_ah, ah)->attr = *init->ah_attr;
	return 0;
}

static int query_ah(struct ib_ah *ah, struct rdma_ah_attr *attr)
{
	*attr = container_of(ah, struct loop_ah, ah)->attr;
	return 0;
}

static int destroy_ah(struct ib_ah *ah, u32 flags)
{
	return 0;
}

static int create_cq(struct ib_cq *ib_cq, const struct ib_cq_init_attr *attr, create_cq_user_t user)
{
	struct loop_cq *cq = container_of(ib_cq, struct loop_cq, cq);

	ib_cq->cqe = attr->cqe;
	return kfifo_alloc(&cq->completions, attr->cqe, GFP_KERNEL);
}

static int destroy_cq(struct ib_cq *cq, struct ib_udata *udata)
{
	kfifo_free(&container_of(cq, struct loop_cq, cq)->completions);
	return 0;
}

/* Makes @qp, which may be NULL, the one that receives for its number on @port. */
static void set_qp(struct loop_port *port, u32 qpn, struct loop_qp *qp)
{
	spin_lock_irq(&port->adapter->lock);
	port->qps[qpn] = qp;
	spin_unlock_irq(&port->adapter->lock);
}

static int init_qp(struct ib_qp *ib_qp, struct ib_qp_init_attr *attr, struct ib_udata *udata)
{
	struct loop_qp *qp = container_of(ib_qp, struct loop_qp, qp);
	int err;

	if (attr->cap.max_send_wr > LOOP_QUEUE_DEPTH)
		return -EINVAL;
	if (attr->qp_type == IB_QPT_RC) {
		ib_qp->qp_num = LOOP_FIRST_RC_QPN + atomic_fetch_inc(&to_adapter(ib_qp->device)->rc_qps);
		return 0;
	}
	if (attr->qp_type != IB_QPT_SMI && attr->qp_type != IB_QPT_GSI)
		return -EOPNOTSUPP;
	err = kfifo_alloc(&qp->receives, attr->cap.max_recv_wr, GFP_KERNEL);
	if (err)
		return err;
	ib_qp->qp_num = attr->qp_type == IB_QPT_GSI;
	qp->port = to_port(ib_qp->device, attr->port_num);
	set_qp(qp->port, ib_qp->qp_num, qp);
	return 0;
}

#ifndef CORE_ALLOCATES_QPS
static struct ib_qp *alloc_qp(struct ib_pd *pd, struct ib_qp_init_attr *attr,
			      struct ib_udata *udata)
{
	struct loop_qp *qp = kzalloc(sizeof(*qp), GFP_KERNEL);
	int err;

	if (!qp)
		return ERR_PTR(-ENOMEM);
	qp->qp.device = pd->device;
	err = init_qp(&qp->qp, attr, udata);
	if (!err)
		return &qp->qp;
	kfree(qp);
	return ERR_PTR(err);
}
#endif

/* QP0 and QP1 work from the moment that they have buffers. */
static int modify_qp(struct ib_qp *ib_qp, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
	struct loop_qp *qp = container_of(ib_qp, struct loop_qp, qp);

	if (mask & IB_QP_STATE)
		qp->state = attr->qp_state;
	if (mask & IB_QP_DEST_QPN)
		qp->dest_qpn = attr->dest_qp_num;
	return 0;
}

/* Without this, "rdma resource show qp" fails. */
static int query_qp(struct ib_qp *ib_qp, struct ib_qp_attr *attr, int mask,
		    struct ib_qp_init_attr *init)
{
	const struct loop_qp *qp = container_of(ib_qp, struct loop_qp, qp);

	*attr = (struct ib_qp_attr){ .qp_state = qp->state, .dest_qp_num = qp->dest_qpn };
	return 0;
}

static int destroy_qp(struct ib_qp *ib_qp, struct ib_udata *udata)
{
	struct loop_qp *qp = container_of(ib_qp, struct loop_qp, qp);

	if (qp->port)
		set_qp(qp->port, ib_qp->qp_num, NULL);
	kfifo_free(&qp->receives);
#ifndef CORE_ALLOCATES_QPS
	kfree(qp);
#endif
	return 0;
}

const struct ib_device_ops loop_object_ops = {
	.alloc_pd = pd_needs_nothing,
	.dealloc_pd = pd_needs_nothing,
	.get_dma_mr = get_dma_mr,
	.reg_user_mr = (OP_TYPE(reg_user_mr))reg_user_mr,
	.dereg_mr = dereg_mr,
	.create_ah = create_ah,
	.query_ah = query_ah,
	.destroy_ah = destroy_ah,
	.create_cq = create_cq,
	.destroy_cq = destroy_cq,
	.modify_qp = modify_qp,
	.query_qp = query_qp,
	.destroy_qp = destroy_qp,
#ifdef CORE_ALLOCATES_QPS
	.create_qp = init_qp,
	INIT_RDMA_OBJ_SIZE(ib_qp, loop_qp, qp),
#else
	.create_qp = alloc_qp,
#endif
	INIT_RDMA_OBJ_SIZE(ib_ah, loop_ah, ah),
	INIT_RDMA_OBJ_SIZE(ib_cq, loop_cq, cq),
	INIT_RDMA_OBJ_SIZE(ib_pd, loop_pd, pd),
};
