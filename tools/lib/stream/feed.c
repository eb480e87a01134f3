// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/feed.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

#define LABEL_BYTES	255
#define LOOK_AHEAD	10000

/* The shortest of a file's name, its path and its path with its place that tells it apart. */
static char *label_of(const struct selection *selection, unsigned int index)
{
	const char *path = selection->paths[index];
	const char *name = strcmp(path, "-") ? basename(path) : "stdin";
	bool repeated = false;
	char *label, *numbered;
	size_t len;

	for (unsigned int i = 0; i < selection->count; i++) {
		if (i != index && !strcmp(basename(selection->paths[i]), basename(path)))
			name = path;
		repeated |= i < index && !strcmp(selection->paths[i], path);
	}
	len = strlen(name);
	label = len > LABEL_BYTES ? printable(name + len - LABEL_BYTES, LABEL_BYTES) :
				    printable(name, len);
	for (char *space = label; (space = strchr(space, ' '));)
		*space = '_';
	if (!repeated)
		return label;
	numbered = xasprintf("%s(%u)", label, index + 1);
	free(label);
	return numbered;
}

/* A capture may begin with stamps that are not dates. Those further on say where they belong. */
static void look_ahead(struct feed *feed)
{
	struct source source = { .path = feed->source.path };
	struct reader *reader = NULL;
	const struct item *item;
	struct input input;
	struct two_clocks clocks = {};
	s64 before = 0, lead_in = 0;

	if (input_open(&input, &source))
		reader = reader_open(&input);
	for (int i = 0; reader && i < LOOK_AHEAD && (item = reader->next(reader)); i++) {
		if (time_is_date(item->time) && !i)
			break;
		if (time_is_date(item->time) && !clocks.dated)
			lead_in = time_sub(item->time, before);
		two_clocks_place(&clocks, item->time);
		before = item->time;
	}
	feed->clocks.booted = clocks.booted ?: lead_in;
	if (reader)
		reader->close(reader);
	input_close(&input);
	free(source.error);
}

void feed_open(struct feed *feed, const struct selection *selection, unsigned int index)
{
	feed->source = (struct source){
		.path = selection->paths[index],
		.label = label_of(selection, index),
		.index = index,
		.alone = selection->count == 1,
		.any_order = selection->any_order,
		.offset = selection->offsets ? selection->offsets[index] : 0,
	};
	if (input_open(&feed->input, &feed->source))
		feed->reader = reader_open(&feed->input);
	feed->source.ended = !feed->reader;
	if (feed->source.capture && feed->input.size && strcmp(feed->source.path, "-") != 0)
		look_ahead(feed);
}

void feed_close(struct feed *feed)
{
	if (feed->reader)
		feed->reader->close(feed->reader);
	input_close(&feed->input);
	free((char *)feed->source.label);
	free(feed->source.error);
}

static void report_content(const struct source *source, const char *name)
{
	if (source->items && source->skipped)
		warnx("%s: skipped %llu packet%s of other traffic", name, source->skipped,
		      source->skipped == 1 ? "" : "s");
	else if (source->skipped)
		warnx("%s: no RDMA packets among its %llu", name, source->skipped);
	else if (!source->items && !source->error)
		warnx("%s: %s", name, source->capture ? "no RDMA packets: the capture has no packets" :
							"the recording has no events");
	if (source->note)
		warnx("%s: %s", name, source->note);
}

static void report_clock(const struct feed *feed, const struct feed *other, const char *name)
{
	char offset[TIME_TEXT_MAX];

	if (feed->undated)
		warnx("%s: %llu events are stamped with the time since boot; they keep their place in the file",
		      name, feed->undated);
	if (!other || !feed->source.items || time_is_date(feed->first) == time_is_date(other->first))
		return;
	*time_put(offset, time_add(time_sub(other->first, feed->first), feed->source.offset)) = '\0';
	warnx("%s: not on the clock of %s, so the two do not interleave; --offset %s=%s starts them together",
	      name, other->source.label, name, offset);
}

void feed_report(const struct feed *feed, const struct feed *other)
{
	const char *path = strcmp(feed->source.path, "-") ? feed->source.path : "stdin";
	char *name = printable(path, strlen(path));

	report_content(&feed->source, name);
	report_clock(feed, other, name);
	if (feed->source.error)
		warnx("%s: %s", name, feed->source.error);
	free(name);
}
