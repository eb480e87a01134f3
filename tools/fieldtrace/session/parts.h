/* SPDX-License-Identifier: GPL-2.0 */
/* What session.c is made of. Only this folder includes it. */
#ifndef FIELDTRACE_SESSION_PARTS_H
#define FIELDTRACE_SESSION_PARTS_H

#include "tools/fieldtrace/session/session.h"

/* instance.c. A process has one instance at most. */

/* Exits unless tracefs is there and we may make instances in it. */
void tracefs_require(void);
/* Removes the instances of killed sessions, and makes one that is not tracing yet. */
struct tracefs_instance *instance_create(void);
void instance_remove(void);
/* Writes one of its files, or exits. */
void instance_set(struct tracefs_instance *instance, const char *file, const char *value);
/* Opens one of its files, or exits. */
int instance_open(struct tracefs_instance *instance, const char *file, int flags);

/* enable.c */

/* Loads the module if @scope needs it, or exits. */
void module_require(const struct scope *scope);
/* Enables the events of @scope, and returns their systems. */
struct names events_enable(struct tracefs_instance *instance, const struct scope *scope);

/* helper.c: runs a program to its end. Returns NULL, or what it said as it failed; free that. */
char *helper_run(const char *const *argv);

#endif
