// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/util/table.h"
#include "tools/lib/util/util.h"

static struct hash_slot *slot_of(const struct table *table, const void *key)
{
	return table_slot(table, key, table->key_size, hash_words(key, table->key_size));
}

void *table_find(const struct table *table, const void *key)
{
	return table_find_sized(table, key, table->key_size);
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
	u32 hash = hash_words(key, table->key_size);
	struct hash_slot *slot;

	if (unlikely(table->count >= table->index.mask - table->index.mask / 4))
		hash_grow(&table->index);
	slot = table_slot(table, key, table->key_size, hash);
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
	slot = slot_of(table, key);
	entry = slot->entry;
	if (!entry)
		return;
	hash_vacate(&table->index, slot);
	last = table_at(table, --table->count);
	if (entry > table->count)
		return;
	slot_of(table, last)->entry = entry;
	memcpy(table_at(table, entry - 1), last, table->entry_size);
}

/* From the end, so that the entry which takes a removed one's place has been asked about. */
void table_remove_if(struct table *table, bool (*unwanted)(void *entry, void *context), void *context)
{
	for (u32 i = table->count; i--;)
		if (unwanted(table_at(table, i), context))
			table_remove(table, table_at(table, i));
}

void table_free(struct table *table)
{
	for (u32 i = 0; i < table->block_count; i++)
		free(table->blocks[i]);
	free(table->blocks);
	free(table->index.slots);
	*table = (struct table){ .key_size = table->key_size, .entry_size = table->entry_size };
}
