// SPDX-License-Identifier: GPL-2.0
/* The row of entries and buttons for searching, and for choosing tracks. */
#include "tools/viewer/window/window.h"

static void add_tool(GtkWidget *bar, GtkWidget *tool, const char *tip)
{
	gtk_widget_set_tooltip_text(tool, tip);
	gtk_container_add(GTK_CONTAINER(bar), tool);
}

/* It shrinks to a few characters in a narrow window. */
static GtkWidget *entry_new(const char *hint, int characters)
{
	return g_object_new(GTK_TYPE_ENTRY, "placeholder-text", hint, "width-chars", 6,
			    "max-width-chars", characters, NULL);
}

static void filter_tracks(struct window *w, G_GNUC_UNUSED int way)
{
	if (w->syncing)
		return;
	view_filter_tracks(w->view, gtk_entry_get_text(GTK_ENTRY(w->track_filter)));
	window_say_tracks(w);
}

static void leave_entry(struct window *w, G_GNUC_UNUSED int way)
{
	gtk_widget_grab_focus(w->canvas);
}

void toolbar_refresh(struct window *w)
{
	const char *words = w->view->words ?: "";

	w->syncing = true;
	if (strcmp(words, gtk_entry_get_text(GTK_ENTRY(w->track_filter))) != 0)
		gtk_entry_set_text(GTK_ENTRY(w->track_filter), words);
	w->syncing = false;
}

GtkWidget *toolbar_new(struct window *w)
{
	GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 4, "margin", 4, NULL);

	w->track_filter = entry_new("Tracks", 22);
	w->search = entry_new("Search: latency > 1ms && qpn == 0x11", 10);
	w->field = entry_new("Field", 14);
	w->deviations = gtk_spin_button_new_with_range(0.1, 100, 0.1);
	gtk_widget_set_hexpand(w->search, true);
	gtk_spin_button_set_value(GTK_SPIN_BUTTON(w->deviations), ANOMALY_DEVIATIONS);
	bind_action(w, w->track_filter, "changed", filter_tracks, 1);
	bind_action(w, w->track_filter, "activate", leave_entry, 1);
	bind_action(w, w->search, "activate", act_find, 1);
	bind_action(w, w->field, "activate", leave_entry, 1);

	add_tool(bar, w->track_filter, "Show only the tracks whose names hold these words (Ctrl+T)");
	add_tool(bar, gtk_separator_new(GTK_ORIENTATION_VERTICAL), NULL);
	add_tool(bar, w->search, "A filter. With none, finds alerts and losses.");
	add_tool(bar, button_new(w, "Previous", act_find, -1), "Search backwards (Shift+N)");
	add_tool(bar, button_new(w, "Next", act_find, 1), "Search forwards (N)");
	add_tool(bar, gtk_separator_new(GTK_ORIENTATION_VERTICAL), NULL);
	add_tool(bar, w->field, "The field to chase, or to search for anomalies (Ctrl+E)");
	add_tool(bar, button_new(w, "Chase", act_chase_field, 1),
		 "Bring up the tracks with the selected event's value in this field (V)");
	add_tool(bar, button_new(w, "Anomaly", act_anomaly, 1),
		 "The next event whose field is far from its track's mean (O)");
	add_tool(bar, w->deviations, "How far, in standard deviations");
	add_tool(bar, gtk_label_new("σ "), NULL);
	return bar;
}
