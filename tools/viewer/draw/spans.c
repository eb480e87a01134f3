// SPDX-License-Identifier: GPL-2.0
/* Bars and losses. Where they outnumber pixels, a cell shows the share of its time under them. */
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/plotter.h"

#define LOSS_CELL	4

/* The time before @time that spans cover. @index follows times that rise. */
static s64 covered_before(const struct lane *lane, s64 time, u32 *index)
{
	u32 step = 1;

	for (; *index + step <= lane->count && lane->marks[*index + step - 1].time < time; step *= 2)
		*index += step;
	while (step /= 2)
		if (*index + step <= lane->count && lane->marks[*index + step - 1].time < time)
			*index += step;
	if (!*index)
		return 0;
	return time_sub(lane->extents[*index - 1].covered,
			MAX(time_sub(lane_reach(lane, *index - 1), time), 0));
}

/* Sets the share of each cell, @width wide, that spans cover: above 0 if any touches it. */
static void cover(const struct picture *p, const struct lane *lane, int width, float *shares)
{
	const struct view *view = p->view;
	u32 index = lane_find(lane, view->from);
	s64 time = view->from, covered = covered_before(lane, time, &index);

	for (int x = 0; x < p->at.width; x += width) {
		s64 end = MAX(view_time_at(view, (double)(x + width) / p->at.width), time + 1);
		u32 before = index;
		s64 next = covered_before(lane, end, &index);
		float share = (float)time_sub(next, covered) / (float)(end - time);

		shares[x / width] = MAX(MIN(share, 1.0f), index > before ? 1e-6f : 0);
		time = end;
		covered = next;
	}
}

void draw_bars(struct plotter *t, const struct band *band, const struct lane *lane)
{
	u32 first = lane_find_reach(lane, t->p->view->from);
	u32 end = lane_find(lane, view_end(t->p->view)), colour = theme->palette[colour_of(t, lane)];
	int inset = band->height >= TALL_ROW ? MAX(band->height / 12, 1) : 0;
	int y = band->y + inset, height = band->height - 2 * inset;
	int width = inset ? 3 : 3 * t->p->at.cell;

	if (end > first + t->p->at.width / 4) {
		g_autofree float *shares = g_new0(float, t->p->at.width);

		cover(t->p, lane, width, shares);
		for (int x = 0; x < t->p->at.width; x += width)
			if (shares[x / width] > 0)
				fill(t, x, y, width, height,
				     tint(colour, 0.12 + 0.5 * shares[x / width]));
		return;
	}
	for (u32 i = first; i < end; i++) {
		int x = (int)x_of(t->p, lane->marks[i].time);

		width = MAX((int)x_of(t->p, lane->extents[i].end) - x, 3);
		fill(t, x, y, width, height, inset ? colour : tint(colour, 0.4));
		if (inset)
			fill(t, x + 1, y + 1, width - 2, height - 2, tint(colour, 0.4));
	}
}

/* Lost OA reports leave only the GPU unknown; any other loss, all of its file. */
static bool loss_touches(const struct picture *p, const struct lane *loss, u32 shown)
{
	const struct track *lost = p->view->timeline->rows[loss->key.track].track;
	const struct track *track = row_of(p, shown)->track;

	return track->source == lost->source &&
	       (track == lost || track->kind == TRACK_CONTEXT ||
		strcmp(loss->key.kind->name, ft_type_oa_lost.name));
}

static void outline_loss(struct picture *p, const struct lane *loss, int x, int width)
{
	for (u32 first = 0, end; first < p->at.rows; first = end + 1) {
		for (end = first; end < p->at.rows && loss_touches(p, loss, end);)
			end++;
		if (end > first)
			cairo_rectangle(p->pen.cr, x, y_of(p, first), width,
					MAX(y_of(p, end) - y_of(p, first), 1));
	}
}

void draw_losses(struct picture *p)
{
	const GPtrArray *losses = p->view->timeline->losses;
	int cells = (p->at.width + LOSS_CELL - 1) / LOSS_CELL;
	float *shares = g_new0(float, cells + 1);

	for (u32 i = 0; i < losses->len; i++) {
		if (!view_shows(p->view, losses->pdata[i]))
			continue;
		cover(p, losses->pdata[i], LOSS_CELL, shares);
		for (int first = 0, end; first < cells; first = end + 1) {
			for (end = first; shares[end] > 0;)
				end++;
			if (end > first)
				outline_loss(p, losses->pdata[i], first * LOSS_CELL,
					     (end - first) * LOSS_CELL);
		}
	}
	paint_hatch(p->pen.cr);
	g_free(shares);
}
