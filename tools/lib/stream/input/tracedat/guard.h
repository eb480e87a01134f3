/* SPDX-License-Identifier: GPL-2.0 */
/* Calling a library that a damaged file can crash. */
#ifndef FIELDTRACE_GUARD_H
#define FIELDTRACE_GUARD_H

#include <stdbool.h>

/*
 * False if @call crashed, or took over @seconds of CPU time, unless that is 0.
 * Its state is then in doubt, so nothing is called again, and all are false.
 */
bool guarded(void (*call)(void *context), void *context, unsigned int seconds);
bool guard_tripped(void);

#endif
