// SPDX-License-Identifier: GPL-2.0
/* The analysis's findings, each with the mark that it is about. */
#include "tools/viewer/model/load.h"

#define NOTES_MAX	500

static int compare_places(const void *a, const void *b, void *findings)
{
	u64 x = ((const struct finding *)findings)[*(const u32 *)a].at.item;
	u64 y = ((const struct finding *)findings)[*(const u32 *)b].at.item;

	return (x > y) - (x < y);
}

/* Lanes are still in the order of reading, so counting finds the mark of any item. */
void notes_take(struct timeline *timeline, struct analysis *an, const u32 *lanes, u64 items)
{
	u32 *seen = g_new0(u32, timeline->lanes.count + 1);
	const struct finding *findings = analysis_findings(an, &timeline->findings);
	u32 count = MIN(timeline->findings, NOTES_MAX), order[NOTES_MAX];
	u64 item = 0;

	g_array_set_size(timeline->notes, count);
	for (u32 i = 0; i < count; i++)
		order[i] = i;
	g_qsort_with_data(order, count, sizeof(*order), compare_places, (void *)findings);
	for (u32 i = 0; i < count; i++) {
		struct note *note = &g_array_index(timeline->notes, struct note, order[i]);
		const struct finding *finding = &findings[order[i]];

		note->text = g_strdup(finding->text);
		note->severity = severity_name(finding->severity);
		if (finding->at.item >= items)
			continue;
		for (; item < finding->at.item; item++)
			seen[lanes[item]]++;
		note->spot.lane = table_at(&timeline->lanes, lanes[item]);
		note->mark = note->spot.lane->marks[seen[lanes[item]]];
	}
	g_free(seen);
}

void notes_find_again(struct timeline *timeline)
{
	for (u32 i = 0; i < timeline->notes->len; i++) {
		struct note *note = &g_array_index(timeline->notes, struct note, i);
		struct spot *spot = &note->spot;

		if (!spot->lane)
			continue;
		spot->index = lane_find(spot->lane, note->mark.time);
		while (spot->lane->marks[spot->index].ref != note->mark.ref)
			spot->index++;
	}
}
