/* SPDX-License-Identifier: GPL-2.0 */
/* Pieces of sentences, returned by value so that they can be arguments: as_time(t).text. */
#ifndef FIELDTRACE_ANALYSIS_WORDS_H
#define FIELDTRACE_ANALYSIS_WORDS_H

#include "tools/lib/stream/item/endpoint.h"
#include "tools/lib/stream/item/item.h"

struct words {
	char text[384];
};

/* As printf(). What does not fit is cut off. */
struct words words(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct words as_time(s64 ns);				/* "4.1 ms", "67 ms" */
struct words as_fine_time(s64 ns);			/* with three digits, for a sum */
struct words as_volume(double bytes);			/* "980 B", "27 MB" */
struct words as_count(u64 count, const char *noun);	/* "1 NAK", "2 NAKs" */
struct words as_times(u64 count);			/* "once", "2 times" */
struct words as_text(const char *text, size_t size);	/* from a record, made printable */
struct words as_peer(const struct endpoint *end);	/* "192.0.2.1", "lid 0x0002" */

/* A device's name, after its file's label if there are several files. */
struct words as_device(const struct source *source, const char *dev, size_t size);

/* The name that @names has for @value in the record at @base, or else the number. */
struct words as_name(const struct ft_names *names, const void *base, u32 value);

#endif
