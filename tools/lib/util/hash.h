/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An index from hashes to the numbers of entries that are kept elsewhere, by open
 * addressing. It knows no keys: the caller probes for a hash, and compares the key of
 * each entry that comes back. table.h is the usual way to use it.
 */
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

/* The products do not wait for each other. Words of 32 bits leave room for their upper halves. */
static __always_inline u32 hash_words(const void *key, size_t size)
{
	const u64 golden = 0x9e3779b97f4a7c15ULL;
	u64 hash = 0, factor = golden;

	_Pragma("GCC unroll 16")
	for (size_t i = 0; i < size; i += 4, factor *= golden)
		hash += ft_host32(key + i) * factor;
	return (hash ^ hash >> 32) * golden >> 32;
}

/* memcmp() is a call, and for a key it would be most of the work. */
static __always_inline bool same_words(const void *a, const void *b, size_t size)
{
	u64 differ = size % 8 ? ft_host32(a + size - 4) ^ ft_host32(b + size - 4) : 0;

	_Pragma("GCC unroll 8")
	for (size_t i = 0; i + 8 <= size; i += 8)
		differ |= ft_host64(a + i) ^ ft_host64(b + i);
	return !differ;
}

/* Doubles the slots, or makes the first ones. Pointers to slots become invalid. */
void hash_grow(struct hash_index *index);

/* Frees @slot. Later slots may move up into its place. */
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
