// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/model/view.h"

#define SPAN_MIN	20
/* 146 years: sums of a view's times cannot overflow. */
#define TIME_MAX	((1LL << 62) - 1)

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct timeline *timeline = context;
	const struct track *x = timeline->rows[*(const u32 *)a].track;
	const struct track *y = timeline->rows[*(const u32 *)b].track;

	if (x->kind != y->kind)
		return (int)x->kind - (int)y->kind;
	if (x->source != y->source)
		return (int)x->source->index - (int)y->source->index;
	return strverscmp(x->name, y->name);
}

void view_chase(struct view *view, const bool *wanted)
{
	g_autofree u32 *sorted = g_new(u32, view->timeline->row_count);
	u32 count = view->timeline->row_count, placed = 0;

	for (u32 i = 0; i < count; i++)
		sorted[i] = i;
	g_qsort_with_data(sorted, count, sizeof(*sorted), compare_rows, view->timeline);
	for (u32 i = 0; wanted && i < count; i++)
		if (wanted[sorted[i]])
			view->order[placed++] = sorted[i];
	view->chased = placed;
	for (u32 i = 0; i < count; i++)
		if (!wanted || !wanted[sorted[i]])
			view->order[placed++] = sorted[i];
	view->top = 0;
}

struct view *view_new(struct timeline *timeline)
{
	struct view *view = g_new0(struct view, 1);

	view->timeline = timeline;
	view->order = g_new(u32, timeline->row_count);
	view->hidden = g_new0(bool, timeline->kinds.all->len);
	view_chase(view, NULL);
	view_fit(view);
	return view;
}

struct view *view_copy(const struct view *view)
{
	struct view *copy = g_memdup2(view, sizeof(*view));

	copy->order = g_memdup2(view->order, view->timeline->row_count * sizeof(u32));
	copy->hidden = g_memdup2(view->hidden, view->timeline->kinds.all->len * sizeof(bool));
	return copy;
}

void view_free(struct view *view)
{
	g_free(view->order);
	g_free(view->hidden);
	g_free(view);
}

/* With a margin, so that the first and last marks are clear of the frame. */
static void whole(const struct timeline *timeline, s64 *from, s64 *span)
{
	s64 length = MIN(time_sub(timeline->last, timeline->first), TIME_MAX);
	s64 margin = length ? length / 80 + SPAN_MIN : 500;

	*from = CLAMP(time_sub(timeline->first, margin), -TIME_MAX, TIME_MAX);
	*span = MIN(length + 2 * margin, TIME_MAX);
}

void view_fit(struct view *view)
{
	whole(view->timeline, &view->from, &view->span);
}

void view_set_times(struct view *view, s64 from, s64 to)
{
	s64 start, length;

	whole(view->timeline, &start, &length);
	view->span = CLAMP(time_sub(to, from), SPAN_MIN, length);
	view->from = CLAMP(from, start, MIN(start + length - view->span, TIME_MAX));
}

static s64 scale(s64 time, double factor)
{
	return llround(CLAMP((double)time * factor, -(double)TIME_MAX, (double)TIME_MAX));
}

s64 view_time_at(const struct view *view, double share)
{
	return time_add(view->from, scale(view->span, share));
}

void view_zoom(struct view *view, s64 about, double factor)
{
	s64 span = MAX(scale(view->span, factor), SPAN_MIN);
	double share = (double)time_sub(about, view->from) / (double)view->span;
	s64 from = time_sub(about, scale(span, share));

	view_set_times(view, from, time_add(from, span));
}

void view_pan(struct view *view, double screens)
{
	s64 from = view_time_at(view, screens);

	view_set_times(view, from, time_add(from, view->span));
}

void view_go_to(struct view *view, struct spot spot, u32 rows)
{
	s64 time = spot_time(spot), from = time_sub(time, view->span / 2);
	u32 place = 0;

	view->selected = spot;
	if (time < view_time_at(view, 0.01) || time > view_time_at(view, 0.99))
		view_set_times(view, from, time_add(from, view->span));
	while (view->order[place] != spot.lane->key.track)
		place++;
	if (place < view->top || place >= view->top + rows)
		view->top = MIN(place - MIN(place, rows / 2), view->timeline->row_count - rows);
}
