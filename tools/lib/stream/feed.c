// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "tools/lib/stream/feed.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

#define LABEL_BYTES	255
#define LOOK_AHEAD	10000

/* The packets that all files together keep for finding their skews, when that is asked for and when not. */
#define SIGHTINGS_ASKED	(1 << 18)
#define SIGHTINGS_USUAL	(1 << 12)
#define SIGHTINGS_LEAST	64

/* A skew is mentioned if it is more than this, and more than packets take on their way. */
#define SKEW_NOTED	10000
#define SKEW_NOTED_ONE_WAY	1000000

static int by_name_then_path(const void *a, const void *b)
{
	const struct source *x = *(struct source *const *)a, *y = *(struct source *const *)b;

	return strcmp(basename(x->path), basename(y->path)) ?: strcmp(x->path, y->path) ?:
	       (x->index > y->index) - (x->index < y->index);
}

static bool same_name(const struct source *a, const struct source *b)
{
	return a && b && !strcmp(basename(a->path), basename(b->path));
}

/*
 * The shortest of a file's name, its path and its path with its place that
 * tells it apart. @before and @after are its neighbours by name, or NULL.
 */
static char *label_of(const struct source *source, const struct source *before,
		      const struct source *after)
{
	const char *path = source->path;
	const char *name = same_name(source, before) || same_name(source, after) ? path :
			   strcmp(path, "-") ? basename(path) : "stdin";
	size_t len = strlen(name);
	char *label, *numbered;

	label = len > LABEL_BYTES ? printable(name + len - LABEL_BYTES, LABEL_BYTES) :
				    printable(name, len);
	for (char *space = label; (space = strchr(space, ' '));)
		*space = '_';
	if (!before || strcmp(before->path, path) != 0)
		return label;
	numbered = xasprintf("%s(%u)", label, source->index + 1);
	free(label);
	return numbered;
}

static void label_all(struct feed *feeds, unsigned int count)
{
	/* With a NULL at each end. */
	struct source **sorted = xcalloc(count + 2, sizeof(void *));

	for (unsigned int i = 0; i < count; i++)
		sorted[i + 1] = &feeds[i].source;
	qsort(sorted + 1, count, sizeof(void *), by_name_then_path);
	for (unsigned int i = 1; i <= count; i++)
		sorted[i]->label = label_of(sorted[i], sorted[i - 1], sorted[i + 1]);
	free(sorted);
}

/* A capture may begin with stamps that are not dates. Those further on say where they belong. */
static void look_ahead(struct feed *feed, unsigned int files, bool past_a_date)
{
	struct source source = { .path = feed->source.path };
	struct reader *reader = NULL;
	const struct item *item;
	struct input input;
	struct two_clocks clocks = {};
	s64 before = 0, lead_in = 0;

	if (input_open(&input, &source, files))
		reader = reader_open(&input);
	for (int i = 0; reader && i < LOOK_AHEAD && (item = reader->next(reader)); i++) {
		if (time_is_date(item->time) && !i && !past_a_date)
			break;
		if (time_is_date(item->time) && !clocks.dated && i)
			lead_in = time_sub(item->time, before);
		two_clocks_place(&clocks, item->time);
		before = item->time;
	}
	feed->clocks.booted = clocks.booted ?: lead_in;
	feed->never_dated = before && !clocks.dated;
	if (reader)
		reader->close(reader);
	input_close(&input);
	free(source.error);
}

static void feed_open(struct feed *feed, unsigned int files)
{
	if (input_open(&feed->input, &feed->source, files))
		feed->reader = reader_open(&feed->input);
	if (!feed->reader)
		source_fail(&feed->source, "interrupted before any of it could be read");
	feed->source.ended = !feed->reader;
	if (feed->source.capture && feed->input.size && strcmp(feed->source.path, "-") != 0)
		look_ahead(feed, files, false);
}

static void open_all(struct feed *feeds, const struct selection *selection, u32 sightings)
{
	for (unsigned int i = 0; i < selection->count; i++) {
		feeds[i].source = (struct source){
			.path = selection->paths[i],
			.index = i,
			.alone = selection->count == 1,
			.link_mbps = selection->link_mbps,
			.any_order = selection->any_order,
			.offset = selection->offsets ? selection->offsets[i] : 0,
		};
		if (selection->count > 1)
			sightings_init(&feeds[i].sightings, SIGHTINGS_LEAST + sightings / selection->count);
	}
	label_all(feeds, selection->count);
	for (unsigned int i = 0; i < selection->count; i++)
		feed_open(&feeds[i], selection->count);
}

/* A part of such a capture may have no date at all. The other parts then say where it belongs. */
static void share_boot(struct feed *feeds, unsigned int count)
{
	bool wanted = false;
	s64 booted = 0;

	for (unsigned int i = 0; i < count; i++)
		wanted |= feeds[i].never_dated;
	for (struct feed *feed = feeds; wanted && feed < feeds + count; feed++) {
		if (!feed->never_dated && feed->source.capture && feed->input.size &&
		    strcmp(feed->source.path, "-") != 0)
			look_ahead(feed, count, true);
		if (feed->clocks.booted > booted)
			booted = feed->clocks.booted;
	}
	for (unsigned int i = 0; i < count; i++)
		if (feeds[i].never_dated)
			feeds[i].clocks.booted = booted;
}

void feeds_open(struct feed *feeds, const struct selection *selection)
{
	open_all(feeds, selection, SIGHTINGS_USUAL);
	share_boot(feeds, selection->count);
}

void feed_close(struct feed *feed)
{
	sightings_free(&feed->sightings);
	if (feed->reader)
		feed->reader->close(feed->reader);
	input_close(&feed->input);
	free((char *)feed->source.label);
	free(feed->source.error);
}

static void report_content(const struct source *source, const char *name)
{
	if (source->iwarp)
		warnx("%s: skipped %llu packet%s, of which at least %llu %s iWARP (RDMA over TCP), which is not decoded; Wireshark decodes it",
		      name, source->skipped, source->skipped == 1 ? "" : "s", source->iwarp,
		      source->iwarp == 1 ? "is" : "are");
	else if (source->items && source->skipped)
		warnx("%s: skipped %llu packet%s of other traffic", name, source->skipped,
		      source->skipped == 1 ? "" : "s");
	else if (source->skipped)
		warnx("%s: no RDMA packets among its %llu", name, source->skipped);
	else if (!source->items && !source->error)
		warnx("%s: %s", name, source->capture ? "no RDMA packets: the capture has no packets" :
							"the recording has no events");
	if (source->interrupted)
		warnx("%s: interrupted after %llu event%s", name, source->items,
		      source->items == 1 ? "" : "s");
	if (source->note)
		warnx("%s: %s", name, source->note);
}

/* The --offset that moves @source by @more than it is moved now, to be pasted into a shell. */
static char *offset_option(const struct source *source, s64 more)
{
	char time[TIME_TEXT_MAX], *value, *word, *option;

	*time_put(time, time_add(source->offset, more)) = '\0';
	value = xasprintf("%s=%s", strcmp(source->path, "-") ? source->path : "stdin", time);
	word = shell_word(value);
	option = xasprintf("--offset %s", word);
	free(word);
	free(value);
	return option;
}

static struct skew *skews_of(const struct feed *feeds, unsigned int count)
{
	const struct sightings **files = xcalloc(count, sizeof(void *));
	struct skew *skews;

	for (unsigned int i = 0; i < count; i++)
		files[i] = &feeds[i].sightings;
	skews = skews_find(files, count);
	free(files);
	/* The file that each is measured against may itself have to move. */
	for (unsigned int i = 0; i < count; i++)
		if (skews[i].packets)
			skews[i].ahead = time_add(skews[i].ahead, skews[skews[i].other].ahead);
	return skews;
}

/* The caller frees it. */
static char *name_of(const struct source *source)
{
	const char *path = strcmp(source->path, "-") ? source->path : "stdin";

	return printable(path, strlen(path));
}

static void report_skew(const struct feed *feeds, unsigned int index, const struct skew *skew, bool applied)
{
	const struct source *source = &feeds[index].source;
	char *name = name_of(source), *option = offset_option(source, time_sub(0, skew->ahead));

	warnx("%s: by %llu packets that it shares with %s%s, its clock is %s; %s%s %s", name, skew->packets,
	      feeds[skew->other].source.label, skew->doubt < 0 ? ", all one way" : "",
	      !skew->ahead ? "right" : skew->ahead > 0 ? "ahead" : "behind", applied ? "" : "--offset auto or ",
	      option, applied ? "is applied" : "corrects that");
	free(option);
	free(name);
}

/* @other is the first file that has items. */
static void report_other_clock(const struct feed *feed, const struct feed *other, const char *name)
{
	char *option;

	if (!other || !feed->source.items || time_is_date(feed->first) == time_is_date(other->first))
		return;
	option = offset_option(&feed->source, time_sub(other->first, feed->first));
	warnx("%s: not on the clock of %s, so the two do not interleave; %s starts them together",
	      name, other->source.label, option);
	free(option);
}

static bool skew_matters(const struct skew *skew)
{
	s64 size = llabs(skew->ahead);

	return skew->doubt < 0 ? size > SKEW_NOTED_ONE_WAY : size > SKEW_NOTED && size > skew->doubt;
}

void feed_report_error(const struct feed *feed)
{
	char *name = name_of(&feed->source);

	if (feed->source.error)
		warnx("%s: %s", name, feed->source.error);
	free(name);
}

void feeds_report(const struct feed *feeds, unsigned int count)
{
	struct skew *skews = skews_of(feeds, count);
	const struct feed *first = NULL;

	for (unsigned int i = 0; i < count; i++) {
		const struct feed *feed = &feeds[i];
		char *name = name_of(&feed->source);

		report_content(&feed->source, name);
		if (feed->undated)
			warnx("%s: %llu events are stamped with the time since boot; they keep their place in the file",
			      name, feed->undated);
		if (!skews[i].packets)
			report_other_clock(feed, first, name);
		else if (skew_matters(&skews[i]))
			report_skew(feeds, i, &skews[i], false);
		feed_report_error(feed);
		if (!first && feed->source.items)
			first = feed;
		free(name);
	}
	free(skews);
}

void feeds_align(struct selection *selection)
{
	struct feed *feeds = xcalloc(selection->count, sizeof(*feeds));
	struct skew *skews;
	struct stat file;
	bool any = false;

	for (unsigned int i = 0; i < selection->count; i++)
		if (!strcmp(selection->paths[i], "-") || (!stat(selection->paths[i], &file) && !S_ISREG(file.st_mode)))
			usage_error("--offset auto reads each file twice, and so takes no pipe");
	open_all(feeds, selection, SIGHTINGS_ASKED);
	for (struct feed *feed = feeds; feed < feeds + selection->count; feed++)
		while (feed->reader && !feed->source.ended)
			feed_next(feed);
	skews = skews_of(feeds, selection->count);
	for (unsigned int i = 0; i < selection->count; i++) {
		if (skews[i].packets)
			report_skew(feeds, i, &skews[i], true);
		any |= skews[i].packets;
		selection->offsets[i] = time_sub(selection->offsets[i], skews[i].ahead);
	}
	for (unsigned int i = 0; i < selection->count; i++) {
		if (!any)
			feed_report_error(&feeds[i]);
		feed_close(&feeds[i]);
	}
	free(skews);
	free(feeds);
	if (!any)
		errx(EXIT_FAILURE, "--offset auto: no two of the files hold the same packets");
}
