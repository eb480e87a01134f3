/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking through the events that a view does not hide. A search tests every
 * one, a share at each search_advance() so that the window can answer in
 * between, and keeps a bit for each. After that, any match and its number are
 * found at once.
 *
 * A function that can fail returns NULL and sets @error to a message, which
 * the caller frees.
 */
#ifndef FIELDTRACE_VIEWER_SEARCH_H
#define FIELDTRACE_VIEWER_SEARCH_H

#include "tools/viewer/model/view.h"
#include "tools/viewer/model/walk.h"

#define ANOMALY_DEVIATIONS	2.5

/* What a search looks for. study and release may be NULL. */
struct quest {
	bool (*wants)(const struct lane *lane);
	/* Is shown every event before any is tested. */
	void (*study)(void *context, const struct lane *lane, const struct item *item);
	bool (*test)(void *context, const struct lane *lane, const struct item *item);
	void (*release)(void *context);
};

struct search {
	const struct quest *quest;
	void *context;
	struct timeline *timeline;
	GPtrArray *lanes;
	u64 **bits;		/* for each of those lanes, a bit for each mark that matches */
	u64 matches;
	bool studying;
	u32 lane, index;	/* the mark that is next */
	u64 done, work;		/* visits to marks: so far, and in all */
};

struct search *search_new(const struct view *view, const struct quest *quest, void *context);
void search_free(struct search *search);

/* For the events that match @filter; with an empty one, for alerts and losses. */
struct search *search_filter(const struct view *view, const char *filter, char **error);

/* For the events that have the selected event's value in @field. */
struct search *search_value(const struct view *view, const char *field, char **error);

/* For the events whose @field is more than @limit standard deviations from its track's mean. */
struct search *search_anomalies(const struct view *view, const char *field, double limit,
				char **error);

/* Does some 10 ms of the work. True once it is all done, which the calls below need. */
bool search_advance(struct search *search);

/* Whether @view still shows just what was looked through. */
bool search_fits(const struct search *search, const struct view *view);

struct match {
	struct spot spot;	/* none if nothing matches */
	u64 number;		/* from 1 */
	bool wrapped;		/* there was none before the end, so this is from the other end */
};

/* The match after the selected mark, or else the first from the edge of the view. */
struct match search_next(const struct search *search, const struct view *view, bool backwards);

/* A flag for each row, set if it has a match. The caller frees them. */
bool *search_rows(const struct search *search);

/* The next event on the selected track, or on any if none is. It needs no search. */
struct spot search_neighbour(const struct view *view, bool backwards);

struct anomaly {
	double value, deviations;
	double mean;		/* of its track */
};

/* These are for a search of anomalies. @spot is one of its matches. */
bool anomalies_had_numbers(const struct search *search);
struct anomaly anomaly_at(const struct search *search, struct spot spot);

#endif
