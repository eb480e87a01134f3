/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lines of a text, whatever ends them, without what a terminal or a web page
 * adds: colours, byte order marks and no-break spaces. Blank lines are left out.
 * A line can be looked at before it is taken, since it may go on from the last.
 */
#ifndef FIELDTRACE_TEXT_LINES_H
#define FIELDTRACE_TEXT_LINES_H

#include "tools/lib/stream/input/input.h"

#define LINE_BYTES_MAX	(1 << 20)

/* Start with { input }, and free text. */
struct lines {
	struct input *input;
	char *text;		/* of the line that was last looked at, with a NUL */
	size_t len, room;
	u64 number;		/* of that line, from 1 */
	u64 binary;		/* how many lines have had a NUL in them */
	bool unended;		/* the file ends in it, with no newline */
	bool pending;		/* it has not been taken */
	bool after_return;	/* it ended in CR, so an LF is part of that */
	bool refused;
};

/*
 * Makes the next line pending, if none is. False at the end, after an error, and
 * unless @wait also where a live input has no whole line yet.
 */
bool lines_look(struct lines *lines, bool wait);

static inline void lines_take(struct lines *lines)
{
	lines->pending = false;
}

/* Adds the next line, with a space for its quoting, to the one that was taken last. */
void lines_join(struct lines *lines);

/* Past any indentation, and the marks with which mail and Markdown quote. */
static inline const char *past_quoting(const char *text)
{
	while (*text == ' ' || *text == '>' || *text == '|' || *text == '\t' || *text == '`')
		text++;
	return text;
}

#endif
