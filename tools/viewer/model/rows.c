// SPDX-License-Identifier: GPL-2.0
/* The rows of a timeline: their names, and which of them are one connection. */
#include "tools/lib/util/util.h"
#include "tools/viewer/model/load.h"

u32 rows_add(struct timeline *timeline, const struct track *track, const char *route)
{
	g_autoptr(GString) name = g_string_new(NULL);
	u32 number = timeline->row_count++;
	size_t len;

	if (!track->source->alone)
		g_string_printf(name, "%s: ", track->source->label);
	len = g_string_append(name, track->name)->len;
	if (route)
		g_string_append_printf(name, " path %s", route);
	timeline->rows = xgrow(timeline->rows, number, sizeof(*timeline->rows));
	timeline->rows[number] = (struct row){
		.track = track, .name = xstrndup(name->str, name->len), .track_name_len = len,
		.leader = number, .next_view = NOWHERE, .partner = NOWHERE,
	};
	return number;
}

static void add_view(struct timeline *timeline, u32 leader, u32 view)
{
	timeline->rows[view].leader = leader;
	timeline->rows[view].next_view = timeline->rows[leader].next_view;
	timeline->rows[leader].next_view = view;
}

/* A flow has the same name in every file that saw it. */
static void join_views(struct timeline *timeline)
{
	g_autoptr(GHashTable) leaders = g_hash_table_new(g_str_hash, g_str_equal);

	for (u32 i = 0; i < timeline->row_count; i++) {
		struct row *row = &timeline->rows[i], *leader;

		if (row->track->kind != TRACK_FLOW)
			continue;
		leader = g_hash_table_lookup(leaders, row->track->name);
		if (!leader) {
			g_hash_table_insert(leaders, (char *)row->track->name, row);
			continue;
		}
		add_view(timeline, leader->leader, i);
	}
}

/*
 * Two flows are partners. A local QP's verbs events are one more view of the flow
 * that it sends on. A QP that is used again with another peer stays with its first.
 */
void rows_connect(struct timeline *timeline, const GArray *pairs)
{
	struct row *rows = timeline->rows;

	if (timeline->source_count > 1)
		join_views(timeline);
	for (u32 i = 0; i < pairs->len; i++) {
		const struct pair *pair = &g_array_index(pairs, struct pair, i);
		u32 a = rows[pair->rows[0]].leader, b = rows[pair->rows[1]].leader;

		if (rows[a].track->kind != TRACK_FLOW) {
			add_view(timeline, b, a);
			continue;
		}
		if (rows[pair->rows[0]].track->kind != TRACK_FLOW)
			continue;
		if (a == b || rows[a].partner != NOWHERE || rows[b].partner != NOWHERE)
			continue;
		rows[a].partner = b;
		rows[b].partner = a;
	}
}

bool same_connection(const struct timeline *timeline, u32 a, u32 b)
{
	const struct row *rows = timeline->rows;

	return rows[a].leader == rows[b].leader || rows[rows[a].leader].partner == rows[b].leader;
}

GPtrArray *connection_lanes(const struct timeline *timeline, u32 row,
			    bool (*wanted)(const struct lane *lane))
{
	const struct row *rows = timeline->rows;
	u32 leaders[2] = { rows[row].leader, rows[rows[row].leader].partner };
	GPtrArray *lanes = g_ptr_array_new();

	for (int side = 0; side < 2; side++)
		for (row = leaders[side]; row != NOWHERE; row = rows[row].next_view)
			for (struct lane *lane = rows[row].lanes; lane; lane = lane->next)
				if (!wanted || wanted(lane))
					g_ptr_array_add(lanes, lane);
	return lanes;
}

/* A connection goes by the earlier of its two names. */
static const struct row *first_side(const struct timeline *timeline, const struct row *row)
{
	const struct row *own = &timeline->rows[row->leader];
	const struct row *other = own->partner == NOWHERE ? own : &timeline->rows[own->partner];

	return strverscmp(other->track->name, own->track->name) < 0 ? other : own;
}

static int compare_by_file(const void *a, const void *b, void *context)
{
	const struct timeline *timeline = context;
	const struct row *x = &timeline->rows[*(const u32 *)a], *y = &timeline->rows[*(const u32 *)b];

	return (int)x->track->kind - (int)y->track->kind ?:
	       (int)x->track->source->index - (int)y->track->source->index ?:
	       strverscmp(x->name, y->name);
}

static int compare_by_connection(const void *a, const void *b, void *context)
{
	const struct timeline *timeline = context;
	const struct row *x = &timeline->rows[*(const u32 *)a], *y = &timeline->rows[*(const u32 *)b];
	const struct track *x_flow = timeline->rows[x->leader].track, *y_flow = timeline->rows[y->leader].track;

	if (x_flow->kind != TRACK_FLOW || y_flow->kind != TRACK_FLOW)
		return (int)x_flow->kind - (int)y_flow->kind ?: compare_by_file(a, b, context);
	return strverscmp(first_side(timeline, x)->track->name, first_side(timeline, y)->track->name) ?:
	       strverscmp(x_flow->name, y_flow->name) ?: compare_by_file(a, b, context);
}

const u32 *rows_in_order(struct timeline *timeline, bool by_file)
{
	u32 **order = &timeline->orders[by_file];

	if (*order)
		return *order;
	*order = xcalloc(timeline->row_count + 1, sizeof(**order));
	for (u32 i = 0; i < timeline->row_count; i++)
		(*order)[i] = i;
	qsort_r(*order, timeline->row_count, sizeof(**order),
		by_file ? compare_by_file : compare_by_connection, timeline);
	return *order;
}
