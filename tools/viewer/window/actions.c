// SPDX-License-Identifier: GPL-2.0
/* Moving about and searching. The window is refreshed after each action. */
#include "tools/viewer/model/search.h"
#include "tools/viewer/window/window.h"

/* About the selected event, if that is in view. */
void act_zoom(struct window *w, int way)
{
	struct view *view = w->view;
	s64 about = view->selected.lane ? spot_time(view->selected) : view_end(view);

	if (about < view->from || about >= view_end(view))
		about = view_time_at(view, 0.5);
	view_zoom(view, about, way > 0 ? 0.5 : 2);
}

void act_pan(struct window *w, int way)
{
	view_pan(w->view, way / 4.0);
}

void act_fit(struct window *w, G_GNUC_UNUSED int way)
{
	view_fit(w->view);
}

void act_scroll(struct window *w, int way)
{
	canvas_scroll_to(w, w->view->top + way * (s64)MAX(w->at.rows / 4, 1));
}

void act_page(struct window *w, int way)
{
	canvas_scroll_to(w, w->view->top + way * (s64)w->at.rows);
}

void act_track_count(struct window *w, int way)
{
	u32 rows = MIN(w->view->rows ?: w->at.rows, w->timeline->row_count);

	w->view->rows = way > 0 ? MIN(2 * rows, w->timeline->row_count) : MAX(rows / 2, 1);
}

void act_summary(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->rows = w->view->rows == w->timeline->row_count ? 0 : w->timeline->row_count;
}

void act_colour(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->by_track ^= true;
}

/* The log counts these, so that a script can tell when its input has been dealt with. */
void act_redraw(struct window *w, G_GNUC_UNUSED int way)
{
	w->redraws++;
}

void act_show_kinds(struct window *w, int way)
{
	memset(w->view->hidden, way < 0, w->timeline->kinds.all->len);
}

/* The first use puts both ends on the selected event; each later one moves the second. */
void act_measure(struct window *w, G_GNUC_UNUSED int way)
{
	struct view *view = w->view;

	if (!view->selected.lane) {
		window_say(w, "Select an event to measure from, or drag with the right button.");
		return;
	}
	if (!view->measuring)
		view->ruler[0] = spot_time(view->selected);
	view->ruler[1] = spot_end(view->selected);
	view->measuring = true;
	window_say_ruler(w);
}

void act_clear(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->selected = (struct spot){};
	w->view->measuring = false;
	window_say_selection(w);
}

void act_copy(struct window *w, G_GNUC_UNUSED int way)
{
	g_autofree char *text = NULL;
	GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(w->line));
	GtkTextIter start, end;

	if (!gtk_text_buffer_get_selection_bounds(buffer, &start, &end))
		gtk_text_buffer_get_bounds(buffer, &start, &end);
	text = gtk_text_iter_get_text(&start, &end);
	gtk_clipboard_set_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), text, -1);
}

static GtkWidget *field_entry(struct window *w)
{
	return gtk_bin_get_child(GTK_BIN(w->field));
}

void act_focus(struct window *w, int way)
{
	gtk_widget_grab_focus(way > 0 ? w->search : field_entry(w));
}

/* Frees @error. */
static bool arrive(struct window *w, struct spot found, char *error, const char *what, int way)
{
	if (error) {
		window_say(w, "%s", error);
		free(error);
		return false;
	}
	gtk_widget_grab_focus(w->canvas);
	if (!found.lane) {
		window_say(w, "No %s %s.", way > 0 ? "later" : "earlier", what);
		return false;
	}
	view_go_to(w->view, found, w->at.rows);
	window_say_selection(w);
	return true;
}

void act_step(struct window *w, int way)
{
	arrive(w, search_neighbour(w->view, way < 0), NULL, "event on this track", way);
}

void act_find(struct window *w, int way)
{
	const char *filter = gtk_entry_get_text(GTK_ENTRY(w->search));
	char *error = NULL;
	struct spot found = search_filter(w->view, filter, way < 0, &error);

	arrive(w, found, error, *filter ? "match" : "NAK, retransmission or loss", way);
}

/* NULL, after asking for one, if there is none. The caller frees it. */
static char *chosen_field(struct window *w)
{
	char *field = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(field_entry(w)))));

	if (*field)
		return field;
	window_say(w, "Name a field first, such as len or psn.");
	gtk_widget_grab_focus(field_entry(w));
	g_free(field);
	return NULL;
}

void act_anomaly(struct window *w, int way)
{
	g_autofree char *field = chosen_field(w);
	struct anomaly anomaly = { .field = field };
	char *error = NULL;
	struct spot found;

	if (!field)
		return;
	gtk_spin_button_update(GTK_SPIN_BUTTON(w->deviations));
	anomaly.limit = gtk_spin_button_get_value(GTK_SPIN_BUTTON(w->deviations));
	found = search_anomaly(w->view, &anomaly, way < 0, &error);
	if (arrive(w, found, error, anomaly.numeric ? "anomaly" : "event has a number in that field",
		   way))
		window_say(w, "%s is %.15g: %.1f standard deviations from its track's mean of %.6g",
			   field, anomaly.value, anomaly.deviations, anomaly.mean);
}

static void gather_tracks(struct window *w, const char *field)
{
	char *error = NULL;

	if (!w->view->selected.lane) {
		window_say(w, "Select an event to chase first.");
	} else if (search_chase(w->view, field, &error)) {
		window_say(w, "Tracks with the same %s, now at the top: %u", field ?: "kind of event",
			   w->view->chased);
		gtk_widget_grab_focus(w->canvas);
	} else {
		window_say(w, "%s", error);
		free(error);
	}
}

void act_chase_kind(struct window *w, G_GNUC_UNUSED int way)
{
	gather_tracks(w, NULL);
}

void act_chase_field(struct window *w, G_GNUC_UNUSED int way)
{
	g_autofree char *field = chosen_field(w);

	if (field)
		gather_tracks(w, field);
}

void act_unchase(struct window *w, G_GNUC_UNUSED int way)
{
	view_chase(w->view, NULL);
	window_say(w, "Tracks are in their usual order.");
}

void act_quit(G_GNUC_UNUSED struct window *w, G_GNUC_UNUSED int way)
{
	gtk_main_quit();
}
