/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_DOCTOR_H
#define FIELDTRACE_DOCTOR_H

#include "tools/lib/util/escape.h"

#define MODULE_DIR	"/sys/module/fieldtrace"

enum verdict { FINE, NOTE, PROBLEM };

void say(enum verdict verdict, const char *subject, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* The command that mends what was just said. */
void mend(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A file's first line, which lasts until the next call; "" if it cannot be read. */
const char *first_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool exists(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *running_release(void);

void check_module(void);
void check_lockdown(void);
void check_tracefs(void);
void check_plugin(void);
void check_ib_core(void);
void check_devices(void);

#endif
