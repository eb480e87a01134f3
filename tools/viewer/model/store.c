// SPDX-License-Identifier: GPL-2.0
/*
 * An entry is the reference of a base that is no shorter and then, for each 32
 * words, a mask and the words that differ.
 */
#include <stdint.h>

#include "tools/lib/util/hash.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/store.h"

/* Counters drift, so a base grows stale. */
#define BASE_USES	1024
#define RECENT_BITS	16
#define CHUNK		32

typedef u32 quad __attribute__((vector_size(FLAT_ALIGN), aligned(4)));

/* Returns where the next @count words go. */
static u32 *make_room(struct words *words, size_t count)
{
	if (likely(words->used + count <= words->room))
		return words->at + words->used;
	if (words->used + count >= UINT32_MAX)
		errx(EXIT_FAILURE, "the events fill 16 GB: choose some with --from, --to or --filter");
	words->used = words->used ?: STORE_NONE + 1;
	words->room = 2 * (words->used + count);
	words->room = words->room > UINT32_MAX ? UINT32_MAX : words->room;
	words->at = xreallocarray(words->at, words->room, sizeof(u32));
	return words->at + words->used;
}

/* A bit for each of @count words that differs. */
static u32 compare(const u32 *a, const u32 *b, u32 count)
{
	quad bits = { 1, 2, 4, 8 }, mask = {};

	for (u32 i = 0; i < count; i += 4, bits <<= 4)
		mask |= (quad)(*(const quad *)(a + i) != *(const quad *)(b + i)) & bits;
	return mask[0] | mask[1] | mask[2] | mask[3];
}

static u32 *put_difference(u32 *out, const u32 *flat, const u32 *base)
{
	for (u32 start = 0, words = flat[0]; start < words; start += CHUNK) {
		u32 mask = compare(flat + start, base + start,
				   words - start < CHUNK ? words - start : CHUNK);

		for (*out++ = mask; mask; mask &= mask - 1)
			*out++ = flat[start + __builtin_ctz(mask)];
	}
	return out;
}

static u32 keep(struct words *words, size_t len)
{
	words->used += len;
	return words->used - len;
}

/* Events such as sched_switch differ in many words, but the same few come again and again. */
static u32 keep_once(struct store *store, const u32 *entry, size_t len)
{
	u32 hash = hash_words(entry, len * sizeof(u32)), *recent;

	if (!store->recent)
		store->recent = xcalloc(1 << RECENT_BITS, sizeof(u32));
	recent = &store->recent[hash >> (32 - RECENT_BITS)];
	if (!*recent || memcmp(store->entries.at + *recent, entry, len * sizeof(u32)))
		*recent = keep(&store->entries, len);
	return *recent;
}

static void set_base(struct store *store, struct store_base *base, const struct flat *flat)
{
	if (flat->words > store->longest) {
		store->longest = flat->words;
		store->flat = xreallocarray(store->flat, flat->words, sizeof(u32));
	}
	memcpy(make_room(&store->bases, flat->words), flat, flat->words * sizeof(u32));
	*base = (struct store_base){ keep(&store->bases, flat->words), 0 };
}

u32 store_put(struct store *store, struct store_base *base, const struct flat *flat)
{
	u32 *entry = make_room(&store->entries, 2 + flat->words + flat->words / CHUNK), len;
	bool foreign = flat->kind == ITEM_FOREIGN;

	if (base->ref == STORE_NONE || flat->words > store->bases.at[base->ref] ||
	    (!foreign && ++base->uses == BASE_USES))
		set_base(store, base, flat);
	entry[0] = base->ref;
	len = put_difference(entry + 1, (const u32 *)flat, store->bases.at + base->ref) - entry;
	return foreign ? keep_once(store, entry, len) : keep(&store->entries, len);
}

const struct flat *store_get(struct store *store, u32 ref)
{
	const u32 *entry = store->entries.at + ref, *base = store->bases.at + *entry++;
	u32 *flat = store->flat;

	memcpy(flat, base, base[0] * sizeof(u32));
	/* The first chunk puts the item's own length in flat[0]. */
	for (u32 start = 0; start < flat[0]; start += CHUNK)
		for (u32 mask = *entry++; mask; mask &= mask - 1)
			flat[start + __builtin_ctz(mask)] = *entry++;
	return (const struct flat *)flat;
}

void store_free(struct store *store)
{
	free(store->entries.at);
	free(store->bases.at);
	free(store->recent);
	free(store->flat);
}
