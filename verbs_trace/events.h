/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM verbs_trace

#if !defined(FIELDTRACE_VERBS_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define FIELDTRACE_VERBS_EVENTS_H

#include <linux/tracepoint.h>

#include "core/trace.h"
#include "verbs_trace/fields.h"

#define FT_VERBS_EVENT(event, TABLE, first, source)				\
	TRACE_EVENT_FN(event,							\
		TP_PROTO(const struct ft_##event##_rec *rec, const char *name),	\
		TP_ARGS(rec, name),						\
		TP_STRUCT__entry(FT_ENTRY(TABLE) FT_DEV_ENTRY(name)),		\
		TP_fast_assign(FT_ASSIGN_WITH_DEV(first, rec, name);),		\
		TP_printk("[%s]" FT_FORMAT(TABLE), __get_str(dev) FT_ARGS(TABLE)),	\
		source##_reg, source##_unreg)

FT_VERBS_EVENT(qp_create, FT_QP_CREATE, port, qp);
FT_VERBS_EVENT(qp_modify, FT_QP_MODIFY, duration_ns, qp);
FT_VERBS_EVENT(qp_destroy, FT_QP_DESTROY, port, qp);
FT_VERBS_EVENT(async_event, FT_ASYNC_EVENT, event_type, async);
FT_VERBS_EVENT(completion_error, FT_COMPLETION_ERROR, lag_ns, completion);
FT_VERBS_EVENT(mr_failed, FT_MR_FAILED, size, mr);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH verbs_trace
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
