// SPDX-License-Identifier: GPL-2.0
/*
 * Failed memory registrations of programs. ib_uverbs has a handler for each form
 * of the request, and each is an int (struct uverbs_attr_bundle *).
 */
#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/uverbs_ioctl.h>

#include "core/source.h"
#include "verbs_trace/events.h"
#include "verbs_trace/taps/owner.h"

struct request_for_mr {
	u64 start;
	u64 size;
	u32 access;
	bool dmabuf;
};

/* What capable(CAP_IPC_LOCK) would say, without its audit record and its mark on the task. */
static bool may_lock_any_amount(void)
{
	return current_user_ns() == &init_user_ns && cap_raised(current_cap(), CAP_IPC_LOCK);
}

/* The rule of ib_umem_get(), in whole pages. Only memory that it pins counts. */
static bool is_over_limit(const struct request_for_mr *request, u64 pinned_pages)
{
	u64 pages = DIV_ROUND_UP_ULL(offset_in_page(request->start) + request->size, PAGE_SIZE);

	if (request->dmabuf || request->access & IB_ACCESS_ON_DEMAND || may_lock_any_amount())
		return false;
	return pinned_pages + pages > rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT;
}

static void record(const struct uverbs_attr_bundle *attrs, const struct request_for_mr *request,
		   int result)
{
	u64 pinned_pages = current->mm ? atomic64_read(&current->mm->pinned_vm) : 0;
	struct ft_mr_failed_rec rec;

	memset(&rec, 0, sizeof(rec));
	rec.size = request->size;
	rec.access = request->access;
	rec.dmabuf = request->dmabuf;
	rec.err = abs(result);
	rec.pinned = pinned_pages << PAGE_SHIFT;
	rec.over_limit = is_over_limit(request, pinned_pages);
	if (rec.over_limit)
		rec.limit = rlimit(RLIMIT_MEMLOCK);
	ft_fill_process(FT_OWNER_OF(&rec), current);
	/* A request that is refused at first sight is never tied to its device. */
	trace_mr_failed(&rec, attrs->context ? attrs->context->device->name : "");
}

static bool always(struct ft_call *call)
{
	return true;
}

/* ibv_reg_mr(), whose command is still in the program's memory. */
static void command_returns(const struct ft_call *call, long result)
{
	const struct uverbs_attr_bundle *attrs = (void *)call->args[0];
	struct ib_uverbs_reg_mr command;

	if (!(int)result || attrs->ucore.inlen < sizeof(command) ||
	    copy_from_user_nofault(&command, attrs->ucore.inbuf, sizeof(command)))
		return;
	record(attrs, &(struct request_for_mr){ command.start, command.length, command.access_flags },
	       result);
}

#ifdef FT_HAVE_REG_DMABUF_MR

/* A number among a method's attributes, or 0. One of up to eight bytes is held in place. */
static u64 attribute(const struct uverbs_attr_bundle *attrs, u16 id)
{
	const struct uverbs_attr *attr = uverbs_attr_get(attrs, id);

	if (IS_ERR(attr))
		return 0;
	return attr->ptr_attr.len == sizeof(u32) ? ft_host32(&attr->ptr_attr.data) :
	       attr->ptr_attr.len == sizeof(u64) ? attr->ptr_attr.data : 0;
}

/* ibv_reg_dmabuf_mr(), which registers a GPU's memory. */
static void dmabuf_method_returns(const struct ft_call *call, long result)
{
	const struct uverbs_attr_bundle *attrs = (void *)call->args[0];

	if ((int)result)
		record(attrs, &(struct request_for_mr){
			.size = attribute(attrs, UVERBS_ATTR_REG_DMABUF_MR_LENGTH),
			.access = attribute(attrs, UVERBS_ATTR_REG_DMABUF_MR_ACCESS_FLAGS),
			.dmabuf = true,
		}, result);
}

#endif

#ifdef FT_HAVE_REG_MR_METHOD

/* ibv_reg_mr_ex(), which registers either kind. */
static void method_returns(const struct ft_call *call, long result)
{
	const struct uverbs_attr_bundle *attrs = (void *)call->args[0];

	if ((int)result)
		record(attrs, &(struct request_for_mr){
			.start = attribute(attrs, UVERBS_ATTR_REG_MR_ADDR),
			.size = attribute(attrs, UVERBS_ATTR_REG_MR_LENGTH),
			.access = attribute(attrs, UVERBS_ATTR_REG_MR_ACCESS_FLAGS),
			.dmabuf = uverbs_attr_is_valid(attrs, UVERBS_ATTR_REG_MR_FD),
		}, result);
}

#endif

#define HANDLER(function, at_return)							\
	FT_RETURN_TAP(ib_uverbs, function, always, at_return, FT_READS_IB_CORE)

static struct ft_tap taps[] = {
	HANDLER(ib_uverbs_reg_mr, command_returns),
#ifdef FT_HAVE_REG_DMABUF_MR
	HANDLER(ib_uverbs_handler_UVERBS_METHOD_REG_DMABUF_MR, dmabuf_method_returns),
#endif
#ifdef FT_HAVE_REG_MR_METHOD
	HANDLER(ib_uverbs_handler_UVERBS_METHOD_REG_MR, method_returns),
#endif
};

struct ft_source ft_mr_source = { FT_TAPS(taps) };
