// SPDX-License-Identifier: GPL-2.0
/*
 * With thousands of flows, following a packet is mostly waiting for memory: for
 * a slot, then its flow, then that flow's history and partner. So packets then
 * wait in a short queue, and each step is fetched a few places ahead of the next.
 */
#include "tools/lib/analysis/flows/intake.h"

#define QUEUE_SIZE	32
#define CACHE_LINE	64
/* Fewer flows than this stay in the cache by themselves. */
#define FLOWS_CACHED	256

/* How many packets later each step is taken. */
enum { AT_FLOW = 6, AT_PARTNER = 14, AT_TIMES = 22, AT_FOLLOW = QUEUE_SIZE - 1 };

struct intake {
	struct packet queue[QUEUE_SIZE];
	u32 queued, followed;
	/* The last points that were met, by direction. Most packets are seen at one of them. */
	struct known_point {
		struct point key;
		const struct point *point;
		struct sniffer *sniffer;
	} known[2][2];
};

void intake_init(struct flows *flows)
{
	flows->intake = xcalloc(1, sizeof(*flows->intake));
	flows->sniffers = TABLE_OF(struct sniffer);
}

void intake_free(struct flows *flows)
{
	table_free(&flows->sniffers);
	free(flows->intake);
}

struct sniffer *sniffer_at(struct analysis *an, struct point point)
{
	struct sniffer *sniffer;
	bool added;

	point.source = capture_of(an, point.source);
	point.out = false;
	sniffer = table_get(&an->flows->sniffers, &point, &added);
	if (added)
		sniffer->proven_lag = -1;
	return sniffer;
}

bool flows_point_misses(struct analysis *an, const struct point *point)
{
	struct point key = *point;
	const struct sniffer *sniffer;

	flows_drain(an);
	key.out = false;
	sniffer = table_find(&an->flows->sniffers, &key);
	/* A few holes are those of a loss that was never mended. */
	return sniffer && (sniffer->sampling || sniffer->holes > sniffer->firsts / 256 + 2);
}

static struct packet *packet_at(struct intake *intake, u32 number)
{
	return &intake->queue[number % QUEUE_SIZE];
}

static __always_inline void fetch(const void *from, size_t start, size_t end)
{
	_Pragma("GCC unroll 8")
	for (size_t i = start; i < end; i += CACHE_LINE)
		__builtin_prefetch(from + i, 1);
}

static __always_inline void fetch_history(const struct history *history)
{
	if (!history->ring)
		return;
	__builtin_prefetch(history_at(history, history->count - 1), 1);
	__builtin_prefetch((char *)history_at(history, history->count) + sizeof(struct sighting) - 1, 1);
}

/* A place that is not in use holds an old packet or zeroes, and fetching for those does no harm. */
static __always_inline void fetch_ahead(struct flows *flows)
{
	struct intake *intake = flows->intake;
	struct packet *next = packet_at(intake, intake->queued - AT_FLOW);
	u32 at = next->hash, entry = hash_probe(&flows->newest, next->hash, &at)->entry;
	const struct flow *flow;

	next->likely = entry ? flow_at(flows, entry - 1) : NULL;
	if (next->likely)
		fetch(next->likely, 0, offsetof(struct flow, view.acknowledged));

	next = packet_at(intake, intake->queued - AT_PARTNER);
	flow = next->likely;
	if (flow)
		fetch_history(&flow->view.sides[next->role == ROLE_REPLY].history);
	if (flow && next->role == ROLE_REPLY && flow->partner)
		fetch(flow->partner, CACHE_LINE, offsetof(struct flow, view.pace));

	next = packet_at(intake, intake->queued - AT_TIMES);
	flow = next->likely && next->role == ROLE_REPLY ? next->likely->partner : NULL;
	if (!flow)
		return;
	fetch_history(&flow->view.sides[ROLE_REQUEST].history);
	if (flow->view.named.count > LATENCY_FEW && flow->view.named.count < LATENCY_EXACT)
		__builtin_prefetch(flow->view.named.values + flow->view.named.count, 1);
}

void flows_drain(struct analysis *an)
{
	struct intake *intake = an->flows->intake;

	while (intake->followed != intake->queued)
		packet_follow(an, packet_at(intake, intake->followed++));
}

static __always_inline void read_point(const struct item *item, const struct packet *packet,
				       struct point *point)
{
	const struct ft_packet_rec *rec = item->event.rec;

	*point = (struct point){
		.source = item->source,
		.instance = item->instance,
		.interface = item->interface,
		.vlan = packet->vlan,
		.port = rec->port,
		.directed = item->directed,
		.out = packet->out,
		.netns = ft_packet_netns(&item->event),
	};
	memcpy(point->dev, rec->dev, sizeof(rec->dev));
}

/* Returns NULL if the packet's file may be a part of another's capture. */
static const struct known_point *meet_point(struct analysis *an, const struct point *point)
{
	struct known_point *known = an->flows->intake->known[point->out];
	struct point placed = *point;

	if (same_words(&known[1].key, point, sizeof(*point)))
		return &known[1];
	if (parts_undecided(an, point->source))
		return NULL;
	placed.source = capture_of(an, point->source);
	known[1] = known[0];
	known[0] = (struct known_point){ *point, point_get(an, &placed), sniffer_at(an, placed) };
	return known;
}

void intake_add(struct analysis *an, const struct item *item)
{
	struct flows *flows = an->flows;
	struct intake *intake = flows->intake;
	struct packet *packet = packet_at(intake, intake->queued);
	const struct known_point *known;
	struct point point;

	if (unlikely(!packet_read(item, packet))) {
		if (((const struct ft_packet_rec *)item->event.rec)->defect)
			occur(&flows->damaged, &an->now);
		return;
	}
	packet->at = an->now;
	an->packet_psn = packet->psn;
	packet->likely = NULL;
	read_point(item, packet, &point);
	known = intake->known[packet->out];
	if (unlikely(!same_words(&known->key, &point, sizeof(point))))
		known = meet_point(an, &point);
	if (unlikely(!known || flows->holding)) {
		parts_hold(an, packet, &point, item->sampling);
		return;
	}
	packet->sniffer = known->sniffer;
	if (unlikely(item->sampling > 1))
		known->sniffer->sampling = item->sampling;
	an->packet_point = known->point;
	an->packet_item = an->now.item;

	if (flows->count <= FLOWS_CACHED) {
		/* Packets come in bursts. */
		packet->likely = flows->latest[packet->role == ROLE_REPLY];
		packet_follow(an, packet);
		return;
	}
	packet->hash = flow_hash(&packet->key);
	__builtin_prefetch(&flows->newest.slots[packet->hash & flows->newest.mask]);
	intake->queued++;
	fetch_ahead(flows);
	if (intake->queued - intake->followed > AT_FOLLOW)
		packet_follow(an, packet_at(intake, intake->followed++));
}
