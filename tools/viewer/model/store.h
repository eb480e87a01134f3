/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every flat item, in a few words. Items on one track differ in few fields, so
 * each is kept as the words in which it differs from an earlier one, its base.
 * Any item comes back in constant time.
 */
#ifndef FIELDTRACE_VIEWER_STORE_H
#define FIELDTRACE_VIEWER_STORE_H

#include "tools/viewer/model/flat.h"

/* No item has this reference. */
#define STORE_NONE	0

struct words {
	u32 *at;
	size_t used, room;
};

struct store {
	struct words entries;
	struct words bases;	/* apart, so that they take few pages */
	u32 *recent;		/* references by the hash of their words */
	u32 *flat;		/* the item last got */
	u32 longest;
};

/* @base belongs to the store: one for each series of similar items, zero at first. */
struct store_base {
	u32 ref;
	u32 uses;
};

u32 store_put(struct store *store, struct store_base *base, const struct flat *flat);

/* The item lasts until the next call. */
const struct flat *store_get(struct store *store, u32 ref);

void store_free(struct store *store);

static inline void store_prefetch(const struct store *store, u32 ref)
{
	if (ref != STORE_NONE)
		__builtin_prefetch(store->entries.at + ref);
}

#endif
