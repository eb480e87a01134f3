/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who paused which priority, and for how long. A pause lasts until its quanta run
 * out, or until the next frame from its sender replaces them; frames that follow
 * before it runs out make one stretch of it.
 *
 * How long quanta last depends on the link's speed, which a capture does not hold.
 * Unless the user gives it, a usual speed is assumed, and the time is also worked
 * out for a slower and a faster link, to say how much that matters.
 */
#ifndef FIELDTRACE_ANALYSIS_PAUSES_H
#define FIELDTRACE_ANALYSIS_PAUSES_H

#include "tools/lib/analysis/base/family.h"

extern const struct family pause_family;

#endif
