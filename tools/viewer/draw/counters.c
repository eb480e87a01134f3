// SPDX-License-Identifier: GPL-2.0
/* Sampled counters, as rates. Those of one group share a panel. */
#include "tools/viewer/draw/graph.h"

unsigned int counter_groups(const struct row *row, const char **groups, unsigned int room)
{
	unsigned int count = 0;

	for (const struct counter *counter = row->counters; counter; counter = counter->next) {
		unsigned int known = 0;

		while (known < count && groups[known] != counter->group)
			known++;
		if (known == count && count < room)
			groups[count++] = counter->group;
	}
	return count;
}

/* Sets the highest rate in each column of pixels, or NAN outside the trace. Only rises are recorded. */
static double read_columns(struct plot *plot, const struct counter *counter, double *columns)
{
	const struct view *view = plot->p->view;
	int width = plot->p->at.width;
	double first = x_of(plot->p, plot->timeline->first), last = x_of(plot->p, plot->timeline->last);
	double peak = 0;

	for (int x = 0; x < width; x++)
		columns[x] = x >= first && x <= last ? 0 : NAN;
	for (u32 i = 0; i < counter->rates->len; i++) {
		const struct rate *rate = &g_array_index(counter->rates, struct rate, i);
		int left, right;

		if (rate->end < view->from || rate->start > view_end(view))
			continue;
		left = CLAMP((int)x_of(plot->p, rate->start), 0, width - 1);
		right = CLAMP((int)x_of(plot->p, rate->end), left + 1, width);
		for (int x = left; x < right; x++)
			columns[x] = fmax(columns[x], rate->value);
		peak = fmax(peak, rate->value);
		plot_value(plot, counter->name, rate->start, rate->end, rate->value);
	}
	return peak;
}

static void draw_curve(struct plot *plot, const double *columns, u32 colour)
{
	cairo_t *cr = plot->p->pen.cr;
	double last = NAN;

	paint_colour(cr, colour);
	for (int x = 0; x < plot->p->at.width; x++) {
		double y = isnan(columns[x]) ? NAN : MIN(floor(panel_y(plot->panel, columns[x])),
							 plot->panel->height - 1);

		if (!isnan(y)) {
			cairo_rectangle(cr, x, fmin(y, last) - 1, 1, fmax(y, last) - fmin(y, last) + 2);
			cairo_fill(cr);
		}
		last = y;
	}
}

void draw_counters(struct plot *plot)
{
	g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func(g_free);
	const struct counter *first = plot->timeline->rows[plot->row].counters;
	const char *group = plot->panel->group, *unit = "";
	unsigned int drawn = 0;
	double peak = 0;

	for (const struct counter *counter = first; counter; counter = counter->next) {
		if (counter->group != group)
			continue;
		unit = counter->unit;
		g_ptr_array_add(curves, g_new(double, plot->p->at.width));
		peak = fmax(peak, read_columns(plot, counter, curves->pdata[curves->len - 1]));
	}
	plot_title(plot, group);
	plot_bands(plot);
	if (peak > 0)
		plot_linear_scale(plot, peak, unit);
	else
		plot_nothing(plot, "No counter moved at these times");
	for (const struct counter *counter = first; counter; counter = counter->next) {
		if (counter->group != group)
			continue;
		draw_curve(plot, curves->pdata[drawn], theme->palette[drawn % COLOURS]);
		plot_line_key(plot, theme->palette[drawn++ % COLOURS], false, counter->name);
	}
}
