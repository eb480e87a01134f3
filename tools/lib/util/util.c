// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "tools/lib/util/util.h"

void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size ?: 1));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return allocated(reallocarray(old, count ?: 1, size ?: 1));
}

char *xstrndup(const char *text, size_t len)
{
	return allocated(strndup(text, len));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void *xgrow(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : xreallocarray(array, 2 * count, size);
}

char *program_neighbour(const char *name)
{
	char *self = realpath("/proc/self/exe", NULL), *path;

	if (!self)
		err(EXIT_FAILURE, "cannot find the program's own folder in /proc");
	path = xasprintf("%.*s%s", (int)(basename(self) - self), self, name);
	free(self);
	return path;
}
