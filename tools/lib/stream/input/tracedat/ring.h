/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records in one CPU's pages, as kernel/trace/ring_buffer.c lays them out. A ring
 * reads a batch of pages at a time, from a file or a live instance, and steps through
 * their records while it adds up the time.
 */
#ifndef FIELDTRACE_TRACEDAT_RING_H
#define FIELDTRACE_TRACEDAT_RING_H

#include "tools/lib/stream/input/tracedat/file.h"
#include "tools/lib/stream/input/tracedat/live.h"

/* What all the rings of a file share. */
struct rings {
	struct tracedat *file;
	size_t batch;		/* how much of a plain file one ring reads at a time */
	u64 held;		/* bytes, in all of them */
	u8 *packed;
	struct live_rings *live;	/* gives the pages in place of the file, or is NULL */
};

struct ring {
	const u8 *at, *end;	/* what is left of the page */
	u64 stamp;
	const u8 *record;	/* NULL if only a loss is left */
	u32 size;
	/* Something is missing before the record: lost_count events, or 0 if not known. */
	bool lost;
	u64 lost_count;

	struct extent left;	/* what has not been read */
	unsigned int live_index;
	bool started;
	bool cut;		/* the page is not all there */
	u32 chunks;
	u8 *pages;
	size_t room, len, page_at;
	u64 pages_opened;
};

/* Sets record, or lost, or both. False at the end. Damage sets the source's error, and is a loss. */
bool ring_next(struct rings *rings, struct ring *ring);

/* The same, but false at the end of the page. It reads nothing, so a copy can look ahead. */
bool ring_next_in_page(struct rings *rings, struct ring *ring);

/* Sets the source's error to @what, and marks a loss in @ring. */
void ring_damaged(struct rings *rings, struct ring *ring, const char *what);

#endif
