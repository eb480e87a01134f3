// SPDX-License-Identifier: GPL-2.0
/* A tracepoint and two functions that share only their names with what the taps attach to. */
#include <linux/module.h>

#define CREATE_TRACE_POINTS
#include "namesakes_events.h"

/* Being used keeps each under its own name, where the optimiser would make a clone. */
static __used noinline long rxe_rcv(long number)
{
	return number + jiffies;
}

static __used noinline long i915_perf_read(long number)
{
	return number - jiffies;
}

/* Reading the parameter calls each with what is no pointer, and says if the tracepoint is probed. */
static int call_all(char *buffer, const struct kernel_param *param)
{
	trace_ib_mad_recv_done_handler(rxe_rcv(1) + i915_perf_read(1), 2);
	return scnprintf(buffer, PAGE_SIZE, "%d\n", trace_ib_mad_recv_done_handler_enabled());
}
module_param_call(probed, NULL, call_all, NULL, 0400);

MODULE_DESCRIPTION("Namesakes of what fieldtrace taps");
MODULE_LICENSE("GPL");
