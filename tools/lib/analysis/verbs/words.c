// SPDX-License-Identifier: GPL-2.0
/* How findings name QPs and their owners, and what statuses and events mean to a user. */
#include "tools/lib/analysis/verbs/parts.h"

/* The meanings are those of IBA 11.6.2 and 11.6.3, with their usual causes. */
static const char *const status_meanings[] = {
	[FT_WC_LOC_LEN_ERR] = "a message was longer than its receive buffer, or than the port allows",
	[FT_WC_LOC_QP_OP_ERR] = "the work request does not suit this QP",
	[FT_WC_LOC_PROT_ERR] = "a local buffer is not covered by its lkey, or lacks the access needed",
	[FT_WC_MW_BIND_ERR] = "a memory window could not be bound, or a region registered",
	[FT_WC_BAD_RESP_ERR] = "the peer answered with an unexpected opcode",
	[FT_WC_LOC_ACCESS_ERR] = "the peer's WRITE with immediate data broke a local buffer's protection",
	[FT_WC_REM_INV_REQ_ERR] =
		"the peer refused the request: its length, the MTU or the operation does not suit the peer's QP",
	[FT_WC_REM_ACCESS_ERR] = "the peer refused the rkey, the address range or the kind of access",
	[FT_WC_REM_OP_ERR] = "the peer failed to carry out the request, so look for its own error",
	[FT_WC_RETRY_EXC_ERR] =
		"the peer never acknowledged: it is gone, the path to it is broken, or the ends are not connected to each other",
	[FT_WC_RNR_RETRY_EXC_ERR] = "the peer posted no receive buffer in time",
	[FT_WC_REM_ABORT_ERR] = "the peer aborted the operation",
	[FT_WC_FATAL_ERR] = "the adapter failed",
	[FT_WC_RESP_TIMEOUT_ERR] = "no response came in time",
};

static const char *const event_meanings[] = {
	[FT_ASYNC_CQ_ERR] = "a completion queue overran or failed, and so do its QPs",
	[FT_ASYNC_QP_FATAL] = "the adapter put the QP in the error state, and no completion says why",
	[FT_ASYNC_QP_REQ_ERR] =
		"the peer sent an invalid request: its length, the MTU or the operation does not suit this QP",
	[FT_ASYNC_QP_ACCESS_ERR] = "the peer used an rkey, an address range or a kind of access that is not allowed",
	[FT_ASYNC_PATH_MIG] = "a connection moved to its alternate path",
	[FT_ASYNC_PATH_MIG_ERR] = "a connection could not move to its alternate path",
	[FT_ASYNC_DEVICE_FATAL] = "the adapter failed, and all its QPs with it",
	[FT_ASYNC_SRQ_ERR] = "a shared receive queue failed, and so do its QPs",
	[FT_ASYNC_WQ_FATAL] = "a work queue failed",
};

/* Its name, or else @noun and its number. */
static struct words as_named(const struct ft_names *names, const char *noun, u32 value)
{
	for (const struct ft_name *row = names->rows; row < names->rows + names->count; row++)
		if (ft_name_matches(row, value))
			return words("%.*s", row->len, row->text);
	return words("%s %u", noun, value);
}

static struct words with_meaning(struct words name, u32 value, const char *const *meanings,
				 size_t count)
{
	return value < count && meanings[value] ? words("%s (%s)", name.text, meanings[value]) : name;
}

struct words as_status(u32 status)
{
	return with_meaning(as_named(&ft_wc_status_names, "status", status), status,
			    status_meanings, ARRAY_SIZE(status_meanings));
}

struct words as_async_event(u32 type)
{
	return with_meaning(as_named(&ft_async_names, "event", type), type,
			    event_meanings, ARRAY_SIZE(event_meanings));
}

struct words as_change(const struct ft_qp_modify_rec *call)
{
	if (!(call->mask & FT_QP_STATE))
		return words("a modification");
	return words("the transition to %s", as_named(&ft_qp_state_names, "state", call->state).text);
}

struct words as_errno(u32 err)
{
	return as_named(&ft_errno_names, "errno", err);
}

struct words as_signal(u32 signal)
{
	return as_named(&ft_signal_names, "signal", signal);
}

struct words as_bytes(u64 bytes)
{
	static const char *const units[] = { "bytes", "KiB", "MiB", "GiB", "TiB" };
	double value = bytes;
	size_t unit = 0;

	for (; value >= 1024 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1024;
	return words("%.4g %s", value, units[unit]);
}

struct words as_verbs_device(const struct verbs_device *device)
{
	return as_device(device->key.source, device->key.name, sizeof(device->key.name));
}

/* The module that a user knows the QP by: nvme_rdma, and not rdma_cm, which made it. */
static struct words as_module(const struct ft_verbs_owner *owner)
{
	return as_text(owner->client[0] ? owner->client : owner->module, FT_MODULE_SIZE);
}

struct words as_owner(const struct ft_verbs_owner *owner)
{
	if (owner->pid)
		return words("%s (pid %u)", as_text(owner->comm, sizeof(owner->comm)).text, owner->pid);
	if (owner->module[0])
		return words("module %s", as_module(owner).text);
	return words("an unknown owner");
}

struct words as_process(const struct ft_verbs_owner *owner)
{
	if (owner->pid)
		return as_text(owner->comm, sizeof(owner->comm));
	return owner->module[0] ? words("[%s]", as_module(owner).text) : words("%s", "");
}

struct words as_qp(const struct qp *qp)
{
	return words("%s qp 0x%06x of %s", as_verbs_device(qp->device).text, qp->is.qpn,
		     as_owner(FT_OWNER_OF(&qp->is)).text);
}

struct words as_far_end(const struct qp *qp)
{
	struct endpoint end = path_destination(&qp->is);

	if (ft_all_zero((const u8 *)&end, sizeof(end)))
		return words("qp 0x%06x", qp->is.dest_qpn);
	return words("%s qp 0x%06x", as_peer(&end).text, qp->is.dest_qpn);
}

struct words as_connection(const struct qp *qp)
{
	if (!qp_is_connected(qp))
		return as_qp(qp);
	return words("%s, connected to %s", as_qp(qp).text, as_far_end(qp).text);
}
