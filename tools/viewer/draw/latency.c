// SPDX-License-Identifier: GPL-2.0
/* How long each message or MAD took, at the time when it ended, on a logarithmic scale. */
#include "tools/viewer/draw/graph.h"
#include "tools/viewer/model/units.h"

#define TICK_SPACING	22
/* The least that the scale covers, in powers of ten. */
#define DECADES_MIN	1.0

GPtrArray *other_round_trips(struct timeline *timeline, u32 row)
{
	GPtrArray *all = g_ptr_array_new();

	for (u32 i = 0; timeline->rows[row].track->kind == TRACK_MAD && i < timeline->row_count; i++)
		if (i != row && timeline->rows[i].track->kind == TRACK_MAD)
			g_ptr_array_extend(all, curves_of(timeline, i)->latencies, NULL, NULL);
	return all;
}

/* Ticks are at 1, 2 and 5 times each power of ten, or at as many of those as have room. */
static void set_scale(struct plot *plot, const struct tally *tally)
{
	static const int multiples[] = { 1, 2, 5 };
	double low = log10(MAX(tally->low, 1)), high = log10(MAX(tally->high, 1));
	struct panel *panel = plot->panel;
	double half = MAX(high - low, DECADES_MIN) / 2 * panel->height / MAX(panel->height - 20, 8);
	double decade = panel->height / (2 * half);
	int every = (int)ceil(TICK_SPACING / decade);

	panel->logarithmic = true;
	panel->low = (low + high) / 2 - half;
	panel->high = (low + high) / 2 + half;
	for (int power = 0; power <= panel->high; power += every) {
		for (size_t i = 0; i < (decade * log10(2) >= TICK_SPACING - 6 ? 3 : 1); i++) {
			double value = multiples[i] * pow(10, power);
			char text[UNITS_TEXT_MAX];

			if (log10(value) >= panel->low && log10(value) <= panel->high)
				plot_tick(plot, value, rough_duration_text(text, value));
		}
	}
}

/* These are the summary's: of the whole trace, whatever part is in view. */
static void draw_percentiles(struct plot *plot, const struct curves *curves)
{
	const struct { const char *name; s64 value; } lines[] = {
		{ "p50", curves->median }, { "p99", curves->p99 }, { "max", curves->longest },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		g_autofree char *text = NULL;
		double y = floor(panel_y(plot->panel, (double)lines[i].value));
		char time[UNITS_TEXT_MAX];

		text = g_strdup_printf("%s %s", lines[i].name, rough_duration_text(time, (double)lines[i].value));
		plot_value(plot, lines[i].name, plot->timeline->first, plot->timeline->last,
			   (double)lines[i].value);
		if (i == 2) {
			plot_remark(plot, text);
			continue;
		}
		plot_line_key(plot, theme->faint_ink, i, text);
		if (y >= 0 && y < plot->panel->height)
			paint_rule(plot->p->pen.cr, 0, plot->p->at.width, y, theme->faint_ink, i);
	}
}

static void draw_side(struct plot *plot, const GPtrArray *all, const char *name, u32 colour, u64 count)
{
	plot_dots(plot, all, name, colour, count < (u64)plot->p->at.width / 4 ? 5 : count < 20000 ? 3 : 2);
}

void draw_latencies(struct plot *plot)
{
	g_autoptr(GPtrArray) others = other_round_trips(plot->timeline, plot->row);
	g_autoptr(GPtrArray) all = NULL;
	const struct curves *own = curves_of(plot->timeline, plot->row);
	const struct row *rows = plot->timeline->rows;
	bool of_mads = rows[plot->row].track->kind == TRACK_MAD;
	u32 others_colour = of_mads ? tint(theme->ink, 0.35) : theme->sides[1];
	g_autofree char *others_key = NULL;
	g_autofree char *own_key = NULL;
	struct tally tally;

	if (plot->partner != NOWHERE)
		g_ptr_array_extend(others, curves_of(plot->timeline, plot->partner)->latencies, NULL, NULL);
	all = g_ptr_array_copy(others, NULL, NULL);
	g_ptr_array_extend(all, own->latencies, NULL, NULL);
	tally = tally_in_view(plot, all);
	plot_title(plot, of_mads ? "Round trip" : "Latency");
	plot_bands(plot);
	if (!tally.count) {
		plot_nothing(plot, "Nothing was answered at these times");
		return;
	}
	set_scale(plot, &tally);
	own_key = of_mads ? g_strdup("this track") : side_text(plot->timeline, plot->row);
	if (own->timed) {
		plot_key(plot, NULL, theme->sides[0], own_key);
		draw_percentiles(plot, own);
	}
	if (others->len) {
		others_key = of_mads ? g_strdup("other MAD tracks") : side_text(plot->timeline, plot->partner);
		plot_key(plot, NULL, others_colour, others_key);
		draw_side(plot, others, of_mads ? others_key : rows[plot->partner].track->name,
			  others_colour, tally.count);
	}
	draw_side(plot, own->latencies, of_mads ? rows[plot->row].name : rows[plot->row].track->name,
		  theme->sides[0], tally.count);
	if (plot->panel == plot->p->at.panels)
		plot_band_labels(plot);
	plot_selection(plot, all);
}
