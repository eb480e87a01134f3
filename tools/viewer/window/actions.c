// SPDX-License-Identifier: GPL-2.0
/* Moving about, and choosing what is shown. The window is refreshed after each action. */
#include "tools/viewer/model/words.h"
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

void act_clock(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->by_clock ^= true;
}

/* @way is the graph. */
void act_graph(struct window *w, int way)
{
	w->view->graphs ^= 1U << way;
	window_say(w, "The %s graph is %s.", graph_names[way], w->view->graphs >> way & 1 ? "on" : "off");
}

void act_graphs(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->graphs = w->view->graphs ? 0 : ALL_GRAPHS;
}

void act_list_subject(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->list_subject ^= true;
	window_say(w, "The list has the events of %s.",
		   w->view->list_subject ? "the graphs' tracks" : "all tracks");
}

/* A negative @way lists every track again. */
void act_hide_track(struct window *w, int way)
{
	struct view *view = w->view;

	if (way < 0) {
		for (u32 i = 0; i < w->timeline->row_count; i++)
			view->choices[i].hidden = false;
		view_filter_tracks(view, NULL);
	} else if (view->chosen != NOWHERE) {
		view->choices[view->chosen].hidden = true;
		view->selected = (struct spot){};
		view_arrange(view);
	}
	window_say_tracks(w);
}

/* The log counts these, so that a script can tell when its input has been dealt with. */
void act_redraw(struct window *w, G_GNUC_UNUSED int way)
{
	w->redraws_asked++;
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
	if (w->inquiry.idle) {
		searching_stop(w);
		window_say(w, "The search was stopped.");
		return;
	}
	w->view->selected = (struct spot){};
	w->view->measuring = false;
	window_say_selection(w);
}

void act_copy(struct window *w, G_GNUC_UNUSED int way)
{
	g_autofree char *text = NULL;

	if (!w->view->selected.lane)
		return;
	text = spot_text(w->timeline, w->view->selected);
	gtk_clipboard_set_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), text, -1);
}

void act_focus_search(struct window *w, G_GNUC_UNUSED int way)
{
	gtk_widget_grab_focus(w->search);
}

void act_focus_field(struct window *w, G_GNUC_UNUSED int way)
{
	gtk_widget_grab_focus(w->field);
}

void act_focus_tracks(struct window *w, G_GNUC_UNUSED int way)
{
	gtk_widget_grab_focus(w->track_filter);
}
