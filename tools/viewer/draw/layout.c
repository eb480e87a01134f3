// SPDX-License-Identifier: GPL-2.0
/* Sharing out a picture's room among the tracks and the graphs. */
#include "tools/viewer/draw/graph.h"

#define HEAD_HEIGHT		24	/* the ruler's reading goes here */
#define ROW_HEIGHT		24
#define FEW_ROWS		8
#define FEW_ROWS_HEIGHT		44
#define NATURAL_HEIGHT_MAX	1000
#define LABELS_MIN		130
#define SCALE_WIDTH		100	/* of a graph's scale */
#define PANEL_MIN		(GRAPH_HEAD + 70)
#define PANEL_NATURAL		190
#define LONE_PANEL_NATURAL	360
/* A lower window has no room for the note under the axis. */
#define NOTED_HEIGHT		400

static bool has_strip(const struct view *view)
{
	const struct timeline *timeline = view->timeline;

	for (int i = 0; i < ALERT_KINDS && !view->no_tracks; i++)
		if (timeline->alerts[i].count && view_shows(view, &timeline->alerts[i]))
			return timeline->row_count > FEW_ROWS;
	return false;
}

static int height_above(const struct view *view, bool standalone)
{
	int titles = standalone ? 1 + !!view->timeline->errors : 0;
	int head = view->no_tracks && !view->measuring ? 6 : HEAD_HEIGHT;

	return titles * TITLE_HEIGHT + head + (has_strip(view) ? STRIP_HEIGHT + 2 : 0);
}

/* By the longest name of all, so that scrolling does not move the marks. */
static int labels_width(struct picture *p, int width)
{
	if (p->view->no_tracks)
		return SCALE_WIDTH;
	return CLAMP(pen_take(&p->pen, p->view->timeline->longest_name, 0) + 2 * MARGIN + 6, LABELS_MIN,
		     MAX(width / 3, LABELS_MIN));
}

static void choose_panels(const struct view *view, struct layout *at)
{
	unsigned int graphs = view->subject == NOWHERE ? 0 :
			      view->graphs & graphs_of(view->timeline, view->subject);
	const char *groups[COUNTER_PANELS];

	for (enum graph graph = 0; graph < GRAPH_COUNTERS; graph++)
		if (graphs >> graph & 1)
			at->panels[at->panel_count++] = (struct panel){ .graph = graph };
	if (!(graphs >> GRAPH_COUNTERS & 1))
		return;
	for (u32 i = 0, n = counter_groups(&view->timeline->rows[view->subject], groups, COUNTER_PANELS); i < n; i++)
		at->panels[at->panel_count++] = (struct panel){ .graph = GRAPH_COUNTERS, .group = groups[i] };
}

/* The lowest go first. If one is left, it is the PSN graph when an event is being looked at. */
static void drop_panels(const struct view *view, struct layout *at, int room)
{
	u32 fit = MAX(room / PANEL_MIN, 1);

	if (fit == 1 && at->panel_count > 1 && at->panels[1].graph == GRAPH_PSN && view->selected.lane)
		at->panels[0] = at->panels[1];
	at->panel_count = MIN(at->panel_count, fit);
}

/* The PSN graph has the most to show, and gets twice the height. */
static int weight_of(const struct panel *panel)
{
	return panel->graph == GRAPH_PSN ? 2 : 1;
}

static void place_panels(struct layout *at, int y)
{
	int weights = 0;

	for (u32 i = 0; i < at->panel_count; i++)
		weights += weight_of(&at->panels[i]);
	for (u32 i = 0; i < at->panel_count; i++) {
		struct panel *panel = &at->panels[i];
		int heads = (int)(at->panel_count - i) * GRAPH_HEAD;

		panel->top = y + GRAPH_HEAD;
		panel->height = MAX((at->bottom - y - heads) * weight_of(panel) / weights, 8);
		panel->high = 1;
		weights -= weight_of(panel);
		y = panel->top + panel->height;
	}
	at->bottom = y;
}

/* It does not depend on which graphs there are, so choosing a track moves no track. */
static int tracks_height(const struct view *view, int room)
{
	u64 rows = MAX(MIN(view->rows ?: view->listed, view->listed), 1);

	if (view->no_tracks)
		return 0;
	return (int)MIN(rows * ROW_HEIGHT, (u64)MAX(view->rows ? room / 2 : room / 4, ROW_HEIGHT));
}

void lay_out(struct picture *p, int width, int height, bool standalone)
{
	const struct view *view = p->view;
	struct layout *at = &p->at;

	at->left = labels_width(p, width);
	at->width = MAX(width - at->left - MARGIN - 2, 16);
	at->top = height_above(view, standalone);
	at->strip = has_strip(view) ? at->top - STRIP_HEIGHT - 2 : 0;
	at->noted = !view->no_tracks && (standalone || height >= NOTED_HEIGHT);
	at->bottom = height - AXIS_HEIGHT - (at->noted ? NOTE_HEIGHT : 0) -
		     (standalone ? draw_legend(p, -1, width) : 0);
	at->bottom = MAX(at->bottom, at->top + 16);
	choose_panels(view, at);
	at->height = at->panel_count ? tracks_height(view, at->bottom - at->top) : at->bottom - at->top;
	if (!view->no_tracks)
		at->rows = MIN(view->rows ?: MAX((u32)at->height / (TEXT_HEIGHT + 3), 1), view->listed);
	at->first = MIN(view->top, view->listed - at->rows);
	at->row_height = MAX((double)at->height, 1) / MAX(at->rows, 1);
	if (!at->panel_count)
		return;
	if (!standalone)
		drop_panels(view, at, at->bottom - at->top - at->height - SUBJECT_HEIGHT);
	place_panels(at, at->top + at->height + SUBJECT_HEIGHT);
}

int draw_natural_height(const struct view *view, int width)
{
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
	cairo_t *cr = cairo_create(surface);
	struct picture p = { .view = view, .pen = pen_open(cr) };
	u64 rows = MAX(MIN(view->rows ?: view->listed, view->listed), 1);
	int height = height_above(view, true) + AXIS_HEIGHT + (view->no_tracks ? 0 : NOTE_HEIGHT) +
		     draw_legend(&p, -1, width), graphs;

	pen_close(&p.pen);
	cairo_destroy(cr);
	cairo_surface_destroy(surface);
	choose_panels(view, &p.at);
	if (!p.at.panel_count)
		return height + (int)MIN(rows * (rows < FEW_ROWS ? FEW_ROWS_HEIGHT : ROW_HEIGHT),
					 NATURAL_HEIGHT_MAX);
	graphs = SUBJECT_HEIGHT + MAX((int)p.at.panel_count * PANEL_NATURAL, LONE_PANEL_NATURAL);
	return height + graphs + tracks_height(view, 2 * graphs);
}
