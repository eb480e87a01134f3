/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory and paths. Running out of memory ends the program, so callers never test for
 * NULL. Other errors go through <err.h>: warnx(), errx(EXIT_FAILURE, ...).
 */
#ifndef FIELDTRACE_UTIL_H
#define FIELDTRACE_UTIL_H

#include <err.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <fieldtrace/base.h>

/* The struct that has @pointer's object as its @member. */
#define container_of(pointer, type, member)	((type *)((char *)(pointer) - offsetof(type, member)))

/* These exit when memory runs out. */
void *allocated(void *memory) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t len) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));
char *xvasprintf(const char *format, va_list args)
	__attribute__((returns_nonnull, format(printf, 1, 0)));

/* Makes room for array[count], in an array that only ever grows by this, one at a time. */
void *xgrow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* The path of @name in the running program's folder. The caller frees it. */
char *program_neighbour(const char *name);

#endif
