// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/analysis/base/poll_note.h"
#include "tools/lib/analysis/polls/queues.h"

/* Polling an empty queue is a choice and no fault, so only most of the time is worth a word. */
#define SHARE_NOTED	0.5

struct queue {
	struct queue_key {
		const struct source *source;
		const char *instance;
		char dev[FT_DEV_MAX];
		u32 number, kind;
		struct poll_thread thread;
	} key;
	struct moment first;	/* its first event */
	s64 latest;		/* the time of its latest */
	s64 unknown_before;	/* its events before this, if it had any, are forgotten */
	u64 spans, polls;
	s64 wasted, longest;	/* longest is -1 until a span has had events of its own */
	u64 short_spans;	/* the part of those that came in totals */
	s64 short_wasted;

	/* When it is first and last known to have been polled, and whether that was the end. */
	s64 from, until;
	bool stopped;

	bool open;
	s64 begun;
	u32 epoch;
	struct span span;	/* the latest */

	/* As of the last conclusion, with the span that was still open. */
	s64 total, whole;
	double share;
};

struct queues {
	struct table queues;
	bool any_program;
	u64 missed;
	struct moment first_missed;
	s64 last_missed;
	s64 forgotten_before;
};

static void init(struct analysis *an)
{
	an->queues = xcalloc(1, sizeof(*an->queues));
	an->queues->queues = TABLE_OF(struct queue);
	an->queues->forgotten_before = -__LONG_LONG_MAX__;
}

static void release(struct analysis *an)
{
	table_free(&an->queues->queues);
	free(an->queues);
}

static bool is_a_programs(const struct queue *queue)
{
	return queue->key.thread.id;
}

static struct queue *queue_of(struct analysis *an, const struct item *item, const struct poll_note *note)
{
	struct queue_key key = {
		item->source, item->instance, .number = note->queue, .kind = note->kind, .thread = note->thread,
	};
	struct queue *queue;
	bool added;

	copy_device(key.dev, sizeof(key.dev), &item->event);
	queue = table_get(&an->queues->queues, &key, &added);
	if (added) {
		queue->first = an->now;
		queue->unknown_before = an->queues->forgotten_before;
		queue->from = item->time;
		queue->until = -__LONG_LONG_MAX__;
		queue->longest = -1;
		queue->span.kind = SPAN_IDLE;
		track_key_of(item, &queue->span.track);
		an->queues->any_program |= is_a_programs(queue);
	}
	return queue;
}

/* The time that @note is about, on the timeline. */
static void place(struct span *span, const struct item *item, const struct poll_note *note)
{
	span->end = time_sub(item->placed, time_of_count(note->lag_ns));
	span->start = time_sub(span->end, time_of_count(note->length_ns));
}

static void begin_span(struct analysis *an, struct queue *queue, const struct item *item,
		       const struct poll_note *note)
{
	queue->open = true;
	queue->begun = time_sub(item->time, time_of_count(note->lag_ns));
	queue->epoch = an->epoch;
	place(&queue->span, item, note);
}

static void end_span(struct analysis *an, struct queue *queue, const struct item *item,
		     const struct poll_note *note)
{
	if (time_of_count(note->wasted_ns) > queue->longest)
		queue->longest = time_of_count(note->wasted_ns);
	queue->open = false;
	place(&queue->span, item, note);
	tell_span(an, &queue->span);
}

static void add_total(struct analysis *an, struct queue *queue, const struct item *item,
		      const struct poll_note *note)
{
	struct span span = {
		.kind = SPAN_IDLE_TOTAL, .track = queue->span.track, .value = time_of_count(note->wasted_ns),
	};

	queue->short_spans += note->spans;
	queue->short_wasted = time_add(queue->short_wasted, span.value);
	place(&span, item, note);
	if (span.value)
		tell_span(an, &span);
}

/* Counts what any of the three events says. */
static void count(struct queue *queue, const struct item *item, const struct poll_note *note)
{
	s64 end = time_sub(item->time, time_of_count(note->lag_ns));
	s64 start = time_sub(end, time_of_count(note->length_ns));

	queue->latest = item->time;
	queue->spans += note->spans;
	queue->polls += note->polls;
	queue->wasted = time_add(queue->wasted, time_of_count(note->wasted_ns));
	if (start < queue->from)
		queue->from = start;
	/* Any other total may reach past the last poll. */
	if (end > queue->until && (note->last || item->event.type->kind != FT_KIND_POLL_TOTAL))
		queue->until = end;
	queue->stopped = note->last;
}

static void add_overflow(struct analysis *an, const struct ft_poll_overflow_rec *rec)
{
	if (!an->queues->missed)
		an->queues->first_missed = an->now;
	an->queues->last_missed = an->now.time;
	an->queues->missed += rec->missed;
}

static void add(struct analysis *an, const struct item *item)
{
	enum ft_kind kind = item->event.type->kind;
	struct poll_note note;
	struct queue *queue;

	if (kind == FT_KIND_POLL_OVERFLOW) {
		add_overflow(an, item->event.rec);
		return;
	}
	note = poll_note_of(&item->event);
	queue = queue_of(an, item, &note);
	count(queue, item, &note);
	if (kind == FT_KIND_POLL_BEGIN)
		begin_span(an, queue, item, &note);
	else if (kind == FT_KIND_POLL_END)
		end_span(an, queue, item, &note);
	else
		add_total(an, queue, item, &note);
}

/* How long its last span had been open when the trace ended, or -1. The end may have been lost. */
static s64 open_time(const struct analysis *an, const struct queue *queue)
{
	if (!queue->open || queue->epoch != an->epoch)
		return -1;
	return time_sub(extent_of(an, queue->key.source, queue->first.time)->last, queue->begun);
}

static struct words as_queue_device(const struct queue *queue)
{
	return as_device(queue->key.source, queue->key.dev, sizeof(queue->key.dev));
}

static struct words as_thread(const struct poll_thread *thread)
{
	return words("%s[%u]", as_text(thread->comm, sizeof(thread->comm)).text, thread->id);
}

/* The time that its share is of. */
static s64 whole_time(const struct analysis *an, const struct queue *queue)
{
	const struct extent *extent = extent_of(an, queue->key.source, queue->first.time);
	s64 start = extent->first > queue->unknown_before ? extent->first : queue->unknown_before;

	if (is_a_programs(queue))
		return time_sub(queue->stopped ? queue->until : extent->last, queue->from);
	return time_sub(extent->last, queue->from < start ? queue->from : start);
}

static void judge(struct analysis *an, struct queue *queue)
{
	s64 open = open_time(an, queue);
	struct finding *finding;

	queue->whole = whole_time(an, queue);
	queue->total = time_add(queue->wasted, open > 0 ? open : 0);
	queue->share = queue->whole > 0 ? fmin(1, (double)queue->total / queue->whole) : 0;
	if (queue->share < SHARE_NOTED)
		return;
	finding = add_finding(an, SEVERITY_NOTE, "wasted-polls", &queue->first,
			      "%s queue %u: polled in vain%s for %.0f%% of the time%s",
			      as_queue_device(queue).text, queue->key.number,
			      is_a_programs(queue) ? words(" by %s", as_thread(&queue->key.thread).text).text : "",
			      100 * queue->share,
			      open > 0 ? words(", and still so after %s when the trace ended",
					       as_time(open).text).text : "");
	finding->last = queue->latest;
	finding->size = queue->total;
}

static void conclude(struct analysis *an)
{
	struct finding *finding;
	struct queue *queue;

	for_each_entry(queue, &an->queues->queues)
		judge(an, queue);
	if (!an->queues->missed)
		return;
	finding = add_finding(an, SEVERITY_WARNING, "polls-missed", &an->queues->first_missed,
			      "%s went unseen, with too many queues to follow: wasted time is understated",
			      as_count(an->queues->missed, "poll").text);
	finding->last = an->queues->last_missed;
}

static int worst_first(const void *left, const void *right)
{
	const struct queue *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(a->total, b->total) ?: DESCENDING(b->first.item, a->first.item);
}

static void put_thread(struct sheet *sheet, const struct queue *queue)
{
	const struct poll_thread *thread = &queue->key.thread;

	sheet_text(sheet, NULL, "thread", is_a_programs(queue) ? as_thread(thread).text : NULL);
	if (!is_a_programs(queue))
		return;
	sheet_count(sheet, "pid", NULL, thread->pid);
	sheet_count(sheet, "thread", NULL, thread->id);
	sheet_text(sheet, "comm", NULL, as_text(thread->comm, sizeof(thread->comm)).text);
	sheet_duration(sheet, "polled_ns", NULL, queue->whole);
	sheet_count(sheet, "short_spans", NULL, queue->short_spans);
	sheet_duration(sheet, "short_ns", NULL, queue->short_wasted);
}

static void put_row(const struct analysis *an, struct sheet *sheet, const struct queue *queue)
{
	sheet_text(sheet, "dev", "device", as_queue_device(queue).text);
	sheet_text(sheet, "kind", "kind", as_name(&ft_poll_kind_names, NULL, queue->key.kind).text);
	sheet_count(sheet, "queue", "queue", queue->key.number);
	if (an->queues->any_program)
		put_thread(sheet, queue);
	sheet_share(sheet, "share", "share", queue->share);
	sheet_duration(sheet, "wasted_ns", "wasted", queue->total);
	sheet_count(sheet, "spans", "spans", queue->spans);
	sheet_count(sheet, "polls", "polls", queue->polls);
	sheet_duration(sheet, "longest_ns", "longest", queue->longest);
	sheet_duration(sheet, "open_ns", "still open", open_time(an, queue));
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	void **rows = sheet_sort(&an->queues->queues, worst_first);

	sheet_begin(sheet, "queues", "Polled queues");
	for (u32 i = 0; i < an->queues->queues.count; i++)
		if (sheet_row(sheet))
			put_row(an, sheet, rows[i]);
	free(rows);
}

static void finish(struct analysis *an)
{
	struct queue *queue;

	for_each_entry(queue, &an->queues->queues) {
		s64 open = open_time(an, queue);

		if (open < 0)
			continue;
		queue->span.end = time_add(queue->span.start, open);
		tell_span(an, &queue->span);
	}
}

/* A queue in a long span has no events, and is not over. */
static bool is_over(void *entry, void *context)
{
	const struct analysis *an = context;
	const struct queue *queue = entry;

	return queue->latest < an->queues->forgotten_before && open_time(an, queue) < 0;
}

static void forget(struct analysis *an, s64 before)
{
	an->queues->forgotten_before = before;
	table_remove_if(&an->queues->queues, is_over, an);
	if (an->queues->last_missed < before)
		an->queues->missed = 0;
}

const struct family queue_family = {
	.kinds = KIND_BIT(FT_KIND_POLL_BEGIN) | KIND_BIT(FT_KIND_POLL_END) |
		 KIND_BIT(FT_KIND_POLL_TOTAL) | KIND_BIT(FT_KIND_POLL_OVERFLOW),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.table = put_table,
	.finish = finish,
	.forget = forget,
};
