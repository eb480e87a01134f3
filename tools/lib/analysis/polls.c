// SPDX-License-Identifier: GPL-2.0
/* Time that polled queues spent finding nothing. */
#include <math.h>

#include "tools/lib/analysis/families.h"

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
	double share;
};

struct queues {
	struct table queues;
	u64 missed;
	struct moment first_missed;
};

static void init(struct summary *s)
{
	s->queues = xcalloc(1, sizeof(*s->queues));
	s->queues->queues = TABLE_OF(struct queue);
}

static void release(struct summary *s)
{
	table_free(&s->queues->queues);
	free(s->queues);
}

static struct queue *queue_of(struct summary *s, const struct item *item, u32 number, u8 kind)
{
	struct queue_key key = { item->source, item->instance, .number = number, .kind = kind };
	struct queue *queue;
	bool added;

	copy_device(key.dev, sizeof(key.dev), &item->event);
	queue = table_get(&s->queues->queues, &key, &added);
	if (added)
		queue->first = s->now;
	return queue;
}

static void end_span(struct summary *s, const struct item *item, const struct ft_poll_end_rec *rec)
{
	struct queue *queue = queue_of(s, item, rec->queue, rec->kind);
	s64 duration = time_of_count(rec->duration_ns);
	s64 start = time_sub(time_sub(item->time, time_of_count(rec->lag_ns)), duration);

	if (!queue->spans++)
		queue->early = time_sub(extent_of(s, item->source, item->time)->first, start);
	queue->polls += rec->polls;
	queue->wasted = time_add(queue->wasted, duration);
	if (duration > queue->longest)
		queue->longest = duration;
	queue->open = false;
}

void queues_add(struct summary *s, const struct item *item)
{
	const struct ft_poll_overflow_rec *overflow = item->event.rec;
	const struct ft_poll_begin_rec *begin = item->event.rec;
	struct queue *queue;

	if (item->event.type->kind == FT_KIND_POLL_END) {
		end_span(s, item, item->event.rec);
	} else if (item->event.type->kind == FT_KIND_POLL_BEGIN) {
		queue = queue_of(s, item, begin->queue, begin->kind);
		queue->open = true;
		queue->begun = s->now;
		queue->epoch = s->epoch;
	} else {
		if (!s->queues->missed)
			s->queues->first_missed = s->now;
		s->queues->missed += overflow->missed;
	}
}

/* How long its last span had been open when the trace ended, or -1. The end may have been lost. */
static s64 open_time(const struct summary *s, const struct queue *queue)
{
	if (!queue->open || queue->epoch != s->epoch)
		return -1;
	return age_of(s, queue->key.source, queue->begun.time);
}

static struct words as_queue_device(const struct queue *queue)
{
	return as_device(queue->key.source, queue->key.dev, sizeof(queue->key.dev));
}

static void judge(struct summary *s, struct queue *queue)
{
	const struct extent *extent = extent_of(s, queue->key.source, queue->first.time);
	s64 whole = time_add(time_sub(extent->last, extent->first), queue->early > 0 ? queue->early : 0);
	s64 open = open_time(s, queue);

	if (open > 0)
		queue->wasted = time_add(queue->wasted, open);
	queue->share = whole > 0 ? fmin(1, (double)queue->wasted / whole) : 0;
	if (queue->share >= SHARE_NOTED)
		add_finding(s, SEVERITY_NOTE, "wasted-polls", &queue->first,
			    "%s queue %u: polled in vain for %.0f%% of the time%s",
			    as_queue_device(queue).text, queue->key.number, 100 * queue->share,
			    open > 0 ? words(", and still so after %s when the trace ended",
					     as_time(open).text).text : "");
}

static void finish(struct summary *s)
{
	struct queue *queue;

	for_each_entry(queue, &s->queues->queues)
		judge(s, queue);
	if (s->queues->missed)
		add_finding(s, SEVERITY_WARNING, "polls-missed", &s->queues->first_missed,
			    "the module missed %s, with too many queues to follow: wasted time is understated",
			    as_count(s->queues->missed, "poll").text);
}

static int worst_first(const void *left, const void *right)
{
	const struct queue *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(a->wasted, b->wasted) ?: DESCENDING(b->first.item, a->first.item);
}

static void put_row(const struct summary *s, struct sheet *sheet, const struct queue *queue)
{
	sheet_text(sheet, "dev", "device", as_queue_device(queue).text);
	sheet_text(sheet, "kind", "kind", as_name(&ft_poll_kind_names, NULL, queue->key.kind).text);
	sheet_count(sheet, "queue", "queue", queue->key.number);
	sheet_share(sheet, "share", "share", queue->share);
	sheet_duration(sheet, "wasted_ns", "wasted", queue->wasted);
	sheet_count(sheet, "spans", "spans", queue->spans);
	sheet_count(sheet, "polls", "polls", queue->polls);
	sheet_duration(sheet, "longest_ns", "longest", queue->spans ? queue->longest : -1);
	sheet_duration(sheet, "open_ns", "still open", open_time(s, queue));
}

static void print(struct summary *s, struct sheet *sheet)
{
	void **rows = sheet_sort(&s->queues->queues, worst_first);

	sheet_begin(sheet, "queues", "Polled queues");
	for (u32 i = 0; i < s->queues->queues.count; i++)
		if (sheet_row(sheet))
			put_row(s, sheet, rows[i]);
	free(rows);
}

const struct family queue_family = { init, finish, print, release };
