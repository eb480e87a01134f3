// SPDX-License-Identifier: GPL-2.0
/*
 * The two places where this module reaches into struct trace_event_call: its
 * output function and its class's reg callback.
 */
#include "core/source.h"
#include "core/trace.h"

static enum print_line_t print_event(struct trace_iterator *iter, int flags,
				     struct trace_event *trace_event)
{
	const struct ft_hook *hook = container_of(trace_event->funcs, struct ft_hook, funcs);
	const void *entry = iter->ent;
	struct ft_event event = { .type = hook->type, .rec = entry + hook->rec_offset };
	char *line = iter->tmp_seq.buffer, *end;

	BUILD_BUG_ON(sizeof(iter->tmp_seq.buffer) < FT_LINE_MAX + NAME_MAX);

	if (hook->loc_offset) {
		u32 loc = *(const u32 *)(entry + hook->loc_offset);

		event.tail = entry + (loc & 0xffff);
		event.tail_len = loc >> 16;
	}
	/* trace_raw_output_prep() would spend a vsnprintf() on this. */
	end = ft_put_bytes(line, hook->type->name, strlen(hook->type->name));
	end = ft_render(ft_put_literal(end, ": "), &event);
	*end++ = '\n';
	trace_seq_putmem(&iter->seq, line, end - line);
	return trace_handle_return(&iter->seq);
}

/*
 * A tracepoint's own reg callback runs under tracepoints_mutex, where no tap
 * can attach. This one does not, and still runs before the enable returns.
 *
 * Only enabling may sync. Every caller enables with event_mutex and none of the
 * locks that attaching takes, but removing an enable_event or disable_event
 * command from set_ftrace_filter disables under ftrace_lock.
 */
static int reg_event(struct trace_event_call *call, enum trace_reg type, void *data)
{
	int err = trace_event_reg(call, type, data);

	if (type == TRACE_REG_REGISTER || ft_reg_is_perf_register(type))
		ft_sources_sync();
	return err;
}

void ft_hook_events(struct ft_hook *hooks, size_t count)
{
	for (struct ft_hook *hook = hooks; hook < hooks + count; hook++) {
		hook->funcs = *hook->call->event.funcs;
		hook->funcs.trace = print_event;
		/* The event is visible in tracefs already. */
		smp_store_release(&hook->call->event.funcs, &hook->funcs);
		WRITE_ONCE(hook->call->class->reg, reg_event);
	}
}
