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

/* No row, or no place among the rows. */
#define NOWHERE	(~0U)

/* A counter's change each second, between two samples. */
struct rate {
	s64 start, end;
	double value;
};

struct counter {
	const char *name, *unit, *group;	/* interned */
	GArray *rates;
	struct counter *next;	/* in its row */
};

struct row {
	const struct track *track;
	char *name;		/* with the file's label, if there are several, and any directed route */
	size_t track_name_len;	/* of the name without that route */
	struct lane *lanes;
	struct counter *counters;
	/* Each file that saw a flow has a row for it. These join them, and the two directions. */
	u32 leader;		/* the first of those rows; or else its own number */
	u32 next_view;		/* the next of them, or NOWHERE */
	u32 partner;		/* of a leader: the leader of the other direction, or NOWHERE */
	struct curves *curves;	/* of a leader, once they have been asked for */
};

struct note {
	char *text;		/* a finding of the summary */
	enum severity severity;
	const char *kind;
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
	struct row *rows;	/* by the number of the track; then those of directed routes */
	u32 row_count;
	u32 *orders[2];		/* as rows_in_order() has made them */
	const char *longest_name;
	GPtrArray *losses, *pauses;	/* of lanes */
	struct lane alerts[ALERT_KINDS];	/* of all tracks; each ref is a row */
	GPtrArray *counters;	/* while reading: the first of each track's, or NULL */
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

/* A point has one time for both. */
void timeline_add(struct timeline *timeline, struct lane *lane, s64 start, s64 end,
		  const struct flat *flat);
void timeline_add_span(struct timeline *timeline, const struct span *span);

/* Its texts must be interned. */
void timeline_add_reading(struct timeline *timeline, u32 track, const struct reading *reading);

/* Counts and shows the event at @index by the verdicts that it has @now, not those @before. */
void timeline_take_verdicts(struct timeline *timeline, struct lane *lane, u32 index, u8 before, u8 now);

/* After the last of those. @pairs are the flows that the analysis has paired. */
void timeline_finish(struct timeline *timeline, const GArray *pairs);
void timeline_free(struct timeline *timeline);

/* In rows.c. The lanes of all the rows of @row's connection that @wanted, if given, takes. */
GPtrArray *connection_lanes(const struct timeline *timeline, u32 row,
			    bool (*wanted)(const struct lane *lane));
bool same_connection(const struct timeline *timeline, u32 a, u32 b);

/* The numbers of all rows, with those of a connection together; or else file by file. */
const u32 *rows_in_order(struct timeline *timeline, bool by_file);

/* NULL for a bar. It lasts until the next call. */
const struct item *spot_item(struct timeline *timeline, struct spot spot);

/* One who goes along a lane will soon want the items after @spot. */
static inline void spot_prefetch(const struct timeline *timeline, struct spot spot)
{
	enum { AHEAD = 8 };

	if (spot.index + AHEAD < spot.lane->count && !spot.lane->extents)
		store_prefetch(&timeline->store, spot.lane->marks[spot.index + AHEAD].ref);
}

#endif
