// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/util/hash.h"
#include "tools/lib/util/util.h"

void hash_grow(struct hash_index *index)
{
	struct hash_slot *old = index->slots;
	size_t old_size = old ? (size_t)index->mask + 1 : 0;

	index->mask = index->mask * 2 | 15;
	index->slots = xcalloc((size_t)index->mask + 1, sizeof(*old));
	for (size_t i = 0; i < old_size; i++) {
		u32 at = old[i].hash;

		if (!old[i].entry)
			continue;
		while (index->slots[at & index->mask].entry)
			at++;
		index->slots[at & index->mask] = old[i];
	}
	free(old);
}

/* Moves back each later slot that a search could no longer reach across the gap. */
void hash_vacate(struct hash_index *index, struct hash_slot *slot)
{
	struct hash_slot *slots = index->slots;
	u32 mask = index->mask, gap = slot - slots;

	for (u32 i = (gap + 1) & mask; slots[i].entry; i = (i + 1) & mask) {
		if (((i - slots[i].hash) & mask) >= ((i - gap) & mask)) {
			slots[gap] = slots[i];
			gap = i;
		}
	}
	slots[gap].entry = 0;
}
