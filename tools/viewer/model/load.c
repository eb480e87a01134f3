// SPDX-License-Identifier: GPL-2.0
/* Reading the files, with all that the analysis says of them. */
#include "tools/lib/analysis/judge.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/load.h"

#define BATCHES		16

struct timeline *timeline_open(const struct selection *selection)
{
	struct timeline *timeline = xcalloc(1, sizeof(*timeline));
	GString *title = g_string_new(NULL);
	const struct source *source;

	timeline->stream = judged_stream_open(selection);
	timeline->tracks = tracks_new();
	timeline->lanes = TABLE_OF(struct lane);
	timeline->losses = g_ptr_array_new();
	timeline->pauses = g_ptr_array_new();
	timeline->counters = g_ptr_array_new();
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

/* The analysis's listener. Its context points at the batch that is being filled. */

static void take_item(void *context, const struct item *item, u64 number)
{
	struct batch *batch = *(struct batch **)context;
	size_t needed = batch->used + flat_room(item) / sizeof(u32);

	if (needed > batch->room) {
		batch->room = 2 * needed;
		batch->words = xreallocarray(batch->words, batch->room, sizeof(u32));
	}
	if (batch->count == batch->item_room) {
		batch->item_room = 2 * batch->count + BATCH_ITEMS;
		batch->items = xreallocarray(batch->items, batch->item_room, sizeof(*batch->items));
	}
	flatten((struct flat *)(batch->words + batch->used), item);
	batch->items[batch->count++] = (struct batch_item){ item->placed, number, batch->used };
	batch->used += batch->words[batch->used];
}

/* Items come in the order of their numbers, but for some OA events, which have no marks. */
static struct batch_item *find_item(const struct batch *batch, u64 number)
{
	struct batch_item *end = batch->items + batch->count;
	u64 back = batch->count ? end[-1].number - number : 0;

	if (back < batch->count && (end - 1 - back)->number == number)
		return end - 1 - back;
	while (end-- > batch->items)
		if (end->number == number)
			return end;
	return NULL;
}

/* The analysis is settled before a batch is handed over, so few marks are for an earlier one. */
static void take_mark(void *context, const struct event_mark *mark)
{
	struct batch *batch = *(struct batch **)context;
	const struct batch_item *item = find_item(batch, mark->item);
	struct flat *flat = item ? (struct flat *)(batch->words + item->start) : NULL;

	if (flat && !is_further_message(flat, mark))
		flat->verdicts |= verdict_of_mark(mark, &flat->took);
	else
		g_array_append_vals(batch->late, mark, 1);
}

static void take_reading(void *context, const struct reading *reading)
{
	struct reading kept = *reading;

	kept.name = g_intern_string(reading->name);
	kept.group = g_intern_string(reading->group);
	kept.unit = g_intern_string(reading->unit);
	g_array_append_val((*(struct batch **)context)->readings, kept);
}

static void take_pair(void *context, const struct track_key *a, const struct track_key *b)
{
	g_array_append_vals((*(struct batch **)context)->pairs, a, 1);
	g_array_append_vals((*(struct batch **)context)->pairs, b, 1);
}

static void take_span(void *context, const struct span *span)
{
	g_array_append_vals((*(struct batch **)context)->spans, span, 1);
}

static void fill_batch(struct batch *batch, struct stream *stream, struct analysis *an)
{
	batch->count = 0;
	batch->used = 0;
	g_array_set_size(batch->spans, 0);
	g_array_set_size(batch->readings, 0);
	g_array_set_size(batch->late, 0);
	g_array_set_size(batch->pairs, 0);
	while (batch->count < BATCH_ITEMS) {
		const struct item *item = stream_next(stream);

		if (!item) {
			analysis_finish(an);
			batch->last = true;
			return;
		}
		analysis_add(an, item);
	}
	analysis_settle(an);
}

static struct batch *new_batch(void)
{
	struct batch *batch = xcalloc(1, sizeof(*batch));

	batch->spans = g_array_new(false, false, sizeof(struct span));
	batch->readings = g_array_new(false, false, sizeof(struct reading));
	batch->late = g_array_new(false, false, sizeof(struct event_mark));
	batch->pairs = g_array_new(false, false, sizeof(struct track_key));
	return batch;
}

static void free_batch(void *data)
{
	struct batch *batch = data;

	g_array_unref(batch->spans);
	g_array_unref(batch->readings);
	g_array_unref(batch->late);
	g_array_unref(batch->pairs);
	free(batch->items);
	free(batch->words);
	free(batch);
}

void timeline_read(struct timeline *timeline)
{
	g_autoptr(GAsyncQueue) empty = g_async_queue_new_full(free_batch);
	g_autoptr(GAsyncQueue) full = g_async_queue_new();
	g_autoptr(GArray) late = g_array_new(false, false, sizeof(struct event_mark));
	g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(struct pair));
	g_autoptr(GArray) changed = NULL;
	struct arranger arranger = { timeline, full, empty, .late = late, .pairs = pairs };
	GThread *thread = g_thread_new("arrange", arrange, &arranger);
	struct stream *stream = timeline->stream;
	struct batch *batch;
	struct listener listener = { .context = &batch, .item = take_item, .mark = take_mark,
				     .span = take_span, .reading = take_reading, .paired = take_pair };
	struct analysis *an = analysis_new(stream_is_filtered(stream), &listener);
	bool last;

	for (int i = 0; i < BATCHES; i++)
		g_async_queue_push(empty, new_batch());
	do {
		batch = g_async_queue_pop(empty);
		fill_batch(batch, stream, an);
		last = batch->last;
		g_async_queue_push(full, batch);
		g_atomic_int_set(&timeline->permille, (int)(1000 * stream_progress(stream)));
	} while (!last);
	g_thread_join(thread);
	changed = notes_take_late(&arranger);
	notes_take(&arranger, an);
	notes_refile(timeline, changed);
	analysis_free(an);
	free(arranger.lanes);
	timeline_finish(timeline, pairs);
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
