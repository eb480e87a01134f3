/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The viewer's graphs, as counter tracks of the Trace Event Format. A counter is
 * named after its track, and keeps each value until its next. Rates and shares
 * are summed over steps of a fixed length, since the export is written as the
 * input is read.
 */
#ifndef FIELDTRACE_TRACE_CURVES_H
#define FIELDTRACE_TRACE_CURVES_H

#include "tools/fieldtrace/export/trace_events.h"
#include "tools/lib/analysis/base/conclusions.h"

struct trace_curves {
	struct trace_writer *writer;
	struct table meters, counters;
};

void trace_curves_open(struct trace_curves *curves, struct trace_writer *writer);

/* Writes the steps that are still open. */
void trace_curves_close(struct trace_curves *curves);

/* @item has its verdicts. */
void trace_curves_packet(struct trace_curves *curves, u32 track, const struct item *item);
void trace_curves_span(struct trace_curves *curves, u32 track, const struct span *span);
void trace_curves_reading(struct trace_curves *curves, u32 track, const struct reading *reading);

#endif
