/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a process that runs a session changes in itself. Signals that would end
 * it are read from a file descriptor instead, so that it always tidies up; and
 * it may open more files, since each CPU takes up to four.
 */
#ifndef FIELDTRACE_SESSION_PROCESS_H
#define FIELDTRACE_SESSION_PROCESS_H

#include <fieldtrace/base.h>

/* Before any thread starts. Returns a descriptor that can be read while a signal waits. */
int process_prepare(void);

/* Undoes that: in a child before exec, or once the session is closed. */
void process_restore(void);

/* Reads the signals that wait. True if one asks us to stop; the other is SIGCHLD. */
bool process_told_to_stop(int signal_fd);

#endif
