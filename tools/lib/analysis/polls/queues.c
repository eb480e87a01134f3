// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/analysis/polls/queues.h"

/* Polling an empty queue is a choice and no fault, so only most of the time is worth a word. */
#define SHARE_NOTED	0.5

struct queue {
	struct queue_key {
		const struct source *source;
		const char *instance;
		char dev[FT_DEV_MAX];
		u32 number, kind;
	} key;
	u64 spans, polls;
	s64 wasted, longest;
	struct moment first, begun;
	s64 early;		/* how long before the file's first event its first span began */
	u32 epoch;
	bool open;
	struct span span;	/* the latest */
	/* As of the last conclusion, with the span that was still open. */
	s64 total;
	double share;
};

struct queues {
	struct table queues;
	u64 missed;
	struct moment first_missed;
};

static void init(struct analysis *an)
{
	an->queues = xcalloc(1, sizeof(*an->queues));
	an->queues->queues = TABLE_OF(struct queue);
}

static void release(struct analysis *an)
{
	table_free(&an->queues->queues);
	free(an->queues);
}

static struct queue *queue_of(struct analysis *an, const struct item *item, u32 number, u8 kind)
{
	struct queue_key key = { item->source, item->instance, .number = number, .kind = kind };
	struct queue *queue;
	bool added;

	copy_device(key.dev, sizeof(key.dev), &item->event);
	queue = table_get(&an->queues->queues, &key, &added);
	if (added) {
		queue->first = an->now;
		queue->span.kind = SPAN_IDLE;
		track_key_of(item, &queue->span.track);
	}
	return queue;
}

static void end_span(struct analysis *an, const struct item *item, const struct ft_poll_end_rec *rec)
{
	struct queue *queue = queue_of(an, item, rec->queue, rec->kind);
	s64 duration = time_of_count(rec->duration_ns);
	s64 start = time_sub(time_sub(item->time, time_of_count(rec->lag_ns)), duration);

	if (!queue->spans++)
		queue->early = time_sub(extent_of(an, item->source, item->time)->first, start);
	queue->polls += rec->polls;
	queue->wasted = time_add(queue->wasted, duration);
	if (duration > queue->longest)
		queue->longest = duration;
	queue->open = false;
	queue->span.end = time_sub(item->placed, time_of_count(rec->lag_ns));
	queue->span.start = time_sub(queue->span.end, duration);
	tell_span(an, &queue->span);
}

static void add(struct analysis *an, const struct item *item)
{
	const struct ft_poll_overflow_rec *overflow = item->event.rec;
	const struct ft_poll_begin_rec *begin = item->event.rec;
	struct queue *queue;

	if (item->event.type->kind == FT_KIND_POLL_END) {
		end_span(an, item, item->event.rec);
	} else if (item->event.type->kind == FT_KIND_POLL_BEGIN) {
		queue = queue_of(an, item, begin->queue, begin->kind);
		queue->open = true;
		queue->begun = an->now;
		queue->span.start = item->placed;
		queue->epoch = an->epoch;
	} else {
		if (!an->queues->missed)
			an->queues->first_missed = an->now;
		an->queues->missed += overflow->missed;
	}
}

/* How long its last span had been open when the trace ended, or -1. The end may have been lost. */
static s64 open_time(const struct analysis *an, const struct queue *queue)
{
	if (!queue->open || queue->epoch != an->epoch)
		return -1;
	return age_of(an, queue->key.source, queue->begun.time);
}

static struct words as_queue_device(const struct queue *queue)
{
	return as_device(queue->key.source, queue->key.dev, sizeof(queue->key.dev));
}

static void judge(struct analysis *an, struct queue *queue)
{
	const struct extent *extent = extent_of(an, queue->key.source, queue->first.time);
	s64 whole = time_add(time_sub(extent->last, extent->first), queue->early > 0 ? queue->early : 0);
	s64 open = open_time(an, queue);

	queue->total = time_add(queue->wasted, open > 0 ? open : 0);
	queue->share = whole > 0 ? fmin(1, (double)queue->total / whole) : 0;
	if (queue->share >= SHARE_NOTED)
		add_finding(an, SEVERITY_NOTE, "wasted-polls", &queue->first,
			    "%s queue %u: polled in vain for %.0f%% of the time%s",
			    as_queue_device(queue).text, queue->key.number, 100 * queue->share,
			    open > 0 ? words(", and still so after %s when the trace ended",
					     as_time(open).text).text : "");
}

static void conclude(struct analysis *an)
{
	struct queue *queue;

	for_each_entry(queue, &an->queues->queues)
		judge(an, queue);
	if (an->queues->missed)
		add_finding(an, SEVERITY_WARNING, "polls-missed", &an->queues->first_missed,
			    "the module missed %s, with too many queues to follow: wasted time is understated",
			    as_count(an->queues->missed, "poll").text);
}

static int worst_first(const void *left, const void *right)
{
	const struct queue *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(a->total, b->total) ?: DESCENDING(b->first.item, a->first.item);
}

static void put_row(const struct analysis *an, struct sheet *sheet, const struct queue *queue)
{
	sheet_text(sheet, "dev", "device", as_queue_device(queue).text);
	sheet_text(sheet, "kind", "kind", as_name(&ft_poll_kind_names, NULL, queue->key.kind).text);
	sheet_count(sheet, "queue", "queue", queue->key.number);
	sheet_share(sheet, "share", "share", queue->share);
	sheet_duration(sheet, "wasted_ns", "wasted", queue->total);
	sheet_count(sheet, "spans", "spans", queue->spans);
	sheet_count(sheet, "polls", "polls", queue->polls);
	sheet_duration(sheet, "longest_ns", "longest", queue->spans ? queue->longest : -1);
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

const struct family queue_family = {
	.kinds = KIND_BIT(FT_KIND_POLL_BEGIN) | KIND_BIT(FT_KIND_POLL_END) |
		 KIND_BIT(FT_KIND_POLL_OVERFLOW),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.table = put_table,
	.finish = finish,
};
