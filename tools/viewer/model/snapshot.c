// SPDX-License-Identifier: GPL-2.0
/* A key file: a group with the version, then a group for each view. Times are in ns. */
#include <glib/gstdio.h>

#include "tools/viewer/model/snapshot.h"

#define HEAD		"fieldtrace snapshots"
#define VERSION		1
#define FILE_MAX	(64 << 20)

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
	const struct timeline *timeline = view->timeline;
	struct spot spot = view->selected;

	g_key_file_set_int64(file, group, "from", view->from);
	g_key_file_set_int64(file, group, "to", view_end(view));
	g_key_file_set_string(file, group, "top", timeline->rows[view->order[view->top]].name);
	g_key_file_set_int64(file, group, "rows", view->rows);
	g_key_file_set_boolean(file, group, "colour-by-track", view->by_track);
	for (u32 i = 0; i < view->chased; i++)
		g_ptr_array_add(chased, timeline->rows[view->order[i]].name);
	put_list(file, group, "chased", chased);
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
	GHashTable *rows;	/* by name */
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

static const struct row *get_row(struct loader *loader, const char *key)
{
	g_autofree char *name = g_key_file_get_string(loader->file, loader->group, key, NULL);

	return name ? g_hash_table_lookup(loader->rows, name) : NULL;
}

static void get_tracks(struct loader *loader, struct view *view)
{
	g_auto(GStrv) names = g_key_file_get_string_list(loader->file, loader->group, "chased",
							 NULL, NULL);
	const struct timeline *timeline = loader->timeline;
	bool *wanted = g_new0(bool, timeline->row_count);
	const struct row *top = get_row(loader, "top");
	s64 rows = has(loader, "rows") ? get_number(loader, "rows") : 0;

	for (char **name = names; name && *name; name++) {
		const struct row *row = g_hash_table_lookup(loader->rows, *name);

		if (row)
			wanted[row - timeline->rows] = true;
	}
	view_chase(view, wanted);
	while (top && &timeline->rows[view->order[view->top]] != top)
		view->top++;
	view->rows = CLAMP(rows, 0, timeline->row_count);
	g_free(wanted);
}

static void get_kinds(struct loader *loader, struct view *view)
{
	g_auto(GStrv) names = g_key_file_get_string_list(loader->file, loader->group, "hidden",
							 NULL, NULL);

	for (char **name = names; name && *name; name++) {
		const struct kind *kind = g_hash_table_lookup(loader->timeline->kinds.by_name,
							      *name);

		if (kind && kind->count)
			view->hidden[kind->number] = true;
	}
	view->by_track = g_key_file_get_boolean(loader->file, loader->group, "colour-by-track",
						NULL);
}

static void get_selection(struct loader *loader, struct view *view)
{
	g_autofree char *kind = g_key_file_get_string(loader->file, loader->group, "selected-kind",
						      NULL);
	const struct row *row = get_row(loader, "selected-track");

	for (const struct lane *lane = row ? row->lanes : NULL; lane; lane = lane->next) {
		s64 time = get_number(loader, "selected-time");
		u64 index = lane_find(lane, time) + (u64)get_number(loader, "selected-tie");

		if (!g_strcmp0(kind, lane->key.kind->name) && index < lane->count &&
		    lane->marks[index].time == time)
			view->selected = (struct spot){ lane, index };
	}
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
	get_selection(loader, view);
	view->measuring = has(loader, "ruler-from");
	if (view->measuring) {
		view->ruler[0] = get_number(loader, "ruler-from");
		view->ruler[1] = get_number(loader, "ruler-to");
	}
	return view;
}

static bool open_file(GKeyFile *file, const char *path, GError **error)
{
	g_autofree char *text = NULL;
	GStatBuf status;
	int version = 0;
	size_t len, mark;

	if (!g_stat(path, &status) && (!S_ISREG(status.st_mode) || status.st_size > FILE_MAX)) {
		refuse(error, "not a file of snapshots");
		return false;
	}
	if (!g_file_get_contents(path, &text, &len, error))
		return false;
	/* Some editors begin a file with a byte order mark. */
	mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
	if (g_key_file_load_from_data(file, text + mark, len - mark, G_KEY_FILE_NONE, NULL))
		version = g_key_file_get_integer(file, HEAD, "version", NULL);
	if (version < 1)
		refuse(error, "not a file of snapshots");
	else if (version > VERSION)
		refuse(error, "version %d of the snapshot format needs a newer fieldtrace", version);
	return version == VERSION;
}

static GPtrArray *load(struct timeline *timeline, const char *path, GError **error)
{
	g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GKeyFile) file = g_key_file_new();
	g_autoptr(GPtrArray) views = snapshots_new();
	g_auto(GStrv) groups = NULL;
	struct loader loader = { file, NULL, timeline, rows, NULL };

	if (!open_file(file, path, error))
		return NULL;
	for (u32 i = 0; i < timeline->row_count; i++)
		g_hash_table_insert(rows, timeline->rows[i].name, &timeline->rows[i]);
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
