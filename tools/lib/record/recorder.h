/* SPDX-License-Identifier: GPL-2.0 */
/* The events that "fieldtrace record" and "watch" add to a trace themselves, as markers. */
#ifndef FIELDTRACE_RECORDER_H
#define FIELDTRACE_RECORDER_H

#include <fieldtrace/table.h>

#define FT_COUNTER_NAME_SIZE	48

/*
 * A counter that was read twice, interval_ns apart, and had risen by change to
 * value. The tail is the RDMA device's name. Port 0 is the device as a whole.
 */
#define FT_PORT_COUNTER(F, P, A, r)						\
	F(r, port,	  u32,	FT_BY_CODE, 32,	DEC)				\
	A(r, counter,	  char,	FT_COUNTER_NAME_SIZE, FT_BY_CODE, TEXT)		\
	F(r, change,	  u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, value,	  u64,	FT_BY_CODE, 64,	DEC)				\
	F(r, interval_ns, u64,	FT_BY_CODE, 64,	DEC)

enum ft_recorder_phase { FT_RECORDER_START, FT_RECORDER_RUNNING, FT_RECORDER_STOP };

/* The recorder was listening at this time, so the silence up to it is real. */
#define FT_RECORDER(F, P, A, r)							\
	F(r, phase,	  u8,	FT_BY_CODE, 8,	DEC, .names = &phase_names)

struct ft_port_counter_rec { FT_STRUCT(FT_PORT_COUNTER) };
struct ft_recorder_rec { FT_STRUCT(FT_RECORDER) };

extern const struct ft_type ft_type_port_counter, ft_type_recorder;

#endif
