// SPDX-License-Identifier: GPL-2.0
/* The picture in the window, its scroll bars, and the mouse. */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/draw/pick.h"
#include "tools/viewer/window/window.h"

/* Setting a bar lays the window out and draws it again, so it is done only for a change. */
void set_scroll_bar(struct window *w, GtkAdjustment *bar, double value, double upper, double page)
{
	w->syncing = true;
	if (gtk_adjustment_get_page_size(bar) != page || gtk_adjustment_get_upper(bar) != upper)
		gtk_adjustment_configure(bar, value, 0, upper, MAX(page / 10, upper > 1), page,
					 page);
	else
		gtk_adjustment_set_value(bar, value);
	w->syncing = false;
}

static void sync_scroll_bars(struct window *w)
{
	struct view whole = *w->view;

	view_fit(&whole);
	set_scroll_bar(w, w->times, (double)(w->view->from - whole.from) / (double)whole.span, 1,
		       (double)w->view->span / (double)whole.span);
	set_scroll_bar(w, w->tracks, w->at.first, w->view->listed, w->at.rows);
}

/* Drawn here and sent whole, since thousands of small requests are slow on a remote display. */
static gboolean on_draw(GtkWidget *canvas, cairo_t *cr, struct window *w)
{
	int width = gtk_widget_get_allocated_width(canvas);
	int height = gtk_widget_get_allocated_height(canvas);
	int scale = gtk_widget_get_scale_factor(canvas);
	gint64 start = g_get_monotonic_time();
	cairo_t *on_image;

	if (!w->image || cairo_image_surface_get_width(w->image) != width * scale ||
	    cairo_image_surface_get_height(w->image) != height * scale) {
		cairo_surface_destroy(w->image);
		w->image = gdk_window_create_similar_image_surface(gtk_widget_get_window(canvas),
								   CAIRO_FORMAT_RGB24, width * scale,
								   height * scale, scale);
	}
	on_image = cairo_create(w->image);
	w->at = draw(on_image, w->view, width, height, false);
	w->view->top = w->at.first;
	cairo_destroy(on_image);
	cairo_set_source_surface(cr, w->image, 0, 0);
	cairo_paint(cr);
	sync_scroll_bars(w);
	log_picture(w, g_get_monotonic_time() - start + list_cost(w));
	return GDK_EVENT_STOP;
}

void canvas_scroll_to(struct window *w, s64 top)
{
	w->view->top = CLAMP(top, 0, w->view->listed - MIN(w->at.rows, w->view->listed));
}

static void on_scroll_bar(GtkAdjustment *bar, struct window *w)
{
	struct view whole = *w->view;
	s64 from;

	if (w->syncing)
		return;
	view_fit(&whole);
	from = view_time_at(&whole, gtk_adjustment_get_value(w->times));
	if (bar == w->times)
		view_set_times(w->view, from, time_add(from, w->view->span));
	else
		canvas_scroll_to(w, lround(gtk_adjustment_get_value(bar)));
	window_refresh(w);
}

static s64 time_at(const struct window *w, double x)
{
	return layout_time_at(&w->at, w->view, x);
}

/* The ruler's ends hold on to an event that is near. */
static s64 ruler_time(const struct window *w, double x, double y)
{
	struct spot spot = w->drag == DRAG_MEASURE ? pick_at(w->view, &w->at, x, y) : (struct spot){};

	return spot.lane && !spot.lane->extents ? spot_time(spot) : time_at(w, x);
}

static gboolean on_press(GtkWidget *canvas, GdkEventButton *event, struct window *w)
{
	if (event->type != GDK_BUTTON_PRESS)
		return GDK_EVENT_STOP;
	gtk_widget_grab_focus(canvas);
	if (event->button == GDK_BUTTON_SECONDARY || event->state & GDK_SHIFT_MASK)
		w->drag = DRAG_MEASURE;
	else if (event->button == GDK_BUTTON_MIDDLE || event->state & GDK_CONTROL_MASK)
		w->drag = DRAG_ZOOM;
	else
		w->drag = DRAG_CLICK;
	w->drag_x = event->x;
	w->drag_y = event->y;
	w->drag_from = w->drag == DRAG_CLICK ? w->view->from : ruler_time(w, event->x, event->y);
	w->drag_top = w->view->top;
	return GDK_EVENT_STOP;
}

static void drag_to(struct window *w, double x, double y)
{
	struct view *view = w->view;

	if (w->drag == DRAG_CLICK && hypot(x - w->drag_x, y - w->drag_y) > PICK_SLACK)
		w->drag = DRAG_PAN;
	if (w->drag == DRAG_PAN) {
		view->from = w->drag_from;
		view_pan(view, (w->drag_x - x) / w->at.width);
		canvas_scroll_to(w, w->drag_top + lround((w->drag_y - y) / w->at.row_height));
	} else if (w->drag != DRAG_CLICK) {
		view->ruler[0] = w->drag_from;
		view->ruler[1] = ruler_time(w, x, y);
		view->measuring = view->ruler[0] != view->ruler[1];
	}
}

static gboolean on_motion(G_GNUC_UNUSED GtkWidget *canvas, GdkEventMotion *event, struct window *w)
{
	if (w->drag != DRAG_NONE) {
		drag_to(w, event->x, event->y);
		window_refresh(w);
	}
	return GDK_EVENT_STOP;
}

/* A click on a track but on none of its marks turns the graphs to that track. */
static void click_at(struct window *w, double x, double y)
{
	struct spot spot = pick_at(w->view, &w->at, x, y);
	u32 row = pick_row(w->view, &w->at, y);

	view_select(w->view, spot);
	if (spot.lane && row == NOWHERE)
		view_go_to(w->view, spot, w->at.rows);
	if (!spot.lane && row != NOWHERE) {
		view_choose_row(w->view, row);
		window_say(w, "%s", w->timeline->rows[row].name);
	} else {
		window_say_selection(w);
	}
}

static gboolean on_release(G_GNUC_UNUSED GtkWidget *canvas, GdkEventButton *event, struct window *w)
{
	struct view *view = w->view;

	if (w->drag == DRAG_NONE)
		return GDK_EVENT_STOP;
	drag_to(w, event->x, event->y);
	if (w->drag == DRAG_CLICK) {
		click_at(w, event->x, event->y);
	} else if (w->drag == DRAG_ZOOM && view->measuring) {
		view->measuring = false;
		if (fabs(event->x - w->drag_x) > PICK_SLACK)
			view_set_times(view, MIN(view->ruler[0], view->ruler[1]),
				       MAX(view->ruler[0], view->ruler[1]));
	} else if (w->drag == DRAG_MEASURE && view->measuring) {
		window_say_ruler(w);
	}
	w->drag = DRAG_NONE;
	window_refresh(w);
	return GDK_EVENT_STOP;
}

static gboolean on_hover(G_GNUC_UNUSED GtkWidget *canvas, int x, int y, gboolean by_key,
			 GtkTooltip *tip, struct window *w)
{
	g_autofree char *rate = NULL;
	u32 row;

	if (by_key || !w->at.width || w->drag != DRAG_NONE)
		return false;
	row = pick_row(w->view, &w->at, y);
	if (x < w->at.left)
		return row != NOWHERE && window_tell(w, w->timeline->rows[row].name, tip);
	rate = pick_rate(w->view, &w->at, x, y);
	if (rate)
		return window_tell(w, rate, tip);
	return window_tell_of(w, pick_at(w->view, &w->at, x, y), tip);
}

void wheel_turns(const GdkEventScroll *event, double *right, double *down)
{
	*down = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);
	*right = (event->direction == GDK_SCROLL_RIGHT) - (event->direction == GDK_SCROLL_LEFT);
	if (event->direction == GDK_SCROLL_SMOOTH)
		gdk_event_get_scroll_deltas((const GdkEvent *)event, right, down);
}

static gboolean on_wheel(G_GNUC_UNUSED GtkWidget *canvas, GdkEventScroll *event, struct window *w)
{
	double right, down;

	wheel_turns(event, &right, &down);
	if (event->state & GDK_CONTROL_MASK) {
		view_zoom(w->view, time_at(w, event->x), pow(1.5, down));
	} else if (event->state & GDK_SHIFT_MASK) {
		view_pan(w->view, (down + right) / 10);
	} else {
		view_pan(w->view, right / 10);
		w->scrolled += down * MAX(w->at.rows / 12, 1);
		canvas_scroll_to(w, w->view->top + (s64)w->scrolled);
		w->scrolled -= trunc(w->scrolled);
	}
	window_refresh(w);
	return GDK_EVENT_STOP;
}

static GtkWidget *scroll_bar_new(struct window *w, GtkOrientation way, GtkAdjustment **bar)
{
	*bar = gtk_adjustment_new(0, 0, 1, 1, 1, 1);
	g_signal_connect(*bar, "value-changed", G_CALLBACK(on_scroll_bar), w);
	return gtk_scrollbar_new(way, *bar);
}

GtkWidget *canvas_new(struct window *w)
{
	GtkGrid *grid = GTK_GRID(gtk_grid_new());

	w->canvas = g_object_new(GTK_TYPE_DRAWING_AREA, "can-focus", true, "expand", true,
				 "has-tooltip", true, "width-request", 300, "height-request", 140,
				 NULL);
	gtk_widget_add_events(w->canvas, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
			      GDK_BUTTON_MOTION_MASK | GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK);
	g_signal_connect(w->canvas, "draw", G_CALLBACK(on_draw), w);
	g_signal_connect(w->canvas, "button-press-event", G_CALLBACK(on_press), w);
	g_signal_connect(w->canvas, "motion-notify-event", G_CALLBACK(on_motion), w);
	g_signal_connect(w->canvas, "button-release-event", G_CALLBACK(on_release), w);
	g_signal_connect(w->canvas, "scroll-event", G_CALLBACK(on_wheel), w);
	g_signal_connect(w->canvas, "query-tooltip", G_CALLBACK(on_hover), w);
	gtk_grid_attach(grid, w->canvas, 0, 0, 1, 1);
	gtk_grid_attach(grid, scroll_bar_new(w, GTK_ORIENTATION_VERTICAL, &w->tracks), 1, 0, 1, 1);
	gtk_grid_attach(grid, scroll_bar_new(w, GTK_ORIENTATION_HORIZONTAL, &w->times), 0, 1, 1, 1);
	return GTK_WIDGET(grid);
}
