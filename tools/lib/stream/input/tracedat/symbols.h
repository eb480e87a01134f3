/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's symbols, from the copy of /proc/kallsyms in a trace. They take
 * megabytes, and a small trace names only a few. So for a small trace, only the
 * symbols that some word in its records points into are kept.
 */
#ifndef FIELDTRACE_TRACEDAT_SYMBOLS_H
#define FIELDTRACE_TRACEDAT_SYMBOLS_H

#include "tools/lib/stream/input/tracedat/file.h"

struct symbol {
	u64 address;
	char *name;
};

/* Starts zeroed, and is never freed: it lasts as long as the worker. */
struct symbols {
	enum { SYMBOLS_UNREAD, SYMBOLS_SOME, SYMBOLS_ALL } state;
	struct symbol *kept;	/* by address */
	size_t count;
	u64 highest;		/* of all the symbols' addresses */
	u64 *words;		/* with SYMBOLS_SOME: the addresses that can be named, in order */
	size_t word_count;
};

/* The symbol that @address lies in, or NULL. Reads what it needs of @file. */
const struct symbol *symbols_find(struct symbols *symbols, struct tracedat *file, u64 address);

#endif
