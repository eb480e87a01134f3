/* SPDX-License-Identifier: GPL-2.0 */
/* One of a stream's files: its label, its clock, and what there is to say about it. */
#ifndef FIELDTRACE_FEED_H
#define FIELDTRACE_FEED_H

#include "tools/lib/stream/input/reader.h"
#include "tools/lib/stream/selection.h"
#include "tools/lib/stream/skew.h"
#include "tools/lib/util/times.h"

/* For a capture that has stamps of both kinds. */
struct two_clocks {
	s64 dated;		/* the latest that was a date, or 0 */
	s64 booted;		/* the date of boot, or 0 */
};

/* A stamp is no earlier than the one before it, so each pair bounds the date of boot from below. */
static inline s64 two_clocks_place(struct two_clocks *clocks, s64 time)
{
	if (likely(time_is_date(time))) {
		clocks->dated = time;
		return time;
	}
	if (clocks->dated && time_add(time, clocks->booted) < clocks->dated)
		clocks->booted = time_sub(clocks->dated, time);
	return time_add(time, clocks->booted);
}

struct feed {
	struct source source;
	struct input input;
	struct reader *reader;	/* NULL if the file could not be opened */
	struct item *item;	/* the last one read */
	s64 first;
	struct two_clocks clocks;
	u64 undated;
	bool never_dated;	/* a capture that, as far as was looked, has only times since boot */
	struct sightings sightings;
};

/* Opens a feed for each of the files. One that cannot be read has no reader, and an error. */
void feeds_open(struct feed *feeds, const struct selection *selection);
void feed_close(struct feed *feed);

/* Prints the notes and the error of each of @count files, and what their clocks need. */
void feeds_report(const struct feed *feeds, unsigned int count);

/* Prints just its error, if it has one. */
void feed_report_error(const struct feed *feed);

/*
 * Reads the files through, and adds to their offsets what puts those that hold the
 * same packets on one clock. Exits with a message if none do, or one is a pipe.
 */
void feeds_align(struct selection *selection);

static __always_inline struct item *feed_next(struct feed *feed)
{
	struct item *item = feed->reader->next(feed->reader);
	s64 placed;

	feed->item = item;
	if (!item) {
		feed->source.ended = true;
		return NULL;
	}
	placed = feed->source.capture ? two_clocks_place(&feed->clocks, item->time) : item->time;
	feed->undated += placed != item->time;
	item->time = time_add(item->time, feed->source.offset);
	item->placed = time_add(placed, feed->source.offset);
	if (unlikely(!feed->source.items++))
		feed->first = item->placed;
	if (feed->sightings.most && item_is_packet(item))
		sightings_add(&feed->sightings, item);
	return item;
}

#endif
