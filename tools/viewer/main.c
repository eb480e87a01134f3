// SPDX-License-Identifier: GPL-2.0
/* "fieldtrace view" and "fieldtrace plot", which the command runs as this program. */
#include <errno.h>
#include <stdio.h>

#include "tools/lib/util/output.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/snapshot.h"
#include "tools/viewer/window/window.h"

#define WIDTH_MIN	400
#define HEIGHT_MIN	300
#define SIDE_MAX	16000

#define LOOK_HELP										\
	"      --clock           label the axis with the times that 'report' prints\n"		\
	"      --theme THEME     light or dark\n"

static const char view_help[] =
	"usage: fieldtrace view [OPTION]... FILE...\n"
	"Show traces, captures and g2 logs as tracks against time. F1 lists the keys.\n\n"
	"  -s, --snapshots FILE  load saved views from FILE, if it exists, and save them there\n"
	"      --size WxH        the window's size in pixels\n"
	"      --log             print what the window shows, each time that it is drawn\n"
	LOOK_HELP
	SELECTION_HELP
	"\nExamples:\n"
	"  fieldtrace view trace.dat\n"
	"  fieldtrace view -f 'qpn == 0x11' client.pcap server.pcap\n";

static const char plot_help[] =
	"usage: fieldtrace plot [OPTION]... FILE... -o OUT.svg|png|pdf\n"
	"Draw traces, captures and g2 logs as tracks against time, with no display.\n\n"
	"  -o, --output FILE     the picture; the end of its name gives the format\n"
	"  -s, --snapshots FILE  draw the first view that the window saved in FILE\n"
	"      --size W[xH]      its size in pixels; by default 1200, by what the tracks need\n"
	LOOK_HELP
	SELECTION_HELP
	"\nExamples:\n"
	"  fieldtrace plot trace.dat -o trace.png\n"
	"  fieldtrace plot --from +2s --to +2.1s roce.pcap -o retries.pdf\n";

static void parse_size(struct options *options, const char *text)
{
	char *end;
	long width = strtol(text, &end, 10), height = 0;
	bool both = *end == 'x' || *end == 'X';

	if (both)
		height = strtol(end + 1, &end, 10);
	if (*end || width < WIDTH_MIN || width > SIDE_MAX ||
	    (both && (height < HEIGHT_MIN || height > SIDE_MAX)))
		usage_error("--size takes WIDTH or WIDTHxHEIGHT, from %dx%d to %dx%d", WIDTH_MIN,
			    HEIGHT_MIN, SIDE_MAX, SIDE_MAX);
	options->width = (int)width;
	options->height = (int)height;
}

static void parse(struct options *options, int argc, char **argv, bool plot)
{
	const struct option known[] = {
		{ plot ? "output" : "log", plot, NULL, plot ? 'o' : 'L' },
		{ "snapshots", required_argument, NULL, 's' },
		{ "size", required_argument, NULL, 'S' },
		{ "clock", no_argument, NULL, 'C' },
		{ "theme", required_argument, NULL, 'T' },
		SELECTION_OPTIONS
	};
	static const char *const themes[] = { "light", "dark", NULL };
	int option;

	while ((option = selection_getopt(&options->selection, argc, argv, plot ? "o:s:" : "s:",
					  known, plot ? plot_help : view_help)) != -1) {
		if (option == 'o')
			options->output = optarg;
		else if (option == 's')
			options->snapshots = optarg;
		else if (option == 'S')
			parse_size(options, optarg);
		else if (option == 'C')
			options->by_clock = true;
		else if (option == 'T')
			options->theme = choose("--theme", optarg, themes) ? &dark_theme : &light_theme;
		else
			options->log = true;
	}
}

static int plot(const struct options *options)
{
	g_autoptr(GPtrArray) views = NULL;
	struct timeline *timeline;
	GError *error = NULL;

	if (!options->output || !print_knows(options->output))
		usage_error("name the picture with -o, ending in .svg, .png or .pdf");
	timeline = timeline_open(&options->selection);
	stream_show_progress(timeline->stream);
	timeline_read(timeline);
	if (timeline_verdict(timeline) != EXIT_SUCCESS)
		errx(EXIT_FAILURE, "%s was not written; 'fieldtrace view' shows what could be read",
		     options->output);
	theme = options->theme ?: &light_theme;
	if (options->snapshots) {
		views = snapshots_load(timeline, options->snapshots, &error);
		if (!views)
			errx(EXIT_FAILURE, "%s", error->message);
	} else {
		struct view *whole = view_new(timeline);

		whole->rows = timeline->row_count;
		views = snapshots_new();
		g_ptr_array_add(views, whole);
	}
	((struct view *)views->pdata[0])->by_clock |= options->by_clock;
	if (!print_view(views->pdata[0], options->output, options->width ?: 1200, options->height,
			&error))
		errx(EXIT_FAILURE, "%s", error->message);
	timeline_free(timeline);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	bool plotting = argc > 1 && !strcmp(argv[1], "plot");
	int word = plotting || (argc > 1 && !strcmp(argv[1], "view"));
	struct options options = {};

	output_reserve_standard();
	program_invocation_short_name = plotting ? "fieldtrace plot" : "fieldtrace view";
	parse(&options, argc - word, argv + word, plotting);
	return plotting ? plot(&options) : window_run(&options);
}
