/* SPDX-License-Identifier: GPL-2.0 */
/* Filling boxes by the hundred thousand, which is too many for Cairo. */
#ifndef FIELDTRACE_VIEWER_PLOTTER_H
#define FIELDTRACE_VIEWER_PLOTTER_H

#include "tools/viewer/draw/draw.h"

struct plotter {
	struct picture *p;
	u32 *pixels;		/* NULL to draw with Cairo */
	int stride;
	u32 sampling;
	int cells;
	double cells_per_ns;
	float *counts[COLOURS];
	unsigned int used;	/* the colours that have counts, as bits */
	bool measuring;		/* find the peak count, and draw nothing */
	float peak;
};

/* The rows that share a stretch of pixels: just one, unless they are less than a pixel high. */
struct band {
	u32 first, end;
	int y, height;
};

static inline void fill(struct plotter *t, int x, int y, int width, int height, u32 colour)
{
	int right = MIN(x + width, t->p->at.width);

	x = MAX(x, 0);
	if (!t->pixels) {
		if (right > x && height > 0)
			paint_box(t->p->pen.cr, x, y, right - x, height, colour);
		return;
	}
	for (u32 *line = t->pixels + y * t->stride; height-- > 0; line += t->stride)
		for (int i = x; i < right; i++)
			line[i] = 0xff000000 | colour;
}

static inline unsigned int colour_of(const struct plotter *t, const struct lane *lane)
{
	return t->p->view->by_track ? lane->key.track % COLOURS : lane->key.kind->colour;
}

/* Whether the bars of @lane are too many to be drawn one by one. */
bool bars_crowd(const struct picture *p, const struct lane *lane);
void draw_bars(struct plotter *t, const struct band *band, const struct lane *lane);

#endif
