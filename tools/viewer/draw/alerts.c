// SPDX-License-Identifier: GPL-2.0
/* NAKs, retransmissions and their like: symbols of a fixed size, drawn over all else. */
#include <math.h>

#include "tools/viewer/draw/draw.h"

static bool is_sent_again(enum style style)
{
	return style == STYLE_RESENT || style == STYLE_DUPLICATE;
}

/* @taken has a flag for each stretch of @pitch pixels that has a symbol already. */
static void stamp_lane(struct picture *p, const struct stamp *stamp, const struct lane *lane, int y,
		       int pitch, bool *taken)
{
	const struct view *view = p->view;
	u32 i = lane_find(lane, view->from);

	while (i < lane->count && lane->marks[i].time < view_end(view)) {
		int x = (int)x_of(p, lane->marks[i].time), place = x / pitch;
		s64 next = view_time_at(view, (double)(place + 1) * pitch / p->at.width);

		if (!taken[place])
			stamp_at(p->pen.cr, stamp, x + 1, y);
		taken[place] = true;
		if (++i < lane->count && lane->marks[i].time < next)
			i = lane_find(lane, next);
	}
}

static void stamp_rows(struct picture *p, const struct kind *kind)
{
	bool *taken = g_new(bool, p->at.width + 1);
	int radius = p->at.row_height >= 14 ? 6 : 4, pitch = radius == 6 ? 5 : 12, line = -1;
	struct stamp stamp = stamp_open(p->pen.cr, kind->style, radius);

	for (u32 i = 0; i < p->at.rows; i++) {
		/* In a row with room for it, each kind has a height of its own. */
		double shift = CLAMP(p->at.row_height / 2 - radius - 1, 0, 7);
		int y = (int)((i + 0.5) * p->at.row_height +
			      (is_sent_again(kind->style) ? shift : -shift));

		if (y / pitch != line)
			memset(taken, 0, p->at.width / pitch + 1);
		line = y / pitch;
		for (const struct lane *lane = row_of(p, i)->lanes; lane; lane = lane->next)
			if (lane->key.kind == kind)
				stamp_lane(p, &stamp, lane, y, pitch, taken);
	}
	stamp_close(&stamp);
	g_free(taken);
}

static void stamp_strip(struct picture *p, const struct lane *lane)
{
	struct stamp stamp = stamp_open(p->pen.cr, lane->key.kind->style, 5);
	bool *taken = g_new0(bool, p->at.width / 5 + 1);
	int y = p->at.strip - p->at.top + STRIP_HEIGHT / 2;

	stamp_lane(p, &stamp, lane, y + (is_sent_again(stamp.style) ? 3 : -3), 5, taken);
	stamp_close(&stamp);
	g_free(taken);
}

/* The origin is at the top left of the marks. NAKs are rarest, so they go on top. */
void draw_alerts(struct picture *p)
{
	for (int i = ALERT_KINDS; i--;) {
		const struct lane *all = &p->view->timeline->alerts[i];

		if (!all->count || !view_shows(p->view, all))
			continue;
		stamp_rows(p, all->key.kind);
		if (p->at.strip)
			stamp_strip(p, all);
	}
}
