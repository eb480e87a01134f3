/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of programs' wasted polls, which only user space writes. A span's
 * record begins with the module's, so code that reads one reads both.
 */
#ifndef FIELDTRACE_POLL_USER_H
#define FIELDTRACE_POLL_USER_H

#include "hfi_trace/poll/fields.h"

/* The process, and the ID and name of the thread that polled. */
#define FT_POLLER(F, P, A, r)							\
	F(r, pid,	  u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, thread,	  u32,	FT_BY_CODE, 32,	DEC)				\
	A(r, comm,	  char,	FT_COMM_SIZE, FT_BY_CODE, TEXT)

/* lag_ns: how long before this event the span began. */
#define FT_USER_POLL_BEGIN(F, P, A, r)						\
	FT_POLL_BEGIN(F, P, A, r)						\
	F(r, lag_ns,	  u64,	FT_BY_CODE, 64,	DEC, .when = FT_IF_SET)		\
	FT_POLLER(F, P, A, r)

#define FT_USER_POLL_END(F, P, A, r)						\
	FT_POLL_END(F, P, A, r)							\
	FT_POLLER(F, P, A, r)

/*
 * The sum of the spans that have no events of their own, in the interval_ns that
 * ended lag_ns before this event. A queue's first and last events are totals,
 * even if they are zero, so they say for how long it was polled.
 * last: polling stopped at the interval's end.
 */
#define FT_USER_POLL_TOTAL(F, P, A, r)						\
	F(r, queue,	  u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, kind,	  u8,	FT_BY_CODE, 8,	DEC, .names = &ft_poll_kind_names)	\
	F(r, spans,	  u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, duration_ns, u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, polls,	  u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, interval_ns, u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, last,	  u8,	FT_BY_CODE, 1,	DEC, .when = FT_IF_SET)		\
	F(r, lag_ns,	  u64,	FT_BY_CODE, 64,	DEC, .when = FT_IF_SET)		\
	FT_POLLER(F, P, A, r)

struct ft_user_poll_begin_rec { FT_STRUCT(FT_USER_POLL_BEGIN) };
struct ft_user_poll_end_rec { FT_STRUCT(FT_USER_POLL_END) };
struct ft_poll_total_rec { FT_STRUCT(FT_USER_POLL_TOTAL) };

extern const struct ft_type ft_user_poll_idle_begin, ft_user_poll_idle_end, ft_user_poll_idle_total;

#endif
