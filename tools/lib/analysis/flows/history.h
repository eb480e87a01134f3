/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latest packets of one sequence at one point, sorted by PSN. It is a ring
 * that grows while its oldest entry is still wanted, up to a limit of its own
 * and a budget of bytes that all histories share. Past those the oldest goes.
 */
#ifndef FIELDTRACE_ANALYSIS_HISTORY_H
#define FIELDTRACE_ANALYSIS_HISTORY_H

#include "tools/lib/analysis/flows/packet.h"

/* One packet, and its copies and resends. Members that struct packet has too mean the same. */
struct sighting {
	s64 first, last;	/* when it was seen */
	u64 item;		/* of the first time */
	u32 psn;		/* the low bits of the unwrapped PSN */
	u32 rkey, length;
	u16 address, bytes;
	u16 ip_id;		/* of its last sending */
	u8 op, syn;
	u8 times;		/* how often it was seen, up to 255 */
	bool asks : 1;
	bool described : 1;
	bool completed : 1;	/* a READ or atomic that has had its whole reply */
	bool remainder : 1;	/* it asks again for the rest of an earlier READ */
};

struct history {
	struct sighting *ring;
	u16 head, count, room;
};

/* Entry 0 is the oldest. Adding an entry makes earlier pointers invalid. */
static inline struct sighting *history_at(const struct history *history, unsigned int index)
{
	return &history->ring[(history->head + index) & (history->room - 1)];
}

/* NULL if there is none. */
static inline struct sighting *history_newest(const struct history *history)
{
	return history->count ? history_at(history, history->count - 1) : NULL;
}

/* How far @sighting is past @psn. */
static inline s32 sighting_past(const struct sighting *sighting, s64 psn)
{
	return sighting->psn - (u32)psn;
}

/* The index of the first entry at or past @psn, which is count if there is none. */
unsigned int history_seek(const struct history *history, s64 psn);

/* The first entry at @psn, or NULL. */
struct sighting *history_find(const struct history *history, s64 psn);

/* Makes room in a full history: by growing if @keep_oldest and the limits allow. */
void history_make_room(struct history *history, bool keep_oldest, size_t *budget);

/* Adds @packet, whose unwrapped PSN is @psn, as the newest entry. There must be room. */
static __always_inline struct sighting *history_append(struct history *history,
						       const struct packet *packet, s64 psn)
{
	struct sighting *sighting = history_at(history, history->count++);

	*sighting = (struct sighting){
		.first = packet->at.time, .last = packet->at.time, .item = packet->at.item,
		.psn = psn, .rkey = packet->rkey, .length = packet->length,
		.address = packet->address, .bytes = packet->bytes, .ip_id = packet->ip_id,
		.op = packet->op, .syn = packet->syn, .times = 1, .asks = packet->asks,
		.described = packet->described,
	};
	return sighting;
}

/* Adds @packet in its place, after any others at @psn. */
struct sighting *history_insert(struct history *history, const struct packet *packet, s64 psn,
				size_t *budget);

/* Gives its memory back to @budget. */
void history_free(struct history *history, size_t *budget);

#endif
