/* SPDX-License-Identifier: GPL-2.0 */
/* What each kind of file provides. input/reader.c has the list of kinds. */
#ifndef FIELDTRACE_READER_H
#define FIELDTRACE_READER_H

#include "tools/lib/stream/input/input.h"

/* A reader embeds this first in its own state. */
struct reader {
	/*
	 * The next item, with time on the file's own clock: the stream adds the
	 * offset to it, so set it anew each time. NULL at the end, or after
	 * source_fail(). A reader may also fail and go on with what is left.
	 */
	struct item *(*next)(struct reader *reader);
	void (*close)(struct reader *reader);
	/* Optional: each kind of foreign event that the file describes, then NULL. */
	const struct foreign_type *(*foreign_type)(struct reader *reader, unsigned int index);
};

#define READER_PROBE_BYTES	16

struct reader_kind {
	/* @head is the file's first READER_PROBE_BYTES, with zeros past its end. */
	bool (*probe)(const u8 *head);
	/* @input is at its start, and outlives the reader. NULL after source_fail(). */
	struct reader *(*open)(struct input *input);
	u32 kinds;		/* for the source */
};

extern const struct reader_kind pcap_reader, pcapng_reader, tracedat_reader, oa_reader;
extern const struct reader_kind cpel_reader, elog_reader, erf_reader, text_reader;

#define READER_UNKNOWN \
	"not a trace.dat file, a capture, an OA recording or a g2 log, nor text with events in it"

/* Tells the kind by content. NULL after source_fail(). */
struct reader *reader_open(struct input *input);

static inline void item_init(struct item *item, const struct source *source)
{
	*item = (struct item){ .source = source, .directed = true, .cpu = -1, .pid = -1 };
}

#endif
