// SPDX-License-Identifier: GPL-2.0
/* The time axis and its grid. */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/draw/draw.h"
#include "tools/viewer/model/units.h"

#define TICK_SPACING	90

/* 1, 2 or 5 times a power of ten. */
static s64 tick_step(s64 least)
{
	s64 power = 1;

	while (least / power >= 10)
		power *= 10;
	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_title(struct picture *p, s64 base, s64 unit)
{
	char first[TIME_TEXT_MAX], after[UNITS_TEXT_MAX], title[160];
	int width;

	*time_put(first, p->view->timeline->first) = 0;
	if (base)
		g_snprintf(title, sizeof(title), "Time (%s) from %s after the start, at %s s",
			   unit_name(unit), duration_text(after, base), first);
	else
		g_snprintf(title, sizeof(title), "Time (%s) from the start, at %s s",
			   unit_name(unit), first);
	width = pen_take(&p->pen, title, p->at.width);
	pen_write(&p->pen, p->at.left + (p->at.width - width) / 2.0, p->at.top + p->at.height + 31,
		  INK);
}

/* Labels stay short at any zoom, because they count from a round time that the title gives. */
void draw_axis(struct picture *p)
{
	const struct view *view = p->view;
	s64 step = tick_step(MIN(view->span / MAX(p->at.width / TICK_SPACING, 1), 1LL << 59));
	s64 from = CLAMP(time_sub(view->from, view->timeline->first), -(1LL << 61), 1LL << 61);
	s64 unit = unit_for(view->span / 2), base = 0;
	int bottom = p->at.top + p->at.height, taken = 0;
	cairo_t *cr = p->pen.cr;

	if (from > 0 && unit < 1000000000)
		base = from - from % MAX(1000 * unit, step);
	for (s64 tick = from <= 0 ? 0 : (from + step - 1) / step * step;
	     tick - from <= view->span; tick += step) {
		double x = p->at.left + floor((double)(tick - from) * p->at.width / view->span);
		char text[UNITS_TEXT_MAX];
		int width = pen_take(&p->pen, scaled_text(text, tick - base, unit), 0);

		cairo_set_source_rgba(cr, 0, 0, 0, 0.09);
		cairo_rectangle(cr, x, p->at.top, 1, p->at.height);
		cairo_fill(cr);
		paint_box(cr, x, bottom, 1, 5, FAINT_INK);
		if (x - width / 2.0 < taken || x + width / 2.0 > p->at.left + p->at.width + 12)
			continue;
		pen_write(&p->pen, x - width / 2.0, bottom + 14, INK);
		taken = (int)x + width / 2 + 8;
	}
	paint_box(cr, p->at.left, bottom, p->at.width, 1, FAINT_INK);
	draw_title(p, base, unit);
}
