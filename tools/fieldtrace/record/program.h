/* SPDX-License-Identifier: GPL-2.0 */
/* The polls of the command that "record" runs, which the kernel cannot see. */
#ifndef FIELDTRACE_RECORD_PROGRAM_H
#define FIELDTRACE_RECORD_PROGRAM_H

#include "tools/fieldtrace/polls/collector.h"
#include "tools/fieldtrace/session/session.h"

/* A collector that writes to @session what its scope asks for; NULL if that is no polls. */
struct collector *program_collector(struct session *session);

#endif
