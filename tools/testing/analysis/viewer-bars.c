// SPDX-License-Identifier: GPL-2.0
/*
 * Loads files as the viewer does, and prints each bar: kind, track, start and length,
 * with tabs. With --tracks first, it prints the tracks from top to bottom instead.
 */
#include <stdio.h>

#include "tools/viewer/model/timeline.h"

int main(int argc, char **argv)
{
	static const struct option options[] = { SELECTION_OPTIONS };
	bool tracks = argc > 1 && !strcmp(argv[1], "--tracks");
	struct selection selection = {};
	struct timeline *timeline;
	const struct lane *lane;

	selection_getopt(&selection, argc - tracks, argv + tracks, "", options,
			 "usage: viewer-bars [--tracks] FILE...\n");
	timeline = timeline_open(&selection);
	timeline_read(timeline);
	if (tracks) {
		for (u32 i = 0; i < timeline->row_count; i++)
			puts(timeline->rows[rows_in_order(timeline, false)[i]].track->name);
		return 0;
	}
	for_each_entry(lane, &timeline->lanes) {
		if (lane->key.kind->style != STYLE_BAR)
			continue;
		for (struct spot spot = { lane, 0 }; spot.index < lane->count; spot.index++)
			printf("%s\t%s\t%lld\t%lld\n", lane->key.kind->name,
			       timeline->rows[lane->key.track].track->name, spot_time(spot),
			       spot_end(spot) - spot_time(spot));
	}
	return 0;
}
