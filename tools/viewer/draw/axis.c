// SPDX-License-Identifier: GPL-2.0
/* The time axis and its grid. */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/draw/draw.h"
#include "tools/viewer/model/units.h"

#define TICK_SPACING	90

/* The least round time that is @spacing pixels long. */
static s64 tick_step(const struct picture *p, int spacing)
{
	return round_up_125(p->view->span / MAX(p->at.width / spacing, 1));
}

/* A tick is at each time that is a whole number of steps from the origin. */
struct ticks {
	s64 origin, step;
	s64 base, unit;		/* a label is the time after origin + base, in this unit */
};

/* Labels stay short at any zoom, because they count from a round time that the title gives. */
static struct ticks ticks_from_start(const struct picture *p)
{
	const struct view *view = p->view;
	struct ticks ticks = { view->timeline->first, tick_step(p, TICK_SPACING),
			       .unit = unit_for(view->span / 2) };
	s64 from = time_sub(view->from, ticks.origin);

	if (from > 0 && ticks.unit < NSEC_PER_SEC)
		ticks.base = from - from % MAX(1000 * ticks.unit, ticks.step);
	return ticks;
}

static struct ticks ticks_by_clock(struct picture *p)
{
	char text[UNITS_TEXT_MAX];
	s64 fine = tick_step(p, TICK_SPACING);
	int width = pen_take(&p->pen, seconds_text(text, view_end(p->view), fine), 0);

	return (struct ticks){ .step = tick_step(p, MAX(width + 24, TICK_SPACING)),
			       .unit = NSEC_PER_SEC };
}

static void draw_title(struct picture *p, const struct ticks *ticks)
{
	char first[TIME_TEXT_MAX], after[UNITS_TEXT_MAX], title[160];
	int width;

	*time_put(first, ticks->origin) = 0;
	if (p->view->by_clock)
		g_snprintf(title, sizeof(title), "Time (s) on the trace's clock");
	else if (ticks->base)
		g_snprintf(title, sizeof(title), "Time (%s) from %s after the start, at %s s",
			   unit_name(ticks->unit), duration_text(after, ticks->base), first);
	else
		g_snprintf(title, sizeof(title), "Time (%s) from the start, at %s s",
			   unit_name(ticks->unit), first);
	width = pen_take(&p->pen, title, p->at.width);
	pen_write(&p->pen, p->at.left + (p->at.width - width) / 2.0, p->at.bottom + 31,
		  theme->ink);
}

void draw_axis(struct picture *p)
{
	const struct view *view = p->view;
	struct ticks ticks = view->by_clock ? ticks_by_clock(p) : ticks_from_start(p);
	s64 from = CLAMP(time_sub(view->from, ticks.origin), -(1LL << 62), 1LL << 62);
	s64 tick = from / ticks.step * ticks.step;
	int bottom = p->at.bottom, taken = 0;
	cairo_t *cr = p->pen.cr;

	for (; time_sub(tick, from) <= view->span; tick = time_add(tick, ticks.step)) {
		double x = p->at.left + floor((double)(tick - from) * p->at.width / view->span);
		char text[UNITS_TEXT_MAX];
		int width;

		if (tick < from || (tick < 0 && !view->by_clock))
			continue;
		paint_wash(cr, x, p->at.top, 1, p->at.height, theme->ink, 0.1);
		for (u32 i = 0; i < p->at.panel_count; i++)
			paint_wash(cr, x, p->at.panels[i].top, 1, p->at.panels[i].height, theme->ink, 0.1);
		paint_box(cr, x, bottom, 1, 5, theme->faint_ink);
		width = pen_take(&p->pen, view->by_clock ? seconds_text(text, tick, ticks.step) :
				 scaled_text(text, tick - ticks.base, ticks.unit), 0);
		if (x - width / 2.0 < taken || x + width / 2.0 > p->at.left + p->at.width + 12)
			continue;
		pen_write(&p->pen, x - width / 2.0, bottom + 14, theme->ink);
		taken = (int)x + width / 2 + 8;
	}
	paint_box(cr, p->at.left, bottom, p->at.width, 1, theme->faint_ink);
	draw_title(p, &ticks);
}
