/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing the Trace Event Format, the JSON that Perfetto reads. A file's tracks
 * of one kind are a process, and each track is a thread of it.
 *
 * trace_begin() writes the start of an event, with no closing brace, and returns
 * its end. The caller writes on from there, and gives the end to trace_end().
 */
#ifndef FIELDTRACE_TRACE_EVENTS_H
#define FIELDTRACE_TRACE_EVENTS_H

#include "tools/lib/analysis/base/track.h"
#include "tools/lib/util/output.h"
#include "tools/lib/util/table.h"

struct trace_writer {
	struct output *out;
	struct tracks *tracks;
	struct table processes;
	u32 named;		/* tracks */
	s64 origin;		/* the time that is written as 0 */
};

/* @first is the first item, or NULL. */
void trace_open(struct trace_writer *writer, struct output *out, const struct item *first);
void trace_close(struct trace_writer *writer);

/* The number of the track with @key, which gets its name if it is new. */
u32 trace_track(struct trace_writer *writer, const struct track_key *key);

/* For an event that is on no track, but in a process of findings. */
#define FINDINGS_TRACK	(~0U)

char *trace_begin(struct trace_writer *writer, char phase, u32 track, const char *name, s64 time);

static inline void trace_end(struct trace_writer *writer, char *p)
{
	*p = '}';
	writer->out->at = p + 1;
}

/* A time or a length, in the format's microseconds; and a string, with its quotes. */
char *trace_put_time(char *p, s64 ns);
char *trace_put_text(char *p, const char *text);

#endif
