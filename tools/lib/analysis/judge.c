// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/judge.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/util.h"

/* Those that may be given only after later items have been added. */
#define LATE_VERDICTS	\
	(VERDICT_RESENT | VERDICT_DUPLICATE | VERDICT_COPY | VERDICT_LOST | VERDICT_ROUND_TRIP)

#define PAGE_ITEMS	64

/* The late verdicts of PAGE_ITEMS items in a row. Behind a mirror, every other item has one. */
struct page {
	u64 key;
	u8 verdicts[PAGE_ITEMS];
};

struct stream_judge {
	struct judge judge;
	struct analysis *an;
	u8 wanted;
	struct item item;	/* the latest, with its verdicts */
	u64 number;		/* of the item that is being added */
	/* From reading ahead. Marks that have a time are kept whole, in the order of their items. */
	struct table pages;
	struct event_mark *timed;
	size_t count, next;
};

u8 verdict_of_mark(const struct event_mark *mark, s64 *took)
{
	switch (mark->kind) {
	case MARK_RESENT:
		return VERDICT_RESENT;
	case MARK_DUPLICATE:
		return VERDICT_DUPLICATE;
	case MARK_COPY:
		return VERDICT_COPY;
	case MARK_LOST:
		return VERDICT_LOST;
	case MARK_GAP:
		return VERDICT_GAP;
	case MARK_LATENCY:
		*took = mark->value > *took ? mark->value : *took;
		return VERDICT_LATENCY;
	case MARK_ROUND_TRIP:
		*took = mark->value;
		return VERDICT_ROUND_TRIP;
	}
	return 0;
}

static void take_mark(void *context, const struct event_mark *mark)
{
	struct stream_judge *own = context;

	if (mark->item == own->number)
		own->item.verdicts |= verdict_of_mark(mark, &own->item.took);
}

/* Only these need keeping: the others come in time when the files are read again. */
static void take_late_mark(void *context, const struct event_mark *mark)
{
	struct stream_judge *own = context;
	s64 took = 0;
	u8 verdict = verdict_of_mark(mark, &took) & own->wanted;
	u64 key = mark->item / PAGE_ITEMS;

	if (mark->item == own->number || !verdict)
		return;
	if (took) {
		own->timed = xgrow(own->timed, own->count, sizeof(*own->timed));
		own->timed[own->count++] = *mark;
		return;
	}
	((struct page *)table_get(&own->pages, &key, NULL))->verdicts[mark->item % PAGE_ITEMS] |= verdict;
}

static void add(struct stream_judge *own, const struct item *item)
{
	analysis_add(own->an, item);
	analysis_settle(own->an);
	own->number++;
}

static const struct item *judge_item(struct judge *judge, const struct item *item)
{
	struct stream_judge *own = container_of(judge, struct stream_judge, judge);
	u64 key = own->number / PAGE_ITEMS;
	const struct page *page = table_find(&own->pages, &key);

	own->item = *item;
	if (page)
		own->item.verdicts |= page->verdicts[own->number % PAGE_ITEMS];
	for (; own->next < own->count && own->timed[own->next].item == own->number; own->next++)
		take_mark(own, &own->timed[own->next]);
	add(own, item);
	return &own->item;
}

static void release(struct judge *judge)
{
	struct stream_judge *own = container_of(judge, struct stream_judge, judge);

	analysis_free(own->an);
	table_free(&own->pages);
	free(own->timed);
	free(own);
}

int compare_marks_by_item(const void *a, const void *b)
{
	u64 x = ((const struct event_mark *)a)->item, y = ((const struct event_mark *)b)->item;

	return (x > y) - (x < y);
}

static void read_ahead(struct stream_judge *own, const struct selection *selection)
{
	struct selection all = *selection;
	struct stream *stream;

	all.filter = NULL;
	all.events = NULL;
	all.from.set = false;
	all.to.set = false;
	stream = stream_open(&all);
	stream_show_progress(stream);
	own->an = analysis_new(false, &(struct listener){ .context = own, .mark = take_late_mark });
	for (const struct item *item; (item = stream_next(stream));)
		add(own, item);
	analysis_finish(own->an);
	analysis_free(own->an);
	stream_close(stream);
	own->number = 0;
	if (own->count)
		qsort(own->timed, own->count, sizeof(*own->timed), compare_marks_by_item);
}

struct stream *stream_open_with_verdicts(const struct selection *selection, u8 verdicts)
{
	struct stream *stream = stream_open(selection);
	bool twice = stream_can_read_twice(stream);
	struct stream_judge *own;

	if (stream_verdicts(stream) & LATE_VERDICTS && !twice)
		errx(EXIT_USAGE, "--filter: its keys may be known only from later events, so they need files and not a pipe");
	verdicts |= stream_verdicts(stream);
	if (!verdicts)
		return stream;
	own = xcalloc(1, sizeof(*own));
	own->judge = (struct judge){ judge_item, release };
	own->wanted = verdicts;
	own->pages = TABLE_OF(struct page);
	/* The first packets of a second file wait to see whether it carries on from the first. */
	if (twice && (verdicts & LATE_VERDICTS || selection->count > 1))
		read_ahead(own, selection);
	own->an = analysis_new(false, &(struct listener){ .context = own, .mark = take_mark });
	stream_set_judge(stream, &own->judge);
	return stream;
}
