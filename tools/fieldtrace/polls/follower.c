// SPDX-License-Identifier: GPL-2.0
#include "hfi_trace/poll/rule.h"
#include "tools/fieldtrace/polls/follower.h"
#include "tools/lib/record/record.h"

#define TOTAL_INTERVAL_NS	50000000

/* A hooked queue that goes unpolled for this long has its span ended without its help. */
#define CEASED_NS		1000000000

/* The fields that every record has. */
#define OF_QUEUE(follower)							\
	.queue = (follower)->identity.queue, .kind = (follower)->identity.kind,	\
	.pid = (follower)->identity.pid, .thread = (follower)->identity.thread

static u64 later(u64 a, u64 b)
{
	return a + ft_span_length(a, b);
}

static bool is_hooked(const struct follower *follower)
{
	return follower->identity.kind != FT_POLL_USER;
}

/* @comm is @rec's own. */
static void tell(const struct follower *follower, const struct ft_type *type, const void *rec, char *comm)
{
	const char *dev = follower->identity.dev;

	memcpy(comm, follower->comm, FT_COMM_SIZE);
	follower->sink->put(follower->sink->context,
			    &(struct ft_event){ type, rec, (const u8 *)dev, strlen(dev) + 1 });
}

static void tell_begin(struct follower *follower, u64 start)
{
	struct ft_user_poll_begin_rec rec = { OF_QUEUE(follower), .lag_ns = ticks_age(follower->ticks, start) };

	follower->begun = start;
	tell(follower, &ft_user_poll_idle_begin, &rec, rec.comm);
}

static void tell_end(struct follower *follower, enum ft_poll_cause cause, u64 end, u64 polls)
{
	struct ft_user_poll_end_rec rec = {
		OF_QUEUE(follower), .cause = cause, .polls = polls,
		.duration_ns = ticks_to_ns(follower->ticks, ft_span_length(follower->begun, end)),
		.lag_ns = ticks_age(follower->ticks, end),
	};

	follower->begun = 0;
	follower->polls_told += polls;
	tell(follower, &ft_user_poll_idle_end, &rec, rec.comm);
}

static void tell_total(struct follower *follower, const struct poll_sums *sums, u64 end, bool last)
{
	/* A span is added up when it ends, and may have begun in an earlier interval. */
	u64 interval = later(ft_span_length(follower->interval_start, end), sums->ticks);
	struct ft_poll_total_rec rec = {
		OF_QUEUE(follower), .spans = sums->spans, .polls = sums->polls, .last = last,
		.duration_ns = ticks_to_ns(follower->ticks, sums->ticks),
		.interval_ns = ticks_to_ns(follower->ticks, interval),
		.lag_ns = ticks_age(follower->ticks, end),
	};

	follower->polls_told += sums->polls;
	tell(follower, &ft_user_poll_idle_total, &rec, rec.comm);
}

/* What the slot has added up since the last call. */
static struct poll_sums take_sums(struct follower *follower)
{
	struct poll_sums *sums = &follower->slot->sums, told = follower->sums_told;
	struct poll_sums now = { PEEK(sums->spans), PEEK(sums->ticks), PEEK(sums->polls) };

	follower->sums_told = now;
	return (struct poll_sums){ now.spans - told.spans, now.ticks - told.ticks, now.polls - told.polls };
}

/* Where the untold part of the span that began at @since starts. */
static u64 start_of(const struct follower *follower, u64 since)
{
	return since == follower->cut.since ? follower->cut.until : since;
}

static void tell_span(struct follower *follower, enum ft_poll_cause cause, u64 since, u64 end, u64 polls)
{
	if (since == follower->cut.since)
		polls -= follower->cut.polls;
	/* Nothing may be left of one that was cut. */
	if (!polls && end == start_of(follower, since))
		return;
	if (!follower->begun)
		tell_begin(follower, start_of(follower, since));
	tell_end(follower, cause, end, polls);
}

static void tell_failure(struct follower *follower, u64 count)
{
	const struct poll_entry *failure = &follower->failure;
	struct ft_completion_error_rec rec = {
		.qpn = failure->qpn, .status = failure->code, .vendor_err = failure->failure.vendor_err,
		.count = count, .pid = follower->identity.pid,
		.lag_ns = ticks_age(follower->ticks, failure->failure.time),
	};

	tell(follower, &ft_type_completion_error, &rec, rec.comm);
}

/* The latest failure had happened again, by the time that the slot's count was @repeats. */
static void tell_repeats(struct follower *follower, u64 repeats)
{
	if (repeats <= follower->repeats_told)
		return;
	tell_failure(follower, repeats - follower->repeats_told);
	follower->repeats_told = repeats;
}

static void tell_entry(struct follower *follower, const struct poll_entry *entry)
{
	if (entry->kind == ENTRY_SPAN) {
		tell_span(follower, entry->code, entry->span.since, entry->span.end, entry->span.polls);
		follower->latest_since = entry->span.since;
	} else {
		tell_repeats(follower, entry->failure.repeats);
		follower->failure = *entry;
		tell_failure(follower, 1);
	}
}

static void drain(struct follower *follower)
{
	struct poll_slot *slot = follower->slot;
	/* Read first, so that it counts no repeat of a failure that is not in the ring yet. */
	u64 repeats = ACQUIRE(slot->repeats);
	u32 head = ACQUIRE(slot->head);

	if (head - follower->tail > POLL_ENTRIES)
		follower->tail = head;
	for (; follower->tail != head; follower->tail++) {
		struct poll_entry entry = slot->entries[follower->tail % POLL_ENTRIES];

		RELEASE(slot->tail, follower->tail + 1);
		tell_entry(follower, &entry);
	}
	tell_repeats(follower, repeats);
}

/* A slot's open span, as far as its program has looked at the clock. */
struct open_span {
	u64 since;		/* 0 if there is none */
	u64 seen, polls;
};

/* Drains the ring too, so that no span before the open one is still untold. */
static struct open_span catch_up(struct follower *follower)
{
	struct poll_slot *slot = follower->slot;
	struct open_span span = { .since = ACQUIRE(slot->since) };

	span.seen = ACQUIRE(slot->seen);
	span.polls = ACQUIRE(slot->counts.polls) - ACQUIRE(slot->polls_before);
	if (span.since != PEEK(slot->since))
		span.since = 0;
	drain(follower);
	if (span.since == follower->latest_since)
		span.since = 0;
	return span;
}

static bool is_long(const struct follower *follower, u64 since, u64 end)
{
	return ft_span_length(start_of(follower, since), end) >= follower->ticks->clock.long_span;
}

static bool polls_have_ceased(struct follower *follower, u64 now)
{
	u64 polls = PEEK(follower->slot->counts.polls);

	if (polls != follower->polls) {
		follower->polls = polls;
		follower->polls_changed = now;
	}
	return ticks_to_ns(follower->ticks, ft_span_length(follower->polls_changed, now)) >= CEASED_NS;
}

void follower_start(struct follower *follower, struct poll_slot *slot, const struct ticks *ticks,
		    const struct event_sink *sink)
{
	*follower = (struct follower){
		.slot = slot, .ticks = ticks, .sink = sink, .identity = slot->identity,
		.interval_start = slot->first, .polls_changed = slot->first,
	};
	follower->identity.dev[sizeof(follower->identity.dev) - 1] = '\0';
	/* No program may pass for the kernel. */
	if (follower->identity.kind != FT_POLL_DPDK && follower->identity.kind != FT_POLL_VERBS)
		follower->identity.kind = FT_POLL_USER;
	memcpy(follower->comm, slot->comm, sizeof(follower->comm) - 1);
	tell_total(follower, &(struct poll_sums){}, follower->interval_start, false);
}

void follower_sweep(struct follower *follower, u64 until)
{
	struct open_span span = catch_up(follower);
	bool ceased = polls_have_ceased(follower, until);

	/* Its program has seen that it is long, so it is sure to end in the ring. */
	if (span.since && !follower->begun && is_long(follower, span.since, span.seen))
		tell_begin(follower, start_of(follower, span.since));
	if (span.since && follower->begun && ceased && is_hooked(follower)) {
		tell_span(follower, FT_POLL_GAP, span.since, span.seen, span.polls);
		follower->cut = (typeof(follower->cut)){ span.since, span.seen, span.polls };
	}
	if (ticks_to_ns(follower->ticks, ft_span_length(follower->interval_start, until)) >= TOTAL_INTERVAL_NS) {
		struct poll_sums sums = take_sums(follower);

		if (sums.spans || sums.ticks || sums.polls)
			tell_total(follower, &sums, until, false);
		follower->interval_start = until;
	}
}

void follower_finish(struct follower *follower, u64 end)
{
	/* Sums first: if the program still runs, a span may be missed but not told twice. */
	struct poll_sums sums = take_sums(follower);
	struct open_span span = catch_up(follower);

	end = span.since && is_hooked(follower) ? span.seen : later(end, span.seen);
	if (span.since && (span.since == follower->cut.since || is_long(follower, span.since, end))) {
		tell_span(follower, FT_POLL_STOP, span.since, end, span.polls);
	} else if (span.since) {
		sums.spans++;
		sums.ticks += ft_span_length(span.since, end);
	}
	/* Its program was killed just as it ended a span. */
	if (follower->begun)
		tell_end(follower, FT_POLL_STOP, span.seen, 0);
	sums.polls = ft_span_length(follower->polls_told, PEEK(follower->slot->counts.polls));
	tell_total(follower, &sums, end, true);
	follower->slot = NULL;
}
