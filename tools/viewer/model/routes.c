// SPDX-License-Identifier: GPL-2.0
/*
 * Every directed-route SMP goes to the permissive LID, so all are on one track,
 * whichever switch they ask. Only the smp_route event beside each tells them
 * apart. Once all is read, such a track is dealt out to a row for each path.
 */
#include "tools/lib/stream/filter/key.h"
#include "tools/lib/util/times.h"
#include "tools/viewer/model/load.h"

/* A MAD's route is looked for among so many on either side of its time. */
#define NEARBY		8
#define HOPS_MAX	64

struct route {
	u64 tid;
	u32 row;
};

struct dealer {
	struct timeline *timeline;
	u32 row;
	const struct lane *lane;	/* the row's smp_route events */
	struct route *routes;		/* one for each of them */
	GArray *trips;			/* of struct trip */
};

/* A round trip, known by its times, and where its reply has gone. */
struct trip {
	s64 start, end;
	u32 row;
};

static u64 tid_of(const struct item *item)
{
	if (item_event_kind(item) == FT_KIND_MAD)
		return ((const struct ft_mad_rec *)item->event.rec)->tid;
	return ((const struct ft_mad_owner *)item->event.rec)->tid;
}

static char *path_text(const struct item *item)
{
	const u8 *path = ((const struct ft_smp_route_rec *)item->event.rec)->path;
	char text[4 * HOPS_MAX + 8];

	return g_strndup(text, ft_put_path(text, path, HOPS_MAX) - text);
}

static void read_routes(struct dealer *d)
{
	g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const struct track *track = d->timeline->rows[d->row].track;

	for (u32 i = 0; i < d->lane->count; i++) {
		const struct item *item = spot_item(d->timeline, (struct spot){ d->lane, i });
		char *path = path_text(item);
		const struct route *first = g_hash_table_lookup(rows, path);

		d->routes[i].tid = tid_of(item);
		d->routes[i].row = first ? first->row : rows_add(d->timeline, track, path);
		g_hash_table_insert(rows, path, &d->routes[i]);
	}
}

/* A route follows its MAD, so later ones are tried first. */
static u32 row_of_event(struct dealer *d, struct spot spot)
{
	const struct item *item = spot_item(d->timeline, spot);
	u32 at = lane_find(d->lane, spot_time(spot)), row = d->row;

	for (u32 i = 0; i < 2 * NEARBY && row == d->row; i++) {
		u32 near = i < NEARBY ? at + i : at + NEARBY - 1 - i;

		if (near < d->lane->count && d->routes[near].tid == tid_of(item))
			row = d->routes[near].row;
	}
	if (item->verdicts & VERDICT_ROUND_TRIP) {
		struct trip trip = { time_sub(spot_time(spot), item->took), spot_time(spot), row };

		g_array_append_val(d->trips, trip);
	}
	return row;
}

static int compare_trips(const void *a, const void *b)
{
	const struct trip *x = a, *y = b;

	return (x->end > y->end) - (x->end < y->end) ?: (x->start > y->start) - (x->start < y->start);
}

/* Round trips with the same times cannot be told apart, so each takes the next of them. */
static u32 row_of_bar(struct dealer *d, struct spot spot)
{
	struct trip wanted = { spot_time(spot), spot_end(spot), NOWHERE }, *trip;
	u32 at, row;

	if (!g_array_binary_search(d->trips, &wanted, compare_trips, &at))
		return d->row;
	trip = &g_array_index(d->trips, struct trip, at);
	for (u32 i = 0; i < NEARBY && at && !compare_trips(trip - 1, &wanted); i++, at--)
		trip--;
	while (trip->row == NOWHERE && ++at < d->trips->len && !compare_trips(trip + 1, &wanted))
		trip++;
	row = trip->row;
	trip->row = NOWHERE;
	return row == NOWHERE ? d->row : row;
}

static void deal_lane(struct dealer *d, struct lane *lane)
{
	u32 kept = 0;

	for (u32 i = 0; i < lane->count; i++) {
		struct spot spot = { lane, i };
		u32 row = lane == d->lane ? d->routes[i].row :
			  lane->extents ? row_of_bar(d, spot) : row_of_event(d, spot);
		struct lane *to = timeline_lane(d->timeline, row, lane->key.kind);

		if (to == lane) {
			lane_move(lane, kept++, i);
			continue;
		}
		lane_append(to, spot_time(spot), lane->marks[i].ref);
		to->timed |= lane->timed;
		if (lane->extents)
			to->extents[to->count - 1].end = spot_end(spot);
	}
	lane->count = kept;
}

/* The routes go last, since the others are dealt by them, and the bars after the replies. */
static void deal_row(struct timeline *timeline, struct lane *routes)
{
	g_autoptr(GArray) trips = g_array_new(false, false, sizeof(struct trip));
	struct route *found = g_new(struct route, routes->count);
	struct dealer d = { timeline, routes->key.track, routes, found, trips };

	lane_sort(routes);
	read_routes(&d);
	for (int bars = 0; bars < 2; bars++) {
		for (struct lane *lane = timeline->rows[d.row].lanes; lane; lane = lane->next)
			if (lane != routes && !!lane->extents == bars)
				deal_lane(&d, lane);
		g_array_sort(trips, compare_trips);
	}
	deal_lane(&d, routes);
	g_free(found);
}

void routes_deal(struct timeline *timeline)
{
	const struct kind *kind = g_hash_table_lookup(timeline->kinds.by_name, "smp_route");

	for (u32 i = 0, count = kind ? timeline->lanes.count : 0; i < count; i++) {
		struct lane *lane = table_at(&timeline->lanes, i);

		if (lane->key.kind == kind && timeline->rows[lane->key.track].track->kind == TRACK_MAD)
			deal_row(timeline, lane);
	}
}
