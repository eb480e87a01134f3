// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/item/endpoint.h"
#include "tools/lib/stream/skew.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Sightings this close are copies of one packet. Further apart, it was sent again, and is of no use. */
#define COPIES_NS	20000
/* Files whose packets disagree by more than this are of different runs with the same numbers. */
#define SPREAD_NS	50000000
#define PACKETS_LEAST	2

struct sighting {
	struct sighting_key {
		u32 hosts;	/* a hash of both ends, the same either way */
		u32 qpn, psn;
		u16 len;
		u8 op;
		u8 back;	/* it goes from the greater address to the lesser */
	} key;
	u32 hash;
	bool repeated;
	s64 time;
};

/* A packet's first sighting in any file. */
struct first {
	struct sighting_key key;
	unsigned int file;
	s64 time;
};

/* A packet that an earlier file has too. */
struct match {
	unsigned int other;
	u32 hosts;
	bool back;
	s64 later;
};

void sightings_init(struct sightings *sightings, u32 most)
{
	*sightings = (struct sightings){ .table = TABLE_OF(struct sighting), .most = most };
}

void sightings_free(struct sightings *sightings)
{
	table_free(&sightings->table);
}

/* Keeps about half. */
static void thin(struct sightings *sightings)
{
	struct table old = sightings->table;
	const struct sighting *sighting;

	sightings->mask = sightings->mask >> 1 | 1U << 31;
	sightings->table = TABLE_OF(struct sighting);
	for_each_entry(sighting, &old)
		if (!(sighting->hash & sightings->mask))
			*(struct sighting *)table_get(&sightings->table, &sighting->key, NULL) = *sighting;
	table_free(&old);
}

void sightings_keep(struct sightings *sightings, const struct item *item, u32 hash)
{
	const struct ft_packet_rec *rec = item->event.rec;
	struct sighting_key key = { .qpn = rec->qpn, .psn = rec->psn, .op = rec->op };
	struct sighting *sighting;
	struct ft_packet_view view;
	struct endpoint ends[2];
	bool added;

	ft_packet_view(&item->event, &view);
	if (!view.bth || sightings->table.count > sightings->most)
		return;
	packet_endpoints(&item->event, &view, ends);
	key.hosts = hash_words(&ends[0], sizeof(*ends)) + hash_words(&ends[1], sizeof(*ends));
	key.back = memcmp(&ends[0], &ends[1], sizeof(*ends)) > 0;
	key.len = ft_packet_bytes(item->event.type->kind, rec);
	sighting = table_get(&sightings->table, &key, &added);
	if (added) {
		sighting->hash = hash;
		sighting->time = item->placed;
	}
	sighting->repeated |= llabs(time_sub(item->placed, sighting->time)) > COPIES_NS;
	if (sightings->table.count > sightings->most)
		thin(sightings);
}

static int compare(s64 a, s64 b)
{
	return (a > b) - (a < b);
}

static int by_file_hosts_and_way(const void *left, const void *right)
{
	const struct match *a = left, *b = right;

	return compare(a->other, b->other) ?: compare(a->hosts, b->hosts) ?: compare(a->back, b->back) ?:
	       compare(a->later, b->later);
}

/* Of @count matches in order of time. The ends of the range may be a sniffer's slips. */
static s64 percentile(const struct match *matches, size_t count, size_t percent)
{
	return matches[count * percent / 100].later;
}

static bool agree(const struct match *matches, size_t count)
{
	return !count || time_sub(percentile(matches, count, 75), percentile(matches, count, 25)) < SPREAD_NS;
}

/* From the matches of one pair of hosts with one other file. */
static struct skew estimate(const struct match *matches, size_t count)
{
	struct skew skew = { .packets = count, .other = matches->other, .doubt = -1 };
	size_t forth = 0, sizes[2];
	const struct match *ways[2];
	s64 low, high;
	bool upper;

	while (forth < count && !matches[forth].back)
		forth++;
	ways[0] = matches;
	ways[1] = matches + forth;
	sizes[0] = forth;
	sizes[1] = count - forth;
	if (count < PACKETS_LEAST || !agree(ways[0], sizes[0]) || !agree(ways[1], sizes[1]))
		return (struct skew){};
	if (!sizes[0] || !sizes[1]) {
		skew.ahead = percentile(matches, count, 50);
		return skew;
	}
	upper = percentile(ways[1], sizes[1], 50) > percentile(ways[0], sizes[0], 50);
	high = percentile(ways[upper], sizes[upper], 5);
	low = percentile(ways[!upper], sizes[!upper], 95);
	skew.doubt = llabs(time_sub(high, low)) / 2;
	skew.ahead = time_add(low, time_sub(high, low) / 2);
	return skew;
}

static struct skew best_estimate(struct match *matches, size_t count)
{
	struct skew best = {};

	qsort(matches, count, sizeof(*matches), by_file_hosts_and_way);
	for (size_t from = 0, to = 0; from < count; from = to) {
		struct skew skew;

		while (to < count && matches[to].other == matches[from].other &&
		       matches[to].hosts == matches[from].hosts)
			to++;
		skew = estimate(matches + from, to - from);
		if (skew.packets > best.packets)
			best = skew;
	}
	return best;
}

struct skew *skews_find(const struct sightings *const *files, unsigned int count)
{
	struct skew *skews = xcalloc(count, sizeof(*skews));
	struct table firsts = TABLE_OF(struct first);

	for (unsigned int i = 0; i < count; i++) {
		struct match *matches = xcalloc(files[i]->table.count + 1, sizeof(*matches));
		const struct sighting *sighting;
		size_t matched = 0;

		for_each_entry(sighting, &files[i]->table) {
			struct first *first;
			bool added;

			if (sighting->repeated)
				continue;
			first = table_get(&firsts, &sighting->key, &added);
			if (added)
				*first = (struct first){ sighting->key, i, sighting->time };
			else
				matches[matched++] = (struct match){ first->file, first->key.hosts, first->key.back,
								     time_sub(sighting->time, first->time) };
		}
		skews[i] = best_estimate(matches, matched);
		free(matches);
	}
	table_free(&firsts);
	return skews;
}
