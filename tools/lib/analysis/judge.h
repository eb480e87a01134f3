/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The analysis's marks, put on the items themselves as verdicts, where a filter
 * can read them as keys.
 */
#ifndef FIELDTRACE_ANALYSIS_JUDGE_H
#define FIELDTRACE_ANALYSIS_JUDGE_H

#include "tools/lib/analysis/analysis.h"
#include "tools/lib/stream/stream.h"

/*
 * The bit of an item's verdicts that @mark sets. If the mark is a time, that goes
 * in @took; of the messages that one reply completes, the longest is kept.
 */
u8 verdict_of_mark(const struct event_mark *mark, s64 *took);

/* For qsort(), of struct event_mark. */
int compare_marks_by_item(const void *a, const void *b);

/*
 * stream_open(), for items that are to have @verdicts, and any that the filter
 * reads. An analysis of the stream's own sees every item, selected or not. Some
 * verdicts show only in later items, so for those the files are read through
 * first. A pipe cannot be: its items then lack what was known late, and a filter
 * that reads such a verdict exits with a message.
 */
struct stream *stream_open_with_verdicts(const struct selection *selection, u8 verdicts);

/* The same, with only those that the filter reads. */
static inline struct stream *judged_stream_open(const struct selection *selection)
{
	return stream_open_with_verdicts(selection, 0);
}

#endif
