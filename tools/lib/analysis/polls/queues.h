/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Time that polled queues spent finding nothing. An idle span's end event holds
 * its whole length, so its begin event matters only if the trace ends first.
 */
#ifndef FIELDTRACE_ANALYSIS_QUEUES_H
#define FIELDTRACE_ANALYSIS_QUEUES_H

#include "tools/lib/analysis/base/family.h"

extern const struct family queue_family;

#endif
