/* SPDX-License-Identifier: GPL-2.0 */
/* The window, and what its parts share. */
#ifndef FIELDTRACE_VIEWER_WINDOW_H
#define FIELDTRACE_VIEWER_WINDOW_H

#include <gtk/gtk.h>

#include "tools/viewer/draw/draw.h"
#include "tools/viewer/model/search.h"

struct options {
	struct selection selection;
	const char *output;
	const char *snapshots;
	const struct theme *theme;	/* or NULL */
	int width, height;		/* or 0 */
	unsigned int graphs;		/* a bit for each that --graph names */
	bool tracks;			/* it names those too */
	unsigned long finding;		/* from 1, or 0 */
	bool by_clock;
	bool log;
};

struct window;

/* What a key, a menu item or a button does. @way is negative for less, earlier or up. */
typedef void action(struct window *w, int way);

/* The last search, and what is to be done when it ends. */
struct inquiry {
	struct search *search;
	char *question;		/* tells it from another; NULL if it cannot be asked again */
	unsigned int idle;	/* GLib's source while it runs; else 0 */
	action *then;
	int way, times;
};

enum drag { DRAG_NONE, DRAG_CLICK, DRAG_PAN, DRAG_MEASURE, DRAG_ZOOM };

struct window {
	const struct options *options;
	struct selection opened;	/* the files last chosen from the menu */
	struct timeline *reading;	/* the one that is being read, or NULL */
	struct timeline *timeline;
	struct view *view;
	struct layout at;	/* as last drawn */
	struct inquiry inquiry;
	int status;		/* to exit with */

	gint64 started;		/* these four are for the log */
	u32 redraws_asked;	/* by the user */
	u32 redraws;		/* those of them that are done */
	char *hovered;		/* the last tooltip's text */

	GPtrArray *snapshots;
	u32 snapshot;		/* the one last taken or shown */
	char *snapshot_path;
	bool unsaved;		/* one was taken since they were saved or loaded */

	enum drag drag;
	double drag_x, drag_y, scrolled;
	s64 drag_from;
	u32 drag_top;

	GtkWidget *frame, *progress, *content, *canvas, *message;
	GtkWidget *track_filter, *search, *field, *deviations;
	GtkWidget *kind_list, *finding_list, *field_tree;
	struct list *list;
	cairo_surface_t *image;
	GtkAdjustment *times, *tracks;
	bool syncing;		/* widgets are being set from the view, and not by the user */
	struct spot described;	/* what the tree of fields is about */
};

/* opening.c. window_run() returns the exit status, and window_open() keeps @paths. */
int window_run(const struct options *options);
void window_open(struct window *w, char **paths);

/* window.c: all that is under the menu, for one timeline. */
GtkWidget *content_new(struct window *w);

/* After any change to the view. */
void window_refresh(struct window *w);

/* The same after a click in a list, which would keep Home, the arrows and the page keys. */
void window_done_with_list(struct window *w);

/* These write on the bottom line. */
void window_say(struct window *w, const char *format, ...) G_GNUC_PRINTF(2, 3);
void window_say_selection(struct window *w);
void window_say_ruler(struct window *w);
void window_say_tracks(struct window *w);

/* These fill @tip, with @text or with what @mark is. False if that is none. */
bool window_tell(struct window *w, const char *text, GtkTooltip *tip);
bool window_tell_of(struct window *w, struct spot mark, GtkTooltip *tip);

/* log.c: one line on standard output, with --log. */
void log_progress(struct window *w);
void log_picture(struct window *w, gint64 took);

/* canvas.c */
GtkWidget *canvas_new(struct window *w);
void canvas_scroll_to(struct window *w, s64 top);
void set_scroll_bar(struct window *w, GtkAdjustment *bar, double value, double upper, double page);
void wheel_turns(const GdkEventScroll *event, double *right, double *down);

/* list.c. list_lines() gives the marks that are listed, the widget, and the height of a line. */
GtkWidget *list_new(struct window *w);
void list_refresh(struct window *w);
gint64 list_cost(const struct window *w);	/* in microseconds */
const struct spot *list_lines(const struct window *w, u32 *count, GtkWidget **area, int *height);

/* sidebar.c and fields.c */
GtkWidget *sidebar_new(struct window *w, int height);
GtkCellRenderer *small_text_new(void);
GtkWidget *fields_new(struct window *w);
void fields_show(struct window *w, struct spot spot);

/* toolbar.c */
GtkWidget *toolbar_new(struct window *w);
void toolbar_refresh(struct window *w);

/* menu.c, which has the keys too. bind_action() returns @widget. */
GtkWidget *menu_new(struct window *w);
GtkWidget *bind_action(struct window *w, void *widget, const char *signal, action *act, int way);
GtkWidget *button_new(struct window *w, const char *label, action *act, int way);

/* actions.c */
action act_zoom, act_pan, act_fit, act_scroll, act_page, act_track_count, act_summary, act_colour;
action act_clock, act_hide_track, act_measure, act_clear, act_copy, act_show_kinds, act_redraw;
action act_graph, act_graphs, act_list_subject, act_focus_search, act_focus_field, act_focus_tracks;

/* searching.c */
action act_step, act_find, act_anomaly, act_chase_kind, act_chase_field, act_unchase;
void searching_stop(struct window *w);

/* files.c. window_load_snapshots() shows the first. */
action act_snapshot, act_next_snapshot, act_drop_snapshot, act_save, act_load;
action act_open, act_print, act_quit;
void window_load_snapshots(struct window *w, const char *path);

#endif
