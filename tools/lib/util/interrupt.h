/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The signals that end a program. Each first removes an unfinished file. While
 * Ctrl-C is deferred, the first one is only noted, for whoever waits on a live
 * input; the second ends the program. A signal that was ignored stays so.
 */
#ifndef FIELDTRACE_INTERRUPT_H
#define FIELDTRACE_INTERRUPT_H

#include <fieldtrace/base.h>

/* Removes @path if the program exits or is killed before the next call. NULL for none. */
void interrupt_remove(const char *path);

/* Begins or ends the time in which a first Ctrl-C is only noted. */
void interrupt_defer(bool defer);

/* Readable once a Ctrl-C has been noted. -1 if none was ever deferred. */
int interrupt_fd(void);

/* How long ago that was; negative if none has come. */
s64 interrupt_age_ms(void);

#endif
