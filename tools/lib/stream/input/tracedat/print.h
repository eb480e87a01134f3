/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The text of events that are not ours. It is their print format's, from the
 * worker, or their bare fields where libtraceevent makes nothing of that.
 *
 * A turn of the worker costs more than printing a record does. So when the
 * reader's latest record is asked for, the rest of its page goes with it.
 */
#ifndef FIELDTRACE_TRACEDAT_PRINT_H
#define FIELDTRACE_TRACEDAT_PRINT_H

#include "tools/lib/stream/input/tracedat/ring.h"

/* The texts that have been made for one ring's page, in its order. Starts zeroed. */
struct page_texts {
	u64 page;		/* as the ring counts them */
	struct page_text *entries;
	u32 count, next;
	char *bytes;
};

/* A file has one, as file->printer. The reader sets the first three at each foreign event. */
struct printer {
	struct rings *rings;
	const struct ring *ring;
	struct page_texts *texts;

	struct page_texts single;	/* for a record that is not the reader's latest */
	unsigned int deaths;		/* of its workers */
};

/* A foreign_type's text(). */
const char *format_print(const struct item *item, size_t *len);

/* Frees what @texts holds, and not @texts itself. */
void page_texts_free(struct page_texts *texts);

#endif
