// SPDX-License-Identifier: GPL-2.0
/* Reading the files, with the summary's verdict on each item. */
#include "tools/lib/util/util.h"
#include "tools/viewer/model/load.h"

#define BATCHES		16

struct timeline *timeline_open(const struct selection *selection)
{
	struct timeline *timeline = xcalloc(1, sizeof(*timeline));
	GString *title = g_string_new(NULL);
	const struct source *source;

	timeline->stream = stream_open(selection);
	timeline->filtered = selection->filter || selection->events;
	timeline->tracks = tracks_new();
	timeline->lanes = TABLE_OF(struct lane);
	timeline->losses = g_ptr_array_new();
	timeline->notes = g_array_new(false, true, sizeof(struct note));
	kinds_init(&timeline->kinds);
	timeline->source_count = selection->count;
	timeline->sources = xcalloc(selection->count, sizeof(*timeline->sources));
	for (unsigned int i = 0; (source = stream_source(timeline->stream, i)); i++) {
		timeline->sources[i] = source;
		g_string_append_printf(title, "%s%s", i ? ", " : "", source->label);
	}
	timeline->title = g_string_free(title, false);
	return timeline;
}

static void take_errors(struct timeline *timeline)
{
	GString *errors = g_string_new(NULL);
	const struct source *source;

	for (unsigned int i = 0; (source = stream_source(timeline->stream, i)); i++)
		if (source->error)
			g_string_append_printf(errors, "%s%s: %s", errors->len ? "; " : "",
					       source->label, source->error);
	if (errors->len)
		timeline->errors = g_utf8_make_valid(errors->str, -1);
	g_string_free(errors, true);
}

/* Every batch but the last is full. */
static void mark_resent(void *batch, u64 item)
{
	((struct batch *)batch)->resent[item % BATCH_ITEMS] = true;
}

static void fill_batch(struct batch *batch, struct stream *stream, struct summary *summary)
{
	const struct item *item;
	size_t used = 0;

	memset(batch->resent, 0, sizeof(batch->resent));
	summary_watch(summary, mark_resent, batch);
	for (batch->count = 0; batch->count < BATCH_ITEMS && (item = stream_next(stream));) {
		size_t needed = used + flat_room(item) / sizeof(u32);

		if (needed > batch->room) {
			batch->room = 2 * needed;
			batch->words = xreallocarray(batch->words, batch->room, sizeof(u32));
		}
		flatten((struct flat *)(batch->words + used), item);
		summary_add(summary, item);
		used += batch->words[used];
		batch->placed[batch->count++] = item->placed;
	}
	summary_settle(summary);
}

static void free_batch(void *batch)
{
	free(((struct batch *)batch)->words);
	free(batch);
}

void timeline_read(struct timeline *timeline)
{
	g_autoptr(GAsyncQueue) empty = g_async_queue_new_full(free_batch);
	g_autoptr(GAsyncQueue) full = g_async_queue_new();
	struct arranger arranger = { .timeline = timeline, .full = full, .empty = empty };
	struct summary *summary = summary_new(timeline->filtered);
	GThread *thread = g_thread_new("arrange", arrange, &arranger);
	struct stream *stream = timeline->stream;
	bool last;

	for (int i = 0; i < BATCHES; i++)
		g_async_queue_push(empty, xcalloc(1, sizeof(struct batch)));
	do {
		struct batch *batch = g_async_queue_pop(empty);

		fill_batch(batch, stream, summary);
		last = batch->count < BATCH_ITEMS;
		g_async_queue_push(full, batch);
		g_atomic_int_set(&timeline->permille, (int)(1000 * stream_progress(stream)));
	} while (!last);
	g_thread_join(thread);
	notes_take(timeline, summary, arranger.lanes, arranger.count);
	summary_free(summary);
	free(arranger.lanes);
	timeline_finish(timeline);
	notes_find_again(timeline);
	take_errors(timeline);
}

int timeline_verdict(struct timeline *timeline)
{
	int status = stream_finish(timeline->stream);

	if (timeline->lanes.count)
		return status;
	if (status == EXIT_SUCCESS)
		warnx("no events to show");
	exit(EXIT_FAILURE);
}
