// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/history.h"

/* Rings this small are outside the budget, so that every flow has one. */
#define ROOM_FREE	4
#define ROOM_FIRST	2
#define ROOM_MAX	32768

unsigned int history_seek(const struct history *history, s64 psn)
{
	unsigned int low = 0, high = history->count, guess;
	s32 behind;

	if (!high)
		return 0;
	behind = sighting_past(history_at(history, high - 1), psn);
	if (behind < 0)
		return high;
	/* Most histories hold every PSN once. */
	guess = high - 1 - behind;
	if ((u32)behind < high && !sighting_past(history_at(history, guess), psn) &&
	    (!guess || sighting_past(history_at(history, guess - 1), psn)))
		return guess;
	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (sighting_past(history_at(history, middle), psn) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct sighting *history_find(const struct history *history, s64 psn)
{
	unsigned int index = history_seek(history, psn);

	if (index == history->count || sighting_past(history_at(history, index), psn))
		return NULL;
	return history_at(history, index);
}

static size_t cost_of(unsigned int room)
{
	return room > ROOM_FREE ? room * sizeof(struct sighting) : 0;
}

void history_make_room(struct history *history, bool keep_oldest, size_t *budget)
{
	unsigned int old = history->room, room = 2 * old ?: ROOM_FIRST;
	size_t cost = cost_of(room) - cost_of(old);

	if (old && (!keep_oldest || old == ROOM_MAX || cost > *budget)) {
		history->head = (history->head + 1) & (old - 1);
		history->count--;
		return;
	}
	*budget -= cost;
	history->room = room;
	history->ring = xreallocarray(history->ring, room, sizeof(struct sighting));
	memcpy(history->ring + old, history->ring, history->head * sizeof(struct sighting));
}

struct sighting *history_insert(struct history *history, const struct packet *packet, s64 psn,
				size_t *budget)
{
	struct sighting added;
	unsigned int index;

	if (history->count == history->room)
		history_make_room(history, true, budget);
	index = history_seek(history, psn + 1);
	added = *history_append(history, packet, psn);
	/* Whichever end is nearer moves. */
	if (index < history->count / 2U) {
		history->head = (history->head - 1) & (history->room - 1);
		for (unsigned int i = 0; i < index; i++)
			*history_at(history, i) = *history_at(history, i + 1);
	} else {
		for (unsigned int i = history->count - 1; i > index; i--)
			*history_at(history, i) = *history_at(history, i - 1);
	}
	*history_at(history, index) = added;
	return history_at(history, index);
}

void history_free(struct history *history, size_t *budget)
{
	*budget += cost_of(history->room);
	free(history->ring);
}
