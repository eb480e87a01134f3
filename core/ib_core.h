/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ib_core's structs and the declarations of its tracepoints, for the taps that
 * say FT_READS_IB_CORE. Not for a file that defines CREATE_TRACE_POINTS.
 */
#ifndef FIELDTRACE_IB_CORE_H
#define FIELDTRACE_IB_CORE_H

#include <rdma/ib_mad.h>
#include <rdma/ib_verbs.h>

#include "generated/rdma-features.h"

/* ib_mad.h is written for ib_core's mad.c, which declares these and defines one function. */
struct ib_mad_agent_private;
struct ib_mad_qp_info;
struct ib_mad_send_wr_private;
struct ib_smp;
struct opa_smp;
struct trace_event_raw_ib_mad_send_template;

static inline void create_mad_addr_info(struct ib_mad_send_wr_private *wr,
					struct ib_mad_qp_info *qp_info,
					struct trace_event_raw_ib_mad_send_template *entry)
{
}

#include <trace/events/ib_mad.h>
#include <trace/events/rdma_core.h>

#endif
