// SPDX-License-Identifier: GPL-2.0
/* "fieldtrace plot": choosing the view to draw, with no one to click. */
#include "tools/lib/util/util.h"
#include "tools/viewer/model/focus.h"
#include "tools/viewer/model/snapshot.h"
#include "tools/viewer/plot.h"

#define DEFAULT_WIDTH		1200
#define ROWS_BESIDE_GRAPHS	12

/* A flag for each row that has an event that passes @filter; NULL if that is. */
static bool *rows_that_match(const struct view *view, const char *filter)
{
	char *error = NULL;
	struct search *search;
	bool *rows;

	if (!filter)
		return NULL;
	search = search_filter(view, filter, &error);
	if (!search)
		errx(EXIT_USAGE, "--filter: %s", error);
	while (!search_advance(search))
		;
	if (!search->matches)
		errx(EXIT_FAILURE, "no event passes the filter");
	rows = search_rows(search);
	search_free(search);
	return rows;
}

static void choose_subject(struct view *view, const struct options *options)
{
	g_autofree bool *allowed = rows_that_match(view, options->selection.filter);

	/* A track that has the upper graphs goes before one that has only the lower. */
	for (enum graph graph = 0; graph < GRAPHS; graph++)
		if (options->graphs >> graph & 1 && focus_on_worst(view, 1 << graph, allowed))
			return;
	view->subject = NOWHERE;
}

static void choose_finding(struct view *view, unsigned long number)
{
	const GArray *notes = view->timeline->notes;

	if (number > notes->len)
		errx(EXIT_FAILURE, "--finding: there are only %u to choose from", notes->len);
	focus_on_note(view, &g_array_index(notes, struct note, number - 1), view->listed);
}

static bool has_graphs(const struct view *view, const struct options *options)
{
	return view->subject != NOWHERE && graphs_of(view->timeline, view->subject) & options->graphs;
}

static void show_graphs(struct view *view, const struct options *options)
{
	view->graphs = options->graphs;
	view->no_tracks = !options->tracks;
	if (!has_graphs(view, options))
		errx(EXIT_FAILURE, "--graph: no track %shas such a graph: throughput and psn need packets, %s",
		     options->selection.filter ? "that the filter picks " : "",
		     "latency needs replies, share needs polls or a GPU, and counters need samples");
	/* The other MAD tracks' round trips, and a counter's first interval, are outside their own times. */
	if (view->no_tracks && !options->finding && !options->snapshots &&
	    view->timeline->rows[view->subject].track->kind == TRACK_FLOW)
		focus_on_subject(view);
	if (view->rows > ROWS_BESIDE_GRAPHS) {
		view->rows = ROWS_BESIDE_GRAPHS;
		view_show_row(view, view->chosen == NOWHERE ? view->order[0] : view->chosen, view->rows);
	}
}

static struct view *first_view(struct timeline *timeline, const struct options *options)
{
	g_autoptr(GPtrArray) views = NULL;
	GError *error = NULL;
	struct view *view;

	if (options->snapshots) {
		views = snapshots_load(timeline, options->snapshots, &error);
		if (!views)
			errx(EXIT_FAILURE, "%s", error->message);
		return view_copy(views->pdata[0]);
	}
	view = view_new(timeline);
	view->rows = timeline->row_count;
	return view;
}

int plot_run(const struct options *options)
{
	struct selection selection = options->selection;
	struct timeline *timeline;
	GError *error = NULL;
	struct view *view;

	if (!options->output || !print_knows(options->output))
		usage_error("name the picture with -o, ending in .svg, .png or .pdf, or .csv for its values");
	if (!options->graphs && !g_ascii_strcasecmp(strrchr(options->output, '.'), ".csv"))
		usage_error("a .csv holds the values of graphs; name those with --graph");
	/* A graph needs both directions whole, so there the filter only picks the connection. */
	if (options->graphs)
		selection.filter = NULL;
	timeline = timeline_open(&selection);
	stream_show_progress(timeline->stream);
	timeline_read(timeline);
	if (timeline_verdict(timeline) != EXIT_SUCCESS)
		errx(EXIT_FAILURE, "%s was not written; 'fieldtrace view' shows what could be read",
		     options->output);
	theme = options->theme ?: &light_theme;
	view = first_view(timeline, options);
	view->by_clock |= options->by_clock;
	if (options->finding)
		choose_finding(view, options->finding);
	/* A finding may be about a port or the like, and the graphs are then of its time. */
	if (options->graphs && (options->finding ? !has_graphs(view, options) :
						   !options->snapshots || options->selection.filter))
		choose_subject(view, options);
	if (options->graphs)
		show_graphs(view, options);
	if (!print_view(view, options->output, options->width ?: DEFAULT_WIDTH, options->height, &error))
		errx(EXIT_FAILURE, "%s", error->message);
	view_free(view);
	timeline_free(timeline);
	return EXIT_SUCCESS;
}
