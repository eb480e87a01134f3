// SPDX-License-Identifier: GPL-2.0
/* MADs on a stock kernel: posted to ib_core, received by it, or answered by the driver itself. */
#include <linux/hash.h>
#include <linux/ip.h>

#include "core/claim.h"
#include "core/ib_core.h"
#include "core/source.h"
#include "mad_decode/record.h"

/*
 * Linux 5.10 leaves the port out of ib_core's MAD QPs, and a receive shows no
 * other public struct that has it. A send does, so there the ports of a device
 * that has several are learnt from its sends.
 */
#define LEARNT_PORTS_BITS	10

/* A key, with the port in its low byte. One word, so that it needs no lock. */
static atomic64_t learnt_ports[BIT(LEARNT_PORTS_BITS)];

/* A port's QP0 and QP1 share a CQ. Unlike addresses, these numbers are not soon used again. */
static u64 port_key(const struct ib_qp *qp)
{
	return (u64)qp->device->index << 40 | (u64)qp->recv_cq->res.id << 8;
}

/* Notes the port of a QP that @agent is about to send on. */
static void learn_port(const struct ib_mad_agent *agent)
{
	u64 key;

	if (likely(!agent->qp || agent->qp->port))
		return;
	key = port_key(agent->qp);
	atomic64_set(&learnt_ports[hash_64(key, LEARNT_PORTS_BITS)], key | (u8)agent->port_num);
}

/* Returns 0, which is also a switch's own port, if it is not known. */
static u32 port_of(const struct ib_qp *qp)
{
	u64 key, learnt;

	if (likely(qp->port))
		return qp->port;
	if (rdma_start_port(qp->device) == rdma_end_port(qp->device))
		return rdma_start_port(qp->device);
	key = port_key(qp);
	learnt = atomic64_read(&learnt_ports[hash_64(key, LEARNT_PORTS_BITS)]);
	return (learnt & ~0xffULL) == key ? (u8)learnt : 0;
}

/* False if the driver records its own MADs. */
static bool path_init(struct fieldtrace_mad_path *path, const struct ib_device *device, u32 port)
{
	*path = (struct fieldtrace_mad_path){ .dev = device->name, .port = port };
	return !ft_claimed(&device->dev, FIELDTRACE_CLAIM_MADS);
}

/* ib_core's own tracepoints ask the driver this under a spinlock, so it does not sleep. */
static void add_destination(struct fieldtrace_mad_path *path, struct ib_ah *ah)
{
	struct rdma_ah_attr attr = {};

	if (IS_ERR_OR_NULL(ah))
		return;
	if (ah->sgid_attr)
		memcpy(path->sgid, ah->sgid_attr->gid.raw, sizeof(path->sgid));
	if (!ah->device->ops.query_ah || ah->device->ops.query_ah(ah, &attr))
		return;
	path->dlid = rdma_ah_get_dlid(&attr);
	if (rdma_ah_get_ah_flags(&attr) & IB_AH_GRH)
		memcpy(path->dgid, rdma_ah_read_grh(&attr)->dgid.raw, sizeof(path->dgid));
}

FT_ASSERT_PROTOTYPE(ib_post_send_mad, int (struct ib_mad_send_buf *, struct ib_mad_send_buf **));

static void on_post(void *arg)
{
	for (const struct ib_mad_send_buf *send = arg; send; send = send->next) {
		const struct ib_mad_agent *agent = send->mad_agent;
		struct fieldtrace_mad_path path;

		if (!send->mad || !path_init(&path, agent->device, agent->port_num))
			continue;
		learn_port(agent);
		add_destination(&path, send->ah);
		/* With RMPP the data is in separate segments. Without, it is padded to a whole MAD. */
		fieldtrace_do_mad(&path, FIELDTRACE_OUT, send->mad,
				  send->seg_size ? send->hdr_len : FT_MAD_BYTES);
	}
}

/* A UD receive buffer begins with 40 bytes for the GRH. An IPv4 header takes the last 20. */
static void add_gids(struct fieldtrace_mad_path *path, const struct ib_wc *wc,
		     const union rdma_network_hdr *header)
{
	const struct ib_grh *grh = &header->ibgrh;
	bool ipv4;

	if (wc->wc_flags & IB_WC_WITH_NETWORK_HDR_TYPE)
		ipv4 = wc->network_hdr_type == RDMA_NETWORK_IPV4;
	else
		ipv4 = be32_to_cpu(grh->version_tclass_flow) >> 28 != 6;

	if (!ipv4) {
		memcpy(path->sgid, grh->sgid.raw, sizeof(path->sgid));
		memcpy(path->dgid, grh->dgid.raw, sizeof(path->dgid));
	} else if (header->roce4grh.version == 4) {
		ft_gid_from_ipv4(path->sgid, (const u8 *)&header->roce4grh.saddr);
		ft_gid_from_ipv4(path->dgid, (const u8 *)&header->roce4grh.daddr);
	}
}

static void on_receive(void *unused, struct ib_mad_qp_info *qp_info, struct ib_wc *wc,
		       struct ib_mad_hdr *mad)
{
	const size_t grh_size = sizeof(struct ib_grh);
	struct fieldtrace_mad_path path;
	size_t len;

	if (!wc->qp || !path_init(&path, wc->qp->device, port_of(wc->qp)))
		return;
	if (!rdma_protocol_roce(wc->qp->device, path.port ?: rdma_start_port(wc->qp->device)))
		path.slid = wc->slid;
	path.sqpn = wc->src_qp;
	if (wc->wc_flags & IB_WC_GRH)
		add_gids(&path, wc, (void *)mad - grh_size);
	len = wc->byte_len > grh_size ? wc->byte_len - grh_size : 0;
	fieldtrace_do_mad(&path, FIELDTRACE_IN, mad, min_t(size_t, len, FT_MAD_BYTES));
}

/* The arguments of ib_device_ops.process_mad. */
enum { ARG_DEVICE, ARG_FLAGS, ARG_PORT, ARG_WC, ARG_GRH, ARG_REQUEST, ARG_REPLY };

/*
 * ib_core passes a GRH for every MAD from the wire, and the other taps see
 * those and their replies. With none, it is an SMP posted to the local port,
 * or, with no completion either, a read of a counter in sysfs.
 */
static bool local_call_begins(struct ft_call *call)
{
	struct fieldtrace_mad_path *path = ft_kept(call, struct fieldtrace_mad_path);
	const unsigned long *args = call->args;
	/* It has 8 bits before Linux 5.13, and the rest of its register is then anything. */
	typeof_member(struct ib_qp, port) port = args[ARG_PORT];

	if (args[ARG_GRH] || !path_init(path, (const struct ib_device *)args[ARG_DEVICE], port))
		return false;
	if (!args[ARG_WC])
		fieldtrace_do_mad(path, FIELDTRACE_OUT, (const void *)args[ARG_REQUEST], FT_MAD_BYTES);
	return true;
}

/*
 * sysfs looks at a reply's data alone, so mlx5, mlx4, bnxt_re, ocrdma and rxe
 * write no header. The request says what the data is.
 */
static void trace_counter_reply(const struct fieldtrace_mad_path *path,
				const struct ib_mad *request, const struct ib_mad *reply)
{
	struct ib_mad whole = *reply;

	whole.mad_hdr = request->mad_hdr;
	whole.mad_hdr.method = IB_MGMT_METHOD_GET_RESP;
	fieldtrace_do_mad(path, FIELDTRACE_IN, &whole, sizeof(whole));
}

static void local_call_returns(const struct ft_call *call, long value)
{
	const struct fieldtrace_mad_path *path = ft_kept(call, struct fieldtrace_mad_path);
	const struct ib_mad *request = (const void *)call->args[ARG_REQUEST];
	const struct ib_mad *reply = (const void *)call->args[ARG_REPLY];
	bool from_sysfs = !call->args[ARG_WC];

	switch ((int)value) {
	case IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY:
		if (from_sysfs && !reply->mad_hdr.base_version)
			trace_counter_reply(path, request, reply);
		else
			fieldtrace_do_mad(path, FIELDTRACE_IN, reply, FT_MAD_BYTES);
		break;
	case IB_MAD_RESULT_SUCCESS:
		/* It is not for the driver. ib_core hands an SMP to a program, such as opensm. */
		if (from_sysfs)
			ft_trace_declined_mad(path, request);
		else
			fieldtrace_do_mad(path, FIELDTRACE_IN, request, FT_MAD_BYTES);
		break;
	}
}

#define DRIVER(its_module, function, ...)					\
	FT_RETURN_TAP(its_module, function, local_call_begins, local_call_returns,	\
		      FT_READS_IB_CORE, __VA_ARGS__)

static struct ft_tap taps[] = {
	FT_ENTRY_TAP(ib_core, ib_post_send_mad, on_post, FT_READS_IB_CORE),
	FT_TRACEPOINT_TAP(ib_core, ib_mad_recv_done_handler, on_receive, FT_READS_IB_CORE),
	DRIVER(bnxt_re, bnxt_re_process_mad, .optional = true),
	DRIVER(hfi1, hfi1_process_mad),
	DRIVER(ib_mthca, mthca_process_mad),
	DRIVER(ib_qib, qib_process_mad),
	DRIVER(mlx4_ib, mlx4_ib_process_mad),
	DRIVER(mlx5_ib, mlx5_ib_process_mad),
	DRIVER(ocrdma, ocrdma_process_mad),
	DRIVER(qedr, qedr_process_mad),
	DRIVER(rdma_rxe, rxe_process_mad, .optional = true),
};

struct ft_source ft_mad_source = { .key = &fieldtrace_mad_key, FT_TAPS(taps) };
