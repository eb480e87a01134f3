/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The analysis's marks, put on the items themselves as verdicts, where a filter
 * can read them as keys.
 */
#ifndef FIELDTRACE_ANALYSIS_JUDGE_H
#define FIELDTRACE_ANALYSIS_JUDGE_H

#include "tools/lib/analysis/analysis.h"
#include "tools/lib/stream/stream.h"

/* The bit of an item's verdicts that @mark sets. If the mark is a time, that goes in @took. */
u8 verdict_of_mark(const struct event_mark *mark, s64 *took);

/* For qsort(), of struct event_mark. */
int compare_marks_by_item(const void *a, const void *b);

/*
 * stream_open(), for a filter that may use those keys. If it does, an analysis
 * of the stream's own sees every item, selected or not. A loss and a round
 * trip's time are known only later, so for those the files are read through
 * first; that exits with a message if one is a pipe.
 */
struct stream *judged_stream_open(const struct selection *selection);

#endif
