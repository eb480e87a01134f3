// SPDX-License-Identifier: GPL-2.0
/* Where flows are kept. A key has one for each connection, so this is no struct table. */
#include <sys/mman.h>

#include "tools/lib/analysis/flows/recoveries.h"

#define SLAB_BYTES	(FLOWS_PER_SLAB * sizeof(struct flow))
#define HUGE_PAGE	(2 << 20)
#define BUDGET		(128 << 20)

void flow_store_init(struct flows *flows)
{
	hash_grow(&flows->newest);
	flows->budget = BUDGET;
}

static void release(struct flows *flows, struct flow *flow)
{
	free(flow->trouble);
	for (struct view *view = &flow->view, *next; view; view = next) {
		next = view->next;
		history_free(&view->sides[ROLE_REQUEST].history, &flows->budget);
		history_free(&view->sides[ROLE_REPLY].history, &flows->budget);
		latency_clear(&view->named);
		latency_clear(&view->covered);
		if (view->trouble) {
			flows->budget += view->trouble->logged * sizeof(struct rewind);
			free(view->trouble->log);
			recoveries_free(view->trouble->recoveries);
		}
		free(view->trouble);
		free(view->pace);
		if (view != &flow->view)
			free(view);
	}
}

void flow_store_free(struct flows *flows)
{
	struct flow *flow;

	for_each_flow(flow, flows)
		release(flows, flow);
	for (size_t i = 0; i < ARRAY_SIZE(flows->slabs); i++)
		free(flows->slabs[i]);
	free(flows->newest.slots);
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

struct flow *flow_store_find(const struct flows *flows, const struct flow_key *key, u32 hash)
{
	u32 number = slot_of(flows, key, hash)->entry;

	return number ? flow_at(flows, number - 1) : NULL;
}

/* Many flows outrun the TLB. The first slab keeps to small pages, for the sake of small files. */
static void add_slab(struct flows *flows)
{
	void *slab = NULL;

	if (posix_memalign(&slab, HUGE_PAGE, SLAB_BYTES))
		slab = NULL;
	flows->slabs[flows->count / FLOWS_PER_SLAB] = allocated(slab);
	if (flows->count)
		madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
}

static struct flow *take_place(struct flows *flows)
{
	struct flow *flow = flows->unused;

	if (flow) {
		flows->unused = flow->older;
		return flow;
	}
	if (flows->count % FLOWS_PER_SLAB == 0)
		add_slab(flows);
	flow = flow_at(flows, flows->count);
	flow->number = flows->count++;
	return flow;
}

struct flow *flow_store_add(struct flows *flows, const struct flow_key *key)
{
	u32 hash = flow_hash(key);
	struct hash_slot *slot;
	struct flow *flow;

	if (flows->live == FLOWS_MAX)
		return NULL;
	if (flows->live++ > flows->newest.mask / 4)
		hash_grow(&flows->newest);
	slot = slot_of(flows, key, hash);
	flow = take_place(flows);
	*flow = (struct flow){ .key = *key, .number = flow->number, .in_use = true };
	if (slot->entry)
		flow->older = flow_at(flows, slot->entry - 1);
	*slot = (struct hash_slot){ hash, flow->number + 1 };
	return flow;
}

void flow_store_remove(struct flows *flows, struct flow *flow)
{
	struct hash_slot *slot = slot_of(flows, &flow->key, flow_hash(&flow->key));
	struct flow *newer = flow_at(flows, slot->entry - 1);

	if (newer == flow) {
		hash_vacate(&flows->newest, slot);
	} else {
		while (newer->older != flow)
			newer = newer->older;
		newer->older = NULL;
	}
	release(flows, flow);
	*flow = (struct flow){ .number = flow->number, .older = flows->unused };
	flows->unused = flow;
	flows->live--;
}
