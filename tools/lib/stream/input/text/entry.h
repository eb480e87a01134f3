/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An entry is a line that has an event's head, with any lines that go on from it:
 * the pieces into which a mail program has broken it, or a stack. It gives one item.
 */
#ifndef FIELDTRACE_TEXT_ENTRY_H
#define FIELDTRACE_TEXT_ENTRY_H

#include "tools/lib/stream/input/mad_pairs.h"
#include "tools/lib/stream/input/text/event.h"
#include "tools/lib/stream/input/text/lines.h"

/* CPUs whose numbers differ by a multiple of this are taken for one, in pairing MADs. */
#define CPUS_PAIRED	64

struct buffer {
	char *text;
	size_t len, room;
};

struct entries {
	struct lines *lines;
	struct item item;	/* of the last entry */
	u64 pieces;		/* its lines */
	struct event_reader events;
	struct ft_record record;
	struct table words;
	struct mad_pairs mads[CPUS_PAIRED];
	/* The event's text with a space where each line was broken, and with nothing there. */
	struct buffer spaced, glued;
	struct buffer system;
};

enum entry {
	ENTRY_ITEM,
	ENTRY_PROSE,		/* it only looked like an event */
	ENTRY_BROKEN,		/* one of ours, cut short or damaged */
};

/* Prepares to take entries from @lines, which must outlast it. */
void entries_init(struct entries *entries, struct lines *lines);
void entries_free(struct entries *entries);

/* @head is that of the line that was taken last. Takes the rest of its entry. */
enum entry entries_take(struct entries *entries, struct head *head);

#endif
