/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The names of the tasks in a trace. ftrace remembers only the last 128, for all
 * tracers together, so a session keeps them itself. Memory is fixed: of two
 * tasks whose IDs are a multiple of 32768 apart, the later has the place.
 */
#ifndef FIELDTRACE_SESSION_COMMS_H
#define FIELDTRACE_SESSION_COMMS_H

#include <stdio.h>

/* The most that comms_print() writes. */
#define COMMS_TEXT_MAX	(768 << 10)

struct comms *comms_new(void);
void comms_free(struct comms *comms);

/* Takes in the names that ftrace has now. */
void comms_refresh(struct comms *comms);

/* NULL if it is not known. The pointer lasts as long as @comms; a refresh may change its text. */
const char *comms_find(const struct comms *comms, int pid);

/* In the form of ftrace's saved_cmdlines. */
void comms_print(const struct comms *comms, FILE *to);

#endif
