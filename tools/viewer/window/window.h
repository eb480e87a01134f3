/* SPDX-License-Identifier: GPL-2.0 */
/* The window, and what its parts share. */
#ifndef FIELDTRACE_VIEWER_WINDOW_H
#define FIELDTRACE_VIEWER_WINDOW_H

#include <gtk/gtk.h>

#include "tools/viewer/draw/draw.h"

struct options {
	struct selection selection;
	const char *output;
	const char *snapshots;
	int width, height;	/* or 0 */
	bool log;
};

enum drag { DRAG_NONE, DRAG_CLICK, DRAG_PAN, DRAG_MEASURE, DRAG_ZOOM };

struct window {
	const struct options *options;
	struct timeline *timeline;
	struct view *view;
	struct layout at;	/* as last drawn */
	int status;		/* to exit with */
	gint64 started;
	u32 redraws;		/* that the user asked for */

	GPtrArray *snapshots;
	u32 snapshot;		/* the one last taken or shown */
	char *snapshot_path;

	enum drag drag;
	double drag_x, drag_y, scrolled;
	s64 drag_from;
	u32 drag_top;

	GtkWidget *frame, *progress, *canvas, *search, *field, *deviations, *line, *message;
	GtkWidget *kind_list, *finding_list;
	cairo_surface_t *image;
	GtkAdjustment *times, *tracks;
	bool syncing;		/* widgets are being set from the view, and not by the user */
	struct spot described;	/* what line and field are about */
};

/* Returns the exit status. */
int window_run(const struct options *options);

/* After any change to the view. */
void window_refresh(struct window *w);
void window_say(struct window *w, const char *format, ...) G_GNUC_PRINTF(2, 3);
void window_say_selection(struct window *w);
void window_say_ruler(struct window *w);

/* In log.c: one line on standard output, with --log. */
void log_progress(struct window *w);
void log_picture(struct window *w, gint64 took);

GtkWidget *canvas_new(struct window *w);
void canvas_scroll_to(struct window *w, s64 top);

GtkWidget *sidebar_new(struct window *w);
GtkWidget *toolbar_new(struct window *w);

/* In menu.c, which has the keys too. */
GtkWidget *menu_new(struct window *w);

/* What a key, a menu item or a button does. @way is negative for less, earlier or up. */
typedef void action(struct window *w, int way);

action act_zoom, act_pan, act_fit, act_scroll, act_page, act_track_count, act_summary, act_colour;
action act_step, act_measure, act_clear, act_copy, act_show_kinds, act_redraw;
action act_focus, act_find, act_anomaly, act_chase_kind, act_chase_field, act_unchase;
action act_snapshot, act_next_snapshot, act_drop_snapshot, act_save, act_load, act_print, act_quit;

/* Returns @widget. */
GtkWidget *bind_action(struct window *w, void *widget, const char *signal, action *act, int way);
GtkWidget *button_new(struct window *w, const char *label, action *act, int way);

/* Loads the file of snapshots, and shows the first. */
void window_load_snapshots(struct window *w, const char *path);

#endif
