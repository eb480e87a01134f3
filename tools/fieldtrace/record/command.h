/* SPDX-License-Identifier: GPL-2.0 */
/* The command that "record" runs while it records. */
#ifndef FIELDTRACE_RECORD_COMMAND_H
#define FIELDTRACE_RECORD_COMMAND_H

#include <sys/types.h>

#include "tools/fieldtrace/polls/collector.h"

struct child {
	pid_t pid;		/* 0 if none is running */
	int status;		/* once it has ended, as a shell would give it */
};

/*
 * False, after a message, if it cannot be run; status is then 126 or 127.
 * Its polls go to @collector, unless that is NULL.
 */
bool child_start(struct child *child, char **argv, const struct collector *collector);

/* True once, when it has ended. Never blocks. */
bool child_ended(struct child *child);

/* Waits for it to end, or for a signal on @signal_fd that asks us to stop. */
void child_wait(struct child *child, int signal_fd);

#endif
