/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table of entries that begin with their key. Keys are compared as
 * bytes, so they must have no holes. An entry never moves, and costs its size
 * plus 11 to 21 bytes.
 */
#ifndef FIELDTRACE_UTIL_TABLE_H
#define FIELDTRACE_UTIL_TABLE_H

#include "tools/lib/util/hash.h"

#define TABLE_BLOCK	256

struct table {
	u32 key_size;		/* a multiple of 4 */
	u32 entry_size;
	u32 count;		/* entries are numbered from 0 as they are added */
	u32 block_count;
	struct hash_index index;
	char **blocks;
};

/* An empty table of @type, whose first member is named key. */
#define TABLE_OF(type)	((struct table){ .key_size = sizeof_field(type, key),	\
					 .entry_size = sizeof(type) })

/* NULL if there is none. */
void *table_find(const struct table *table, const void *key);

/* Adds the entry if need be, zero but for its key. @added may be NULL. */
void *table_get(struct table *table, const void *key, bool *added)
	__attribute__((returns_nonnull));

/* The last entry takes the number and the place of the one removed: the only move there is. */
void table_remove(struct table *table, const void *key);

/* Removes each entry for which @unwanted is true. That may free what the entry points to. */
void table_remove_if(struct table *table, bool (*unwanted)(void *entry, void *context), void *context);

/* Leaves it empty and ready for use. */
void table_free(struct table *table);

static inline void *table_at(const struct table *table, u32 number)
{
	return table->blocks[number / TABLE_BLOCK] +
	       (size_t)(number % TABLE_BLOCK) * table->entry_size;
}

/* The slot of @key, or the free one where it would go. */
static __always_inline struct hash_slot *table_slot(const struct table *table, const void *key,
						    size_t size, u32 hash)
{
	struct hash_slot *slot;
	u32 at = hash;

	do
		slot = hash_probe(&table->index, hash, &at);
	while (slot->entry && !same_words(table_at(table, slot->entry - 1), key, size));
	return slot;
}

/* table_find() without its loops, for a caller that gives the key's size as a constant. */
static __always_inline void *table_find_sized(const struct table *table, const void *key, size_t size)
{
	u32 entry = table->count ? table_slot(table, key, size, hash_words(key, size))->entry : 0;

	return entry ? table_at(table, entry - 1) : NULL;
}

#define for_each_entry(entry, table)						\
	for (u32 i_ = 0; i_ < (table)->count && ((entry) = table_at(table, i_), true); i_++)

#endif
