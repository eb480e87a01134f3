// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/model/view.h"

#define SPAN_MIN	20
/* 146 years: sums of a view's times cannot overflow. */
#define TIME_MAX	((1LL << 62) - 1)

static bool is_listed(const struct view *view, u32 row, char **words)
{
	for (; *words; words++)
		if (!strcasestr(view->timeline->rows[row].name, *words))
			return false;
	return !view->choices[row].hidden && view->timeline->rows[row].lanes;
}

static void list_rows(struct view *view, const u32 *sorted, bool chased)
{
	g_auto(GStrv) words = g_strsplit_set(view->words ?: "", " \t", 0);

	for (u32 i = 0; i < view->timeline->row_count; i++) {
		struct choice *choice = &view->choices[sorted[i]];

		if (choice->chased != chased)
			continue;
		choice->place = is_listed(view, sorted[i], words) ? view->listed++ : NOWHERE;
		if (choice->place != NOWHERE)
			view->order[choice->place] = sorted[i];
	}
}

void view_arrange(struct view *view)
{
	const u32 *sorted = rows_in_order(view->timeline, view->by_file);
	u32 top = view->top < view->listed ? view->order[view->top] : NOWHERE;

	view->listed = 0;
	list_rows(view, sorted, true);
	view->chased = view->listed;
	list_rows(view, sorted, false);
	if (top != NOWHERE && view->choices[top].place != NOWHERE)
		view->top = view->choices[top].place;
	else if (view->top >= view->listed)
		view->top = 0;
}

void view_chase(struct view *view, const bool *wanted)
{
	for (u32 i = 0; i < view->timeline->row_count; i++)
		view->choices[i].chased = wanted && wanted[i];
	view_arrange(view);
	view->top = 0;
}

void view_chase_kind(struct view *view, const struct kind *kind)
{
	bool *wanted = g_new0(bool, view->timeline->row_count);
	const struct lane *lane;

	for_each_entry(lane, &view->timeline->lanes)
		wanted[lane->key.track] |= lane->key.kind == kind && lane->count;
	view_chase(view, wanted);
	g_free(wanted);
}

void view_filter_tracks(struct view *view, const char *words)
{
	g_free(view->words);
	view->words = words && *words ? g_strdup(words) : NULL;
	view_arrange(view);
}

GPtrArray *view_lanes(const struct view *view, bool (*wanted)(const struct lane *lane))
{
	GPtrArray *lanes = g_ptr_array_new();
	struct lane *lane;

	for_each_entry(lane, &view->timeline->lanes)
		if (lane->count && view_shows(view, lane) && (!wanted || wanted(lane)) &&
		    view->choices[lane->key.track].place != NOWHERE)
			g_ptr_array_add(lanes, lane);
	return lanes;
}

struct view *view_new(struct timeline *timeline)
{
	struct view *view = g_new0(struct view, 1);

	view->timeline = timeline;
	view->chosen = NOWHERE;
	view->subject = NOWHERE;
	view->choices = g_new0(struct choice, timeline->row_count);
	view->order = g_new(u32, timeline->row_count);
	view->hidden = g_new0(bool, timeline->kinds.all->len);
	view_arrange(view);
	view_fit(view);
	return view;
}

struct view *view_copy(const struct view *view)
{
	struct view *copy = g_memdup2(view, sizeof(*view));
	u32 rows = view->timeline->row_count;

	copy->choices = g_memdup2(view->choices, rows * sizeof(*view->choices));
	copy->words = g_strdup(view->words);
	copy->order = g_memdup2(view->order, rows * sizeof(*view->order));
	copy->hidden = g_memdup2(view->hidden, view->timeline->kinds.all->len * sizeof(bool));
	return copy;
}

void view_free(struct view *view)
{
	g_free(view->choices);
	g_free(view->words);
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

void view_choose_row(struct view *view, u32 row)
{
	view->chosen = row;
	if (graphs_of(view->timeline, row))
		view->subject = subject_of_row(view->timeline, row);
}

void view_select(struct view *view, struct spot spot)
{
	view->selected = spot;
	if (!spot.lane)
		return;
	view->chosen = spot.lane->key.track;
	if (graphs_of(view->timeline, view->chosen))
		view->subject = subject_of_spot(view->timeline, spot);
}

void view_show_row(struct view *view, u32 row, u32 rows)
{
	struct choice *choice = &view->choices[row];

	if (choice->hidden) {
		choice->hidden = false;
		view_arrange(view);
	}
	if (choice->place == NOWHERE)
		view_filter_tracks(view, NULL);
	if (choice->place < view->top || choice->place >= view->top + rows)
		view->top = MIN(choice->place - MIN(choice->place, rows / 2),
				view->listed - CLAMP(rows, 1, view->listed));
}

void view_go_to(struct view *view, struct spot spot, u32 rows)
{
	s64 time = spot_time(spot), from = time_sub(time, view->span / 2);

	view_select(view, spot);
	view->hidden[spot.lane->key.kind->number] = false;
	if (time < view_time_at(view, 0.01) || time > view_time_at(view, 0.99))
		view_set_times(view, from, time_add(from, view->span));
	view_show_row(view, spot.lane->key.track, rows);
}
