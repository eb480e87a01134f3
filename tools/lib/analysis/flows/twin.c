// SPDX-License-Identifier: GPL-2.0
/*
 * A mirror port, a bond under "any", and mergecap all put two points' packets
 * in a file with nothing to tell them apart. The sign is a first packet that
 * comes again at once and unasked. From then on a twin of the sight takes the
 * second copies, unless what follows shows them to be retransmissions.
 */
#include "tools/lib/analysis/flows/flow.h"

/* Shorter than the timeouts in use, and longer than two clocks on NTP differ. */
#define TWIN_LAG_MAX	(2 * 1000 * 1000)
/* After this many packets in twos, it is no accident. */
#define TWIN_PROOF	16

static u32 mark_of(const struct packet *packet)
{
	return packet->psn << 8 ^ packet->op ^ packet->syn << 3;
}

static bool has_twin(const struct flow *flow)
{
	const struct sight *sight;

	for_each_sight(sight, flow)
		if (sight->twin)
			return true;
	return false;
}

static void recount_as_rewind(struct flow *flow, struct sight *sight, const struct sight *twin)
{
	struct moment at = { twin->first_time, flow->first_item, twin->point->source };
	struct trouble *trouble = trouble_of(flow);

	if (!flow->counts.faults[REWINDS]) {
		trouble->first[RESENT] = at;
		trouble->first[REWINDS] = at;
		trouble->episode = (struct episode){
			.psn = twin->low, .shown_psn = twin->low, .sends = 2, .rewinds = 1,
			.silent = 1, .silent_since_loss = 1, .unheard = 1, .first = at, .last = at,
		};
	}
	trouble->timeouts++;
	sight->counts.faults[REWINDS]++;
	sight->counts.faults[RESENT] += twin->counts.packets;
}

/* The twin's packets were sent twice after all. */
static void disown_twin(struct flow *flow, struct sight *sight)
{
	struct sight *twin = sight->twin, **link = &flow->sight.next;

	sight->twin = NULL;
	sight->counts.packets += twin->counts.packets;
	sight->counts.bytes += twin->counts.bytes;
	for (int fault = SEQUENCE_NAKS; fault < FAULTS; fault++)
		sight->counts.faults[fault] += twin->counts.faults[fault];
	if (twin->used[REQUESTS] && is_reliable(flow))
		recount_as_rewind(flow, sight, twin);
	if (sight->counts.packets > flow->counts.packets)
		flow->counts = sight->counts;

	while (*link && *link != twin)
		link = &(*link)->next;
	if (*link) {
		*link = twin->next;
		sight_clear(twin);
		free(twin);
	}
}

static bool twin_holds(const struct flow *flow, const struct sight *sight)
{
	const struct sight *twin = sight->twin;

	if (twin->counts.packets >= TWIN_PROOF)
		return true;
	if (flow->partner && flow->partner->sight.single && !has_twin(flow->partner))
		return false;
	return time_sub(sight->time, twin->time) <= TWIN_LAG_MAX ||
	       2 * twin->counts.packets >= sight->counts.packets;
}

void twins_settle(struct flow *flow)
{
	struct sight *sight;

	for_each_sight(sight, flow) {
		if (!sight->twin)
			continue;
		if (!twin_holds(flow, sight) || (sight->twin->counts.packets < TWIN_PROOF &&
						 flow->partner && !has_twin(flow->partner)))
			disown_twin(flow, sight);
	}
}

static bool is_first_echo(struct analysis *an, struct flow *flow, struct sight *sight,
			  const struct packet *packet)
{
	if (!sight->counts.packets) {
		sight->first_time = an->now.time;
		sight->first_mark = mark_of(packet);
		/* Some senders of datagrams leave the PSN zero. */
		sight->single = packet->role == ROLE_OTHER ||
				(packet->role == ROLE_DATAGRAM && !packet->psn);
		return false;
	}
	if (time_sub(an->now.time, sight->first_time) > TWIN_LAG_MAX)
		sight->single = true;
	if (sight->single || mark_of(packet) != sight->first_mark)
		return false;
	sight->single = true;
	if (flow->partner && has_twin(flow->partner))
		return true;
	if (flow->doubted && !naks_in(flow->partner))
		pairing_claim_nak(an, flow, packet->psn);
	return packet->side == REPLIES ? !flow->partner : !naks_in(flow->partner);
}

/* Copies come in twos, so a third at the same pace shows a sender repeating itself. */
static bool is_third_copy(const struct analysis *an, const struct sight *sight,
			  const struct packet *packet)
{
	const struct sight *twin = sight->twin;

	return mark_of(packet) == sight->first_mark && twin->counts.packets < TWIN_PROOF &&
	       (packet->role == ROLE_DATAGRAM || time_sub(an->now.time, twin->first_time) / 3 <=
						 time_sub(twin->first_time, sight->first_time));
}

static struct sight *choose_twin(struct sight *sight, const struct packet *packet, s64 psn)
{
	struct sight *twin = sight->twin;
	enum side side = packet->side;

	if (!twin->used[side] || psn > twin->high[side])
		return twin;
	if (side == REQUESTS && (psn == sight->last + 1) != (psn == twin->last + 1))
		return psn == sight->last + 1 ? sight : twin;
	return twin->counts.packets < sight->counts.packets ? twin : sight;
}

/* Returns @sight or its twin. */
struct sight *twin_route(struct analysis *an, struct flow *flow, struct sight *sight,
			 const struct packet *packet)
{
	struct point point;
	struct sight *twin;
	s64 psn;

	if (sight->twin) {
		psn = psn_at(sight, packet);
		if (!sight->used[packet->side] || psn > sight->high[packet->side])
			return sight;
		if (twin_holds(flow, sight) && !is_third_copy(an, sight, packet))
			return choose_twin(sight, packet, psn);
		disown_twin(flow, sight);
		return sight;
	}
	if (sight->single || !is_first_echo(an, flow, sight, packet))
		return sight;
	point = *sight->point;
	point.copy = 1;
	twin = xcalloc(1, sizeof(*twin));
	*twin = (struct sight){ .point = point_get(an, &point), .next = sight->next,
				.first_time = an->now.time, .single = true };
	sight->next = twin;
	sight->twin = twin;
	return twin;
}
