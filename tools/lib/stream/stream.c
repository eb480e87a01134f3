// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tools/lib/stream/feed.h"
#include "tools/lib/stream/filter/events.h"
#include "tools/lib/stream/filter/filter.h"
#include "tools/lib/stream/stream.h"
#include "tools/lib/util/heap.h"
#include "tools/lib/util/interrupt.h"
#include "tools/lib/util/util.h"

#define PROGRESS_ITEMS	65536
#define PROGRESS_MS	500

struct stream {
	struct feed *feeds;
	unsigned int count;
	struct heap heap;
	bool started;
	struct events *events;
	struct filter *filter;
	struct judge *judge;
	struct bound from, to;
	u64 read;
	bool any_selected;
	s64 last;		/* where the latest item that was selected is placed */
	bool tell_failures;
	unsigned int told;	/* the files before this one */
	struct item failure;
	s64 progress_due;	/* in ms; 0 for never */
	bool progress_shown;
	struct foreign_types known;
	const struct foreign_type **foreign;
	size_t foreign_count;
};

bool stream_any_opened(const struct stream *stream)
{
	for (unsigned int i = 0; i < stream->count; i++)
		if (stream->feeds[i].reader)
			return true;
	return false;
}

/* A name may be unknown only because the file that has it is unreadable. */
static void refuse(struct stream *stream, const char *option, const char *error)
{
	for (unsigned int i = 0; i < stream->count; i++)
		feed_report_error(&stream->feeds[i]);
	errx(stream_any_opened(stream) ? EXIT_USAGE : EXIT_FAILURE, "%s: %s", option, error);
}

static void add_foreign(struct stream *stream, const struct foreign_type *type)
{
	stream->foreign = xgrow(stream->foreign, stream->foreign_count, sizeof(void *));
	stream->foreign[stream->foreign_count++] = type;
}

static const struct foreign_type *foreign_at(struct foreign_types *known, unsigned int index)
{
	struct stream *stream = container_of(known, struct stream, known);
	const struct foreign_type *type;

	if (stream->foreign)
		return index < stream->foreign_count ? stream->foreign[index] : NULL;
	for (unsigned int i = 0; i < stream->count; i++) {
		struct reader *reader = stream->feeds[i].reader;

		if (!reader || !reader->foreign_type)
			continue;
		for (unsigned int n = 0; (type = reader->foreign_type(reader, n)); n++)
			add_foreign(stream, type);
	}
	add_foreign(stream, NULL);
	return index < stream->foreign_count ? stream->foreign[index] : NULL;
}

static const struct source *source_at(struct foreign_types *known, unsigned int index)
{
	return stream_source(container_of(known, struct stream, known), index);
}

struct stream *stream_open(const struct selection *selection)
{
	struct stream *stream = xcalloc(1, sizeof(*stream));
	char *error = NULL;

	stream->known = (struct foreign_types){ foreign_at, source_at };
	stream->count = selection->count;
	stream->feeds = xcalloc(stream->count, sizeof(*stream->feeds));
	stream->heap.nodes = xcalloc(stream->count, sizeof(*stream->heap.nodes));
	stream->from = selection->from.set ? selection->from : (struct bound){ .time = LLONG_MIN };
	stream->to = selection->to.set ? selection->to : (struct bound){ .time = LLONG_MAX };
	feeds_open(stream->feeds, selection);

	if (selection->events)
		stream->events = events_compile(selection->events, &stream->known, &error);
	if (error)
		refuse(stream, "--event", error);
	if (selection->filter)
		stream->filter = filter_compile(selection->filter, &stream->known, &error);
	if (error)
		refuse(stream, "--filter", error);
	return stream;
}

static s64 now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void show_progress(struct stream *stream)
{
	double done = stream_progress(stream);

	if (!stream->progress_due || now_ms() < stream->progress_due)
		return;
	stream->progress_due = now_ms() + PROGRESS_MS / 2;
	stream->progress_shown = true;
	if (done < 0)
		fprintf(stderr, "\r%llu events\033[K", stream->read);
	else
		fprintf(stderr, "\r%3.0f%%, %llu events\033[K", 100 * done, stream->read);
}

static void clear_progress(struct stream *stream)
{
	if (stream->progress_shown)
		fputs("\r\033[K", stderr);
	stream->progress_shown = false;
}

/* A time on another clock than that of every file would keep all, or nothing. */
static void check_clock(struct stream *stream)
{
	bool dates = true, boots = true;
	const char *problem;

	for (size_t i = 0; i < stream->heap.count; i++) {
		const struct feed *feed = &stream->feeds[stream->heap.nodes[i].index];

		dates &= time_is_date(feed->item->time);
		/* A capture's first stamp may count from boot though the others do not. */
		boots &= !time_is_date(feed->item->time) && !feed->item->frame;
	}
	if (dates == boots)
		return;
	problem = bound_misfit(&stream->from, dates);
	if (problem)
		refuse(stream, "--from", problem);
	problem = bound_misfit(&stream->to, dates);
	if (problem)
		refuse(stream, "--to", problem);
	problem = filter_misfit(stream->filter, dates);
	if (problem)
		refuse(stream, "--filter: time", problem);
}

static void start(struct stream *stream)
{
	if (stream_verdicts(stream) && !stream->judge)
		refuse(stream, "--filter", "this subcommand has no keys for what the analysis concludes");
	stream->started = true;
	for (unsigned int i = 0; i < stream->count; i++)
		if (stream->feeds[i].reader && feed_next(&stream->feeds[i]))
			heap_push(&stream->heap, stream->feeds[i].item->placed, i);
	check_clock(stream);
	for (unsigned int i = 0; i < stream->count; i++)
		stream->feeds[i].source.origin = stream->heap.nodes[0].time;
	if (stream->from.relative)
		stream->from.time = time_add(stream->from.time, stream->heap.nodes[0].time);
	if (stream->to.relative)
		stream->to.time = time_add(stream->to.time, stream->heap.nodes[0].time);
}

/* A file is read on only when its last item is done with, so a pipe's items are not held back. */
static const struct item *merge_next(struct stream *stream)
{
	struct heap *heap = &stream->heap;

	if (unlikely(!stream->started)) {
		start(stream);
	} else if (likely(heap->count)) {
		const struct item *item = feed_next(&stream->feeds[heap->nodes[0].index]);

		if (likely(item && heap->count == 1))
			return item;
		if (item)
			heap_advance(heap, item->placed);
		else
			heap_pop(heap);
	}
	return heap->count ? stream->feeds[heap->nodes[0].index].item : NULL;
}

static s64 time_for(const struct bound *bound, const struct item *item)
{
	return bound->relative ? item->placed : item->time;
}

static bool selects(struct stream *stream, const struct item *item)
{
	s64 time = time_for(&stream->to, item);

	if (time_for(&stream->from, item) < stream->from.time)
		return false;
	/* A loss counts if any of the time in which it may have happened does. */
	if (unlikely(item->kind == ITEM_LOSS))
		return item->loss.span < 0 || time_sub(time, item->loss.span) <= stream->to.time;
	return time <= stream->to.time &&
	       (!stream->events || events_match(stream->events, item)) &&
	       (!stream->filter || filter_match(stream->filter, item));
}

static const struct item *next_failure(struct stream *stream)
{
	struct item *item = &stream->failure;

	while (stream->tell_failures && stream->told < stream->count) {
		const struct source *source = &stream->feeds[stream->told++].source;

		if (!source->error)
			continue;
		item_init(item, source);
		item->kind = ITEM_LOSS;
		item->loss.kind = LOSS_INPUT;
		item->loss.span = -1;
		item->time = stream->last;
		item->placed = stream->last;
		return item;
	}
	return NULL;
}

const struct item *stream_next(struct stream *stream)
{
	const struct item *item;

	while ((item = merge_next(stream))) {
		if (unlikely(!(++stream->read % PROGRESS_ITEMS)))
			show_progress(stream);
		if (unlikely(stream->judge))
			item = stream->judge->judge(stream->judge, item);
		if (selects(stream, item)) {
			stream->any_selected = true;
			stream->last = item->placed;
			return item;
		}
	}
	clear_progress(stream);
	return next_failure(stream);
}

/* The usual slip is a time meant to count from the first event. */
static void explain_empty_range(const struct stream *stream, const struct feed *first)
{
	char time[TIME_TEXT_MAX];

	if (stream->any_selected || stream->to.time >= first->first)
		return;
	*time_put(time, first->first) = '\0';
	warnx("--to is before the first event, at %s; write +TIME to count from there", time);
}

int stream_finish(struct stream *stream)
{
	const struct feed *first = NULL;
	int status = EXIT_SUCCESS;

	clear_progress(stream);
	interrupt_defer(false);
	feeds_report(stream->feeds, stream->count);
	for (const struct feed *feed = stream->feeds; feed < stream->feeds + stream->count; feed++) {
		if (!first && feed->source.items)
			first = feed;
		if (feed->source.error)
			status = EXIT_FAILURE;
	}
	if (first)
		explain_empty_range(stream, first);
	return status;
}

void stream_close(struct stream *stream)
{
	if (stream->judge)
		stream->judge->release(stream->judge);
	filter_free(stream->filter);
	events_free(stream->events);
	for (unsigned int i = 0; i < stream->count; i++)
		feed_close(&stream->feeds[i]);
	free(stream->foreign);
	free(stream->heap.nodes);
	free(stream->feeds);
	free(stream);
}

u8 stream_verdicts(const struct stream *stream)
{
	return filter_verdicts(stream->filter);
}

void stream_set_judge(struct stream *stream, struct judge *judge)
{
	stream->judge = judge;
}

bool stream_can_read_twice(const struct stream *stream)
{
	for (unsigned int i = 0; i < stream->count; i++) {
		const char *path = stream->feeds[i].source.path;
		struct stat file;

		if (!strcmp(path, "-") || (!stat(path, &file) && !S_ISREG(file.st_mode)))
			return false;
	}
	return true;
}

bool stream_is_filtered(const struct stream *stream)
{
	return stream->filter || stream->events;
}

const struct source *stream_source(const struct stream *stream, unsigned int index)
{
	return index < stream->count ? &stream->feeds[index].source : NULL;
}

double stream_progress(const struct stream *stream)
{
	u64 done = 0, size = 0;

	for (const struct feed *feed = stream->feeds; feed < stream->feeds + stream->count; feed++) {
		if (feed->reader && !feed->input.size)
			return -1;
		done += feed->input.done;
		size += feed->input.size;
	}
	return done < size ? (double)done / (double)size : 1;
}

void stream_show_progress(struct stream *stream)
{
	/* A job in the background would write over someone's prompt. */
	if (tcgetpgrp(STDERR_FILENO) == getpgrp())
		stream->progress_due = now_ms() + PROGRESS_MS;
}

void stream_tell_failures(struct stream *stream)
{
	stream->tell_failures = true;
}

void stream_on_idle(struct stream *stream, void (*idle)(void *context), void *context)
{
	for (unsigned int i = 0; i < stream->count; i++) {
		stream->feeds[i].input.idle = idle;
		stream->feeds[i].input.idle_context = context;
	}
}

struct foreign_types *stream_foreign_types(struct stream *stream)
{
	return &stream->known;
}
