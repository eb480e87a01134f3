// SPDX-License-Identifier: GPL-2.0
/* How the window's parts are put together, and kept in step with the view. */
#include "tools/lib/util/times.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/model/words.h"
#include "tools/viewer/window/window.h"

#define SIDEBAR_WIDTH	310
/* The menu, the toolbar and the bottom line. */
#define BARS_HEIGHT	100
#define TIP_CHARACTERS	600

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
	struct spot spot = w->view->selected;
	g_autofree char *title = spot.lane ? spot_title(w->timeline, spot) : NULL;

	window_say(w, "%s", title ?: "Nothing is selected.");
}

void window_say_ruler(struct window *w)
{
	const s64 *ruler = w->view->ruler;
	char text[UNITS_TEXT_MAX];

	window_say(w, "Ruler: %s", duration_text(text, time_sub(MAX(ruler[0], ruler[1]),
								MIN(ruler[0], ruler[1]))));
}

void window_say_tracks(struct window *w)
{
	window_say(w, "Tracks listed: %u", w->view->listed);
}

bool window_tell(struct window *w, const char *text, GtkTooltip *tip)
{
	g_free(w->hovered);
	w->hovered = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), TIP_CHARACTERS));
	gtk_tooltip_set_text(tip, w->hovered);
	if (w->options->log)
		gtk_widget_queue_draw(w->canvas);
	return true;
}

bool window_tell_of(struct window *w, struct spot mark, GtkTooltip *tip)
{
	g_autofree char *line = NULL;
	g_autofree char *what = NULL;
	g_autofree char *text = NULL;

	if (!mark.lane)
		return false;
	line = spot_text(w->timeline, mark);
	what = spot_title(w->timeline, mark);
	text = g_strdup_printf("%s: %s", what, line);
	return window_tell(w, text, tip);
}

void window_refresh(struct window *w)
{
	if (w->reading)
		return;
	if (!same_spot(w->view->selected, w->described))
		fields_show(w, w->view->selected);
	w->described = w->view->selected;
	toolbar_refresh(w);
	list_refresh(w);
	gtk_widget_queue_draw(w->kind_list);
	gtk_widget_queue_draw(w->canvas);
}

void window_done_with_list(struct window *w)
{
	g_autoptr(GdkEvent) event = gtk_get_current_event();

	if (event && event->type != GDK_KEY_PRESS)
		gtk_widget_grab_focus(w->canvas);
	window_refresh(w);
}

static GtkWidget *errors_new(const char *errors)
{
	GtkWidget *bar = g_object_new(GTK_TYPE_INFO_BAR, "message-type", GTK_MESSAGE_ERROR, NULL);

	gtk_container_add(GTK_CONTAINER(gtk_info_bar_get_content_area(GTK_INFO_BAR(bar))),
			  g_object_new(GTK_TYPE_LABEL, "label", errors, "wrap", true, NULL));
	return bar;
}

GtkWidget *content_new(struct window *w)
{
	GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
	GtkWidget *across = gtk_paned_new(GTK_ORIENTATION_HORIZONTAL);
	GtkWidget *down = gtk_paned_new(GTK_ORIENTATION_VERTICAL);
	int width, height;

	gtk_window_get_size(GTK_WINDOW(w->frame), &width, &height);
	height -= BARS_HEIGHT;
	gtk_paned_set_position(GTK_PANED(across), width - MIN(SIDEBAR_WIDTH, width * 3 / 10));
	gtk_paned_set_position(GTK_PANED(down), height * 4 / 5);
	w->message = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "margin", 4, "ellipsize",
				  PANGO_ELLIPSIZE_END, NULL);
	gtk_paned_pack1(GTK_PANED(down), canvas_new(w), true, false);
	gtk_paned_pack2(GTK_PANED(down), list_new(w), false, false);
	gtk_paned_pack1(GTK_PANED(across), down, true, false);
	gtk_paned_pack2(GTK_PANED(across), sidebar_new(w, height), false, true);
	gtk_container_add(GTK_CONTAINER(content), toolbar_new(w));
	if (w->timeline->errors)
		gtk_container_add(GTK_CONTAINER(content), errors_new(w->timeline->errors));
	gtk_box_pack_start(GTK_BOX(content), across, true, true, 0);
	gtk_container_add(GTK_CONTAINER(content), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
	gtk_container_add(GTK_CONTAINER(content), w->message);
	return content;
}
