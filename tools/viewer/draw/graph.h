/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the graphs share. A graph is a panel under the tracks, on their time
 * axis. It first sets its scale and draws its frame, then its values; the line
 * above it fills with keys as it goes. The origin is at the panel's top left.
 */
#ifndef FIELDTRACE_VIEWER_GRAPH_H
#define FIELDTRACE_VIEWER_GRAPH_H

#include "tools/viewer/draw/draw.h"

#define GRAPH_HEAD	24

struct plot {
	struct picture *p;
	struct panel *panel;
	struct timeline *timeline;
	u32 row, partner;	/* the leaders of the view's subject and of its partner, or NOWHERE */
	int key_at;		/* where the next key goes */
};

/* One for each graph. */
void draw_throughput(struct plot *plot);
void draw_psns(struct plot *plot);
void draw_latencies(struct plot *plot);
void draw_share(struct plot *plot);
void draw_counters(struct plot *plot);

/* The interval of the throughput graph that is at @x, and its rates, in words. The caller frees it. */
char *throughput_text(struct plot *plot, double x);

/* Sets up to @room @groups of @row's counters, one for each panel, and returns how many. */
unsigned int counter_groups(const struct row *row, const char **groups, unsigned int room);

/* "from 192.0.2.1", for a flow's row. The caller frees it. */
char *side_text(const struct timeline *timeline, u32 row);

/* The series of the MAD tracks other than @row, which a latency graph shows faintly. */
GPtrArray *other_round_trips(struct timeline *timeline, u32 row);

/* graph.c: the frame. */
void plot_title(struct plot *plot, const char *title);
void plot_tick(struct plot *plot, double value, const char *label);
void plot_nothing(struct plot *plot, const char *why);

/* Sets a scale from 0 that has room for @high, and draws its ticks in multiples of @unit. */
void plot_linear_scale(struct plot *plot, double high, const char *unit);

/* A key with the symbol of @kind or, if that is NULL, a box of @colour. */
void plot_key(struct plot *plot, const struct kind *kind, u32 colour, const char *text);
void plot_line_key(struct plot *plot, u32 colour, bool dashed, const char *text);
void plot_remark(struct plot *plot, const char *text);

/* Words on a patch of paper, so that they can be read over marks. @align is 0 to 1 from the left. */
void plot_label(struct plot *plot, double x, double y, double align, const char *text, u32 colour);

/* Adds a line to the picture's values, if those are wanted. */
void plot_value(struct plot *plot, const char *series, s64 from, s64 to, double value);

/* bands.c: stalls, falls and pauses behind the values, and what the recording lost. */
void plot_bands(struct plot *plot);

/* Their lengths, over the values. */
void plot_band_labels(struct plot *plot);

/* scatter.c. Each takes an array of struct series. */
struct tally tally_in_view(const struct plot *plot, const GPtrArray *all);

/* A dot for each value in view, or as many as the pixels can tell apart. */
void plot_dots(struct plot *plot, const GPtrArray *all, const char *name, u32 colour, int size);

/* The same for one series of an alert, with its symbol. */
void plot_alerts(struct plot *plot, const struct series *series);

/* A ring round the selected event, if it has a value. */
void plot_selection(struct plot *plot, const GPtrArray *all);

/* The height of @value, from the top of @panel. */
static inline double panel_y(const struct panel *panel, double value)
{
	if (panel->logarithmic)
		value = log10(MAX(value, 1));
	return CLAMP((panel->high - value) / (panel->high - panel->low), -1, 2) * panel->height;
}

#endif
