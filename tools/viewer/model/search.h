/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking through the events that a view does not hide. A search starts after
 * the selected event, or else at the edge of the view. Those that can fail set
 * @error to a message, which the caller frees.
 */
#ifndef FIELDTRACE_VIEWER_SEARCH_H
#define FIELDTRACE_VIEWER_SEARCH_H

#include "tools/viewer/model/view.h"

#define ANOMALY_DEVIATIONS	2.5

/* The next event that matches @filter; with an empty one, the next NAK, retransmission or loss. */
struct spot search_filter(const struct view *view, const char *filter, bool backwards,
			  char **error);

/* The next mark on the selected track, or on any if none is. */
struct spot search_neighbour(const struct view *view, bool backwards);

struct anomaly {
	const char *field;
	double limit;		/* in standard deviations */
	bool numeric;		/* set if any event that was looked at has a number there */
	double value, deviations;	/* of the one found */
	double mean;			/* of its track */
};

struct spot search_anomaly(const struct view *view, struct anomaly *anomaly, bool backwards,
			   char **error);

/* Chases the selected event's value of @field or, if that is NULL, its kind. */
bool search_chase(struct view *view, const char *field, char **error);

#endif
