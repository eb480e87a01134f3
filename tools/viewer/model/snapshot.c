// SPDX-License-Identifier: GPL-2.0
/*
 * A key file: a group with the version, then a group for each view. Times are in ns.
 * A key that is absent leaves a view as release 0.1.0 would have shown it.
 */
#include <glib/gstdio.h>

#include "tools/viewer/model/focus.h"
#include "tools/viewer/model/snapshot.h"

#define HEAD		"fieldtrace snapshots"
#define VERSION		1
#define FILE_MAX	(64 << 20)
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

#define refuse(error, ...)							\
	g_set_error(error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE, __VA_ARGS__)

GPtrArray *snapshots_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)view_free);
}

static void put_list(GKeyFile *file, const char *group, const char *key, GPtrArray *names)
{
	if (names->len)
		g_key_file_set_string_list(file, group, key, (const char **)names->pdata,
					   names->len);
}

static void put_view(GKeyFile *file, const char *group, const struct view *view)
{
	g_autoptr(GPtrArray) chased = g_ptr_array_new();
	g_autoptr(GPtrArray) hidden = g_ptr_array_new();
	g_autoptr(GPtrArray) hidden_tracks = g_ptr_array_new();
	g_autoptr(GPtrArray) graphs = g_ptr_array_new();
	const struct timeline *timeline = view->timeline;
	struct spot spot = view->selected;

	g_key_file_set_int64(file, group, "from", view->from);
	g_key_file_set_int64(file, group, "to", view_end(view));
	if (view->listed)
		g_key_file_set_string(file, group, "top", timeline->rows[view->order[view->top]].name);
	g_key_file_set_int64(file, group, "rows", view->rows);
	g_key_file_set_boolean(file, group, "colour-by-track", view->by_track);
	g_key_file_set_boolean(file, group, "axis-by-clock", view->by_clock);
	g_key_file_set_boolean(file, group, "by-connection", !view->by_file);
	g_key_file_set_boolean(file, group, "list-subject", view->list_subject);
	for (enum graph graph = 0; graph < GRAPHS; graph++)
		if (view->graphs >> graph & 1)
			g_ptr_array_add(graphs, (char *)graph_names[graph]);
	put_list(file, group, "graphs", graphs);
	if (view->subject != NOWHERE)
		g_key_file_set_string(file, group, "subject", timeline->rows[view->subject].name);
	if (view->words)
		g_key_file_set_string(file, group, "track-filter", view->words);
	for (u32 i = 0; i < timeline->row_count; i++) {
		if (view->choices[i].chased)
			g_ptr_array_add(chased, timeline->rows[i].name);
		if (view->choices[i].hidden)
			g_ptr_array_add(hidden_tracks, timeline->rows[i].name);
	}
	put_list(file, group, "chased", chased);
	put_list(file, group, "hidden-tracks", hidden_tracks);
	for (u32 i = 0; i < timeline->kinds.all->len; i++)
		if (view->hidden[i])
			g_ptr_array_add(hidden, kind_at(&timeline->kinds, i)->name);
	put_list(file, group, "hidden", hidden);
	if (view->measuring) {
		g_key_file_set_int64(file, group, "ruler-from", view->ruler[0]);
		g_key_file_set_int64(file, group, "ruler-to", view->ruler[1]);
	}
	if (!spot.lane)
		return;
	g_key_file_set_string(file, group, "selected-track",
			      timeline->rows[spot.lane->key.track].name);
	g_key_file_set_string(file, group, "selected-kind", spot.lane->key.kind->name);
	g_key_file_set_int64(file, group, "selected-time", spot_time(spot));
	g_key_file_set_int64(file, group, "selected-tie",
			     spot.index - lane_find(spot.lane, spot_time(spot)));
}

bool snapshots_save(const GPtrArray *views, const char *path, GError **error)
{
	g_autoptr(GKeyFile) file = g_key_file_new();

	g_key_file_set_integer(file, HEAD, "version", VERSION);
	for (u32 i = 0; i < views->len; i++) {
		g_autofree char *group = g_strdup_printf("view %u", i + 1);

		put_view(file, group, views->pdata[i]);
	}
	return g_key_file_save_to_file(file, path, error);
}

struct loader {
	GKeyFile *file;
	const char *group;
	struct timeline *timeline;
	GHashTable *rows;	/* an array of the numbers of those that each name stands for */
	GError *error;		/* the first */
};

static bool has(struct loader *loader, const char *key)
{
	return g_key_file_has_key(loader->file, loader->group, key, NULL);
}

static s64 get_number(struct loader *loader, const char *key)
{
	if (loader->error)
		return 0;
	return g_key_file_get_int64(loader->file, loader->group, key, &loader->error);
}

static bool get_flag(struct loader *loader, const char *key)
{
	return g_key_file_get_boolean(loader->file, loader->group, key, NULL);
}

static char **get_list(struct loader *loader, const char *key)
{
	return g_key_file_get_string_list(loader->file, loader->group, key, NULL, NULL) ?:
	       g_strsplit("", ";", 0);
}

/* Sets @count, and returns the numbers of the rows that @name stands for. */
static const u32 *rows_named(struct loader *loader, const char *name, u32 *count)
{
	const GArray *rows = name ? g_hash_table_lookup(loader->rows, name) : NULL;

	*count = rows ? rows->len : 0;
	return rows ? (const u32 *)rows->data : NULL;
}

static const u32 *get_rows(struct loader *loader, const char *key, u32 *count)
{
	g_autofree char *name = g_key_file_get_string(loader->file, loader->group, key, NULL);

	return rows_named(loader, name, count);
}

static void get_choices(struct loader *loader, struct view *view, const char *key, bool chased)
{
	g_auto(GStrv) names = get_list(loader, key);
	u32 count;

	for (char **name = names; *name; name++) {
		const u32 *rows = rows_named(loader, *name, &count);

		for (u32 i = 0; i < count; i++)
			*(chased ? &view->choices[rows[i]].chased : &view->choices[rows[i]].hidden) = true;
	}
}

static void get_tracks(struct loader *loader, struct view *view)
{
	g_autofree char *words = g_key_file_get_string(loader->file, loader->group, "track-filter",
						       NULL);
	s64 rows = has(loader, "rows") ? get_number(loader, "rows") : 0;
	u32 count, top = NOWHERE;
	const u32 *tops = get_rows(loader, "top", &count);

	get_choices(loader, view, "chased", true);
	get_choices(loader, view, "hidden-tracks", false);
	view->by_file = !get_flag(loader, "by-connection");
	view_filter_tracks(view, words);
	for (u32 i = 0; i < count; i++)
		top = MIN(top, view->choices[tops[i]].place);
	view->top = top == NOWHERE ? 0 : top;
	view->rows = CLAMP(rows, 0, loader->timeline->row_count);
}

static void get_kinds(struct loader *loader, struct view *view)
{
	g_auto(GStrv) names = get_list(loader, "hidden");
	const struct kinds *kinds = &loader->timeline->kinds;
	bool old = !has(loader, "by-connection");

	for (u32 i = 0; i < kinds->all->len && *names; i++) {
		const struct kind *kind = kind_at(kinds, i);

		view->hidden[i] = g_strv_contains((const char **)names,
						  old && kind->former ? kind->former : kind->name);
	}
	view->by_track = get_flag(loader, "colour-by-track");
}

static void get_graphs(struct loader *loader, struct view *view)
{
	g_auto(GStrv) names = get_list(loader, "graphs");
	u32 count;
	const u32 *rows = get_rows(loader, "subject", &count);

	for (enum graph graph = 0; graph < GRAPHS; graph++)
		view->graphs |= !!g_strv_contains((const char **)names, graph_names[graph]) << graph;
	if (count)
		view_choose_row(view, rows[0]);
	else
		focus_on_worst(view, ALL_GRAPHS, NULL);
	view->chosen = NOWHERE;
	view->list_subject = get_flag(loader, "list-subject");
}

/* The analysis may now take the event for another kind, so any at its time will do for want of that. */
static void get_selection(struct loader *loader, struct view *view)
{
	g_autofree char *kind = g_key_file_get_string(loader->file, loader->group, "selected-kind",
						      NULL);
	u32 count;
	const u32 *rows = get_rows(loader, "selected-track", &count);
	s64 time = count ? get_number(loader, "selected-time") : 0;
	u64 tie = count ? get_number(loader, "selected-tie") : 0;

	for (u32 i = 0; i < count; i++) {
		for (const struct lane *lane = loader->timeline->rows[rows[i]].lanes; lane; lane = lane->next) {
			bool same = !g_strcmp0(kind, lane->key.kind->name);
			u64 index = lane_find(lane, time) + tie;

			if (index < lane->count && lane->marks[index].time == time &&
			    (same || (!view->selected.lane && lane_has_events(lane))))
				view->selected = (struct spot){ lane, index };
		}
	}
	if (view->selected.lane)
		view->chosen = view->selected.lane->key.track;
}

static struct view *get_view(struct loader *loader)
{
	struct view *view = view_new(loader->timeline);
	s64 from = get_number(loader, "from"), to = get_number(loader, "to");

	if (!loader->error && (from > loader->timeline->last || to < loader->timeline->first))
		refuse(&loader->error, "%s is of a time at which this trace has no events",
		       loader->group);
	view_set_times(view, from, to);
	get_tracks(loader, view);
	get_kinds(loader, view);
	get_graphs(loader, view);
	get_selection(loader, view);
	view->by_clock = get_flag(loader, "axis-by-clock");
	view->measuring = has(loader, "ruler-from");
	if (view->measuring) {
		view->ruler[0] = get_number(loader, "ruler-from");
		view->ruler[1] = get_number(loader, "ruler-to");
	}
	return view;
}

/* Editors and mail add a byte order mark and spaces at the ends of lines, which GLib would keep. */
static char *tidy(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? 3 : 0),
					 "\n", 0);

	for (char **line = lines; *line; line++)
		g_strchomp(*line);
	return g_strjoinv("\n", lines);
}

static bool open_file(GKeyFile *file, const char *path, GError **error)
{
	g_autofree char *text = NULL;
	g_autofree char *tidied = NULL;
	GStatBuf status;
	int version = 0;

	if (!g_stat(path, &status) && (!S_ISREG(status.st_mode) || status.st_size > FILE_MAX)) {
		refuse(error, "not a file of snapshots");
		return false;
	}
	if (!g_file_get_contents(path, &text, NULL, error))
		return false;
	tidied = tidy(text);
	if (g_key_file_load_from_data(file, tidied, strlen(tidied), G_KEY_FILE_NONE, NULL))
		version = g_key_file_get_integer(file, HEAD, "version", NULL);
	if (version < 1)
		refuse(error, "not a file of snapshots");
	else if (version > VERSION)
		refuse(error, "version %d of the snapshot format needs a newer fieldtrace", version);
	return version == VERSION;
}

/* Takes @name. */
static void add_name(GHashTable *rows, char *name, u32 number)
{
	GArray *numbers = g_hash_table_lookup(rows, name);

	if (numbers) {
		g_free(name);
	} else {
		numbers = g_array_new(false, false, sizeof(number));
		g_hash_table_insert(rows, name, numbers);
	}
	g_array_append_val(numbers, number);
}

static void name_row(GHashTable *rows, const struct row *row, u32 number)
{
	add_name(rows, g_strdup(row->name), number);
	/* A g2 track's name can end in a space, which tidy() takes off. */
	if (g_str_has_suffix(row->name, " "))
		add_name(rows, g_strchomp(g_strdup(row->name)), number);
	/* Release 0.1.0 had all directed routes on one track. */
	if (row->name[row->track_name_len])
		add_name(rows, g_strndup(row->name, row->track_name_len), number);
}

static GPtrArray *load(struct timeline *timeline, const char *path, GError **error)
{
	g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							   (GDestroyNotify)g_array_unref);
	g_autoptr(GKeyFile) file = g_key_file_new();
	g_autoptr(GPtrArray) views = snapshots_new();
	g_auto(GStrv) groups = NULL;
	struct loader loader = { file, NULL, timeline, rows, NULL };

	if (!open_file(file, path, error))
		return NULL;
	for (u32 i = 0; i < timeline->row_count; i++)
		name_row(rows, &timeline->rows[i], i);
	groups = g_key_file_get_groups(file, NULL);
	for (char **group = groups; *group && !loader.error; group++) {
		loader.group = *group;
		if (!g_str_has_prefix(*group, "view "))
			continue;
		if (views->len == SNAPSHOTS_MAX)
			refuse(&loader.error, "it has more than %d views", SNAPSHOTS_MAX);
		else
			g_ptr_array_add(views, get_view(&loader));
	}
	if (!loader.error && !views->len)
		refuse(&loader.error, "it has no views");
	if (!loader.error)
		return g_steal_pointer(&views);
	g_propagate_error(error, loader.error);
	return NULL;
}

GPtrArray *snapshots_load(struct timeline *timeline, const char *path, GError **error)
{
	g_autofree char *name = g_filename_display_name(path);
	GPtrArray *views = load(timeline, path, error);

	/* GLib's messages about files have the name already. */
	if (!views && (*error)->domain != G_FILE_ERROR)
		g_prefix_error(error, "%s: ", name);
	return views;
}
