/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What comes before an event's own text, in each program's way:
 *
 *	   rping-180  [000] b..1.  13.883104: mad_send: ...	tracefs
 *	   rping-180  [000]  13.883104: mad_send:       ...	trace-cmd report
 *	   rping 180 [000]  13.883104: mad_decode:mad_send: ...	perf script
 *	13.883103918 rping-180[0] mad_send: ...			fieldtrace report
 *
 * The time and the name are found first, and the rest is read backwards from
 * them, so whatever quotes the line does no harm.
 */
#ifndef FIELDTRACE_TEXT_HEAD_H
#define FIELDTRACE_TEXT_HEAD_H

#include "tools/lib/stream/input/text/values.h"

/* Its words point into the line, and are empty if it lacks them. */
struct head {
	s64 time;
	struct word time_text;
	int cpu, pid;		/* or -1 */
	u64 frame;		/* or 0 */
	struct word comm, instance, system, name;
	const char *body;
	bool ours;		/* as "fieldtrace report" prints, so its words have \xNN escapes */
	bool padded;		/* as trace-cmd prints, with the names in a column */
};

/* False unless @line is an event's. tracefs gives a raw marker no name; here it is "raw_data". */
bool head_read(const char *line, struct head *head);

/* Whether @line says that events are missing. Sets their @count, or 0, and their @cpu, or -1. */
bool head_read_loss(const char *line, u64 *count, int *cpu);

#endif
