// SPDX-License-Identifier: GPL-2.0
/* The window's life: a progress bar while files are read, then their timeline. */
#include "tools/lib/util/util.h"
#include "tools/viewer/model/focus.h"
#include "tools/viewer/model/snapshot.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/window/window.h"

#define PROGRESS_MS	100
/* So many tracks fit in the smallest window. */
#define OPENING_ROWS	4
#define DEFAULT_WIDTH	1400
#define DEFAULT_HEIGHT	860

static void set_title(struct window *w, const struct timeline *timeline)
{
	g_autofree char *title = g_strdup_printf("%s - fieldtrace", timeline->title);

	gtk_window_set_title(GTK_WINDOW(w->frame), title);
}

static void drop_timeline(struct window *w)
{
	searching_stop(w);
	gtk_widget_destroy(w->content);
	g_ptr_array_set_size(w->snapshots, 0);
	g_clear_pointer(&w->snapshot_path, g_free);
	view_free(w->view);
	timeline_free(w->timeline);
	w->described = (struct spot){};
	w->at = (struct layout){};
	w->snapshot = 0;
	w->unsaved = false;
}

static void show_timeline(struct window *w, struct timeline *timeline)
{
	char events[UNITS_TEXT_MAX], tracks[UNITS_TEXT_MAX];

	w->status = timeline_verdict(timeline);
	if (w->timeline)
		drop_timeline(w);
	w->timeline = timeline;
	w->view = view_new(timeline);
	w->view->by_clock = w->options->by_clock;
	w->view->graphs = w->options->graphs || w->options->tracks ? w->options->graphs : ALL_GRAPHS;
	if (focus_on_worst(w->view, ALL_GRAPHS, NULL))
		view_show_row(w->view, w->view->chosen, OPENING_ROWS);
	if (!w->opened.count && w->options->finding - 1 < timeline->notes->len)
		focus_on_note(w->view, &g_array_index(timeline->notes, struct note, w->options->finding - 1),
			      OPENING_ROWS);
	w->content = content_new(w);
	gtk_box_pack_start(GTK_BOX(gtk_bin_get_child(GTK_BIN(w->frame))), w->content, true, true, 0);
	gtk_widget_show_all(w->content);
	window_say(w, "Events: %s. Tracks: %s. Click a finding, a track or an event; F1 lists the keys.",
		   count_text(events, timeline->events), count_text(tracks, w->view->listed));
	if (w->snapshot_path && g_file_test(w->snapshot_path, G_FILE_TEST_EXISTS))
		window_load_snapshots(w, w->snapshot_path);
}

/* With nothing to show, the files that were open stay so. */
static gboolean on_read(void *data)
{
	struct window *w = data;
	struct timeline *timeline = g_steal_pointer(&w->reading);

	gtk_widget_hide(w->progress);
	if (w->timeline && !timeline->lanes.count) {
		window_say(w, "%s", timeline->errors ?: "Those files have no events to show.");
		timeline_free(timeline);
		gtk_widget_show(w->content);
	} else {
		show_timeline(w, timeline);
	}
	set_title(w, w->timeline);
	gtk_widget_grab_focus(w->canvas);
	window_refresh(w);
	return G_SOURCE_REMOVE;
}

static void *read_files(void *data)
{
	timeline_read(((struct window *)data)->reading);
	g_idle_add(on_read, data);
	return NULL;
}

static gboolean show_progress(void *data)
{
	struct window *w = data;
	int permille;

	if (!w->reading)
		return G_SOURCE_REMOVE;
	permille = g_atomic_int_get(&w->reading->permille);
	if (permille < 0)
		gtk_progress_bar_pulse(GTK_PROGRESS_BAR(w->progress));
	else
		gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(w->progress), permille / 1000.0);
	log_progress(w);
	return G_SOURCE_CONTINUE;
}

/* The readers are not for two threads at once, so the old timeline is left alone meanwhile. */
static void start_reading(struct window *w, const struct selection *selection)
{
	if (w->content) {
		searching_stop(w);
		gtk_widget_hide(w->content);
	}
	w->reading = timeline_open(selection);
	g_thread_unref(g_thread_new("read", read_files, w));
}

static void start_progress(struct window *w)
{
	g_autofree char *text = g_strdup_printf("Reading %s", w->reading->title);

	g_object_set(w->progress, "text", text, "fraction", 0.0, "visible", true, NULL);
	set_title(w, w->reading);
	g_timeout_add(PROGRESS_MS, show_progress, w);
}

void window_open(struct window *w, char **paths)
{
	w->opened = (struct selection){ .paths = paths, .count = g_strv_length(paths) };
	start_reading(w, &w->opened);
	start_progress(w);
}

static gboolean on_close(struct window *w)
{
	act_quit(w, 1);
	return GDK_EVENT_STOP;
}

/* A dark theme is one with light text. */
static void follow_theme(struct window *w)
{
	GdkRGBA ink;

	gtk_style_context_get_color(gtk_widget_get_style_context(w->frame),
				    gtk_widget_get_state_flags(w->frame), &ink);
	theme = ink.red + ink.green + ink.blue > 1.5 ? &dark_theme : &light_theme;
	if (w->options->theme)
		theme = w->options->theme;
}

static void open_display(const struct options *options)
{
	const char *display = getenv("WAYLAND_DISPLAY") ?: getenv("DISPLAY");

	/* Numbers in filters and pictures have one form everywhere. */
	gtk_disable_setlocale();
	/* Nothing here uses OpenGL, and loading its drivers takes time and 50 MB. */
	g_setenv("GDK_GL", "disable", false);
	g_set_prgname("fieldtrace-view");
	if (!gtk_init_check(NULL, NULL)) {
		if (display && *display)
			errx(EXIT_FAILURE, "cannot open the display %s; 'fieldtrace plot' needs none",
			     display);
		errx(EXIT_FAILURE, "no display: DISPLAY is not set; use 'ssh -X', or 'fieldtrace plot'");
	}
	if (options->theme)
		g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme",
			     options->theme == &dark_theme, NULL);
}

int window_run(const struct options *options)
{
	static struct window window;
	struct window *w = &window;
	GtkWidget *box;

	*w = (struct window){ .options = options, .started = g_get_monotonic_time(),
			      .snapshots = snapshots_new(),
			      .snapshot_path = g_strdup(options->snapshots) };
	open_display(options);
	start_reading(w, &options->selection);
	w->frame = g_object_new(GTK_TYPE_WINDOW, "default-width", options->width ?: DEFAULT_WIDTH,
				"default-height", options->height ?: DEFAULT_HEIGHT, NULL);
	w->progress = g_object_new(GTK_TYPE_PROGRESS_BAR, "show-text", true, "ellipsize",
				   PANGO_ELLIPSIZE_MIDDLE, "valign", GTK_ALIGN_CENTER, "margin", 80,
				   NULL);
	box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
	gtk_container_add(GTK_CONTAINER(box), menu_new(w));
	gtk_box_pack_start(GTK_BOX(box), w->progress, true, true, 0);
	gtk_container_add(GTK_CONTAINER(w->frame), box);
	g_signal_connect_swapped(w->frame, "delete-event", G_CALLBACK(on_close), w);
	g_signal_connect_data(w->frame, "style-updated", G_CALLBACK(follow_theme), w, NULL,
			      G_CONNECT_SWAPPED | G_CONNECT_AFTER);
	start_progress(w);
	gtk_widget_show_all(w->frame);
	follow_theme(w);
	gtk_main();
	return w->status;
}
