/* SPDX-License-Identifier: GPL-2.0 */
/* A view as a picture, the same in the window and in a file. */
#ifndef FIELDTRACE_VIEWER_DRAW_H
#define FIELDTRACE_VIEWER_DRAW_H

#include "tools/lib/util/output.h"
#include "tools/viewer/draw/paint.h"
#include "tools/viewer/model/view.h"

#define MARGIN			12
#define TITLE_HEIGHT		22
#define STRIP_HEIGHT		20
#define SUBJECT_HEIGHT		24	/* the line that says whose the graphs are */
#define AXIS_HEIGHT		42
#define NOTE_HEIGHT		18
/* A lower row has no room to show a count as a height. */
#define TALL_ROW		7
#define COUNTER_PANELS		4

/* A graph's place, and the values at its bottom and top: their logarithms, if it has those. */
struct panel {
	enum graph graph;
	const char *group;	/* of its counters */
	int top, height;
	double low, high;
	bool logarithmic;
};

/* Where things are in a picture. Drawing fills it in. */
struct layout {
	int left, width;	/* of the marks and the graphs */
	int top, height;	/* of the tracks */
	int bottom;		/* where the time axis is */
	int strip;		/* the top of the row of all alerts; 0 if there is none */
	bool noted;		/* a line under the axis explains the marks */
	u32 first, rows;	/* places in the view's order */
	double row_height;
	int cell;		/* the width in which events are counted together */
	double full;		/* the count that fills a cell */
	struct panel panels[GRAPHS + COUNTER_PANELS];
	u32 panel_count;
};

struct picture {
	const struct view *view;
	struct pen pen;
	struct layout at;
	struct output *values;	/* takes the graphs' values as CSV; or NULL */
};

/* @standalone adds the title and the legend that a window has around its picture. */
struct layout draw(cairo_t *cr, const struct view *view, int width, int height, bool standalone);

/* Writes to @out, as CSV, the values that a standalone picture's graphs would show. */
void draw_values(struct output *out, const struct view *view, int width, int height);

/* The height that suits a standalone picture. */
int draw_natural_height(const struct view *view, int width);

/* PDF, SVG, PNG or CSV, by the end of @path. A @height of 0 is the natural one. */
bool print_view(const struct view *view, const char *path, int width, int height, GError **error);
bool print_knows(const char *path);

/* The parts of a picture. */
void lay_out(struct picture *p, int width, int height, bool standalone);
void draw_axis(struct picture *p);
void draw_marks(struct picture *p);
void draw_losses(struct picture *p);
void draw_alerts(struct picture *p);
void draw_captions(struct picture *p);
void draw_graphs(struct picture *p);

/* Returns the height that it needs, and draws nothing if @y is negative. */
int draw_legend(struct picture *p, int y, int width);

/*
 * Adds to @shares, which has a cell for each @width pixels, the share of each
 * cell's time that @lane's spans cover: above 0 if any touches it. The second
 * does so for the lanes of @row whose share is what matters.
 */
void add_cover(const struct picture *p, const struct lane *lane, int width, float *shares);
void add_row_cover(const struct picture *p, const struct row *row, int width, float *shares);

/* The width of cell that suits those shares of @row. */
int share_step(const struct picture *p, const struct row *row);

/* Whether what @loss lost may have been of @track. */
bool loss_touches(const struct timeline *timeline, const struct lane *loss, const struct track *track);

/* How many levels the bars of @lane take in @view, in a row that is @height high. */
int bars_depth(const struct view *view, const struct lane *lane, double height);

/* From the left edge of the marks; only a little outside them for a time far away. */
static inline double x_of(const struct picture *p, s64 time)
{
	const struct view *view = p->view;

	if (time < view->from || time > view_end(view))
		return time < view->from ? -16 : p->at.width + 16;
	return (double)(time - view->from) * p->at.width / (double)view->span;
}

/* The top of the row @shown rows down, from the top of the marks. */
static inline int y_of(const struct picture *p, u32 shown)
{
	return (int)(shown * p->at.row_height + 1e-6);
}

static inline const struct row *row_of(const struct picture *p, u32 shown)
{
	return &p->view->timeline->rows[p->view->order[p->at.first + shown]];
}

#endif
