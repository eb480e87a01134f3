/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM namesakes

#if !defined(NAMESAKES_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define NAMESAKES_EVENTS_H

#include <linux/tracepoint.h>

TRACE_EVENT(ib_mad_recv_done_handler,
	TP_PROTO(long first, long second),
	TP_ARGS(first, second),
	TP_STRUCT__entry(__field(long, sum)),
	TP_fast_assign(__entry->sum = first + second;),
	TP_printk("%ld", __entry->sum)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH tools/testing/modules
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE namesakes_events
#include <trace/define_trace.h>
