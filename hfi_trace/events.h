/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM hfi_trace

#if !defined(FIELDTRACE_HFI_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define FIELDTRACE_HFI_EVENTS_H

#include <linux/tracepoint.h>

#include "core/trace.h"
#include "hfi_trace/decode.h"

#define FT_OPCODE_SYMBOL(op, name, set)	FT_AND({ op, #name })
#define FT_FMT_OPCODE(key, l)		FT_FMT_HEX2(key, l) ",%s"
#define FT_ARG_OPCODE(field, n)		FT_AND(field, FT_SYMBOLIC(field FT_OPCODES(FT_OPCODE_SYMBOL)))

#define FT_LINK_SYMBOL(link, name)	FT_AND({ link, #name })
#define FT_FMT_LINK			FT_FMT_TEXT
#define FT_ARG_LINK(field, n)		FT_AND(FT_SYMBOLIC(field FT_LINKS(FT_LINK_SYMBOL)))

#define FT_PACKET_EVENT(class, event, source)					\
	DEFINE_EVENT_FN(class, event, TP_PROTO(const struct ft_packet *packet), TP_ARGS(packet), \
			source##_reg, source##_unreg)

/* The input and the output event of a class. */
#define FT_PACKET_EVENTS(class, TABLE, source)					\
	DECLARE_EVENT_CLASS(packet_##class,					\
		TP_PROTO(const struct ft_packet *packet),			\
		TP_ARGS(packet),						\
		TP_STRUCT__entry(						\
			FT_ENTRY(TABLE)						\
			__dynamic_array(u8, ext, ft_packet_tail_len(packet))	\
		),								\
		TP_fast_assign(							\
			ft_fill_##class((void *)__entry + offsetof(typeof(*__entry), op),	\
					__get_dynamic_array(ext), packet);	\
		),								\
		TP_printk("[%s]" FT_FORMAT(TABLE) " ext:%s",			\
			  __entry->dev FT_ARGS(TABLE),				\
			  __print_hex_str(__get_dynamic_array(ext),		\
					  __get_dynamic_array_len(ext)))	\
	);									\
	FT_PACKET_EVENT(packet_##class, input_##class##hdr, source);		\
	FT_PACKET_EVENT(packet_##class, output_##class##hdr, source)

FT_PACKET_EVENTS(ib, FT_IB_REC, ib);
FT_PACKET_EVENTS(16b, FT_16B_REC, ib);
FT_PACKET_EVENTS(roce, FT_ROCE_REC, roce);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH hfi_trace
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
