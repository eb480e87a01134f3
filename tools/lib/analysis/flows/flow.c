// SPDX-License-Identifier: GPL-2.0
/* Finding a packet's flow, when QP numbers are used again and points lag behind each other. */
#include "tools/lib/analysis/flows/flow.h"

#define LIVES_SEARCHED	8
/* How far before its first PSN a flow that has been acknowledged may go back. */
#define REWIND_MAX	1024

/* A QP that begins again has left its partner too, whose next packet is of a new life as well. */
struct flow *flow_renew(struct analysis *an, struct flow *flow)
{
	if (flow->partner && flow->partner != flow && !flow->partner->replaced)
		flow_begin_life(an, &flow->partner->key);
	return flow_begin_life(an, &flow->key);
}

struct flow *flows_connect(struct analysis *an, const struct endpoint ends[2], const u32 qpns[2],
			   u32 mtu)
{
	struct flow *ways[2];

	for (int i = 0; i < 2; i++) {
		struct flow_key key = { { ends[i], ends[!i] }, qpns[!i] };

		ways[i] = flow_begin_life(an, &key);
		if (!ways[i])
			return NULL;
		ways[i]->mtu = mtu;
	}
	pairing_join(an, ways[0], ways[1], PAIRED_BY_CM);
	return ways[0];
}

bool flow_carried_data(const struct flow *flow)
{
	return flow->counts.packets || (flow->partner && flow->partner->counts.packets);
}

static bool is_numbered(const struct packet *packet)
{
	return packet->role == ROLE_REQUEST || packet->role == ROLE_REPLY;
}

/* Whether the packet carries on from what its point has seen of @flow. */
static __always_inline bool follows(const struct flow *flow, const struct sight *sight,
				    const struct packet *packet)
{
	enum side side = packet->side;
	s64 psn = psn_at(sight, packet), step = psn - sight->high[side];

	if (step > WINDOW + (side == REQUESTS ? sight->read_bytes / MTU_MIN : 0) || step < -WINDOW)
		return false;
	return step > 0 || psn >= flow->low[side] - REWIND_MAX;
}

/* The same, for a point that has seen none of it. */
static bool is_near(const struct flow *flow, const struct packet *packet)
{
	enum side side = packet->side;
	s64 low = flow->low[side], high = flow->high[side];
	s64 early = psn_unwrap(low, packet->psn), late = psn_unwrap(high, packet->psn);

	return !flow->used[side] || (early >= low - REWIND_MAX && early <= high + WINDOW) ||
	       (late >= low && late <= high + WINDOW);
}

static bool is_catching_up(const struct flow *flow, const struct sight *sight,
			   const struct packet *packet)
{
	s64 psn = psn_at(sight, packet);

	return psn > sight->high[packet->side] && psn <= flow->high[packet->side];
}

/* PSNs that leap about with never a reply are no string of connections. */
static bool keeps_no_sequence(const struct flow *flow)
{
	return flow->unnumbered || (!flow->partner && flow->counts.packets == 1);
}

/* A point takes the lives of a QP in order, so look no further back than the last one it saw. */
static __attribute__((noinline)) struct flow *choose_life(struct analysis *an, struct flow *newest,
							  const struct packet *packet)
{
	struct flow *flow = newest, *unseen = NULL;

	for (int i = 0; flow && i < LIVES_SEARCHED; i++, flow = flow->older) {
		const struct sight *sight = sight_find(flow, &packet->point);

		if (!sight) {
			unseen = is_near(flow, packet) ? flow : unseen;
			continue;
		}
		if (!sight->used[packet->side])
			return unseen ?: flow;
		if (unseen)
			return is_catching_up(flow, sight, packet) ? flow : unseen;
		if (follows(flow, sight, packet))
			return flow;
		if (flow->older && flow->older->counts.packets == 1 && keeps_no_sequence(flow)) {
			flow->unnumbered = true;
			return flow;
		}
		return flow_renew(an, flow);
	}
	return unseen ?: flow_begin_life(an, &newest->key);
}

struct flow *flow_find(struct analysis *an, const struct packet *packet, struct sight **sight)
{
	struct flow *flow = packet->likely;

	if (!flow || flow->replaced || !same_words(&flow->key, &packet->key, sizeof(flow->key)))
		flow = flow_newest(an->flows, &packet->key, packet->hash);
	if (likely(flow)) {
		*sight = sight_find(flow, &packet->point);
		if (likely(*sight) && (!is_numbered(packet) || !(*sight)->used[packet->side] ||
				       follows(flow, *sight, packet) || flow->unnumbered))
			return flow;
		if (is_numbered(packet) && !flow->unnumbered)
			flow = choose_life(an, flow, packet);
	} else {
		flow = flow_begin_life(an, &packet->key);
	}
	if (flow)
		*sight = sight_find(flow, &packet->point) ?: sight_add(an, flow, packet);
	return flow;
}
