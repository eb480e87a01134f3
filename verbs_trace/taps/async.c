// SPDX-License-Identifier: GPL-2.0
/*
 * Asynchronous events on a stock kernel. A driver gives those of a port or a
 * device to ib_core. Those of a QP, CQ, SRQ or WQ it gives straight to the
 * handler that the object's owner chose, so the taps are on those handlers.
 */
#include "core/source.h"
#include "verbs_trace/events.h"
#include "verbs_trace/taps/owner.h"

static void record(void *arg)
{
	const struct ib_event *event = arg;
	struct ft_async_event_rec rec;
	struct ft_verbs_owner *owner = FT_OWNER_OF(&rec);

	memset(&rec, 0, sizeof(rec));
	rec.event_type = event->event;
	/* The type says which member of element is set. One of a later kernel gets none. */
	switch (rec.event_type) {
	case IB_EVENT_PORT_ACTIVE:
	case IB_EVENT_PORT_ERR:
	case IB_EVENT_LID_CHANGE:
	case IB_EVENT_PKEY_CHANGE:
	case IB_EVENT_SM_CHANGE:
	case IB_EVENT_CLIENT_REREGISTER:
	case IB_EVENT_GID_CHANGE:
		rec.port = event->element.port_num;
		break;
	case IB_EVENT_CQ_ERR:
		ft_fill_owner(owner, &event->element.cq->res);
		break;
	case IB_EVENT_SRQ_ERR:
	case IB_EVENT_SRQ_LIMIT_REACHED:
		if (event->element.srq->pd)
			ft_fill_owner(owner, &event->element.srq->pd->res);
		break;
	case IB_EVENT_WQ_FATAL:
		ft_fill_owner(owner, &event->element.wq->pd->res);
		break;
	default:
		if (ft_async_has_qp(rec.event_type))
			ft_fill_qp(FT_QP_OF(&rec), owner, event->element.qp);
	}
	trace_async_event(&rec, event->device ? event->device->name : "");
}

FT_ASSERT_PROTOTYPE(ib_dispatch_event, void (const struct ib_event *));

/*
 * ib_core passes on what drivers dispatched, which is recorded already. It also
 * keeps the GID table of a RoCE port, and announces changes to that only here.
 */
static void on_passed_to_clients(void *arg)
{
	const struct ib_event *event = arg;

	if (event->event == IB_EVENT_GID_CHANGE)
		record(arg);
}

/* Every handler is a void (struct ib_event *, void *context). */
#define HANDLER(module, function)	FT_ENTRY_TAP(module, function, record, FT_READS_IB_CORE)

#ifdef FT_HAVE_QP_REGISTERED_EVENT_HANDLER

/* ib_core calls every QP's handler from one of its own. A program's is tapped itself. */
static void on_any_qp_event(void *arg)
{
	const struct ib_event *event = arg;

	if (!event->element.qp->uobject)
		record(arg);
}

#define KERNEL_QP_TAPS	FT_ENTRY_TAP(ib_core, __ib_qp_event_handler, on_any_qp_event, FT_READS_IB_CORE)

#else

#define KERNEL_QP_TAPS									\
	HANDLER(ib_iser, iser_qp_event_callback), HANDLER(ib_isert, isert_qp_event_callback), \
	HANDLER(ib_srp, srp_qp_event), HANDLER(ib_srpt, srpt_qp_event),			\
	HANDLER(nvme_rdma, nvme_rdma_qp_event), HANDLER(nvmet_rdma, nvmet_rdma_qp_event), \
	HANDLER(rds_rdma, rds_ib_qp_event_handler), HANDLER(rpcrdma, qp_event_handler),	\
	HANDLER(smc, smc_ib_qp_event_handler)

#endif

static struct ft_tap taps[] = {
	HANDLER(ib_core, ib_dispatch_event),
	FT_ENTRY_TAP(ib_core, ib_dispatch_event_clients, on_passed_to_clients, FT_READS_IB_CORE),
	HANDLER(ib_uverbs, ib_uverbs_qp_event_handler),
	HANDLER(ib_uverbs, ib_uverbs_cq_event_handler),
	HANDLER(ib_uverbs, ib_uverbs_srq_event_handler),
	HANDLER(ib_uverbs, ib_uverbs_wq_event_handler),
	KERNEL_QP_TAPS,
};

struct ft_source ft_async_source = { FT_TAPS(taps) };
