// SPDX-License-Identifier: GPL-2.0
/* One table gives the menus, the keys and the list of keys. The plain letters are g2's. */
#include "tools/viewer/window/window.h"

struct command {
	const char *label;	/* with no action, it begins a menu */
	action *act;
	int way;
	const char *keys[2];
};

static action act_help;

static const struct command commands[] = {
	{ .label = "_File" },
	{ "Open…", act_open, 1, { "<Control>o" } },
	{ "Print to PDF, SVG or PNG…", act_print, 1, { "<Control>p" } },
	{ "Copy the selected line", act_copy, 1, { "<Control>c" } },
	{ "Quit", act_quit, 1, { "<Control>q" } },
	{ .label = "_View" },
	{ "Zoom in", act_zoom, 1, { "w", "Up" } },
	{ "Zoom out", act_zoom, -1, { "s", "Down" } },
	{ "Pan left", act_pan, -1, { "a" } },
	{ "Pan right", act_pan, 1, { "d" } },
	{ "Show all of the time", act_fit, 1, { "Home", "0" } },
	{ "Scroll up", act_scroll, -1, { "r" } },
	{ "Scroll down", act_scroll, 1, { "f" } },
	{ "Page up", act_page, -1, { "Page_Up" } },
	{ "Page down", act_page, 1, { "Page_Down" } },
	{ "Fewer tracks", act_track_count, -1, { "t" } },
	{ "More tracks", act_track_count, 1, { "g" } },
	{ "Summary: all tracks, or back", act_summary, 1, { "e" } },
	{ "Colour by track, or by kind", act_colour, 1, { "c" } },
	{ "Times by the clock, or from the start", act_clock, 1, { "i" } },
	{ "Filter the tracks", act_focus_tracks, 1, { "<Control>t" } },
	{ "Hide the chosen track", act_hide_track, 1, { "h" } },
	{ "List every track again", act_hide_track, -1, { "<Shift>h" } },
	{ "Redraw", act_redraw, 1, { "F5" } },
	{ "Show all kinds", act_show_kinds, 1, { "<Control>a" } },
	{ "Hide all kinds", act_show_kinds, -1, { "<Control><Shift>a" } },
	{ .label = "_Graphs" },
	{ "Throughput", act_graph, GRAPH_THROUGHPUT, { "1" } },
	{ "PSN", act_graph, GRAPH_PSN, { "2" } },
	{ "Latency", act_graph, GRAPH_LATENCY, { "3" } },
	{ "Wasted polls and GPU time", act_graph, GRAPH_SHARE, { "4" } },
	{ "Counters", act_graph, GRAPH_COUNTERS, { "5" } },
	{ "No graphs, or all", act_graphs, 1, { "b" } },
	{ "List only their events, or all", act_list_subject, 1, { "j" } },
	{ .label = "_Search" },
	{ "Type a filter", act_focus_search, 1, { "<Control>f", "slash" } },
	{ "Next match", act_find, 1, { "n", "F3" } },
	{ "Previous match", act_find, -1, { "<Shift>n", "<Shift>F3" } },
	{ "Next event on the track", act_step, 1, { "Right" } },
	{ "Previous event on the track", act_step, -1, { "Left" } },
	{ "Type a field's name", act_focus_field, 1, { "<Control>e" } },
	{ "Next anomaly in the field", act_anomaly, 1, { "o" } },
	{ "Previous anomaly", act_anomaly, -1, { "<Shift>o" } },
	{ "Chase the kind of event", act_chase_kind, 1, { "k" } },
	{ "Chase the field's value", act_chase_field, 1, { "v" } },
	{ "Undo the chase", act_unchase, 1, { "u" } },
	{ "Measure from or to the event", act_measure, 1, { "m" } },
	{ "Clear the selection and ruler", act_clear, 1, { "Escape" } },
	{ .label = "S_napshots" },
	{ "Take a snapshot", act_snapshot, 1, { "x" } },
	{ "Next snapshot", act_next_snapshot, 1, { "z" } },
	{ "Previous snapshot", act_next_snapshot, -1, { "<Shift>z" } },
	{ "Delete the snapshot", act_drop_snapshot, 1, { "Delete" } },
	{ "Save snapshots", act_save, 1, { "p" } },
	{ "Save snapshots as…", act_save, -1, { "<Shift>p" } },
	{ "Load snapshots", act_load, 1, { "l" } },
	{ "Load snapshots from…", act_load, -1, { "<Shift>l" } },
	{ .label = "_Help" },
	{ "Keys and mouse", act_help, 1, { "F1" } },
};

static const char *const mouse[][2] = {
	{ "Click", "Select an event or a track" },
	{ "Drag", "Pan and scroll" },
	{ "Right or Shift drag", "Measure" },
	{ "Middle or Ctrl drag", "Zoom to a stretch" },
	{ "Wheel", "Scroll" },
	{ "Ctrl wheel", "Zoom" },
	{ "Shift wheel", "Pan" },
};

static void add_help(GtkGrid *grid, int place, const char *key, const char *label)
{
	enum { LINES = 21 };

	gtk_grid_attach(grid, g_object_new(GTK_TYPE_LABEL, "label", key, "xalign", 1.0, "sensitive",
					   false, NULL), place / LINES * 2, place % LINES, 1, 1);
	gtk_grid_attach(grid, g_object_new(GTK_TYPE_LABEL, "label", label, "xalign", 0.0, NULL),
			place / LINES * 2 + 1, place % LINES, 1, 1);
}

static void act_help(struct window *w, G_GNUC_UNUSED int way)
{
	GtkWidget *dialog = gtk_dialog_new_with_buttons("Keys and mouse", GTK_WINDOW(w->frame), 0,
							"_Close", GTK_RESPONSE_CLOSE, NULL);
	GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 3,
				     "margin", 16, NULL);
	int place = 0;

	for (size_t i = 0; i < ARRAY_SIZE(mouse); i++)
		add_help(grid, place++, mouse[i][0], mouse[i][1]);
	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++) {
		g_autofree char *label = NULL;
		GdkModifierType held;
		unsigned int key;

		if (!c->act)
			continue;
		gtk_accelerator_parse(c->keys[0], &key, &held);
		label = gtk_accelerator_get_label(key, held);
		add_help(grid, place++, label, c->label);
	}
	gtk_container_add(GTK_CONTAINER(gtk_dialog_get_content_area(GTK_DIALOG(dialog))),
			  GTK_WIDGET(grid));
	g_signal_connect(dialog, "response", G_CALLBACK(gtk_widget_destroy), NULL);
	gtk_widget_show_all(dialog);
}

struct binding {
	struct window *w;
	action *act;
	int way;
};

static void run(const struct binding *binding)
{
	struct window *w = binding->w;

	/* Until the first picture there is no layout to move about in. */
	if ((w->reading || !w->at.width) && binding->act != act_quit && binding->act != act_redraw)
		return;
	binding->act(w, binding->way);
	window_refresh(w);
}

GtkWidget *bind_action(struct window *w, void *widget, const char *signal, action *act, int way)
{
	struct binding *kept = g_new(struct binding, 1);

	*kept = (struct binding){ w, act, way };
	g_object_set_data_full(widget, signal, kept, g_free);
	g_signal_connect_swapped(widget, signal, G_CALLBACK(run), kept);
	return widget;
}

GtkWidget *button_new(struct window *w, const char *label, action *act, int way)
{
	GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "focus-on-click", false, NULL);

	return bind_action(w, button, "clicked", act, way);
}

/* Plain keys are shortcuts only where the widget with the focus has no use for them. */
static gboolean on_key(GtkWindow *frame, GdkEventKey *event, struct window *w)
{
	GtkWidget *focus = gtk_window_get_focus(frame);

	if (GTK_IS_ENTRY(focus) && event->keyval == GDK_KEY_Escape) {
		gtk_widget_grab_focus(w->canvas);
		return GDK_EVENT_STOP;
	}
	if (focus && focus == w->search && event->keyval == GDK_KEY_Return && event->state & GDK_SHIFT_MASK) {
		run(&(struct binding){ w, act_find, -1 });
		return GDK_EVENT_STOP;
	}
	if ((GTK_IS_ENTRY(focus) || GTK_IS_TREE_VIEW(focus)) &&
	    gtk_window_propagate_key_event(frame, event))
		return GDK_EVENT_STOP;
	/* GTK keeps the arrows for moving the focus, unless it is asked directly. */
	if (event->keyval < GDK_KEY_Left || event->keyval > GDK_KEY_Down)
		return GDK_EVENT_PROPAGATE;
	return gtk_accel_group_activate(gtk_accel_groups_from_object(G_OBJECT(frame))->data,
					g_quark_from_string(gdk_keyval_name(event->keyval)),
					G_OBJECT(frame), event->keyval, 0);
}

static GtkWidget *item_new(struct window *w, const struct command *command, GtkAccelGroup *group)
{
	GtkWidget *item = gtk_menu_item_new_with_label(command->label);

	for (size_t i = 0; i < ARRAY_SIZE(command->keys) && command->keys[i]; i++) {
		GdkModifierType held;
		unsigned int key;

		gtk_accelerator_parse(command->keys[i], &key, &held);
		gtk_widget_add_accelerator(item, "activate", group, key, held,
					   i ? 0 : GTK_ACCEL_VISIBLE);
	}
	return bind_action(w, item, "activate", command->act, command->way);
}

GtkWidget *menu_new(struct window *w)
{
	g_autoptr(GtkAccelGroup) group = gtk_accel_group_new();
	GtkWidget *bar = gtk_menu_bar_new(), *menu = NULL, *head;

	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++) {
		if (c->act) {
			gtk_container_add(GTK_CONTAINER(menu), item_new(w, c, group));
			continue;
		}
		menu = gtk_menu_new();
		head = gtk_menu_item_new_with_mnemonic(c->label);
		gtk_menu_item_set_submenu(GTK_MENU_ITEM(head), menu);
		gtk_container_add(GTK_CONTAINER(bar), head);
	}
	gtk_window_add_accel_group(GTK_WINDOW(w->frame), group);
	g_signal_connect(w->frame, "key-press-event", G_CALLBACK(on_key), w);
	return bar;
}
