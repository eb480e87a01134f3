// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/util/times.h"
#include "tools/viewer/model/focus.h"

static bool will_do(const struct timeline *timeline, u32 row, unsigned int graphs, const bool *allowed)
{
	g_autoptr(GPtrArray) lanes = connection_lanes(timeline, row, NULL);
	bool wanted = !allowed;

	for (u32 i = 0; i < lanes->len && !wanted; i++)
		wanted = allowed[((const struct lane *)lanes->pdata[i])->key.track];
	return wanted && graphs_of(timeline, row) & graphs;
}

static u64 marks_on(const struct row *row)
{
	u64 count = 0;

	for (const struct lane *lane = row->lanes; lane; lane = lane->next)
		count += lane->count;
	return count;
}

/* Connections come before all else, however busy that is. */
static u32 busiest(const struct timeline *timeline, unsigned int graphs, const bool *allowed)
{
	u32 best = NOWHERE;
	u64 most = 0;

	for (u32 i = 0; i < timeline->row_count; i++) {
		const struct row *row = &timeline->rows[i];
		u64 score = marks_on(row);

		score |= (u64)(score && timeline->rows[row->leader].partner != NOWHERE) << 63;
		if (score > most && (!allowed || allowed[i]) && graphs_of(timeline, i) & graphs) {
			most = score;
			best = i;
		}
	}
	return best;
}

bool focus_on_worst(struct view *view, unsigned int graphs, const bool *allowed)
{
	struct timeline *timeline = view->timeline;
	u32 row;

	for (u32 i = 0; i < timeline->notes->len; i++) {
		const struct note *note = &g_array_index(timeline->notes, struct note, i);

		if (note->severity != SEVERITY_NOTE && note->spot.lane &&
		    will_do(timeline, note->spot.lane->key.track, graphs, allowed)) {
			view->chosen = note->spot.lane->key.track;
			view->subject = subject_of_spot(timeline, note->spot);
			return true;
		}
	}
	row = busiest(timeline, graphs, allowed);
	if (row != NOWHERE)
		view_choose_row(view, row);
	return row != NOWHERE;
}

void focus_on_subject(struct view *view)
{
	g_autoptr(GPtrArray) lanes = connection_lanes(view->timeline, view->subject, NULL);
	s64 first = view->timeline->last, last = view->timeline->first, margin;

	for (u32 i = 0; i < lanes->len; i++) {
		const struct lane *lane = lanes->pdata[i];

		first = MIN(first, lane->marks[0].time);
		last = MAX(last, spot_end((struct spot){ lane, lane->count - 1 }));
	}
	margin = time_sub(last, first) / 80 + 1;
	if (last > first)
		view_set_times(view, time_sub(first, margin), time_add(last, margin));
}

/* The span of @kind on @spot's connection that @spot is in, or shortly before; or none. */
static struct spot span_about(const struct timeline *timeline, struct spot spot, enum fixed_kind kind)
{
	g_autoptr(GPtrArray) lanes = connection_lanes(timeline, spot.lane->key.track, NULL);
	s64 time = spot_time(spot);
	struct spot best = {};

	for (u32 i = 0; i < lanes->len; i++) {
		struct spot span = { lanes->pdata[i], 0 };

		if (span.lane->key.kind != timeline->kinds.fixed[kind])
			continue;
		span.index = lane_find_reach(span.lane, time);
		if (span.index == span.lane->count ||
		    time_sub(spot_time(span), time) > time_sub(spot_end(span), spot_time(span)))
			continue;
		if (!best.lane || spot_time(span) < spot_time(best))
			best = span;
	}
	return best;
}

void focus_on_note(struct view *view, const struct note *note, u32 rows)
{
	bool of_fall = strstr(note->kind, "throughput");
	const enum fixed_kind kinds[] = { of_fall ? KIND_SLOW : KIND_RECOVERY, KIND_STALL };
	struct spot span = {};

	if (!note->spot.lane)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(kinds) && !span.lane; i++)
		span = span_about(view->timeline, note->spot, kinds[i]);
	if (span.lane) {
		s64 from = MIN(spot_time(span), spot_time(note->spot));
		s64 margin = time_sub(spot_end(span), from) / 3;

		view_set_times(view, time_sub(from, margin), time_add(spot_end(span), margin));
	}
	view_go_to(view, note->spot, rows);
}
