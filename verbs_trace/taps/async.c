// SPDX-License-Identifier: GPL-2.0
/*
 * Asynchronous events on a stock kernel. A driver gives those of a port or a
 * device to ib_core. Those of a QP, CQ, SRQ or WQ it gives straight to the
 * handler that the object's owner chose, so the taps are on those handlers.
 */
#include "core/source.h"
#include "verbs_trace/events.h"
#include "verbs_trace/taps/owner.h"

FT_ASSERT_NO_HOLE(struct ft_async_event_rec, FT_ASYNC_EVENT);

/*
 * event->element is a union, and drivers are not all strict about it: cxgb4 gives
 * a CQ's error to a QP's handler. So a member is followed only if the handler
 * that was called and the event's type both say that it is the one.
 */
static void record(const struct ib_event *event, struct ft_async_event_rec *rec)
{
	rec->event_type = event->event;
	trace_async_event(rec, event->device ? event->device->name : "");
}

static bool is_of_a_port(enum ib_event_type type)
{
	return (type >= IB_EVENT_PORT_ACTIVE && type <= IB_EVENT_SM_CHANGE) ||
	       type == IB_EVENT_CLIENT_REREGISTER || type == IB_EVENT_GID_CHANGE;
}

FT_ASSERT_PROTOTYPE(ib_dispatch_event, void (const struct ib_event *));

static void on_dispatch(void *arg)
{
	const struct ib_event *event = arg;
	struct ft_async_event_rec rec = {};

	if (is_of_a_port(event->event))
		rec.port = event->element.port_num;
	record(event, &rec);
}

/*
 * ib_core passes on what drivers dispatched, which is recorded already. It also
 * keeps the GID table of a RoCE port, and announces changes to that only here.
 */
static void on_passed_to_clients(void *arg)
{
	const struct ib_event *event = arg;

	if (event->event == IB_EVENT_GID_CHANGE)
		on_dispatch(arg);
}

static void on_qp_event(void *arg)
{
	const struct ib_event *event = arg;
	struct ft_async_event_rec rec = {};

	if (ft_async_has_qp(event->event))
		ft_fill_qp(FT_QP_OF(&rec), FT_OWNER_OF(&rec), event->element.qp);
	record(event, &rec);
}

static void on_cq_event(void *arg)
{
	const struct ib_event *event = arg;
	struct ft_async_event_rec rec = {};

	if (event->event == IB_EVENT_CQ_ERR)
		ft_fill_owner(FT_OWNER_OF(&rec), &event->element.cq->res);
	record(event, &rec);
}

/* An SRQ or a WQ belongs to the owner of its PD. */
static void on_receive_queue_event(void *arg)
{
	const struct ib_event *event = arg;
	struct ft_async_event_rec rec = {};
	const struct ib_pd *pd = NULL;

	if (event->event == IB_EVENT_SRQ_ERR || event->event == IB_EVENT_SRQ_LIMIT_REACHED)
		pd = event->element.srq->pd;
	else if (event->event == IB_EVENT_WQ_FATAL)
		pd = event->element.wq->pd;
	if (pd)
		ft_fill_owner(FT_OWNER_OF(&rec), &pd->res);
	record(event, &rec);
}

/* Every handler is a void (struct ib_event *, void *context). */
#define TAP(module, function, handler)	FT_ENTRY_TAP(module, function, handler, FT_READS_IB_CORE)

#ifdef FT_HAVE_QP_REGISTERED_EVENT_HANDLER

/* ib_core calls every QP's handler from one of its own. A program's is tapped itself. */
static void on_any_qp_event(void *arg)
{
	const struct ib_event *event = arg;

	if (ft_async_has_qp(event->event) && !event->element.qp->uobject)
		on_qp_event(arg);
}

#define KERNEL_QP_TAPS	TAP(ib_core, __ib_qp_event_handler, on_any_qp_event)

#else

#define HANDLER(module, function)	TAP(module, function, on_qp_event)
#define KERNEL_QP_TAPS									\
	HANDLER(ib_iser, iser_qp_event_callback), HANDLER(ib_isert, isert_qp_event_callback), \
	HANDLER(ib_srp, srp_qp_event), HANDLER(ib_srpt, srpt_qp_event),			\
	HANDLER(nvme_rdma, nvme_rdma_qp_event), HANDLER(nvmet_rdma, nvmet_rdma_qp_event), \
	HANDLER(rds_rdma, rds_ib_qp_event_handler), HANDLER(rpcrdma, qp_event_handler),	\
	HANDLER(smc, smc_ib_qp_event_handler)

#endif

static struct ft_tap taps[] = {
	TAP(ib_core, ib_dispatch_event, on_dispatch),
	TAP(ib_core, ib_dispatch_event_clients, on_passed_to_clients),
	TAP(ib_uverbs, ib_uverbs_qp_event_handler, on_qp_event),
	TAP(ib_uverbs, ib_uverbs_cq_event_handler, on_cq_event),
	TAP(ib_uverbs, ib_uverbs_srq_event_handler, on_receive_queue_event),
	TAP(ib_uverbs, ib_uverbs_wq_event_handler, on_receive_queue_event),
	KERNEL_QP_TAPS,
};

struct ft_source ft_async_source = { FT_TAPS(taps) };
