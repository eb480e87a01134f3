// SPDX-License-Identifier: GPL-2.0
/* MADs on a stock kernel: posted to ib_core, received by it, or answered by the driver itself. */
#include <linux/ip.h>

#include "core/claim.h"
#include "core/ib_core.h"
#include "core/source.h"
#include "mad_decode/decode.h"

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

	if (!wc->qp || !path_init(&path, wc->qp->device, wc->qp->port))
		return;
	if (!rdma_protocol_roce(wc->qp->device, wc->qp->port))
		path.slid = wc->slid;
	path.sqpn = wc->src_qp;
	if (wc->wc_flags & IB_WC_GRH)
		add_gids(&path, wc, (void *)mad - grh_size);
	len = wc->byte_len > grh_size ? wc->byte_len - grh_size : 0;
	fieldtrace_do_mad(&path, FIELDTRACE_IN, mad, min_t(size_t, len, FT_MAD_BYTES));
}

/* The arguments of ib_device_ops.process_mad. */
enum { ARG_DEVICE, ARG_FLAGS, ARG_PORT, ARG_WC, ARG_GRH, ARG_REQUEST, ARG_REPLY };

static void trace_local(const unsigned long *args, unsigned int flags, unsigned long mad)
{
	struct fieldtrace_mad_path path;

	if (path_init(&path, (const struct ib_device *)args[ARG_DEVICE], args[ARG_PORT]))
		fieldtrace_do_mad(&path, flags, (const void *)mad, FT_MAD_BYTES);
}

/*
 * ib_core passes a GRH for every MAD from the wire, and the other taps see
 * those and their replies. With none, it is an SMP posted to the local port,
 * or, with no completion either, a read of a counter in sysfs.
 */
static bool is_local(struct ft_call *call)
{
	const unsigned long *args = call->args;

	if (args[ARG_GRH])
		return false;
	if (!args[ARG_WC])
		trace_local(args, FIELDTRACE_OUT, args[ARG_REQUEST]);
	return true;
}

static void on_local_reply(const struct ft_call *call, long result)
{
	const int replied = IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;

	if ((int)result >= 0 && (result & replied) == replied)
		trace_local(call->args, FIELDTRACE_IN, call->args[ARG_REPLY]);
}

#define DRIVER(its_module, function)						\
	FT_RETURN_TAP(its_module, function, is_local, on_local_reply, FT_READS_IB_CORE)

static struct ft_tap taps[] = {
	FT_ENTRY_TAP(ib_core, ib_post_send_mad, on_post, FT_READS_IB_CORE),
	FT_TRACEPOINT_TAP(ib_core, ib_mad_recv_done_handler, on_receive, FT_READS_IB_CORE),
	DRIVER(hfi1, hfi1_process_mad),
	DRIVER(ib_mthca, mthca_process_mad),
	DRIVER(ib_qib, qib_process_mad),
	DRIVER(mlx4_ib, mlx4_ib_process_mad),
	DRIVER(mlx5_ib, mlx5_ib_process_mad),
};

struct ft_source ft_mad_source = { .key = &fieldtrace_mad_key, FT_TAPS(taps) };
