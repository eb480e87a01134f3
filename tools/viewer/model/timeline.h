/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the files hold, arranged for drawing. A row is a track; it has a
 * lane for each kind on it; a lane is an array of marks in time order. So
 * hiding a kind costs nothing, and any stretch of time is two binary searches.
 */
#ifndef FIELDTRACE_VIEWER_TIMELINE_H
#define FIELDTRACE_VIEWER_TIMELINE_H

#include "tools/lib/stream/stream.h"
#include "tools/viewer/model/lane.h"

struct row {
	const struct track *track;
	char *name;		/* with the file's label, if there are several */
	struct lane *lanes;
};

struct note {
	char *text;		/* a finding of the summary */
	const char *severity;
	struct spot spot;
	struct mark mark;	/* finds the spot again once its lane is sorted */
};

#define RECENT_LANES	8192

struct timeline {
	struct stream *stream;
	const struct source **sources;
	unsigned int source_count;
	struct tracks *tracks;
	struct store store;
	struct item item;	/* the one last got from the store */
	struct kinds kinds;
	struct table lanes;
	struct lane *recent[RECENT_LANES];
	struct row *rows;	/* by the number of the track */
	u32 row_count;
	const char *longest_name;
	GPtrArray *losses;	/* of lanes */
	struct lane alerts[ALERT_KINDS];	/* of all tracks; each ref is a track */
	GArray *notes;		/* the worst findings */
	size_t findings;
	bool gpu_clock;		/* some OA events are placed by their timestamps, not as read */
	char *title;
	char *errors;		/* why files were not read whole, or NULL */
	u64 events;
	s64 first, last;
	int permille;		/* read so far, or negative; atomic */
};

/* In load.c. timeline_read() may run in a thread of its own. */
struct timeline *timeline_open(const struct selection *selection);
void timeline_read(struct timeline *timeline);

/* Prints what went wrong, and returns the exit status. Exits if there is nothing to show. */
int timeline_verdict(struct timeline *timeline);

struct lane *timeline_lane(struct timeline *timeline, u32 track, struct kind *kind);

/* A point has one time for both. A bar has no @flat. */
void timeline_add(struct timeline *timeline, struct lane *lane, s64 start, s64 end,
		  const struct flat *flat);
void timeline_finish(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* NULL for a bar. It lasts until the next call. */
const struct item *spot_item(struct timeline *timeline, struct spot spot);

#endif
