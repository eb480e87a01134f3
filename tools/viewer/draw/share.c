// SPDX-License-Identifier: GPL-2.0
/* The share of the time that a queue was polled in vain, or that a GPU ran a context. */
#include "tools/lib/util/times.h"
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/model/units.h"

void draw_share(struct plot *plot)
{
	const struct row *row = &plot->timeline->rows[plot->row];
	const struct view *view = plot->p->view;
	int width = plot->p->at.width, step = share_step(plot->p, row);
	float *shares = g_new0(float, width);
	const char *name = row->track->kind == TRACK_QUEUE ? "wasted" : "running";
	char text[2 * UNITS_TEXT_MAX];
	u32 colour = theme->sides[0];
	double mean = 0;

	add_row_cover(plot->p, row, step, shares);
	plot_title(plot, row->track->kind == TRACK_QUEUE ? "Wasted" : "GPU time");
	plot->panel->high = 1.04;
	plot_bands(plot);
	for (int percent = 0; percent <= 100; percent += plot->panel->height < 110 ? 50 : 25) {
		g_snprintf(text, sizeof(text), "%d%%", percent);
		plot_tick(plot, percent / 100.0, text);
	}
	for (int x = 0; x < width; x += step) {
		double share = MIN(shares[x / step], 1), top = round(panel_y(plot->panel, share));
		int wide = MIN(step, width - x);

		paint_box(plot->p->pen.cr, x, top, wide, plot->panel->height - top, colour);
		plot_value(plot, name, view_time_at(view, (double)x / width),
			   view_time_at(view, (double)(x + step) / width), share);
		mean += share * wide / width * (double)view->span;
	}
	/* The margins of a view of everything are no part of the trace. */
	mean /= MAX((double)time_sub(MIN(view_end(view), plot->timeline->last),
				     MAX(view->from, plot->timeline->first)), 1);
	plot_key(plot, NULL, colour, row->track->kind == TRACK_QUEUE ? "share of the time polled in vain" :
								       "share of the time running");
	g_snprintf(text, sizeof(text), "%.0f%% of the time in view", 100 * MIN(mean, 1));
	plot_line_key(plot, theme->ink, true, text);
	paint_rule(plot->p->pen.cr, 0, width, floor(panel_y(plot->panel, MIN(mean, 1))), theme->ink, true);
	g_free(shares);
}
