/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From an event's name and text to its record. Text seldom names the system, and
 * one name can stand for several types, so each of them is tried in each of the
 * forms in which it may have been printed.
 */
#ifndef FIELDTRACE_TEXT_EVENT_H
#define FIELDTRACE_TEXT_EVENT_H

#include "tools/lib/stream/input/text/draft.h"
#include "tools/lib/stream/input/text/head.h"
#include "tools/lib/stream/item/item.h"
#include "tools/lib/util/table.h"

#define EVENT_NAME_BYTES	64
#define NAMESAKES_MAX		4
#define EVENT_NAMES_MAX		16384

/* All that goes by one name. */
struct named {
	char key[EVENT_NAME_BYTES];
	const struct ft_type *types[NAMESAKES_MAX];	/* as many as we know, then NULL */
	bool ours;			/* so a line that none of them reads is damaged */
	struct foreign_type foreign;	/* otherwise; it has just its text */
	char system[EVENT_NAME_BYTES];
	size_t least_extent;		/* for entry.c: of its shortest line so far, or 0 */
};

struct event_reader {
	struct table names;
	struct body body;	/* of the last line that was read */
	struct draft draft;
};

/* Prepares @reader. It learns each name as it meets it. */
void event_reader_init(struct event_reader *reader);
void event_reader_free(struct event_reader *reader);

/* It lasts as long as @reader. NULL for a name past either limit above. */
struct named *event_named(struct event_reader *reader, struct word system, struct word name);

/* Whether @text begins with something that only a line of this name would go on with. */
bool named_goes_on(const struct named *named, const char *text);

/* Fills @record from @text. False unless that is a whole line of one of @named's types. */
bool event_read(struct event_reader *reader, const struct named *named, const struct head *head,
		const char *text, struct ft_record *record);

#endif
