/* SPDX-License-Identifier: GPL-2.0 */
/* What part of a timeline is shown, and how. A snapshot is a copy of one. */
#ifndef FIELDTRACE_VIEWER_VIEW_H
#define FIELDTRACE_VIEWER_VIEW_H

#include "tools/viewer/model/timeline.h"

struct view {
	struct timeline *timeline;
	s64 from, span;
	u32 *order;		/* rows, from the top */
	u32 chased;		/* how many at the top a chase brought there */
	u32 top;		/* the place in order of the first row shown */
	u32 rows;		/* how many are shown; 0 for as many as can be labelled */
	bool *hidden;		/* by the number of the kind */
	bool by_track;		/* colours tell tracks apart, and not kinds */
	struct spot selected;
	bool measuring;
	s64 ruler[2];
};

/* All of the timeline. */
struct view *view_new(struct timeline *timeline);
struct view *view_copy(const struct view *view);
void view_free(struct view *view);

/* These keep the view within reach of the events. */
void view_set_times(struct view *view, s64 from, s64 to);
void view_fit(struct view *view);
void view_zoom(struct view *view, s64 about, double factor);
void view_pan(struct view *view, double screens);

/* Selects @spot and brings it into a view that has room for @rows. */
void view_go_to(struct view *view, struct spot spot, u32 rows);

/* Brings the rows for which @wanted is set, by number, to the top; NULL undoes that. */
void view_chase(struct view *view, const bool *wanted);

/* The time at @share of the way across. */
s64 view_time_at(const struct view *view, double share);

static inline s64 view_end(const struct view *view)
{
	return view->from + view->span;
}

static inline bool view_shows(const struct view *view, const struct lane *lane)
{
	return !view->hidden[lane->key.kind->number];
}

#endif
