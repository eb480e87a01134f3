/* SPDX-License-Identifier: GPL-2.0 */
/* From hashes to the numbers of entries that are kept elsewhere, by open addressing. */
#ifndef FIELDTRACE_UTIL_HASH_H
#define FIELDTRACE_UTIL_HASH_H

#include <fieldtrace/base.h>

struct hash_slot {
	u32 hash;
	u32 entry;		/* its number plus 1; 0 if the slot is free */
};

/* Start with zero, and grow it before the first use and before it is full. Free slots. */
struct hash_index {
	struct hash_slot *slots;
	u32 mask;
};

void hash_grow(struct hash_index *index);
void hash_vacate(struct hash_index *index, struct hash_slot *slot);

/* The next slot that has @hash, or else the free one where it would go. @at starts as @hash. */
static __always_inline struct hash_slot *hash_probe(const struct hash_index *index, u32 hash, u32 *at)
{
	struct hash_slot *slot;

	do
		slot = &index->slots[(*at)++ & index->mask];
	while (slot->entry && slot->hash != hash);
	return slot;
}

#endif
