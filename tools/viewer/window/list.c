// SPDX-License-Identifier: GPL-2.0
/*
 * The list of events under the picture. It holds only where it starts, and
 * walks on from there each time that it is drawn, so its cost does not grow
 * with the trace. It follows the selection, or else the left edge of the view.
 */
#include <math.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/model/words.h"
#include "tools/viewer/window/window.h"

#define LINE_HEIGHT	18
#define GAP		12
#define LINES_MAX	256
#define WHEEL_LINES	3
/* A narrower list leaves out the tracks' names. */
#define WIDE		900
/* More than any screen is wide. */
#define DETAIL_BYTES	400

struct list {
	GtkWidget *area;
	GtkAdjustment *bar;
	struct cut top;
	struct spot lines[LINES_MAX];	/* as last drawn */
	u32 count;
	double scrolled;		/* the part of a line that the wheel has yet to move it */
	struct spot selected;		/* what it last followed */
	s64 from;
	gint64 gathering_us, drawing_us;	/* the last time, for the log */
};

enum column { TIME, TRACK, EVENT, VERDICTS, DETAILS, COLUMNS };

static const char *const headings[COLUMNS] = { "Time", "Track", "Event", "Analysis", "Details" };

static u32 room_for_lines(const struct list *list)
{
	return CLAMP(gtk_widget_get_allocated_height(list->area) / LINE_HEIGHT - 1, 1, LINES_MAX);
}

static GPtrArray *listed_lanes(const struct window *w)
{
	GPtrArray *lanes = view_lanes(w->view, lane_has_events);
	u32 subject = w->view->subject, kept = 0;

	if (!w->view->list_subject || subject == NOWHERE)
		return lanes;
	for (u32 i = 0; i < lanes->len; i++)
		if (same_connection(w->timeline, ((struct lane *)lanes->pdata[i])->key.track, subject))
			lanes->pdata[kept++] = lanes->pdata[i];
	g_ptr_array_set_size(lanes, (int)kept);
	return lanes;
}

/* The cut that is @lines marks on from @from, or back if that is negative. */
static struct cut move_cut(const GPtrArray *lanes, struct cut from, s64 lines)
{
	struct walk walk;

	walk_start(&walk, lanes, from, lines < 0);
	for (s64 i = 0; i < llabs(lines); i++) {
		struct spot spot = walk_next(&walk);

		if (spot.lane)
			from = lines < 0 ? cut_before(spot) : cut_after(spot);
	}
	walk_end(&walk);
	return from;
}

/* Takes the lines from the top, which it first moves back if the list would end early. */
static void gather(struct list *list, const GPtrArray *lanes)
{
	u32 room = room_for_lines(list);
	struct walk walk;

	list->top = move_cut(lanes, move_cut(lanes, list->top, room), -(s64)room);
	walk_start(&walk, lanes, list->top, false);
	for (list->count = 0; list->count < room; list->count++) {
		list->lines[list->count] = walk_next(&walk);
		if (!list->lines[list->count].lane)
			break;
	}
	walk_end(&walk);
}

/* Whether @line is @spot, or the event that @spot is a second mark of. */
static bool is_event(struct spot line, struct spot spot)
{
	if (!spot.lane || !spot.lane->key.kind->alias)
		return same_spot(line, spot);
	return line.lane->marks[line.index].ref == spot.lane->marks[spot.index].ref;
}

static bool has_line(const struct list *list, struct spot spot)
{
	for (u32 i = 0; i < list->count; i++)
		if (is_event(list->lines[i], spot))
			return true;
	return false;
}

static void follow(struct list *list, const struct view *view, const GPtrArray *lanes)
{
	struct spot selected = view->selected;
	bool newly = selected.lane && !same_spot(selected, list->selected);
	bool in_view = selected.lane && spot_end(selected) >= view->from &&
		       spot_time(selected) <= view_end(view);

	if (newly && !has_line(list, selected))
		list->top = move_cut(lanes, cut_before(selected), -(s64)room_for_lines(list) / 3);
	else if (!newly && !in_view && view->from != list->from)
		list->top = cut_at(view->from);
	list->selected = selected;
	list->from = view->from;
}

/* Sets where each column starts, and where the last ends. */
static void place_columns(struct window *w, struct pen *pen, int width, int *starts)
{
	char time[TIME_TEXT_MAX];
	int track = MIN(pen_take(pen, w->timeline->longest_name, 0), width / 4);

	*time_put(time, w->timeline->last) = 0;
	starts[TIME] = GAP;
	starts[TRACK] = starts[TIME] + pen_take(pen, time, 0) + GAP;
	starts[EVENT] = starts[TRACK] + (width < WIDE ? 0 : track + GAP) + SYMBOL_WIDTH + 4;
	starts[VERDICTS] = starts[EVENT] + (width < WIDE ? 90 : 116) + GAP;
	starts[DETAILS] = starts[VERDICTS] + 104 + GAP;
	starts[COLUMNS] = width + GAP;
}

static void write_cell(struct pen *pen, const int *starts, enum column column, const char *text,
		       double y, u32 colour)
{
	int room = starts[column + 1] - starts[column] - GAP - (column == TRACK ? SYMBOL_WIDTH : 0);

	if (room <= 0)
		return;
	pen_take(pen, text, column == DETAILS ? 0 : room);
	pen_write(pen, starts[column], y, colour);
}

/* An event that is outside the picture's times is faint. */
static void draw_line(struct window *w, struct pen *pen, const int *starts, struct spot spot, int top)
{
	g_autofree char *details = spot_details(w->timeline, spot, DETAIL_BYTES);
	g_autofree char *verdicts = spot_verdicts(w->timeline, spot);
	bool in_view = spot_end(spot) >= w->view->from && spot_time(spot) <= view_end(w->view);
	u32 ink = in_view ? theme->ink : tint(theme->ink, 0.55);
	double y = top + LINE_HEIGHT / 2.0;
	char time[TIME_TEXT_MAX];

	if (is_event(spot, w->view->selected))
		paint_box(pen->cr, 0, top, starts[COLUMNS], LINE_HEIGHT, theme->highlight);
	*time_put(time, spot_item(w->timeline, spot)->time) = 0;
	write_cell(pen, starts, TIME, time, y, ink);
	write_cell(pen, starts, TRACK, w->timeline->rows[spot.lane->key.track].name, y, ink);
	paint_symbol(pen->cr, spot.lane->key.kind, w->view->by_track,
		     starts[EVENT] - SYMBOL_WIDTH / 2.0 - 4, y);
	write_cell(pen, starts, EVENT, spot.lane->key.kind->name, y, ink);
	write_cell(pen, starts, VERDICTS, verdicts, y, ink);
	write_cell(pen, starts, DETAILS, details, y, ink);
}

static gboolean on_draw(GtkWidget *area, cairo_t *cr, struct window *w)
{
	int width = gtk_widget_get_allocated_width(area), starts[COLUMNS + 1];
	gint64 start = g_get_monotonic_time();
	struct pen pen = pen_open(cr);
	struct list *list = w->list;

	place_columns(w, &pen, width, starts);
	paint_box(cr, 0, 0, width, gtk_widget_get_allocated_height(area), theme->paper);
	paint_box(cr, 0, 0, width, LINE_HEIGHT, theme->stripe);
	paint_box(cr, 0, LINE_HEIGHT - 1, width, 1, theme->rule);
	for (enum column i = 0; i < COLUMNS; i++)
		write_cell(&pen, starts, i, headings[i], LINE_HEIGHT / 2.0, theme->faint_ink);
	for (u32 i = 0; i < list->count; i++)
		draw_line(w, &pen, starts, list->lines[i], (int)(i + 1) * LINE_HEIGHT);
	pen_close(&pen);
	list->drawing_us = g_get_monotonic_time() - start;
	return GDK_EVENT_STOP;
}

void list_refresh(struct window *w)
{
	g_autoptr(GPtrArray) lanes = listed_lanes(w);
	gint64 start = g_get_monotonic_time();
	struct list *list = w->list;

	follow(list, w->view, lanes);
	gather(list, lanes);
	set_scroll_bar(w, list->bar, (double)lanes_rank(lanes, list->top),
		       (double)lanes_rank(lanes, cut_at(INT64_MAX)), list->count);
	gtk_widget_queue_draw(list->area);
	list->gathering_us = g_get_monotonic_time() - start;
}

gint64 list_cost(const struct window *w)
{
	return w->list->gathering_us + w->list->drawing_us;
}

const struct spot *list_lines(const struct window *w, u32 *count, GtkWidget **area, int *height)
{
	*count = w->list->count;
	*area = w->list->area;
	*height = LINE_HEIGHT;
	return w->list->lines;
}

static struct spot spot_at(const struct list *list, double y)
{
	int line = (int)(y / LINE_HEIGHT) - 1;

	return line >= 0 && line < (int)list->count ? list->lines[line] : (struct spot){};
}

static gboolean on_press(G_GNUC_UNUSED GtkWidget *area, GdkEventButton *event, struct window *w)
{
	struct spot spot = spot_at(w->list, event->y);

	gtk_widget_grab_focus(w->canvas);
	if (spot.lane) {
		view_go_to(w->view, spot, w->at.rows);
		window_say_selection(w);
		window_refresh(w);
	}
	return GDK_EVENT_STOP;
}

static gboolean on_hover(G_GNUC_UNUSED GtkWidget *area, G_GNUC_UNUSED int x, int y,
			 G_GNUC_UNUSED gboolean by_key, GtkTooltip *tip, struct window *w)
{
	return window_tell_of(w, spot_at(w->list, y), tip);
}

static gboolean on_wheel(G_GNUC_UNUSED GtkWidget *area, GdkEventScroll *event, struct window *w)
{
	g_autoptr(GPtrArray) lanes = listed_lanes(w);
	struct list *list = w->list;
	double right, down;

	wheel_turns(event, &right, &down);
	list->scrolled += down * WHEEL_LINES;
	list->top = move_cut(lanes, list->top, (s64)list->scrolled);
	list->scrolled -= trunc(list->scrolled);
	list_refresh(w);
	return GDK_EVENT_STOP;
}

static void on_scroll_bar(GtkAdjustment *bar, struct window *w)
{
	g_autoptr(GPtrArray) lanes = NULL;

	if (w->syncing)
		return;
	lanes = listed_lanes(w);
	w->list->top = lanes_cut(lanes, (u64)llround(gtk_adjustment_get_value(bar)));
	list_refresh(w);
}

GtkWidget *list_new(struct window *w)
{
	GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
	struct list *list = g_new0(struct list, 1);

	w->list = list;
	g_object_set_data_full(G_OBJECT(box), "list", list, g_free);
	list->top = cut_at(-INT64_MAX);
	list->bar = gtk_adjustment_new(0, 0, 1, 1, 1, 1);
	list->area = g_object_new(GTK_TYPE_DRAWING_AREA, "expand", true, "has-tooltip", true,
				  "height-request", 3 * LINE_HEIGHT, NULL);
	gtk_widget_add_events(list->area, GDK_BUTTON_PRESS_MASK | GDK_SCROLL_MASK |
			      GDK_SMOOTH_SCROLL_MASK);
	g_signal_connect(list->area, "draw", G_CALLBACK(on_draw), w);
	g_signal_connect(list->area, "button-press-event", G_CALLBACK(on_press), w);
	g_signal_connect(list->area, "query-tooltip", G_CALLBACK(on_hover), w);
	g_signal_connect(list->area, "scroll-event", G_CALLBACK(on_wheel), w);
	g_signal_connect_data(list->area, "size-allocate", G_CALLBACK(list_refresh), w, NULL,
			      G_CONNECT_SWAPPED | G_CONNECT_AFTER);
	g_signal_connect(list->bar, "value-changed", G_CALLBACK(on_scroll_bar), w);
	gtk_container_add(GTK_CONTAINER(box), list->area);
	gtk_container_add(GTK_CONTAINER(box), gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, list->bar));
	return box;
}
