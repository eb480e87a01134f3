/* SPDX-License-Identifier: GPL-2.0 */
/* A view as a picture, the same in the window and in a file. */
#ifndef FIELDTRACE_VIEWER_DRAW_H
#define FIELDTRACE_VIEWER_DRAW_H

#include "tools/viewer/draw/paint.h"
#include "tools/viewer/model/view.h"

#define ROW_HEIGHT		24
#define ROW_HEIGHT_MAX		44
#define STRIP_HEIGHT		20
/* A lower row has no room to show a count as a height. */
#define TALL_ROW		7

/* Where things are in a picture. Drawing fills it in. */
struct layout {
	int left, width;	/* of the marks */
	int top, height;
	int strip;		/* the top of the row of all alerts; 0 if there is none */
	u32 first, rows;	/* places in the view's order */
	double row_height;
	int cell;		/* the width in which events are counted together */
	double full;		/* the count that fills a cell */
};

struct picture {
	const struct view *view;
	struct pen pen;
	struct layout at;
};

/* @standalone adds the title and the legend that a window has around its picture. */
struct layout draw(cairo_t *cr, const struct view *view, int width, int height, bool standalone);

/* The height that suits a standalone picture. */
int draw_natural_height(const struct view *view, int width);

/* PDF, SVG or PNG, by the end of @path. A @height of 0 is the natural one. */
bool print_view(const struct view *view, const char *path, int width, int height, GError **error);
bool print_knows(const char *path);

/* The parts of a picture. */
void draw_axis(struct picture *p);
void draw_marks(struct picture *p);
void draw_losses(struct picture *p);
void draw_alerts(struct picture *p);
void draw_captions(struct picture *p);

/* Returns the height that it needs, and draws nothing if @y is negative. */
int draw_legend(struct picture *p, int y, int width);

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
