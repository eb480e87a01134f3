/* SPDX-License-Identifier: GPL-2.0 */
/* An item and all the bytes that it points at, in one piece, less its place in time. */
#ifndef FIELDTRACE_VIEWER_FLAT_H
#define FIELDTRACE_VIEWER_FLAT_H

#include "tools/lib/stream/item/item.h"

/* A flat item's size is a multiple of this. */
#define FLAT_ALIGN	16

struct flat {
	u32 words;		/* of 32 bits, in all */
	u8 kind;
	u8 directed;
	u8 has_mad;
	u8 verdicts;
	int cpu, pid;
	u32 interface, wire_len;
	u32 size;		/* of an event's tail, or of foreign data */
	u32 source;
	u64 frame;
	u64 skew;		/* of its time from its place */
	s64 took;
	const char *comm, *instance;
	const void *type;
	u64 data[];
};

/* The most that flatten() writes. */
size_t flat_room(const struct item *item);
void flatten(struct flat *flat, const struct item *item);

/* @item points into @flat. @sources are by their index. */
void unflatten(struct item *item, const struct flat *flat, s64 placed,
	       const struct source *const *sources);

#endif
