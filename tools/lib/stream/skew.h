/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How far the clocks of two files are apart, from the packets that both hold.
 *
 * A packet that goes one way is seen later in the second file by the skew plus its
 * time on the way; one that goes back, by the skew less that time. The skew is
 * taken to be midway between the quickest of each, as NTP takes it. With packets
 * of one direction only, it includes their time on the way.
 *
 * Each file keeps a bounded sample of its packets. They are chosen by a hash of
 * their headers, so that every file keeps the same ones.
 */
#ifndef FIELDTRACE_SKEW_H
#define FIELDTRACE_SKEW_H

#include "tools/lib/stream/item/item.h"
#include "tools/lib/util/table.h"

struct sightings {
	struct table table;
	u32 most;		/* to keep; 0 if none are wanted */
	u32 mask;		/* a packet is kept if its hash has none of these bits */
};

struct skew {
	u64 packets;		/* that it rests on; 0 if the file shares none with an earlier one */
	unsigned int other;	/* that earlier file */
	s64 ahead;		/* how much later this file's clock reads */
	s64 doubt;		/* the packets' time on the way; -1 if they all went one way */
};

/* Prepares to keep up to @most packets; 0 for none. */
void sightings_init(struct sightings *sightings, u32 most);

/* The slow part of sightings_add(), for a packet that its @hash has chosen. */
void sightings_keep(struct sightings *sightings, const struct item *item, u32 hash);
void sightings_free(struct sightings *sightings);

/* Takes each packet of a file, once it has been placed. */
static inline void sightings_add(struct sightings *sightings, const struct item *item)
{
	const struct ft_packet_rec *rec = item->event.rec;
	u32 hash = ((u64)rec->qpn << 32 | rec->psn) * 0x9e3779b97f4a7c15ULL >> 32;

	if (unlikely(!(hash & sightings->mask)))
		sightings_keep(sightings, item, hash);
}

/* The skew of each of @count files, against the earlier one that shares the most. Free the array. */
struct skew *skews_find(const struct sightings *const *files, unsigned int count);

#endif
