// SPDX-License-Identifier: GPL-2.0
/* The events of wasted polls, and the drivers' calls that feed them. */
#include <linux/export.h>

#include "core/source.h"
#include "hfi_trace/poll/record.h"

DEFINE_STATIC_KEY_FALSE(fieldtrace_poll_key);
EXPORT_SYMBOL_GPL(fieldtrace_poll_key);

u32 ft_poll_epoch = 1;

FT_SOURCE_CALLBACKS(poll)

/* Open spans begin again, so that none lacks its first event. */
static int begin_reg(void)
{
	WRITE_ONCE(ft_poll_epoch, ft_poll_epoch + 1 ?: 1);
	return poll_reg();
}

static int end_reg(void)
{
	return atomic_read(&ft_poll_source.users) ? poll_reg() : begin_reg();
}

#define CREATE_TRACE_POINTS
#include "hfi_trace/poll/events.h"

static struct ft_hook hooks[] = {
	FT_HOOK_WITH_TAIL(poll_idle_begin, &ft_type_poll_idle_begin, poll_idle_begin, queue, dev),
	FT_HOOK_WITH_TAIL(poll_idle_end, &ft_type_poll_idle_end, poll_idle_end, lag_ns, dev),
	FT_HOOK(poll_overflow, &ft_type_poll_overflow, poll_overflow, missed),
};

void ft_hook_polls(void)
{
	ft_hook_events(hooks, ARRAY_SIZE(hooks));
}

void ft_span_begin(struct fieldtrace_queue *poll, enum ft_poll_kind kind, u64 now)
{
	u32 epoch = READ_ONCE(ft_poll_epoch);
	struct ft_poll_begin_rec rec;

	poll->partial = poll->epoch != epoch;
	poll->epoch = epoch;
	poll->polls = 1;
	poll->since = now;

	memset(&rec, 0, sizeof(rec));
	rec.queue = poll->queue;
	rec.kind = kind;
	rec.partial = poll->partial;
	trace_poll_idle_begin(&rec, poll->dev ?: "");
}

void ft_span_end(struct fieldtrace_queue *poll, enum ft_poll_kind kind, enum ft_poll_cause cause,
		 u64 end, u64 now)
{
	struct ft_poll_end_rec rec;

	memset(&rec, 0, sizeof(rec));
	rec.queue = poll->queue;
	rec.kind = kind;
	rec.partial = poll->partial;
	rec.cause = cause;
	rec.duration_ns = ft_span_length(poll->since, end);
	rec.lag_ns = ft_span_length(end, now);
	rec.polls = poll->polls;
	trace_poll_idle_end(&rec, poll->dev ?: "");
	ft_span_clear(poll);
}

void ft_polls_missed(u64 count)
{
	struct ft_poll_overflow_rec rec = { .missed = count };

	trace_poll_overflow(&rec);
}

/* Out of line, so that a poll that changes nothing saves no register. */
static noinline void begin(struct fieldtrace_queue *poll)
{
	ft_span_begin(poll, FT_POLL_DRIVER, ft_poll_clock());
}

static noinline void end(struct fieldtrace_queue *poll, enum ft_poll_cause cause)
{
	u64 now = ft_poll_clock();

	ft_span_end(poll, FT_POLL_DRIVER, cause, now, now);
}

void fieldtrace_do_poll(struct fieldtrace_queue *poll, int work)
{
	switch (ft_span_step(ft_span_is_open(poll), work)) {
	case FT_SPAN_BUSY:
		ft_span_clear(poll);
		break;
	case FT_SPAN_BEGIN:
		begin(poll);
		break;
	case FT_SPAN_COUNT:
		poll->polls++;
		break;
	case FT_SPAN_END:
		end(poll, FT_POLL_WORK);
		break;
	}
}
EXPORT_SYMBOL_GPL(fieldtrace_do_poll);

void fieldtrace_do_poll_stop(struct fieldtrace_queue *poll)
{
	ft_span_is_open(poll) ? end(poll, FT_POLL_STOP) : ft_span_clear(poll);
}
EXPORT_SYMBOL_GPL(fieldtrace_do_poll_stop);
