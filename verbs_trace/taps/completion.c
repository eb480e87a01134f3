// SPDX-License-Identifier: GPL-2.0
/*
 * Failed completions of kernel users. ib_core's poller reports each batch that it
 * has fetched at the cq_poll tracepoint, before any of it is handed to its owner.
 */
#include <linux/uaccess.h>

#include "core/source.h"
#include "verbs_trace/events.h"
#include "verbs_trace/taps/owner.h"

/*
 * The softirq and workqueue pollers ask for 16 completions, which go into cq->wc.
 * ib_process_cq_direct() asks for at most this many, on any kind of CQ. They go
 * onto its stack, out of our reach, and cq->wc then holds an earlier batch.
 */
#define DIRECT_BATCH	8

/*
 * Not every driver removes a destroyed QP's completions, and an owner that does
 * not drain the QP may poll them afterwards. So the QP is read with care, and
 * named only if it still is one of this device's.
 */
static void fill_qp_if_alive(struct ft_completion_error_rec *rec, const struct ib_cq *cq,
			     const struct ib_qp *pointer)
{
	struct ib_qp qp;

	if (!pointer || copy_from_kernel_nofault(&qp, pointer, sizeof(qp)) ||
	    qp.device != cq->device || qp.real_qp != pointer)
		return;
	rec->port = qp.port;
	rec->qpn = qp.qp_num;
	rec->qp_type = qp.qp_type;
	ft_fill_module(FT_OWNER_OF(rec), qp.res.kern_name, qp.device, qp.pd);
}

/* Of a failed completion, only these members and wr_id are valid (IBA 11.4.2.1). */
static bool alike(const struct ib_wc *a, const struct ib_wc *b)
{
	return a->qp == b->qp && a->status == b->status && a->vendor_err == b->vendor_err;
}

static noinline void record_failures(const struct ib_cq *cq, const struct ib_wc *wc,
				     const struct ib_wc *end)
{
	while (wc < end) {
		const struct ib_wc *first = wc;
		struct ft_completion_error_rec rec;

		while (++wc < end && alike(first, wc))
			;
		if (first->status == IB_WC_SUCCESS)
			continue;
		memset(&rec, 0, sizeof(rec));
		rec.status = first->status;
		rec.vendor_err = first->vendor_err;
		rec.count = wc - first;
		fill_qp_if_alive(&rec, cq, first->qp);
		trace_completion_error(&rec, cq->device->name);
	}
}

static void on_cq_poll(void *unused, const struct ib_cq *cq, int requested, int found)
{
	const struct ib_wc *wc = cq->wc, *end = wc + found;

	if (requested <= DIRECT_BATCH)
		return;
	for (; wc < end; wc++)
		if (unlikely(wc->status != IB_WC_SUCCESS))
			return record_failures(cq, wc, end);
}

static struct ft_tap taps[] = {
	FT_TRACEPOINT_TAP(ib_core, cq_poll, on_cq_poll, FT_READS_IB_CORE),
};

struct ft_source ft_completion_source = { FT_TAPS(taps) };
