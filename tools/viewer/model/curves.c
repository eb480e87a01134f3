// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/analysis/base/latency.h"
#include "tools/viewer/model/curves.h"
#include "tools/viewer/model/walk.h"

const char *const graph_names[GRAPHS + 1] = { "throughput", "psn", "latency", "share", "counters" };

/* What one lane adds to the curves, each made when it first has a value. */
struct lane_series {
	struct series *bytes, *request, *reply, *latency;
};

struct side {
	struct curves *curves;
	struct latency latency;
	bool numbered;
	s64 psn;		/* the last */
};

static void put(GPtrArray *all, struct series **series, struct spot spot, double value)
{
	if (!*series) {
		*series = series_new(spot.lane);
		g_ptr_array_add(all, *series);
	}
	series_put(*series, spot.index, value);
}

/* The nearer way round from the last. */
static double unwrap(struct side *side, u32 psn)
{
	s32 step = (s32)((psn - (u32)side->psn) << 8) >> 8;

	side->psn = side->numbered ? side->psn + step : psn;
	side->numbered = true;
	return (double)side->psn;
}

static void take_time(struct side *side, struct lane_series *own, struct spot spot, s64 took)
{
	put(side->curves->latencies, &own->latency, spot, (double)took);
	latency_add(&side->latency, took);
}

static void take_event(struct timeline *timeline, struct side *sender, struct side *partner,
		       struct lane_series *own, struct spot spot)
{
	const struct item *item = spot_item(timeline, spot);
	const struct ft_packet_rec *bth = item->event.rec;
	bool alias = spot.lane->key.kind->alias;
	bool further = spot.lane->key.kind == timeline->kinds.fixed[KIND_FURTHER_MESSAGE];
	enum role role;
	u32 psn;

	if (item->verdicts & VERDICT_ROUND_TRIP && !alias)
		take_time(sender, own, spot, item->took);
	if (!item_is_packet(item))
		return;
	if (item->verdicts & VERDICT_LATENCY && (!alias || further))
		take_time(partner, own, spot, item->took);
	if (further)
		return;
	if (!counts_as_one(item->verdicts) && !alias)
		return;
	if (!alias && !(item->verdicts & VERDICT_COPY)) {
		u32 bytes = ft_packet_bytes(item->event.type->kind, bth);

		put(sender->curves->bytes, &own->bytes, spot, bytes);
		sender->curves->all_bytes += bytes;
	}
	role = role_of_packet(&timeline->kinds, item);
	/* A gap is drawn at the last PSN that is missing, and not at the packet after it. */
	psn = bth->psn - (spot.lane->key.kind->style == STYLE_GAP);
	if (role == ROLE_REQUEST)
		put(sender->curves->requests, &own->request, spot, unwrap(sender, psn));
	else if (role == ROLE_REPLY)
		put(partner->curves->replies, &own->reply, spot, unwrap(partner, psn));
}

static int compare_lanes(const void *a, const void *b)
{
	u32 x = (*(const struct lane *const *)a)->number, y = (*(const struct lane *const *)b)->number;

	return (x > y) - (x < y);
}

static struct side side_new(void)
{
	struct curves *curves = g_new0(struct curves, 1);

	curves->bytes = g_ptr_array_new_with_free_func(series_free);
	curves->requests = g_ptr_array_new_with_free_func(series_free);
	curves->replies = g_ptr_array_new_with_free_func(series_free);
	curves->latencies = g_ptr_array_new_with_free_func(series_free);
	return (struct side){ .curves = curves };
}

static struct curves *side_finish(struct side *side)
{
	struct curves *curves = side->curves;
	GPtrArray *arrays[] = { curves->bytes, curves->requests, curves->replies, curves->latencies };

	for (size_t i = 0; i < ARRAY_SIZE(arrays); i++)
		for (u32 n = 0; n < arrays[i]->len; n++)
			series_finish(arrays[i]->pdata[n]);
	curves->timed = side->latency.count;
	curves->median = latency_percentile(&side->latency, 50);
	curves->p99 = latency_percentile(&side->latency, 99);
	curves->longest = latency_percentile(&side->latency, 100);
	latency_clear(&side->latency);
	return curves;
}

static bool has_items(const struct lane *lane)
{
	return lane->key.kind->style != STYLE_BAR;
}

/* Both sides at once, in the order of time, since a PSN is unwrapped by those before it. */
static void read_curves(struct timeline *timeline, u32 leader)
{
	g_autoptr(GPtrArray) lanes = connection_lanes(timeline, leader, has_items);
	struct lane_series *made = g_new0(struct lane_series, lanes->len);
	struct side sides[2] = { side_new(), side_new() };
	u32 partner = timeline->rows[leader].partner;
	struct walk walk;

	g_ptr_array_sort(lanes, compare_lanes);
	walk_start(&walk, lanes, cut_at(-INT64_MAX), false);
	for (struct spot spot; (spot = walk_next(&walk)).lane;) {
		bool other = timeline->rows[spot.lane->key.track].leader != leader;

		spot_prefetch(timeline, spot);
		take_event(timeline, &sides[other], &sides[!other], &made[walk.last_lane], spot);
	}
	walk_end(&walk);
	g_free(made);
	timeline->rows[leader].curves = side_finish(&sides[0]);
	if (partner != NOWHERE)
		timeline->rows[partner].curves = side_finish(&sides[1]);
	else
		curves_free(side_finish(&sides[1]));
}

const struct curves *curves_of(struct timeline *timeline, u32 row)
{
	if (row == NOWHERE)
		return NULL;
	row = timeline->rows[row].leader;
	if (!timeline->rows[row].curves)
		read_curves(timeline, row);
	return timeline->rows[row].curves;
}

void curves_free(struct curves *curves)
{
	if (!curves)
		return;
	g_ptr_array_unref(curves->bytes);
	g_ptr_array_unref(curves->requests);
	g_ptr_array_unref(curves->replies);
	g_ptr_array_unref(curves->latencies);
	g_free(curves);
}

static bool sends_requests(const struct timeline *timeline, u32 leader)
{
	for (u32 row = leader; row != NOWHERE; row = timeline->rows[row].next_view)
		for (const struct lane *lane = timeline->rows[row].lanes; lane; lane = lane->next)
			if (lane->key.kind->role == ROLE_REQUEST)
				return true;
	return false;
}

u32 subject_of_row(const struct timeline *timeline, u32 row)
{
	u32 leader = timeline->rows[row].leader, partner = timeline->rows[leader].partner;

	return partner == NOWHERE || sends_requests(timeline, leader) ? leader : partner;
}

u32 subject_of_spot(struct timeline *timeline, struct spot spot)
{
	const struct item *item = spot_item(timeline, spot);
	u32 partner = timeline->rows[timeline->rows[spot.lane->key.track].leader].partner;

	if (partner != NOWHERE && item && item_is_packet(item) &&
	    role_of_packet(&timeline->kinds, item) == ROLE_REPLY)
		return partner;
	return subject_of_row(timeline, spot.lane->key.track);
}

unsigned int graphs_of(const struct timeline *timeline, u32 row)
{
	g_autoptr(GPtrArray) lanes = connection_lanes(timeline, row, NULL);
	unsigned int graphs = timeline->rows[row].counters ? 1 << GRAPH_COUNTERS : 0;

	graphs |= sends_requests(timeline, subject_of_row(timeline, row)) << GRAPH_PSN;
	for (u32 i = 0; i < lanes->len; i++) {
		const struct lane *lane = lanes->pdata[i];

		graphs |= (timeline->rows[lane->key.track].track->kind == TRACK_FLOW) << GRAPH_THROUGHPUT;
		graphs |= lane->timed << GRAPH_LATENCY | lane->key.kind->is_share << GRAPH_SHARE;
	}
	return graphs;
}
