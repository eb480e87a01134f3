// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/util/table.h"
#include "tools/fieldtrace/util/util.h"

static u64 mix(u64 hash, u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static __always_inline u32 hash_of(const u8 *key, u32 size)
{
	u64 hash = 0;

	for (; size >= 8; key += 8, size -= 8)
		hash = mix(hash, ft_host64(key));
	return mix(hash, size ? ft_host32(key) : 0);
}

/* The slot of @key, or the free one where it would go. */
static __always_inline struct hash_slot *slot_of(const struct table *table, const void *key, u32 hash)
{
	struct hash_slot *slot;
	u32 at = hash;

	do
		slot = hash_probe(&table->index, hash, &at);
	while (slot->entry && memcmp(table_at(table, slot->entry - 1), key, table->key_size) != 0);
	return slot;
}

void *table_find(const struct table *table, const void *key)
{
	const struct hash_slot *slot;

	if (!table->count)
		return NULL;
	slot = slot_of(table, key, hash_of(key, table->key_size));
	return slot->entry ? table_at(table, slot->entry - 1) : NULL;
}

static void *append(struct table *table, const void *key)
{
	void *entry;

	if (table->count == table->block_count * TABLE_BLOCK) {
		table->blocks = xgrow(table->blocks, table->block_count, sizeof(*table->blocks));
		table->blocks[table->block_count++] = xreallocarray(NULL, TABLE_BLOCK,
								    table->entry_size);
	}
	entry = table_at(table, table->count++);
	memset(entry, 0, table->entry_size);
	return memcpy(entry, key, table->key_size);
}

void *table_get(struct table *table, const void *key, bool *added)
{
	u32 hash = hash_of(key, table->key_size);
	struct hash_slot *slot;

	if (unlikely(table->count >= table->index.mask - table->index.mask / 4))
		hash_grow(&table->index);
	slot = slot_of(table, key, hash);
	if (added)
		*added = !slot->entry;
	if (slot->entry)
		return table_at(table, slot->entry - 1);
	*slot = (struct hash_slot){ hash, table->count + 1 };
	return append(table, key);
}

void table_remove(struct table *table, const void *key)
{
	struct hash_slot *slot;
	const void *last;
	u32 entry;

	if (!table->count)
		return;
	slot = slot_of(table, key, hash_of(key, table->key_size));
	entry = slot->entry;
	if (!entry)
		return;
	hash_vacate(&table->index, slot);
	last = table_at(table, --table->count);
	if (entry > table->count)
		return;
	slot_of(table, last, hash_of(last, table->key_size))->entry = entry;
	memcpy(table_at(table, entry - 1), last, table->entry_size);
}

void table_free(struct table *table)
{
	for (u32 i = 0; i < table->block_count; i++)
		free(table->blocks[i]);
	free(table->blocks);
	free(table->index.slots);
	*table = (struct table){ .key_size = table->key_size, .entry_size = table->entry_size };
}
