// SPDX-License-Identifier: GPL-2.0
/* The cable: a MAD that is posted lands in a receive buffer at once, and both ends complete. */
#include "adapter.h"

#define PERMISSIVE_LID	be16_to_cpu(IB_LID_PERMISSIVE)
/* The counters take in LRH, BTH, DETH, the MAD and the ICRC, in words of four bytes. */
#define PACKET_WORDS	((8 + 12 + 8 + sizeof(struct ib_mad) + 4) / 4)

static void *address_of(const struct ib_sge *sge)
{
	return (void *)(uintptr_t)sge->addr;
}

/* ib_core's handler only queues work, so it may run under the lock. */
static void add_completion(struct ib_cq *ib_cq, const struct ib_wc *wc)
{
	struct loop_cq *cq = container_of(ib_cq, struct loop_cq, cq);

	WARN_ON(!kfifo_put(&cq->completions, *wc));
	if (cq->armed) {
		cq->armed = false;
		ib_cq->comp_handler(ib_cq, ib_cq->cq_context);
	}
}

/* Copies the MAD of @send into the next buffer of @qp. With none posted it is dropped. */
static void receive(struct loop_qp *qp, const struct ib_send_wr *send, struct ib_wc *wc)
{
	struct loop_receive posted;

	if (!qp || !kfifo_get(&qp->receives, &posted))
		return;
	/* A UD buffer begins with room for a GRH, whether or not there is one. */
	wc->byte_len = sizeof(struct ib_grh);
	for (int i = 0; i < send->num_sge; i++) {
		const struct ib_sge *part = &send->sg_list[i];

		if (WARN_ON(wc->byte_len + part->length > posted.buffer.length))
			break;
		memcpy(address_of(&posted.buffer) + wc->byte_len, address_of(part), part->length);
		wc->byte_len += part->length;
	}
	wc->wr_cqe = posted.cqe;
	wc->qp = &qp->qp;
	wc->port_num = qp->port->number;
	add_completion(qp->qp.recv_cq, wc);
}

/* Returns the port that takes a packet for @dlid, or NULL, and counts what crosses the cable. */
static struct loop_port *route(struct loop_port *from, u32 qpn, u16 dlid)
{
	struct loop_port *to = from->peer;

	/* SMPs have a lane of their own, which works before a port is active. */
	if (qpn != 0 && port_state(from) != IB_PORT_ACTIVE) {
		from->xmit_discards++;
		return NULL;
	}
	if (dlid == be16_to_cpu(from->info.lid))
		return from;

	pma_count(from, XMIT_PKTS, 1);
	pma_count(from, XMIT_DATA, PACKET_WORDS);
	pma_count(to, RCV_PKTS, 1);
	pma_count(to, RCV_DATA, PACKET_WORDS);
	if (dlid == PERMISSIVE_LID)
		return qpn == 0 ? to : NULL;
	return dlid == be16_to_cpu(to->info.lid) ? to : NULL;
}

static void send_one(struct loop_qp *qp, const struct ib_ud_wr *send)
{
	const struct rdma_ah_attr *path = &container_of(send->ah, struct loop_ah, ah)->attr;
	u16 dlid = rdma_ah_get_dlid(path);
	u32 qpn = qp->qp.qp_num;
	struct loop_port *to = route(qp->port, qpn, dlid);
	struct ib_wc sent = { .opcode = IB_WC_SEND, .wr_cqe = send->wr.wr_cqe, .qp = &qp->qp };
	struct ib_wc received = {
		.opcode = IB_WC_RECV,
		.src_qp = qpn,
		.slid = dlid == PERMISSIVE_LID ? dlid : be16_to_cpu(qp->port->info.lid),
		.sl = rdma_ah_get_sl(path),
	};

	add_completion(qp->qp.send_cq, &sent);
	if (to && send->remote_qpn == qpn)
		receive(to->qps[qpn], &send->wr, &received);
}

/*
 * An RC QP is answered only if it is connected to itself. Otherwise its first
 * request runs out of retries and the rest are flushed, with mlx5's syndromes.
 */
static void send_reliably(struct loop_qp *qp, const struct ib_send_wr *send)
{
	struct ib_wc wc = { .opcode = IB_WC_RDMA_WRITE, .wr_cqe = send->wr_cqe, .qp = &qp->qp };

	if (qp->state == IB_QPS_ERR) {
		wc.status = IB_WC_WR_FLUSH_ERR;
		wc.vendor_err = 0xf9;
	} else if (qp->dest_qpn != qp->qp.qp_num) {
		wc.status = IB_WC_RETRY_EXC_ERR;
		wc.vendor_err = 0x81;
		qp->state = IB_QPS_ERR;
	}
	add_completion(qp->qp.send_cq, &wc);
}

static int post_send(struct ib_qp *qp, const struct ib_send_wr *wr, const struct ib_send_wr **bad)
{
	struct loop_adapter *adapter = to_adapter(qp->device);
	unsigned long flags;

	spin_lock_irqsave(&adapter->lock, flags);
	for (; wr; wr = wr->next) {
		if (qp->qp_type == IB_QPT_RC)
			send_reliably(container_of(qp, struct loop_qp, qp), wr);
		else
			send_one(container_of(qp, struct loop_qp, qp), ud_wr(wr));
	}
	spin_unlock_irqrestore(&adapter->lock, flags);
	return 0;
}

static int post_recv(struct ib_qp *ib_qp, const struct ib_recv_wr *wr,
		     const struct ib_recv_wr **bad)
{
	struct loop_qp *qp = container_of(ib_qp, struct loop_qp, qp);

	for (; wr; wr = wr->next) {
		struct loop_receive posted = { .cqe = wr->wr_cqe, .buffer = wr->sg_list[0] };

		if (!kfifo_in_spinlocked(&qp->receives, &posted, 1, &qp->port->adapter->lock)) {
			*bad = wr;
			return -ENOMEM;
		}
	}
	return 0;
}

static int poll_cq(struct ib_cq *ib_cq, int count, struct ib_wc *wc)
{
	struct loop_cq *cq = container_of(ib_cq, struct loop_cq, cq);

	return kfifo_out_spinlocked(&cq->completions, wc, count, &to_adapter(ib_cq->device)->lock);
}

static int req_notify_cq(struct ib_cq *ib_cq, enum ib_cq_notify_flags notify)
{
	struct loop_cq *cq = container_of(ib_cq, struct loop_cq, cq);
	struct loop_adapter *adapter = to_adapter(ib_cq->device);
	unsigned long flags;
	bool missed;

	spin_lock_irqsave(&adapter->lock, flags);
	cq->armed = true;
	missed = (notify & IB_CQ_REPORT_MISSED_EVENTS) && !kfifo_is_empty(&cq->completions);
	spin_unlock_irqrestore(&adapter->lock, flags);
	return missed;
}

const struct ib_device_ops loop_link_ops = {
	.poll_cq = poll_cq,
	.post_recv = post_recv,
	.post_send = post_send,
	.req_notify_cq = req_notify_cq,
};
