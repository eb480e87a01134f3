// SPDX-License-Identifier: GPL-2.0
/*
 * Where flows are kept. They have an index of their own, not a struct table,
 * so that queue.c can fetch a slot and its flow ahead of need.
 */
#include <sys/mman.h>

#include "tools/fieldtrace/summary/flow.h"

#define HUGE_PAGE	(2 << 20)
#define GOLDEN		0x9e3779b97f4a7c15ULL
#define FIRST_SLOTS	1024
/* For waiting requests and runs of PSNs. */
#define BUDGET		(64 << 20)

static_assert(FLOWS_PER_SLAB * sizeof(struct flow) <= HUGE_PAGE, "a slab is one huge page");

void flows_init(struct summary *s)
{
	s->flows = xcalloc(1, sizeof(*s->flows));
	s->flows->slots = xcalloc(FIRST_SLOTS, sizeof(struct flow_slot));
	s->flows->mask = FIRST_SLOTS - 1;
	s->flows->budget = BUDGET;
	pairing_init(s);
}

void flows_free(struct summary *s)
{
	struct flows *flows = s->flows;

	for (size_t i = 0; i < flows->count; i++) {
		struct flow *flow = flow_at(flows, i);

		sights_free(flow);
		latency_clear(&flow->latency);
		free(flow->waiters.ring);
		free(flow->trouble);
	}
	for (size_t i = 0; i < ARRAY_SIZE(flows->slabs); i++)
		free(flows->slabs[i]);
	table_free(&flows->index);
	free(flows->slots);
	free(flows);
}

/* The products do not wait for each other. Words of 32 bits leave room for their upper halves. */
u32 flow_hash(const struct flow_key *key)
{
	u64 hash = 0, factor = GOLDEN;

	_Pragma("GCC unroll 16")
	for (size_t i = 0; i < sizeof(*key); i += 4, factor *= GOLDEN)
		hash += ft_host32((const u8 *)key + i) * factor;
	return (hash ^ hash >> 32) * GOLDEN >> 32;
}

/* The slot of @key, or the free one where it would go. */
static __always_inline struct flow_slot *slot_of(const struct flows *flows,
						 const struct flow_key *key, u32 hash)
{
	for (u32 i = hash;; i++) {
		struct flow_slot *slot = &flows->slots[i & flows->mask];

		if (!slot->number || (slot->hash == hash &&
				      same_bytes(flow_at(flows, slot->number - 1), key, sizeof(*key))))
			return slot;
	}
}

struct flow *flow_newest(const struct flows *flows, const struct flow_key *key, u32 hash)
{
	u32 number = slot_of(flows, key, hash)->number;

	return number ? flow_at(flows, number - 1) : NULL;
}

static void grow_index(struct flows *flows)
{
	struct flow_slot *old = flows->slots;
	size_t size = (size_t)flows->mask + 1;

	flows->slots = xcalloc(2 * size, sizeof(*old));
	flows->mask = 2 * size - 1;
	for (size_t i = 0; i < size; i++) {
		u32 at = old[i].hash;

		while (old[i].number && flows->slots[at & flows->mask].number)
			at++;
		if (old[i].number)
			flows->slots[at & flows->mask] = old[i];
	}
	free(old);
}

/* Many flows outrun the TLB. The first slab keeps to small pages, for the sake of small files. */
static void add_slab(struct flows *flows)
{
	struct flow *slab = allocated(aligned_alloc(HUGE_PAGE, HUGE_PAGE));

	if (flows->count)
		madvise(slab, HUGE_PAGE, MADV_HUGEPAGE);
	flows->slabs[flows->count / FLOWS_PER_SLAB] = slab;
}

struct flow *flow_begin_life(struct summary *s, const struct flow_key *key)
{
	struct flows *flows = s->flows;
	u32 hash = flow_hash(key);
	struct flow_slot *slot;
	struct flow *flow;

	if (flows->count == FLOWS_MAX)
		return NULL;
	if (flows->count % FLOWS_PER_SLAB == 0)
		add_slab(flows);
	if (flows->count > flows->mask / 4)
		grow_index(flows);
	slot = slot_of(flows, key, hash);
	flow = flow_at(flows, flows->count++);
	*flow = (struct flow){ .key = *key, .epoch = s->epoch, .first_item = s->now.item };
	if (slot->number) {
		flow->older = flow_at(flows, slot->number - 1);
		flow->older->replaced = true;
	}
	*slot = (struct flow_slot){ hash, flows->count };
	return flow;
}
