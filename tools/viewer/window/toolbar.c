// SPDX-License-Identifier: GPL-2.0
/* The row of entries and buttons for searching. */
#include "tools/viewer/model/search.h"
#include "tools/viewer/window/window.h"

static void add_tool(GtkWidget *bar, GtkWidget *tool, const char *tip)
{
	gtk_widget_set_tooltip_text(tool, tip);
	gtk_container_add(GTK_CONTAINER(bar), tool);
}

GtkWidget *toolbar_new(struct window *w)
{
	GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 4, "margin", 4, NULL), *entry;

	w->search = g_object_new(GTK_TYPE_ENTRY, "hexpand", true, "width-chars", 8,
				 "placeholder-text", "Search: op == RC_ACKNOWLEDGE && qpn == 0x11",
				 NULL);
	w->field = gtk_combo_box_text_new_with_entry();
	entry = gtk_bin_get_child(GTK_BIN(w->field));
	g_object_set(entry, "width-chars", 12, "placeholder-text", "Field", NULL);
	w->deviations = gtk_spin_button_new_with_range(0.1, 100, 0.1);
	gtk_spin_button_set_value(GTK_SPIN_BUTTON(w->deviations), ANOMALY_DEVIATIONS);
	bind_action(w, w->search, "activate", act_find, 1);
	bind_action(w, entry, "activate", act_anomaly, 1);

	add_tool(bar, w->search, "A filter. With none, finds NAKs, retransmissions and losses.");
	add_tool(bar, button_new(w, "Previous", act_find, -1), "Search backwards (Shift+N)");
	add_tool(bar, button_new(w, "Next", act_find, 1), "Search forwards (N)");
	add_tool(bar, gtk_separator_new(GTK_ORIENTATION_VERTICAL), NULL);
	add_tool(bar, button_new(w, "Chase kind", act_chase_kind, 1),
		 "Bring up the tracks with the selected kind of event (K)");
	add_tool(bar, w->field, "The field to chase, or to search for anomalies");
	add_tool(bar, button_new(w, "Chase value", act_chase_field, 1),
		 "Bring up the tracks with the selected event's value in this field (V)");
	add_tool(bar, button_new(w, "Anomaly", act_anomaly, 1),
		 "The next event whose field is far from its track's mean (O)");
	add_tool(bar, gtk_label_new("beyond"), NULL);
	add_tool(bar, w->deviations, "Standard deviations from the track's mean");
	add_tool(bar, gtk_label_new("σ "), NULL);
	return bar;
}
