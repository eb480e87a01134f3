/* SPDX-License-Identifier: GPL-2.0 */
/* What part of a timeline is shown, and how. A snapshot is a copy of one. */
#ifndef FIELDTRACE_VIEWER_VIEW_H
#define FIELDTRACE_VIEWER_VIEW_H

#include "tools/viewer/model/curves.h"

/* What a view says of one row. */
struct choice {
	bool hidden;
	bool chased;		/* a chase brought it to the top */
	u32 place;		/* in the order, or NOWHERE */
};

struct view {
	struct timeline *timeline;
	s64 from, span;
	struct choice *choices;	/* by the number of the row */
	char *words;		/* that a listed row's name must hold; or NULL */
	u32 *order;		/* the rows that are listed, from the top */
	u32 listed;
	u32 chased;		/* how many of them a chase brought to the top */
	u32 top;		/* the place in order of the first row shown */
	u32 rows;		/* how many are shown; 0 for as many as can be labelled */
	bool by_file;		/* the order keeps files apart, and not connections together */
	bool no_tracks;		/* only graphs are drawn */
	unsigned int graphs;	/* a bit for each that is drawn where there is one */
	u32 chosen;		/* the row last chosen, or NOWHERE */
	u32 subject;		/* the leader of the side that the graphs are of, or NOWHERE */
	bool list_subject;	/* the list of events has only its connection */
	bool *hidden;		/* by the number of the kind */
	bool by_track;		/* colours tell tracks apart, and not kinds */
	bool by_clock;		/* the axis has the times that "report" prints */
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

/* These turn the graphs to @row or to the track of @spot, if that has any. @spot may be none. */
void view_choose_row(struct view *view, u32 row);
void view_select(struct view *view, struct spot spot);

/* Scrolls to @row in a view that has room for @rows, and lists it if it was not. */
void view_show_row(struct view *view, u32 row, u32 rows);

/* Selects @spot, unhides it, and brings it into a view that has room for @rows. */
void view_go_to(struct view *view, struct spot spot, u32 rows);

/* Brings the rows for which @wanted is set, by number, to the top; NULL undoes that. */
void view_chase(struct view *view, const bool *wanted);
void view_chase_kind(struct view *view, const struct kind *kind);

/* Lists only the rows whose names hold each of @words, in any case. */
void view_filter_tracks(struct view *view, const char *words);

/* After a change to the choices. The top row stays if it can. */
void view_arrange(struct view *view);

/* The lanes that are not hidden, on listed rows, that @wanted takes; all of them if it is NULL. */
GPtrArray *view_lanes(const struct view *view, bool (*wanted)(const struct lane *lane));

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

/* Every event is on just one such lane. */
static inline bool lane_has_events(const struct lane *lane)
{
	return lane->key.kind->style != STYLE_BAR && !lane->key.kind->alias;
}

#endif
