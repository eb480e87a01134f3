// SPDX-License-Identifier: GPL-2.0
/* The ring of snapshots, and the actions that write or read a file. */
#include "tools/viewer/model/snapshot.h"
#include "tools/viewer/window/window.h"

static void show_snapshot(struct window *w, u32 number)
{
	view_free(w->view);
	w->view = view_copy(w->snapshots->pdata[number]);
	w->snapshot = number;
	window_say(w, "Snapshot %u of %u", number + 1, w->snapshots->len);
}

void act_snapshot(struct window *w, G_GNUC_UNUSED int way)
{
	if (w->snapshots->len == SNAPSHOTS_MAX) {
		window_say(w, "The ring is full: it holds %d snapshots.", SNAPSHOTS_MAX);
		return;
	}
	g_ptr_array_add(w->snapshots, view_copy(w->view));
	w->snapshot = w->snapshots->len - 1;
	w->unsaved = true;
	window_say(w, "Took snapshot %u", w->snapshots->len);
}

static bool have_snapshots(struct window *w)
{
	if (!w->snapshots->len)
		window_say(w, "There are no snapshots; x takes one.");
	return w->snapshots->len;
}

void act_next_snapshot(struct window *w, int way)
{
	if (have_snapshots(w))
		show_snapshot(w, (w->snapshot + w->snapshots->len + way) % w->snapshots->len);
}

void act_drop_snapshot(struct window *w, G_GNUC_UNUSED int way)
{
	if (!have_snapshots(w))
		return;
	window_say(w, "Deleted snapshot %u", w->snapshot + 1);
	g_ptr_array_remove_index(w->snapshots, w->snapshot);
	w->snapshot = MAX(w->snapshot ?: w->snapshots->len, 1) - 1;
}

/* With a @name to suggest, for a file to write. */
static GtkWidget *chooser_new(struct window *w, const char *title, const char *name)
{
	g_autofree char *here = g_get_current_dir();
	GtkWidget *dialog = gtk_file_chooser_dialog_new(title, GTK_WINDOW(w->frame),
							name ? GTK_FILE_CHOOSER_ACTION_SAVE :
							       GTK_FILE_CHOOSER_ACTION_OPEN,
							"_Cancel", GTK_RESPONSE_CANCEL,
							name ? "_Save" : "_Open", GTK_RESPONSE_OK, NULL);
	GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);

	gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_OK);
	gtk_file_chooser_set_do_overwrite_confirmation(chooser, true);
	gtk_file_chooser_set_current_folder(chooser, here);
	if (name)
		gtk_file_chooser_set_current_name(chooser, name);
	return dialog;
}

/* NULL if none is chosen. */
static char *choose_file(struct window *w, const char *title, const char *name)
{
	GtkWidget *dialog = chooser_new(w, title, name);
	char *path = NULL;

	if (gtk_dialog_run(GTK_DIALOG(dialog)) == GTK_RESPONSE_OK)
		path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
	gtk_widget_destroy(dialog);
	return path;
}

static void remember_path(struct window *w, const char *path)
{
	char *copy = g_strdup(path);

	g_free(w->snapshot_path);
	w->snapshot_path = copy;
}

/* A negative @way asks for the file even if one is known. */
static char *snapshot_file(struct window *w, int way, const char *title, const char *name)
{
	return w->snapshot_path && way > 0 ? g_strdup(w->snapshot_path) :
					     choose_file(w, title, name);
}

void act_save(struct window *w, int way)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *path = NULL;

	if (have_snapshots(w))
		path = snapshot_file(w, way, "Save snapshots", "timeline.snapshots");
	if (!path)
		return;
	if (!snapshots_save(w->snapshots, path, &error)) {
		window_say(w, "%s", error->message);
		return;
	}
	window_say(w, "Snapshots saved to %s: %u", path, w->snapshots->len);
	remember_path(w, path);
	w->unsaved = false;
}

/* Whether the ring may be emptied. If it has views that no file has, the user is asked. */
static bool may_drop_snapshots(struct window *w)
{
	GtkWidget *dialog;
	int answer;

	if (!w->unsaved || !w->snapshots->len)
		return true;
	dialog = gtk_message_dialog_new(GTK_WINDOW(w->frame), GTK_DIALOG_MODAL, GTK_MESSAGE_QUESTION,
					GTK_BUTTONS_NONE, "Save the snapshots first?");
	gtk_window_set_title(GTK_WINDOW(dialog), "Unsaved snapshots");
	gtk_dialog_add_buttons(GTK_DIALOG(dialog), "_Discard", GTK_RESPONSE_NO, "_Cancel",
			       GTK_RESPONSE_CANCEL, "_Save", GTK_RESPONSE_YES, NULL);
	gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_YES);
	answer = gtk_dialog_run(GTK_DIALOG(dialog));
	gtk_widget_destroy(dialog);
	if (answer == GTK_RESPONSE_YES)
		act_save(w, 1);
	return answer == GTK_RESPONSE_NO || !w->unsaved;
}

void window_load_snapshots(struct window *w, const char *path)
{
	g_autoptr(GError) error = NULL;
	GPtrArray *views = snapshots_load(w->timeline, path, &error);

	if (!views) {
		window_say(w, "%s", error->message);
		/* Whatever that file is, the next save must not replace it unasked. */
		if (!g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
			remember_path(w, NULL);
		return;
	}
	g_ptr_array_unref(w->snapshots);
	w->snapshots = views;
	w->unsaved = false;
	show_snapshot(w, 0);
	remember_path(w, path);
}

void act_load(struct window *w, int way)
{
	g_autofree char *path = NULL;

	if (may_drop_snapshots(w))
		path = snapshot_file(w, way, "Load snapshots", NULL);
	if (path)
		window_load_snapshots(w, path);
}

void act_open(struct window *w, G_GNUC_UNUSED int way)
{
	GPtrArray *paths;
	GtkWidget *dialog;
	GSList *chosen = NULL;

	if (!may_drop_snapshots(w))
		return;
	dialog = chooser_new(w, "Open traces or captures", NULL);
	gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog), true);
	if (gtk_dialog_run(GTK_DIALOG(dialog)) == GTK_RESPONSE_OK)
		chosen = gtk_file_chooser_get_filenames(GTK_FILE_CHOOSER(dialog));
	gtk_widget_destroy(dialog);
	if (!chosen)
		return;
	paths = g_ptr_array_new();
	for (const GSList *each = chosen; each; each = each->next)
		g_ptr_array_add(paths, each->data);
	g_ptr_array_add(paths, NULL);
	g_slist_free(chosen);
	window_open(w, (char **)g_ptr_array_free(paths, false));
}

void act_quit(struct window *w, G_GNUC_UNUSED int way)
{
	if (may_drop_snapshots(w))
		gtk_main_quit();
}

void act_print(struct window *w, G_GNUC_UNUSED int way)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *path = choose_file(w, "Print to PDF, SVG or PNG", "timeline.pdf");
	const struct theme *on_screen = theme;
	struct view shown = *w->view;

	shown.rows = w->at.rows;
	if (!path)
		return;
	/* Paper is light, whatever the screen is. */
	theme = w->options->theme ?: &light_theme;
	print_view(&shown, path, gtk_widget_get_allocated_width(w->canvas), 0, &error);
	theme = on_screen;
	if (!error)
		window_say(w, "Printed to %s", path);
	else
		window_say(w, "%s", error->message);
}
