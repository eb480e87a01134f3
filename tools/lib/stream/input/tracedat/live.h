/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace.dat reader, on rings that are still being written. The formats come
 * from a file with no events, and the pages from the caller, as they are needed.
 *
 * CPUs can be merged only up to a time that all of them have passed, so reading
 * goes in rounds: tracedat_resume(), then the reader's next() until it gives NULL.
 */
#ifndef FIELDTRACE_TRACEDAT_LIVE_H
#define FIELDTRACE_TRACEDAT_LIVE_H

#include "tools/lib/stream/input/reader.h"

/* The caller embeds this in its own state. */
struct live_rings {
	unsigned int count;
	u32 page_size;
	const int *cpus;	/* the number of each ring's CPU */
	/* Fills @page with the next that @ring has. False if it has none now. */
	bool (*read_page)(struct live_rings *live, unsigned int ring, u8 *page);
	/* A task's name, which must last as long as the reader; or NULL. */
	const char *(*comm)(struct live_rings *live, int pid);
};

/* @formats and @live must outlive it. NULL after source_fail(). */
struct reader *tracedat_open_live(struct input *formats, struct live_rings *live);

/*
 * Begins a round, of the events up to @stamp on the rings' own clock. A loss
 * comes where it ends, as in a file. So if a round ends inside one, its last
 * item is a loss too, lest anything be concluded from the hole meanwhile.
 */
void tracedat_resume(struct reader *reader, u64 stamp);

#endif
