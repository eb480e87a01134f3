// SPDX-License-Identifier: GPL-2.0
/*
 * A queue pair's life on a stock kernel: its creation, each modification, and
 * its destruction. Each is recorded when the call returns, with its result.
 */
#include <linux/sched/signal.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>
#include <rdma/uverbs_ioctl.h>

#include "core/source.h"
#include "verbs_trace/events.h"
#include "verbs_trace/taps/owner.h"

/* @qp is what the call returned. @module is its caller, or NULL for the current process. */
static void record_create(const struct ib_device *device, const struct ib_pd *pd,
			  const struct ib_qp_init_attr *attr, const struct ib_qp *qp,
			  const char *module)
{
	struct ft_qp_create_rec rec;

	memset(&rec, 0, sizeof(rec));
	rec.port = attr->port_num;
	rec.qp_type = attr->qp_type;
	rec.max_send_wr = attr->cap.max_send_wr;
	rec.max_recv_wr = attr->cap.max_recv_wr;
	rec.max_send_sge = attr->cap.max_send_sge;
	rec.max_recv_sge = attr->cap.max_recv_sge;
	rec.max_inline_data = attr->cap.max_inline_data;
	if (IS_ERR(qp))
		rec.err = -PTR_ERR(qp);
	else
		rec.qpn = qp->qp_num;
	if (module)
		ft_fill_module(FT_OWNER_OF(&rec), module, device, pd);
	else
		ft_fill_process(FT_OWNER_OF(&rec), current);
	trace_qp_create(&rec, device->name);
}

static bool create_begins(struct ft_call *call)
{
	return trace_qp_create_enabled();
}

#ifdef FT_HAVE_IB_CREATE_QP_KERNEL

/* ib_create_qp_user(device, pd, attr, udata, uobject, caller), which only ib_uverbs calls. */
static void user_create_returns(const struct ft_call *call, long qp)
{
	record_create((void *)call->args[0], NULL, (void *)call->args[2], (void *)qp, NULL);
}

FT_ASSERT_PROTOTYPE(ib_create_qp_kernel,
		    struct ib_qp *(struct ib_pd *, struct ib_qp_init_attr *, const char *));

static void kernel_create_returns(const struct ft_call *call, long qp)
{
	const struct ib_pd *pd = (void *)call->args[0];

	record_create(pd->device, pd, (void *)call->args[1], (void *)qp, (void *)call->args[2] ?: "");
}

#define CREATE_TAPS									\
	FT_RETURN_TAP(ib_core, ib_create_qp_user, create_begins, user_create_returns,	\
		      FT_READS_IB_CORE),						\
	FT_RETURN_TAP(ib_core, ib_create_qp_kernel, create_begins, kernel_create_returns, \
		      FT_READS_IB_CORE)

#else

/*
 * Before Linux 5.15 ib_uverbs calls the driver through an inline function, so
 * the taps are on the create_qp operation of each driver of that time.
 */
FT_ASSERT_PROTOTYPE(*((const struct ib_device_ops *)NULL)->create_qp,
		    struct ib_qp *(struct ib_pd *, struct ib_qp_init_attr *, struct ib_udata *));

static void driver_create_returns(const struct ft_call *call, long qp)
{
	const struct ib_pd *pd = (void *)call->args[0];
	const struct ib_qp_init_attr *attr = (void *)call->args[1];

	/* Only a program's XRC target has no PD. A kernel QP belongs to the owner of its PD. */
	if (!pd)
		record_create(attr->xrcd->device, NULL, attr, (void *)qp, NULL);
	else
		record_create(pd->device, pd, attr, (void *)qp,
			      pd->uobject ? NULL : pd->res.kern_name ?: "");
}

#define DRIVER(module, prefix)								\
	FT_RETURN_TAP(module, prefix##_create_qp, create_begins, driver_create_returns,	\
		      FT_READS_IB_CORE)
#define CREATE_TAPS									\
	DRIVER(bnxt_re, bnxt_re), DRIVER(efa, efa), DRIVER(hns_roce_hw_v2, hns_roce),	\
	DRIVER(i40iw, i40iw), DRIVER(ib_mthca, mthca), DRIVER(irdma, irdma),		\
	DRIVER(iw_cxgb4, c4iw), DRIVER(mlx4_ib, mlx4_ib), DRIVER(mlx5_ib, mlx5_ib),	\
	DRIVER(ocrdma, ocrdma), DRIVER(qedr, qedr), DRIVER(rdma_rxe, rxe),		\
	DRIVER(rdmavt, rvt), DRIVER(siw, siw), DRIVER(usnic_verbs, usnic_ib),		\
	DRIVER(vmw_pvrdma, pvrdma)

#endif

/*
 * _ib_modify_qp() is static, and takes the arguments of ib_modify_qp_with_udata().
 * The exported functions would not do: ib_drain_qp() has ib_modify_qp() inlined.
 */
FT_ASSERT_PROTOTYPE(ib_modify_qp_with_udata,
		    int (struct ib_qp *, struct ib_qp_attr *, int, struct ib_udata *));

static enum ft_gid_type gid_type(const struct ib_gid_attr *gid)
{
	if (gid->gid_type == IB_GID_TYPE_ROCE_UDP_ENCAP)
		return FT_GID_ROCE_V2;
	if (rdma_protocol_roce(gid->device, gid->port_num))
		return FT_GID_ROCE_V1;
	return rdma_protocol_ib(gid->device, gid->port_num) ? FT_GID_IB : FT_GID_UNKNOWN;
}

/* @source is the GID that ib_core chose for the path, or NULL. */
static void fill_path(struct ft_qp_modify_rec *rec, const struct rdma_ah_attr *path,
		      const struct ib_gid_attr *source)
{
	const struct ib_global_route *grh = rdma_ah_read_grh(path);

	rec->dlid = rdma_ah_get_dlid(path);
	rec->sl = rdma_ah_get_sl(path);
	rec->global = !!(rdma_ah_get_ah_flags(path) & IB_AH_GRH);
	if (!rec->global)
		return;
	memcpy(rec->dgid, grh->dgid.raw, sizeof(rec->dgid));
	rec->sgid_index = grh->sgid_index;
	rec->traffic_class = grh->traffic_class;
	rec->hop_limit = grh->hop_limit;
	if (source) {
		memcpy(rec->sgid, source->gid.raw, sizeof(rec->sgid));
		rec->gid_type = gid_type(source);
	}
}

static bool modify_begins(struct ft_call *call)
{
	*ft_kept(call, u64) = ktime_get_mono_fast_ns();
	return trace_qp_modify_enabled();
}

#define FILL_SETTING(rec, attr, key, type, bit, member, ...)				\
	BUILD_BUG_ON((int)FT_QP_##bit != (int)IB_QP_##bit);				\
	if ((rec).mask & FT_QP_##bit)							\
		(rec).key = (attr)->member;

static void fill_call(struct ft_qp_modify_rec *rec, const struct ft_call *call, u32 mask, int result)
{
	memset(rec, 0, sizeof(*rec));
	rec->duration_ns = max_t(s64, ktime_get_mono_fast_ns() - *ft_kept(call, u64), 0);
	rec->mask = mask;
	rec->err = abs(result);
}

/* Members of the attributes that the mask leaves out may never have been written. */
static void modify_returns(const struct ft_call *call, long result)
{
	const struct ib_qp *qp = (void *)call->args[0];
	const struct ib_qp_attr *attr = (void *)call->args[1];
	struct ft_qp_modify_rec rec;

	fill_call(&rec, call, call->args[2], result);
	ft_fill_qp(FT_QP_OF(&rec), FT_OWNER_OF(&rec), qp);
	if (rec.mask & IB_QP_PORT)
		rec.port = attr->port_num;
	if (rec.mask & IB_QP_AV)
		fill_path(&rec, &attr->ah_attr, rec.err ? NULL : qp->av_sgid_attr);
	FT_QP_SETTINGS(FILL_SETTING, rec, attr)
	trace_qp_modify(&rec, qp->device->name);
}

static void fill_command_path(struct ft_qp_modify_rec *rec, const struct ib_uverbs_qp_dest *path)
{
	rec->dlid = path->dlid;
	rec->sl = path->sl;
	rec->global = !!path->is_global;
	if (!rec->global)
		return;
	memcpy(rec->dgid, path->dgid, sizeof(rec->dgid));
	rec->sgid_index = path->sgid_index;
	rec->traffic_class = path->traffic_class;
	rec->hop_limit = path->hop_limit;
}

/*
 * ib_uverbs refuses a port that the device lacks before ib_core sees the call. Its
 * two handlers take a struct uverbs_attr_bundle, and their commands begin alike.
 * They name the QP by a handle, which only ib_uverbs can look up.
 */
static void command_returns(const struct ft_call *call, long result)
{
	const struct uverbs_attr_bundle *attrs = (void *)call->args[0];
	struct ib_uverbs_modify_qp command;
	struct ft_qp_modify_rec rec;
	struct ib_device *device;

	if ((int)result != -EINVAL || !attrs->context || attrs->ucore.inlen < sizeof(command) ||
	    copy_from_user_nofault(&command, attrs->ucore.inbuf, sizeof(command)))
		return;
	device = attrs->context->device;
	fill_call(&rec, call, command.attr_mask, result);
	if (rec.mask & IB_QP_PORT && !rdma_is_port_valid(device, command.port_num))
		rec.port = command.port_num;
	else if (rec.mask & IB_QP_AV && !rdma_is_port_valid(device, command.dest.port_num))
		rec.port = command.dest.port_num;
	else
		return;
	ft_fill_process(FT_OWNER_OF(&rec), current);
	if (rec.mask & IB_QP_AV)
		fill_command_path(&rec, &command.dest);
	FT_QP_SETTINGS(FILL_SETTING, rec, &command)
	trace_qp_modify(&rec, device->name);
}

/* The QP is gone when the call returns. */
struct destruction {
	const struct ib_device *device;
	struct ft_qp_destroy_rec rec;
};

/* If no thread of the owner's process is left, the kernel is closing its files. */
static void fill_cause(struct ft_qp_destroy_rec *rec, const struct task_struct *owner)
{
	const struct signal_struct *process = owner->signal;
	int status;

	if (atomic_read(&process->live))
		return;
	/* As wait() gives it: a signal in the low seven bits, or else an exit status above. */
	status = process->flags & SIGNAL_GROUP_EXIT ? process->group_exit_code : owner->exit_code;
	rec->signal = status & 0x7f;
	rec->exit_status = status >> 8;
	rec->cause = rec->signal ? FT_QP_OWNER_KILLED : FT_QP_OWNER_EXITED;
}

FT_ASSERT_PROTOTYPE(ib_destroy_qp_user, int (struct ib_qp *, struct ib_udata *));

static bool destroy_begins(struct ft_call *call)
{
	struct destruction *kept = ft_kept(call, struct destruction);
	const struct ib_qp *qp = (void *)call->args[0];

	/* Closing the last handle of a shared QP calls this again, for the QP itself. */
	if (!trace_qp_destroy_enabled() || qp->real_qp != qp)
		return false;
	memset(kept, 0, sizeof(*kept));
	kept->device = qp->device;
	ft_fill_qp(FT_QP_OF(&kept->rec), FT_OWNER_OF(&kept->rec), qp);
	if (qp->res.task)
		fill_cause(&kept->rec, qp->res.task);
	return true;
}

static void destroy_returns(const struct ft_call *call, long result)
{
	struct destruction *kept = ft_kept(call, struct destruction);

	kept->rec.err = abs((int)result);
	trace_qp_destroy(&kept->rec, kept->device->name);
}

static struct ft_tap taps[] = {
	CREATE_TAPS,
	FT_RETURN_TAP(ib_core, _ib_modify_qp, modify_begins, modify_returns, FT_READS_IB_CORE),
	FT_RETURN_TAP(ib_uverbs, ib_uverbs_modify_qp, modify_begins, command_returns, FT_READS_IB_CORE),
	FT_RETURN_TAP(ib_uverbs, ib_uverbs_ex_modify_qp, modify_begins, command_returns,
		      FT_READS_IB_CORE),
	FT_RETURN_TAP(ib_core, ib_destroy_qp_user, destroy_begins, destroy_returns, FT_READS_IB_CORE),
};

struct ft_source ft_qp_source = { FT_TAPS(taps) };
