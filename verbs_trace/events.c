// SPDX-License-Identifier: GPL-2.0
/*
 * The verbs events. They have four sources, in taps/, so that tracing the rare
 * events puts nothing on the path of completions.
 */
#include "core/source.h"

FT_SOURCE_CALLBACKS(qp)
FT_SOURCE_CALLBACKS(async)
FT_SOURCE_CALLBACKS(completion)
FT_SOURCE_CALLBACKS(mr)

#define CREATE_TRACE_POINTS
#include "verbs_trace/events.h"

#define HOOK(event, first)	FT_HOOK_WITH_TAIL(event, &ft_type_##event, event, first, dev)

static struct ft_hook hooks[] = {
	HOOK(qp_create, port),
	HOOK(qp_modify, duration_ns),
	HOOK(qp_destroy, port),
	HOOK(async_event, event_type),
	HOOK(completion_error, lag_ns),
	HOOK(mr_failed, size),
};

void ft_hook_verbs(void)
{
	ft_hook_events(hooks, ARRAY_SIZE(hooks));
}
