// SPDX-License-Identifier: GPL-2.0
/* Bars and losses. Where they outnumber pixels, a cell shows the share of its time under them. */
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/plotter.h"

#define LOSS_CELL	4
/* More bars than one in so many pixels are a crowd: sooner, if their share is what matters. */
#define CROWD_PITCH	4
#define SHARE_PITCH	12
/* With fewer spans in a step, its share would tell more of where it was cut than of them. */
#define SPANS_A_STEP	8
#define LEVEL_HEIGHT	3

/* The time before @time that spans cover. @index follows times that rise. */
static s64 covered_before(const struct lane *lane, s64 time, u32 *index)
{
	struct spot last;
	s64 after;

	*index = lane_find_from(lane, *index, time);
	if (!*index)
		return 0;
	last = (struct spot){ lane, *index - 1 };
	after = MAX(time_sub(lane_reach(lane, last.index), time), 0);
	/* Of a total it is not known where the time was, so it is spread evenly. */
	if (lane->key.kind->is_total && after)
		after = (s64)(lane->marks[last.index].ref *
			      MIN((double)after / (double)time_sub(spot_end(last), spot_time(last)), 1));
	return time_sub(lane->extents[last.index].covered, after);
}

void add_cover(const struct picture *p, const struct lane *lane, int width, float *shares)
{
	const struct view *view = p->view;
	u32 index = lane_find(lane, view->from);
	s64 time = view->from, covered = covered_before(lane, time, &index);

	for (int x = 0; x < p->at.width; x += width) {
		s64 end = MAX(view_time_at(view, (double)(x + width) / p->at.width), time + 1);
		u32 before = index;
		s64 next = covered_before(lane, end, &index);
		float share = (float)time_sub(next, covered) / (float)(end - time);

		shares[x / width] += MAX(share, index > before ? 1e-6f : 0);
		time = end;
		covered = next;
	}
}

void add_row_cover(const struct picture *p, const struct row *row, int width, float *shares)
{
	for (const struct lane *lane = row->lanes; lane; lane = lane->next)
		if (lane->key.kind->is_share && view_shows(p->view, lane))
			add_cover(p, lane, width, shares);
}

static u32 bars_in_view(const struct picture *p, const struct lane *lane)
{
	u32 first = lane_find_reach(lane, p->view->from), end = lane_find(lane, view_end(p->view));

	return end > first ? end - first : 0;
}

bool bars_crowd(const struct picture *p, const struct lane *lane)
{
	const struct kind *kind = lane->key.kind;

	return kind->is_total || bars_in_view(p, lane) * (u64)(kind->is_share ? SHARE_PITCH : CROWD_PITCH) >
				 (u64)p->at.width;
}

int share_step(const struct picture *p, const struct row *row)
{
	u64 spans = 1;
	bool crowd = false;

	for (const struct lane *lane = row->lanes; lane; lane = lane->next) {
		if (!lane->key.kind->is_share || !view_shows(p->view, lane))
			continue;
		spans += bars_in_view(p, lane);
		crowd |= bars_crowd(p, lane) && !lane->key.kind->is_total;
	}
	return crowd ? (int)CLAMP(SPANS_A_STEP * p->at.width / spans, 3, 2 * SHARE_PITCH) : 1;
}

int bars_depth(const struct view *view, const struct lane *lane, double height)
{
	enum { LOOKED_AT_MAX = 4096 };
	u32 first = lane_find_reach(lane, view->from), end = lane_find(lane, view_end(view));
	int depth = 1;

	for (u32 i = first; lane->levels && i < MIN(end, first + LOOKED_AT_MAX); i++)
		if (lane->extents[i].end >= view->from)
			depth = MAX(depth, lane->levels[i] + 1);
	return CLAMP((int)(height / LEVEL_HEIGHT) - 1, 1, depth);
}

/* In a row with room for it, a share that matters is a height; otherwise it is a shade. */
static void draw_crowd(struct plotter *t, const struct lane *lane, int y, int height, u32 colour)
{
	float *shares = g_new0(float, t->p->at.width);
	bool as_height = lane->key.kind->is_share && height >= TALL_ROW;
	const struct row *row = &t->p->view->timeline->rows[lane->key.track];
	int width = as_height ? share_step(t->p, row) : (height >= TALL_ROW ? 1 : 3) * t->p->at.cell;

	if (lane->key.kind->is_share)
		add_row_cover(t->p, row, width, shares);
	else
		add_cover(t->p, lane, width, shares);
	for (int x = 0; x < t->p->at.width; x += width) {
		float share = MIN(shares[x / width], 1);
		int filled = MAX((int)(share * (float)height + 0.5f), 1);

		if (share > 0)
			fill(t, x, y, width, height, tint(colour, as_height ? 0.1 : 0.12 + 0.5 * share));
		if (share > 0 && as_height)
			fill(t, x, y + height - filled, width, filled, tint(colour, 0.7));
	}
	g_free(shares);
}

static void draw_bar(struct plotter *t, struct spot bar, int y, int height, u32 colour)
{
	int x = (int)x_of(t->p, spot_time(bar)), width = MAX((int)x_of(t->p, spot_end(bar)) - x, 3);
	bool outlined = height >= TALL_ROW - 2;

	fill(t, x, y, width, height, outlined ? colour : tint(colour, 0.6));
	if (outlined)
		fill(t, x + 1, y + 1, width - 2, height - 2, tint(colour, 0.3));
}

/* A recovery lies over a stall, so it is only a line along the bottom. */
void draw_bars(struct plotter *t, const struct band *band, const struct lane *lane)
{
	const struct view *view = t->p->view;
	u32 end = lane_find(lane, view_end(view)), colour = theme->palette[colour_of(t, lane)];
	int inset = band->height >= TALL_ROW ? MAX(band->height / 12, 1) : 0;
	int y = band->y + inset, height = band->height - 2 * inset, depth;

	if (inset && lane->key.kind == view->timeline->kinds.fixed[KIND_RECOVERY]) {
		y += height - 1;
		height = 2;
	}
	if (bars_crowd(t->p, lane)) {
		draw_crowd(t, lane, y, height, colour);
		return;
	}
	depth = bars_depth(view, lane, t->p->at.row_height);
	for (u32 i = lane_find_reach(lane, view->from); i < end; i++) {
		int level = depth > 1 ? lane->levels[i] % depth : 0;
		int top = height * level / depth, bottom = height * (level + 1) / depth;

		draw_bar(t, (struct spot){ lane, i }, y + top, bottom - top - (depth > 1), colour);
	}
}

/* Lost OA reports leave only the GPU unknown; any other loss, all of its file. */
bool loss_touches(const struct timeline *timeline, const struct lane *loss, const struct track *track)
{
	const struct track *lost = timeline->rows[loss->key.track].track;

	return track->source == lost->source &&
	       (track == lost || track->kind == TRACK_CONTEXT ||
		strcmp(loss->key.kind->name, ft_type_oa_lost.name));
}

static void outline_loss(struct picture *p, const struct lane *loss, int x, int width)
{
	for (u32 first = 0, end; first < p->at.rows; first = end + 1) {
		for (end = first; end < p->at.rows && loss_touches(p->view->timeline, loss, row_of(p, end)->track);)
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
		memset(shares, 0, cells * sizeof(*shares));
		add_cover(p, losses->pdata[i], LOSS_CELL, shares);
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
