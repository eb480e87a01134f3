/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM mad_decode

#if !defined(FIELDTRACE_MAD_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define FIELDTRACE_MAD_EVENTS_H

#include <linux/tracepoint.h>

#include "core/trace.h"
#include "mad_decode/fields.h"

/* @len is ft_dev_len(@name), which a MAD's two events share. */
DECLARE_EVENT_CLASS(mad,
	TP_PROTO(const struct ft_mad_rec *rec, const char *name, size_t len),
	TP_ARGS(rec, name, len),
	TP_STRUCT__entry(FT_ENTRY(FT_MAD_REC) FT_DEV_ENTRY_OF_LEN(len)),
	TP_fast_assign(FT_ASSIGN_WITH_DEV(tid, rec, name);),
	TP_printk("[%s]" FT_FORMAT(FT_MAD_REC), __get_str(dev) FT_ARGS(FT_MAD_REC))
);

#define FT_MAD_EVENT(event)							\
	DEFINE_EVENT_FN(mad, event,						\
			TP_PROTO(const struct ft_mad_rec *rec, const char *name, size_t len),	\
			TP_ARGS(rec, name, len), mad_reg, mad_unreg)

FT_MAD_EVENT(mad_send);
FT_MAD_EVENT(mad_recv);

#define FT_DETAIL_EVENT(event, class, attr, attr_name, TABLE)			\
	TRACE_EVENT_FN(event,							\
		TP_PROTO(const struct ft_##event##_rec *rec, const char *name, size_t len),	\
		TP_ARGS(rec, name, len),					\
		TP_STRUCT__entry(FT_ENTRY(FT_MAD_OWNER) FT_ENTRY(TABLE) FT_DEV_ENTRY_OF_LEN(len)), \
		TP_fast_assign(FT_ASSIGN_WITH_DEV(tid, rec, name);),		\
		TP_printk("[%s]" FT_FORMAT(FT_MAD_OWNER) FT_FORMAT(TABLE),	\
			  __get_str(dev) FT_ARGS(FT_MAD_OWNER) FT_ARGS(TABLE)),	\
		mad_reg, mad_unreg);

FT_MAD_DETAILS(FT_DETAIL_EVENT)

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH mad_decode
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
