// SPDX-License-Identifier: GPL-2.0
#include <sys/resource.h>

#include "hfi_trace/poll/rule.h"
#include "tools/poll/spans.h"

/* The clock is read at this empty poll of a span, and from then on at every so many. */
#define FIRST_READING	16
#define READING_POLLS	256

/* A thread that runs for longer than this between polls is doing something else. */
#define OTHER_WORK_US	1000

/* How old, in long spans, the thread's usage may be when a span is first looked at. */
#define USAGE_AGE	10

static bool is_hooked(const struct poll_slot *slot)
{
	return slot->identity.kind != FT_POLL_USER;
}

static u64 in_microseconds(u64 ticks)
{
	return ticks * (LONG_SPAN_NS / 1000) / (process.clock.long_span ?: 1);
}

static void note_usage(struct poll_slot *slot, u64 now)
{
	struct rusage usage = {};

	getrusage(RUSAGE_THREAD, &usage);
	slot->usage = (struct poll_usage){
		.time = now, .sleeps = usage.ru_nvcsw,
		.cpu_us = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000ULL +
			  usage.ru_utime.tv_usec + usage.ru_stime.tv_usec,
	};
}

/*
 * Whether a hooked thread left off polling at some time since slot->seen. Being
 * preempted is not leaving off: the thread would have spun, had it been let.
 */
static bool left_off(struct poll_slot *slot, u64 now)
{
	bool first_look = slot->seen == slot->since;
	u64 stretch = ft_span_length(slot->seen, now);
	u64 polls = slot->counts.polls - (first_look ? slot->polls_before + 1 : slot->polls_seen);
	struct poll_usage before = slot->usage;
	u64 off_cpu_us;

	if (stretch < process.clock.long_span) {
		/* Or a sleep from before this span would be held against a later stretch of it. */
		if (first_look && now - before.time > (u64)USAGE_AGE * process.clock.long_span)
			note_usage(slot, now);
		return false;
	}
	note_usage(slot, now);
	if (slot->usage.sleeps != before.sleeps)
		return true;
	off_cpu_us = ft_span_length(slot->usage.cpu_us - before.cpu_us, in_microseconds(now - before.time));
	return ft_span_length(off_cpu_us, in_microseconds(stretch)) > (polls + 1) * OTHER_WORK_US;
}

static __always_inline void begin(struct poll_slot *slot, u64 now)
{
	u64 polls = slot->counts.polls;

	POKE(slot->polls_before, polls);
	POKE(slot->counts.polls, polls + 1);
	slot->counts.due = polls + FIRST_READING;
	POKE(slot->seen, now);
	RELEASE(slot->since, now);
}

/* Returns the span's polls. */
static __always_inline u64 close_span(struct poll_slot *slot)
{
	slot->counts.due = FIELDTRACE_NO_SPAN;
	POKE(slot->since, 0);
	return slot->counts.polls - slot->polls_before;
}

static __always_inline void add_up(struct poll_slot *slot, u64 ticks, u64 polls)
{
	POKE(slot->sums.spans, slot->sums.spans + 1);
	POKE(slot->sums.ticks, slot->sums.ticks + ticks);
	POKE(slot->sums.polls, slot->sums.polls + polls);
}

/* If the ring is full, a long span is added up like a short one, so no time is lost. */
static void end_at(struct poll_slot *slot, enum ft_poll_cause cause, u64 time)
{
	struct poll_entry entry = { .kind = ENTRY_SPAN, .code = cause, .span.end = time };
	u64 ticks = ft_span_length(slot->since, time);

	entry.span.since = slot->since;
	entry.span.polls = close_span(slot);
	if (ticks < process.clock.long_span || !slot_push(slot, &entry, false))
		add_up(slot, ticks, entry.span.polls);
}

static noinline void end_carefully(struct poll_slot *slot, enum ft_poll_cause cause, u64 now)
{
	if (is_hooked(slot) && (slot->armed || left_off(slot, now)))
		end_at(slot, FT_POLL_GAP, slot->seen);
	else
		end_at(slot, cause, now);
}

/* A busy program does this millions of times a second, so the usual case makes no call. */
static __always_inline void end(struct poll_slot *slot, enum ft_poll_cause cause, u64 now)
{
	u64 ticks = now - slot->since;

	if (likely(ticks < process.clock.long_span && !slot->armed))
		add_up(slot, ticks, close_span(slot));
	else
		end_carefully(slot, cause, now);
}

static noinline void take_reading(struct fieldtrace_queue *poll, struct poll_slot *slot, u64 now)
{
	/* One that polls this often without a completion is spinning, whatever it asked for. */
	slot->armed = false;
	if (is_hooked(slot) && slot->identity.thread != process_thread()) {
		end_at(slot, FT_POLL_GAP, slot->seen);
		slot_park(poll);
		fieldtrace_do_poll(poll, 0);
	} else if (is_hooked(slot) && left_off(slot, now)) {
		end_at(slot, FT_POLL_GAP, slot->seen);
		begin(slot, now);
	} else {
		POKE(slot->counts.polls, slot->counts.polls + 1);
		slot->polls_seen = slot->counts.polls;
		slot->counts.due = slot->counts.polls + READING_POLLS;
		POKE(slot->seen, now);
	}
}

static __always_inline void step(struct fieldtrace_queue *poll, struct poll_slot *slot, int work, u64 now)
{
	switch (ft_span_step(slot->counts.due != FIELDTRACE_NO_SPAN, work)) {
	case FT_SPAN_BUSY:
		break;
	case FT_SPAN_BEGIN:
		begin(slot, now);
		break;
	case FT_SPAN_COUNT:
		take_reading(poll, slot, now);
		break;
	case FT_SPAN_END:
		end(slot, FT_POLL_WORK, now);
		break;
	}
}

/* NULL if there is none to be had. */
static struct poll_slot *find_slot(struct fieldtrace_queue *poll)
{
	struct poll_slot *slot = slot_of(poll);

	if (slot)
		return slot;
	slot = slot_take(poll);
	if (slot && is_hooked(slot))
		note_usage(slot, read_ticks(&process.clock));
	return slot;
}

static noinline void step_slowly(struct fieldtrace_queue *poll, int work)
{
	struct poll_slot *slot = find_slot(poll);

	if (slot)
		step(poll, slot, work, read_ticks(&process.clock));
}

EXPORTED void fieldtrace_do_poll(struct fieldtrace_queue *poll, int work)
{
	struct poll_slot *slot = slot_of(poll);

	/* Apart, because a path that calls nothing saves no register. */
	if (likely(slot && process.clock.counts_cycles))
		step(poll, slot, work, read_ticks(&process.clock));
	else
		step_slowly(poll, work);
}

EXPORTED void fieldtrace_poll_stop(struct fieldtrace_queue *poll)
{
	struct poll_slot *slot = poll->counts ? slot_of(poll) : NULL;

	if (slot && slot->since)
		end(slot, FT_POLL_STOP, read_ticks(&process.clock));
	slot_park(poll);
}

void spans_arm(struct fieldtrace_queue *poll)
{
	struct poll_slot *slot = find_slot(poll);

	if (!slot)
		return;
	if (slot->since)
		end(slot, FT_POLL_STOP, read_ticks(&process.clock));
	slot->armed = true;
}

void spans_init(struct fieldtrace_queue *poll, enum ft_poll_kind kind, const char *dev, u32 queue)
{
	*poll = (struct fieldtrace_queue){ .dev = dev, .queue = queue, .kind = kind };
	slot_forget(poll);
}

EXPORTED void fieldtrace_poll_init(struct fieldtrace_queue *poll, const char *dev, uint32_t queue)
{
	spans_init(poll, FT_POLL_USER, dev, queue);
	if (!process_attach())
		poll->counts = NULL;
}
