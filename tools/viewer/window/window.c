// SPDX-License-Identifier: GPL-2.0
/* The window's life: a progress bar while the files are read, then the timeline. */
#include "tools/lib/stream/filter/key.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/snapshot.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/window/window.h"

#define PROGRESS_MS	100

void window_say(struct window *w, const char *format, ...)
{
	g_autofree char *text = NULL;
	g_autofree char *valid = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	valid = g_strdelimit(g_utf8_make_valid(text, -1), "\t\n", ' ');
	gtk_label_set_text(GTK_LABEL(w->message), valid);
	gtk_widget_set_tooltip_text(w->message, valid);
}

void window_say_selection(struct window *w)
{
	const struct lane *lane = w->view->selected.lane;

	if (lane)
		window_say(w, "%s on %s", lane->key.kind->name,
			   w->timeline->rows[lane->key.track].name);
	else
		window_say(w, "Nothing is selected.");
}

void window_say_ruler(struct window *w)
{
	const s64 *ruler = w->view->ruler;
	char text[UNITS_TEXT_MAX];

	window_say(w, "Ruler: %s", duration_text(text, time_sub(MAX(ruler[0], ruler[1]),
								MIN(ruler[0], ruler[1]))));
}

static void offer_field(const char *name, void *combo)
{
	gtk_combo_box_text_append_text(combo, name);
}

static void describe_selection(struct window *w)
{
	GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(w->line));
	struct spot spot = w->view->selected;
	g_autofree char *text = NULL;
	const struct item *item;

	if (spot.lane == w->described.lane && spot.index == w->described.index)
		return;
	w->described = spot;
	text = spot.lane ? spot_text(w->timeline, spot) : NULL;
	gtk_text_buffer_set_text(buffer, text ?: "", -1);
	item = spot.lane ? spot_item(w->timeline, spot) : NULL;
	if (item) {
		gtk_combo_box_text_remove_all(GTK_COMBO_BOX_TEXT(w->field));
		item_keys(item, offer_field, w->field);
	}
}

void window_refresh(struct window *w)
{
	describe_selection(w);
	gtk_widget_queue_draw(w->kind_list);
	gtk_widget_queue_draw(w->canvas);
}

static GtkWidget *line_new(struct window *w)
{
	GtkWidget *scroller = gtk_scrolled_window_new(NULL, NULL);

	w->line = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", false, "cursor-visible", false,
			       "monospace", true, "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", 8,
			       "right-margin", 8, "top-margin", 4, NULL);
	gtk_container_add(GTK_CONTAINER(scroller), w->line);
	gtk_widget_set_size_request(scroller, -1, 72);
	return scroller;
}

static GtkWidget *errors_new(const char *errors)
{
	GtkWidget *bar = g_object_new(GTK_TYPE_INFO_BAR, "message-type", GTK_MESSAGE_ERROR, NULL);

	gtk_container_add(GTK_CONTAINER(gtk_info_bar_get_content_area(GTK_INFO_BAR(bar))),
			  g_object_new(GTK_TYPE_LABEL, "label", errors, "wrap", true, NULL));
	return bar;
}

static GtkWidget *content_new(struct window *w)
{
	GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
	GtkWidget *across = gtk_paned_new(GTK_ORIENTATION_HORIZONTAL);
	GtkWidget *down = gtk_paned_new(GTK_ORIENTATION_VERTICAL);

	w->message = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "margin", 4, "ellipsize",
				  PANGO_ELLIPSIZE_END, NULL);
	gtk_paned_pack1(GTK_PANED(down), canvas_new(w), true, false);
	gtk_paned_pack2(GTK_PANED(down), line_new(w), false, false);
	gtk_paned_pack1(GTK_PANED(across), down, true, false);
	gtk_paned_pack2(GTK_PANED(across), sidebar_new(w), false, true);
	gtk_container_add(GTK_CONTAINER(content), menu_new(w));
	gtk_container_add(GTK_CONTAINER(content), toolbar_new(w));
	if (w->timeline->errors)
		gtk_container_add(GTK_CONTAINER(content), errors_new(w->timeline->errors));
	gtk_box_pack_start(GTK_BOX(content), across, true, true, 0);
	gtk_container_add(GTK_CONTAINER(content), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
	gtk_container_add(GTK_CONTAINER(content), w->message);
	return content;
}

static gboolean on_read(void *data)
{
	char events[UNITS_TEXT_MAX], tracks[UNITS_TEXT_MAX];
	struct window *w = data;

	w->status = timeline_verdict(w->timeline);
	w->view = view_new(w->timeline);
	gtk_widget_destroy(w->progress);
	w->progress = NULL;
	gtk_container_add(GTK_CONTAINER(w->frame), content_new(w));
	gtk_widget_show_all(w->frame);
	gtk_widget_grab_focus(w->canvas);
	window_say(w, "Events: %s. Tracks: %s. Click an event to see its line; F1 lists the keys.",
		   count_text(events, w->timeline->events),
		   count_text(tracks, w->timeline->row_count));
	if (w->snapshot_path && g_file_test(w->snapshot_path, G_FILE_TEST_EXISTS))
		window_load_snapshots(w, w->snapshot_path);
	window_refresh(w);
	return G_SOURCE_REMOVE;
}

static void *read_files(void *data)
{
	timeline_read(((struct window *)data)->timeline);
	g_idle_add(on_read, data);
	return NULL;
}

static gboolean show_progress(void *data)
{
	struct window *w = data;
	int permille = g_atomic_int_get(&w->timeline->permille);

	if (!w->progress)
		return G_SOURCE_REMOVE;
	if (permille < 0)
		gtk_progress_bar_pulse(GTK_PROGRESS_BAR(w->progress));
	else
		gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(w->progress), permille / 1000.0);
	log_progress(w);
	return G_SOURCE_CONTINUE;
}

static gboolean on_close(void)
{
	gtk_main_quit();
	return GDK_EVENT_STOP;
}

static void open_display(void)
{
	const char *display = getenv("WAYLAND_DISPLAY") ?: getenv("DISPLAY");

	/* Numbers in filters and pictures have one form everywhere. */
	gtk_disable_setlocale();
	/* Nothing here uses OpenGL, and loading its drivers takes time and 50 MB. */
	g_setenv("GDK_GL", "disable", false);
	g_set_prgname("fieldtrace-view");
	if (gtk_init_check(NULL, NULL))
		return;
	if (display && *display)
		errx(EXIT_FAILURE, "cannot open the display %s; 'fieldtrace plot' needs none",
		     display);
	errx(EXIT_FAILURE, "no display: DISPLAY is not set; use 'ssh -X', or 'fieldtrace plot'");
}

int window_run(const struct options *options)
{
	static struct window window;
	struct window *w = &window;
	g_autofree char *title = NULL;
	g_autofree char *reading = NULL;

	*w = (struct window){ .options = options, .started = g_get_monotonic_time(),
			      .snapshots = snapshots_new(),
			      .snapshot_path = g_strdup(options->snapshots) };
	open_display();
	w->timeline = timeline_open(&options->selection);
	g_thread_unref(g_thread_new("read", read_files, w));

	title = g_strdup_printf("%s - fieldtrace", w->timeline->title);
	reading = g_strdup_printf("Reading %s", w->timeline->title);
	w->frame = g_object_new(GTK_TYPE_WINDOW, "title", title, "default-width",
				options->width ?: 1400, "default-height", options->height ?: 860,
				NULL);
	w->progress = g_object_new(GTK_TYPE_PROGRESS_BAR, "text", reading, "show-text", true,
				   "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "valign", GTK_ALIGN_CENTER,
				   "margin", 80, NULL);
	gtk_container_add(GTK_CONTAINER(w->frame), w->progress);
	g_signal_connect(w->frame, "delete-event", G_CALLBACK(on_close), NULL);
	g_timeout_add(PROGRESS_MS, show_progress, w);
	gtk_widget_show_all(w->frame);
	gtk_main();
	return w->status;
}
