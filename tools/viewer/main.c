// SPDX-License-Identifier: GPL-2.0
/* "fieldtrace view" and "fieldtrace plot", which the command runs as this program. */
#include <errno.h>
#include <stdio.h>

#include "tools/lib/util/output.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/plot.h"

#define WIDTH_MIN	400
#define HEIGHT_MIN	300
#define SIDE_MAX	16000

#define LOOK_HELP										\
	"      --clock           label the axis with the times that 'report' prints\n"		\
	"      --theme THEME     light or dark\n"

static const char view_help[] =
	"usage: fieldtrace view [OPTION]... FILE...\n"
	"Show traces, captures and g2 logs as tracks and graphs against time. F1 lists the keys.\n\n"
	"  -s, --snapshots FILE  load saved views from FILE, if it exists, and save them there\n"
	"      --size WxH        the window's size in pixels\n"
	"  -g, --graph GRAPHS    start with only these: throughput, psn, latency, share, counters\n"
	"      --finding N       start at the Nth finding of the summary\n"
	"      --log             print what the window shows, each time that it is drawn\n"
	LOOK_HELP
	SELECTION_HELP
	"\nExamples:\n"
	"  fieldtrace view trace.dat\n"
	"  fieldtrace view -f 'qpn == 0x11' client.pcap server.pcap\n";

static const char plot_help[] =
	"usage: fieldtrace plot [OPTION]... FILE... -o OUT.svg|png|pdf\n"
	"Draw traces, captures and g2 logs as tracks or graphs against time, with no display.\n\n"
	"  -o, --output FILE     the picture; the end of its name gives the format\n"
	"  -g, --graph GRAPHS    draw these, between commas: throughput, psn, latency, share,\n"
	"                        counters, tracks. They are of the connection with the worst\n"
	"                        finding, among those that --filter picks. OUT.csv has their values\n"
	"      --finding N       zoom to the Nth finding of the summary\n"
	"  -s, --snapshots FILE  draw the first view that the window saved in FILE\n"
	"      --size W[xH]      its size in pixels; by default 1200, by what the tracks need\n"
	LOOK_HELP
	SELECTION_HELP
	"\nExamples:\n"
	"  fieldtrace plot trace.dat -o trace.png\n"
	"  fieldtrace plot --graph throughput,latency -f 'qpn == 0x11' trace.dat -o slow.svg\n"
	"  fieldtrace plot --graph psn --finding 1 roce.pcap -o loss.png\n"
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

static void parse_graphs(struct options *options, const char *text)
{
	const char *names[GRAPHS + 2] = { [GRAPHS] = "tracks" };
	char *plain = typed_plain(text), *rest = plain, *word;
	unsigned int named = 0;

	memcpy(names, graph_names, GRAPHS * sizeof(*names));
	while ((word = strsep(&rest, ",; ")))
		if (*word)
			named |= 1U << choose("--graph", word, names);
	if (!named)
		choose("--graph", text, names);
	options->graphs |= named & ALL_GRAPHS;
	options->tracks |= named >> GRAPHS;
	free(plain);
}

static void parse_finding(struct options *options, const char *text)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT32, &number, NULL))
		usage_error("--finding takes a number, from 1 for the worst");
	options->finding = number;
}

static void parse(struct options *options, int argc, char **argv, bool plot)
{
	const struct option known[] = {
		{ plot ? "output" : "log", plot, NULL, plot ? 'o' : 'L' },
		{ "snapshots", required_argument, NULL, 's' },
		{ "size", required_argument, NULL, 'S' },
		{ "graph", required_argument, NULL, 'g' },
		{ "finding", required_argument, NULL, 'N' },
		{ "clock", no_argument, NULL, 'C' },
		{ "theme", required_argument, NULL, 'T' },
		SELECTION_OPTIONS
	};
	static const char *const themes[] = { "light", "dark", NULL };
	int option;

	while ((option = selection_getopt(&options->selection, argc, argv, plot ? "g:o:s:" : "g:s:",
					  known, plot ? plot_help : view_help)) != -1) {
		if (option == 'o')
			options->output = optarg;
		else if (option == 's')
			options->snapshots = optarg;
		else if (option == 'S')
			parse_size(options, optarg);
		else if (option == 'g')
			parse_graphs(options, optarg);
		else if (option == 'N')
			parse_finding(options, optarg);
		else if (option == 'C')
			options->by_clock = true;
		else if (option == 'T')
			options->theme = choose("--theme", optarg, themes) ? &dark_theme : &light_theme;
		else
			options->log = true;
	}
}

int main(int argc, char **argv)
{
	bool plotting = argc > 1 && !strcmp(argv[1], "plot");
	int word = plotting || (argc > 1 && !strcmp(argv[1], "view"));
	struct options options = {};

	output_reserve_standard();
	program_invocation_short_name = plotting ? "fieldtrace plot" : "fieldtrace view";
	parse(&options, argc - word, argv + word, plotting);
	return plotting ? plot_run(&options) : window_run(&options);
}
