/* SPDX-License-Identifier: GPL-2.0 */
/* From places in a picture back to times and marks. */
#ifndef FIELDTRACE_VIEWER_PICK_H
#define FIELDTRACE_VIEWER_PICK_H

#include "tools/viewer/draw/draw.h"

/* Pixels within which a click finds an event, and a press and release are a click. */
#define PICK_SLACK	5

static inline s64 layout_time_at(const struct layout *at, const struct view *view, double x)
{
	return view_time_at(view, CLAMP((x - at->left) / at->width, 0, 1));
}

/* The mark that is at a place among the tracks or in a graph, or none. */
struct spot pick_at(const struct view *view, const struct layout *at, double x, double y);

/* The row at @y, or NOWHERE. */
u32 pick_row(const struct view *view, const struct layout *at, double y);

/* If the place is in the throughput graph, the rate there in words, to be freed; else NULL. */
char *pick_rate(const struct view *view, const struct layout *at, double x, double y);

#endif
