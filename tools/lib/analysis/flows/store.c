// SPDX-License-Identifier: GPL-2.0
/* Where flows are kept. A key may have several, one for each life, so this is no struct table. */
#include <sys/mman.h>

#include "tools/lib/analysis/flows/flow.h"

#define HUGE_PAGE	(2 << 20)
/* For waiting requests and runs of PSNs. */
#define BUDGET		(64 << 20)

static_assert(FLOWS_PER_SLAB * sizeof(struct flow) <= HUGE_PAGE, "a slab is one huge page");

void flows_init(struct analysis *an)
{
	an->flows = xcalloc(1, sizeof(*an->flows));
	hash_grow(&an->flows->newest);
	an->flows->budget = BUDGET;
	pairing_init(an);
}

void flows_free(struct analysis *an)
{
	struct flows *flows = an->flows;

	for (size_t i = 0; i < flows->count; i++) {
		struct flow *flow = flow_at(flows, i);

		sights_free(flow);
		latency_clear(&flow->latency);
		free(flow->waiters.ring);
		free(flow->trouble);
	}
	for (size_t i = 0; i < ARRAY_SIZE(flows->slabs); i++)
		free(flows->slabs[i]);
	table_free(&flows->shelves);
	free(flows->newest.slots);
	free(flows);
}

/* The slot of @key, or the free one where it would go. */
static __always_inline struct hash_slot *slot_of(const struct flows *flows,
						 const struct flow_key *key, u32 hash)
{
	struct hash_slot *slot;
	u32 at = hash;

	do
		slot = hash_probe(&flows->newest, hash, &at);
	while (slot->entry && !same_words(flow_at(flows, slot->entry - 1), key, sizeof(*key)));
	return slot;
}

struct flow *flow_newest(const struct flows *flows, const struct flow_key *key, u32 hash)
{
	u32 number = slot_of(flows, key, hash)->entry;

	return number ? flow_at(flows, number - 1) : NULL;
}

/* Many flows outrun the TLB. The first slab keeps to small pages, for the sake of small files. */
static void add_slab(struct flows *flows)
{
	struct flow *slab = allocated(aligned_alloc(HUGE_PAGE, HUGE_PAGE));

	if (flows->count)
		madvise(slab, HUGE_PAGE, MADV_HUGEPAGE);
	flows->slabs[flows->count / FLOWS_PER_SLAB] = slab;
}

struct flow *flow_begin_life(struct analysis *an, const struct flow_key *key)
{
	struct flows *flows = an->flows;
	u32 hash = flow_hash(key);
	struct hash_slot *slot;
	struct flow *flow;

	if (flows->count == FLOWS_MAX)
		return NULL;
	if (flows->count % FLOWS_PER_SLAB == 0)
		add_slab(flows);
	if (flows->count > flows->newest.mask / 4)
		hash_grow(&flows->newest);
	slot = slot_of(flows, key, hash);
	flow = flow_at(flows, flows->count++);
	*flow = (struct flow){ .key = *key, .epoch = an->epoch, .first_item = an->now.item };
	if (slot->entry) {
		flow->older = flow_at(flows, slot->entry - 1);
		flow->older->replaced = true;
	}
	*slot = (struct hash_slot){ hash, flows->count };
	return flow;
}
