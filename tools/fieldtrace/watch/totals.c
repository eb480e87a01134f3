// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/watch/totals.h"
#include "tools/lib/util/times.h"

/* A total that has not risen for this long gives up its place, if places are short. */
#define STALE	(3600 * NSEC_PER_SEC)

struct seen_row {
	struct row_key {
		char first_name[ROW_TEXT_SIZE], second_name[ROW_TEXT_SIZE];
		u64 number;
		s64 began;	/* a row that was forgotten and made again is another */
	} key;
	struct counts most;
	u64 look;
};

void totals_init(struct totals *totals)
{
	*totals = (struct totals){
		.peers = TABLE_OF(struct total), .counters = TABLE_OF(struct total),
		.rows = TABLE_OF(struct seen_row),
	};
}

void totals_free(struct totals *totals)
{
	table_free(&totals->peers);
	table_free(&totals->counters);
	table_free(&totals->rows);
}

void totals_begin_look(struct totals *totals, s64 now)
{
	totals->looks++;
	totals->now = now;
}

static bool is_gone(void *entry, void *context)
{
	return ((struct seen_row *)entry)->look != ((struct totals *)context)->looks;
}

static bool is_stale(void *entry, void *context)
{
	return time_sub(((struct totals *)context)->now, ((struct total *)entry)->last) > STALE;
}

void totals_end_look(struct totals *totals)
{
	table_remove_if(&totals->rows, is_gone, totals);
	if (totals->peers.count >= TOTALS_MAX)
		table_remove_if(&totals->peers, is_stale, totals);
	if (totals->counters.count >= TOTALS_MAX)
		table_remove_if(&totals->counters, is_stale, totals);
}

/* A count can fall, as when a resend turns out to be a duplicate. Only a new height is a rise. */
static struct counts rise_of(struct totals *totals, const struct row_key *key, struct counts now)
{
	struct seen_row *seen = table_get(&totals->rows, key, NULL);
	struct counts rise = {};

	seen->look = totals->looks;
	for (size_t i = 0; i < COUNTS; i++) {
		if (now.of[i] <= seen->most.of[i])
			continue;
		rise.of[i] = now.of[i] - seen->most.of[i];
		seen->most.of[i] = now.of[i];
	}
	return rise;
}

static void add_to(struct totals *totals, struct table *table, const struct total_key *key,
		   struct counts rise)
{
	static const struct total_key other = { OTHER, OTHER, 0 };
	struct total *total;

	if (!memcmp(&rise, &(struct counts){}, sizeof(rise)))
		return;
	total = table_find(table, key);
	if (!total && table->count < TOTALS_MAX) {
		total = table_get(table, key, NULL);
	} else if (!total) {
		struct total_key rest = other;

		rest.number = table == &totals->peers && key->number;
		total = table_get(table, &rest, NULL);
	}
	total->last = totals->now;
	for (size_t i = 0; i < COUNTS; i++)
		total->counts.of[i] += rise.of[i];
}

#define COPY_TEXT(to, cell)	memcpy(to, (cell).text, ROW_TEXT_SIZE)

struct counts totals_add_flow(struct totals *totals, const struct row *row)
{
	/* Where the direction is not known, as in most captures, the peer is the destination. */
	struct total_key total = { .number = !row->sent.known || row->sent.number };
	struct row_key key = { .number = row->qpn.number, .began = row->first.time };
	struct counts rise;

	COPY_TEXT(key.first_name, row->src);
	COPY_TEXT(key.second_name, row->dst);
	rise = rise_of(totals, &key, (struct counts){ {
		[COUNT_PACKETS] = row->packets.number,
		[COUNT_BYTES] = row->bytes.number,
		[COUNT_RESENT] = row->retransmitted.number,
		[COUNT_NAKS] = row->naks.number + row->rnr_naks.number,
	} });
	COPY_TEXT(total.dev, row->dev);
	COPY_TEXT(total.name, total.number ? row->dst : row->src);
	add_to(totals, &totals->peers, &total, rise);
	return rise;
}

/* Only those that mean a fault or congestion: node_exporter has the traffic already. */
void totals_add_counter(struct totals *totals, const struct row *row)
{
	struct row_key key = { .number = row->port.number, .began = row->first.time };
	struct total_key total = { .number = row->port.number };

	if (!row->kind.known)
		return;
	COPY_TEXT(key.first_name, row->dev);
	COPY_TEXT(key.second_name, row->counter);
	COPY_TEXT(total.dev, row->dev);
	COPY_TEXT(total.name, row->counter);
	add_to(totals, &totals->counters, &total,
	       rise_of(totals, &key, (struct counts){ { [COUNT_RISE] = row->change.number } }));
}
