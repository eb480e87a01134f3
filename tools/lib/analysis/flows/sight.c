// SPDX-License-Identifier: GPL-2.0
/* The points that see a flow. */
#include "tools/lib/analysis/flows/flow.h"

#define SIGHTS_MAX	8

void sight_clear(struct sight *sight)
{
	free(sight->holes);
	for (int side = 0; side < SIDES; side++)
		free(sight->runs[side].old);
	*sight = (struct sight){ .next = sight->next };
}

void sights_free(struct flow *flow)
{
	struct sight *sight = flow->sight.next, *next;

	sight_clear(&flow->sight);
	for (; sight; sight = next) {
		next = sight->next;
		sight_clear(sight);
		free(sight);
	}
}

/* Whether the packet is from the next part of a capture that was split into files. */
static bool resumes(const struct analysis *an, const struct flow *flow, const struct sight *sight,
		    const struct packet *packet)
{
	struct point place = *sight->point;
	s64 psn = psn_at(sight, packet), pause;
	enum side side = packet->side;

	if (!place.source->ended)
		return false;
	pause = time_sub(an->files[an->now.source->index].whole.first,
			 an->files[place.source->index].whole.last);
	place.source = packet->point.source;
	place.instance = packet->point.instance;
	if (pause < 0 || memcmp(&place, &packet->point, sizeof(place)))
		return false;
	if (!sight->used[side] || psn > sight->high[side])
		return true;
	/* A trace of the other end, on a clock that is behind or ahead, starts over instead. */
	if (side == REPLIES && flow->partner)
		return sight_find(flow->partner, &packet->point) == &flow->partner->sight;
	return packet->role == ROLE_REQUEST && pause < PATIENCE &&
	       (psn > sight->low + 1 || (flow->trouble && !is_acknowledged(flow, psn)));
}

/* With too many, the one that has been idle longest makes way. */
static struct sight *vacant_sight(struct flow *flow)
{
	struct sight *sight = &flow->sight, *idlest = sight;

	if (!sight->point)
		return sight;
	for (int count = 1; sight->next; count++) {
		sight = sight->next;
		idlest = sight->time < idlest->time ? sight : idlest;
		if (count + 1 < SIGHTS_MAX)
			continue;
		for_each_sight(sight, flow)
			sight->twin = NULL;
		sight_clear(idlest);
		return idlest;
	}
	sight->next = xcalloc(1, sizeof(*sight));
	return sight->next;
}

struct sight *sight_add(struct analysis *an, struct flow *flow, const struct packet *packet)
{
	const struct point *point = point_get(an, &packet->point);
	struct sight *sight;

	for_each_sight(sight, flow) {
		if (!resumes(an, flow, sight, packet))
			continue;
		if (flow->timed == sight->point)
			flow->timed = point;
		sight->point = point;
		return sight;
	}
	sight = vacant_sight(flow);
	sight->point = point;
	return sight;
}
