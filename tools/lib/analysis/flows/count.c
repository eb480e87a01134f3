// SPDX-License-Identifier: GPL-2.0
/* Counts a packet in its flow, once however many points see it. */
#include "tools/lib/analysis/flows/count.h"

struct trouble *trouble_of(struct flow *flow)
{
	if (!flow->trouble)
		flow->trouble = xcalloc(1, sizeof(*flow->trouble));
	return flow->trouble;
}

/* Forgets what the lost events could explain. */
void flow_note_loss(struct analysis *an, struct flow *flow)
{
	struct sight *sight;

	flow->epoch = an->epoch;
	flow->waiters.count = 0;
	for_each_sight(sight, flow) {
		sight->counts.faults[GAPS] = 0;
		sight->after_loss = true;
	}
	if (!flow->trouble)
		return;
	flow->trouble->gaps_withheld |= flow->counts.faults[GAPS] > 0;
	flow->trouble->episode.silent_since_loss = 0;
	flow->counts.faults[GAPS] = 0;
}

/* Counts a fault at one point. False if another point has counted it already. */
bool tally(struct analysis *an, struct flow *flow, struct sight *sight, enum fault fault)
{
	if (++sight->counts.faults[fault] <= flow->counts.faults[fault])
		return false;
	if (!flow->counts.faults[fault]++)
		trouble_of(flow)->first[fault] = an->now;
	return true;
}

static bool passed_elsewhere(const struct flow *flow, const struct sight *here, s64 psn)
{
	const struct sight *sight;

	for_each_sight(sight, flow)
		if (sight != here && sight->used[REQUESTS] && psn >= sight->low &&
		    psn <= sight->high[REQUESTS])
			return true;
	return false;
}

static void add_unreliable(struct analysis *an, struct flow *flow, struct sight *sight,
			   const struct packet *packet)
{
	s64 psn = psn_at(sight, packet);

	if (packet->role == ROLE_DATAGRAM) {
		/* Each sending QP has PSNs of its own. */
		flow->unnumbered |= flow->used[REQUESTS] && flow->sqpn != packet->sqpn;
		flow->sqpn = packet->sqpn;
		if (!flow->unnumbered)
			log_psn(an, flow, sight, REQUESTS, psn);
		/* Directed SMPs both ways have the same addresses, and so are one flow. */
		if (sight->counts.packets != flow->counts.packets && psn <= flow->high[REQUESTS] &&
		    !passed_elsewhere(flow, sight, psn))
			sight->counts = flow->counts;
		if (!sight->used[REQUESTS] || psn < sight->low)
			sight->low = psn;
	} else if (!packet->notice) {
		/* TID RDMA, for one, uses up PSNs that no header shows. */
		flow->unnumbered = true;
	}
	tally_packet(flow, sight, packet, psn);
}

/* An early point's first PSN is near the flow's first, however far the flow has gone since. */
static void start_side(struct flow *flow, struct sight *sight, const struct packet *packet)
{
	enum side side = packet->side;
	s64 early = psn_unwrap(flow->low[side], packet->psn);

	sight->high[side] = packet->psn;
	if (flow->used[side])
		sight->high[side] = llabs(early - flow->low[side]) <= WINDOW ? early :
				    psn_unwrap(flow->high[side], packet->psn);
}

static void count_in_flow(struct analysis *an, struct flow *flow, struct sight *sight,
			  const struct packet *packet)
{
	if (unlikely(flow->epoch != an->epoch))
		flow_note_loss(an, flow);
	if (unlikely(sight->twin || !sight->single))
		sight = twin_route(an, flow, sight, packet);
	if (unlikely(!sight->used[packet->side]))
		start_side(flow, sight, packet);
	if (packet->transport)
		flow->transport = packet->transport;

	if (packet->role == ROLE_REQUEST)
		request_add(an, flow, sight, packet);
	else if (packet->role == ROLE_REPLY)
		reply_add(an, flow, sight, packet);
	else
		add_unreliable(an, flow, sight, packet);

	if (unlikely(packet->marked))
		tally(an, flow, sight, MARKS);
	if (unlikely(packet->notice))
		tally(an, flow, sight, NOTICES);
	sight->time = an->now.time;
	an->packet_point = sight->point;
	an->packet_item = an->now.item;
}

void leave_out(struct analysis *an, u64 *count, struct moment *first)
{
	if (!(*count)++)
		*first = an->now;
}

void packet_count(struct analysis *an, const struct packet *packet)
{
	struct sight *sight;
	struct flow *flow;

	flow = flow_find(an, packet, &sight);
	if (flow && unlikely(packet->has_aeth && packet->msn < sight->msn) &&
	    reply_restarts(an, flow, sight, packet))
		flow = flow_find(an, packet, &sight);
	if (likely(flow))
		count_in_flow(an, flow, sight, packet);
	else
		leave_out(an, &an->flows->untracked, &an->flows->first_untracked);
}
