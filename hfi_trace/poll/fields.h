/* SPDX-License-Identifier: GPL-2.0 */
/* The records of wasted polls. A span's tail is the name of its device. */
#ifndef FIELDTRACE_POLL_FIELDS_H
#define FIELDTRACE_POLL_FIELDS_H

#include <fieldtrace/table.h>

/* Recordings hold these numbers. The last three are programs': see user.h. */
enum ft_poll_kind {
	FT_POLL_DRIVER, FT_POLL_NAPI, FT_POLL_CQ, FT_POLL_USER, FT_POLL_DPDK, FT_POLL_VERBS,
};

enum ft_poll_cause { FT_POLL_WORK, FT_POLL_STOP, FT_POLL_GAP };

/* partial: the span may have begun before tracing did. */
#define FT_POLL_BEGIN(F, P, A, r)						\
	F(r, queue,	  u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, kind,	  u8,	FT_BY_CODE, 8,	DEC, .names = &ft_poll_kind_names)	\
	F(r, partial,	  u8,	FT_BY_CODE, 1,	DEC)

/* lag_ns: how long before this event the span ended; a gap is noticed late. */
#define FT_POLL_END(F, P, A, r)							\
	F(r, lag_ns,	  u64,	FT_BY_CODE, 64,	DEC, .when = FT_HIDDEN)		\
	FT_POLL_BEGIN(F, P, A, r)						\
	F(r, cause,	  u8,	FT_BY_CODE, 8,	DEC, .names = &cause_names)	\
	F(r, duration_ns, u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, polls,	  u64,	FT_BY_CODE, 64,	DEC)				\
	P(r, lag_ns,	  lag_ns, 0,	    64,	DEC, .when = FT_IF_SET)

/* missed: stock polls that found no place in the table since the last such event. */
#define FT_POLL_OVERFLOW(F, P, A, r)						\
	F(r, missed,	  u64,	FT_BY_CODE, 64,	DEC)

struct ft_poll_begin_rec { FT_STRUCT(FT_POLL_BEGIN) };
struct ft_poll_end_rec { FT_STRUCT(FT_POLL_END) };
struct ft_poll_overflow_rec { FT_STRUCT(FT_POLL_OVERFLOW) };

extern const struct ft_names ft_poll_kind_names;
extern const struct ft_type ft_type_poll_idle_begin, ft_type_poll_idle_end, ft_type_poll_overflow;

#endif
