/* SPDX-License-Identifier: GPL-2.0 */
/* Which row of a timeline an item belongs on, and the spans that items mark out. */
#ifndef FIELDTRACE_TRACK_H
#define FIELDTRACE_TRACK_H

#include "tools/lib/stream/item/item.h"

enum track_kind {
	TRACK_FLOW,		/* packets from one address to a QP at another */
	TRACK_MAD,		/* MADs between a port and one peer, both ways */
	TRACK_CONTEXT,		/* a GPU context */
	TRACK_QUEUE,		/* a polled queue */
	TRACK_CPU,		/* other events and losses: by CPU, g2 track or file */
	TRACK_KINDS
};

struct track {
	enum track_kind kind;
	const struct source *source;	/* files never share a track */
	const char *name;		/* printable; without the file's label */
};

enum span_kind {
	SPAN_NONE,
	SPAN_IDLE,		/* wasted polls */
	SPAN_MAD,		/* from a request's first sending to its reply */
	SPAN_CONTEXT,		/* a GPU ran one context */
};

struct span {
	enum span_kind kind;
	u32 track;
	s64 start, end;
};

struct tracks;

struct tracks *tracks_new(void);
void tracks_free(struct tracks *tracks);

/*
 * Takes items in the stream's order. Returns the number of @item's track,
 * counting from 0 as they appear, and sets @span to the one that it ends, which
 * may be on another track, or to SPAN_NONE.
 */
u32 tracks_place(struct tracks *tracks, const struct item *item, struct span *span);

/* After the last item, until false: idle spans and contexts still open, cut at their file's end. */
bool tracks_open_span(struct tracks *tracks, struct span *span);

u32 tracks_count(const struct tracks *tracks);
const struct track *tracks_at(const struct tracks *tracks, u32 number);

#endif
