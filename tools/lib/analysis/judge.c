// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/judge.h"
#include "tools/lib/util/util.h"

/* Those that can come after later items have been added. */
#define LATE_VERDICTS	VERDICT_ROUND_TRIP

struct stream_judge {
	struct judge judge;
	struct analysis *an;	/* NULL if all the marks are known already */
	u8 wanted;
	struct event_mark *marks;	/* from @next on, those that no item has had yet */
	size_t count, next, room;
	struct item item;	/* the latest, with its verdicts */
	u64 number;		/* of the next */
};

u8 verdict_of_mark(const struct event_mark *mark, s64 *took)
{
	switch (mark->kind) {
	case MARK_RESENT:
		return VERDICT_RESENT;
	case MARK_ROUND_TRIP:
		*took = mark->value;
		return VERDICT_ROUND_TRIP;
	default:
		return 0;
	}
}

static void take_mark(void *context, const struct event_mark *mark)
{
	struct stream_judge *own = context;
	s64 took;

	if (!(verdict_of_mark(mark, &took) & own->wanted) || mark->item < own->number)
		return;
	if (own->count == own->room) {
		own->room = 2 * own->room + 16;
		own->marks = xreallocarray(own->marks, own->room, sizeof(*own->marks));
	}
	own->marks[own->count++] = *mark;
}

static const struct item *judge_item(struct judge *judge, const struct item *item)
{
	struct stream_judge *own = container_of(judge, struct stream_judge, judge);

	if (own->an) {
		own->count = 0;
		own->next = 0;
		analysis_add(own->an, item);
		analysis_settle(own->an);
	}
	own->item = *item;
	for (; own->next < own->count && own->marks[own->next].item == own->number; own->next++)
		own->item.verdicts |= verdict_of_mark(&own->marks[own->next], &own->item.took);
	own->number++;
	return &own->item;
}

static void release(struct judge *judge)
{
	struct stream_judge *own = container_of(judge, struct stream_judge, judge);

	if (own->an)
		analysis_free(own->an);
	free(own->marks);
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
	for (const struct item *item; (item = stream_next(stream));)
		analysis_add(own->an, item);
	analysis_finish(own->an);
	analysis_free(own->an);
	own->an = NULL;
	stream_close(stream);
	if (own->count)
		qsort(own->marks, own->count, sizeof(*own->marks), compare_marks_by_item);
}

struct stream *judged_stream_open(const struct selection *selection)
{
	struct stream *stream = stream_open(selection);
	struct stream_judge *own;

	if (!stream_verdicts(stream))
		return stream;
	own = xcalloc(1, sizeof(*own));
	own->judge = (struct judge){ judge_item, release };
	own->wanted = stream_verdicts(stream);
	own->an = analysis_new(false, &(struct listener){ .context = own, .mark = take_mark });
	if (own->wanted & LATE_VERDICTS && !stream_can_read_twice(stream))
		errx(EXIT_USAGE, "--filter: 'rtt' is known only later, so it needs files and not a pipe");
	if (own->wanted & LATE_VERDICTS)
		read_ahead(own, selection);
	stream_set_judge(stream, &own->judge);
	return stream;
}
