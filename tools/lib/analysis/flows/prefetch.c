// SPDX-License-Identifier: GPL-2.0
/*
 * With thousands of flows, counting a packet is mostly waiting for memory: for
 * a slot, then its flow, then that flow's partner. So packets wait in a short
 * queue, and each step is fetched a few places ahead of the next.
 */
#include "tools/lib/analysis/flows/flow.h"

#define CACHE_LINE	64
/* Fewer flows than this stay in the cache by themselves. */
#define FLOWS_CACHED	256

/* How many packets later each step is taken. */
enum { AT_HASH = 2, AT_FLOW = 8, AT_PARTNER = 16, AT_TIMES = 24, AT_COUNT = QUEUE_SIZE - 1 };

static struct packet *packet_at(struct flows *flows, u32 number)
{
	return &flows->queue[number % QUEUE_SIZE];
}

static __always_inline void fetch(const void *from, size_t size)
{
	_Pragma("GCC unroll 8")
	for (size_t i = 0; i < size; i += CACHE_LINE)
		__builtin_prefetch(from + i, 1);
}

static void hash_next(struct flows *flows)
{
	struct packet *packet = packet_at(flows, flows->hashed++);

	packet->hash = flow_hash(&packet->key);
	__builtin_prefetch(&flows->newest.slots[packet->hash & flows->newest.mask]);
}

static __always_inline void fetch_flow(const struct flows *flows, struct packet *packet)
{
	u32 at = packet->hash, entry = hash_probe(&flows->newest, packet->hash, &at)->entry;

	packet->likely = entry ? flow_at(flows, entry - 1) : NULL;
	if (packet->likely)
		fetch(packet->likely, offsetof(struct flow, sight.counts.faults));
}

/* A place that is not in use holds an old packet or zeroes, and fetching for those does no harm. */
static __always_inline void fetch_ahead(struct flows *flows)
{
	const struct packet *next = packet_at(flows, flows->queued - AT_PARTNER);
	const struct flow *flow = next->likely;

	fetch_flow(flows, packet_at(flows, flows->queued - AT_FLOW));
	if (flow && next->side == REPLIES && flow->partner)
		fetch(flow->partner, offsetof(struct flow, counts));
	else if (flow && flow->waiters.ring)
		__builtin_prefetch(flow->waiters.ring + flow->waiters.head, 1);

	next = packet_at(flows, flows->queued - AT_TIMES);
	flow = next->likely && next->side == REPLIES ? next->likely->partner : NULL;
	if (flow && flow->waiters.ring)
		__builtin_prefetch(flow->waiters.ring + flow->waiters.head);
	if (flow && flow->latency.count && flow->latency.count < LATENCY_EXACT)
		__builtin_prefetch(flow->latency.values + flow->latency.count, 1);
}

static void count_next(struct analysis *an)
{
	const struct packet *packet = packet_at(an->flows, an->flows->counted++);
	struct moment now = an->now;

	an->now = packet->at;
	packet_count(an, packet);
	an->now = now;
}

void flows_queue(struct analysis *an, const struct item *item)
{
	struct flows *flows = an->flows;
	struct packet *packet = packet_at(flows, flows->queued);

	if (unlikely(!packet_read(item, packet))) {
		if (((const struct ft_packet_rec *)item->event.rec)->defect)
			leave_out(an, &flows->damaged, &flows->first_damaged);
		return;
	}
	packet->at = an->now;
	flows->queued++;
	if (flows->queued - flows->hashed > AT_HASH)
		hash_next(flows);
	if (flows->count > FLOWS_CACHED)
		fetch_ahead(flows);
	if (flows->queued - flows->counted > AT_COUNT)
		count_next(an);
}

void flows_drain(struct analysis *an)
{
	struct flows *flows = an->flows;

	while (flows->hashed != flows->queued)
		hash_next(flows);
	while (flows->counted != flows->queued)
		count_next(an);
}
