/* SPDX-License-Identifier: GPL-2.0 */
/*
 * GPU time by context. The time from one OA report to the next of its stream
 * belongs to the context of the first, or is unknown if reports were lost between
 * the two. It is counted in the reports' own ticks, since the kernel's events
 * bear the time when a batch of them was read.
 */
#ifndef FIELDTRACE_ANALYSIS_CONTEXTS_H
#define FIELDTRACE_ANALYSIS_CONTEXTS_H

#include "tools/lib/analysis/base/family.h"

extern const struct family context_family;

#endif
