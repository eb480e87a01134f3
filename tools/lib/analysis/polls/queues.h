/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Time that polled queues spent finding nothing. An idle span's end event holds
 * its whole length, so its begin event matters only if the trace ends first.
 *
 * A program's queue is followed for each thread that polls it, and its short spans
 * come as totals. Its share is of the time from its first poll to its last. The
 * kernel does not say when those were, so there the share is of the whole trace.
 */
#ifndef FIELDTRACE_ANALYSIS_QUEUES_H
#define FIELDTRACE_ANALYSIS_QUEUES_H

#include "tools/lib/analysis/base/family.h"

extern const struct family queue_family;

#endif
