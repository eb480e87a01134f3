// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "tools/fieldtrace/commands.h"
#include "tools/fieldtrace/watch/watch.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define SAVE_FILES_MAX	100000

enum { OPTION_SAVE = 0x3000, OPTION_SAVE_TIME, OPTION_SAVE_SIZE, OPTION_SAVE_FILES, OPTION_PROMETHEUS };

static const char help[] =
	"usage: fieldtrace watch [OPTION]... [FILE...]\n"
	"\n"
	"Follow this machine's RDMA events and counters, which needs root, or those in\n"
	"files or a pipe. A terminal shows connections, counters and findings, as top\n"
	"does. Anything else gets a line for each finding.\n"
	"\n"
	"  -F, --format FORMAT   screen, text or json\n"
	"  -d, --duration TIME   stop after that long\n"
	"  -e, --event NAMES     only these events or systems; * matches anything\n"
	"      --prometheus FILE  keep metrics there, for node_exporter's textfile collector\n"
	"  -h, --help            print this help\n"
	"\n"
	"With no FILE:\n"
	"      --save FOLDER     at each error, save what led up to it as a trace.dat\n"
	"      --save-time TIME  how far back a file goes (10s)\n"
	"      --save-size SIZE  the most that a file holds (32M)\n"
	"      --save-files N    how many are kept; the oldest goes first (20)\n"
	SCOPE_HELP("5s")
	"\n"
	"Examples:\n"
	"  sudo fieldtrace watch\n"
	"  sudo fieldtrace watch --save /var/tmp/faults --format json >findings.jsonl\n"
	"  sudo tcpdump -U -i mlx5_0 -w - | fieldtrace watch -\n";

static unsigned int option_files(const char *text)
{
	char *end;
	long count = strtol(text, &end, 10);

	if (*end || count < 1 || count > SAVE_FILES_MAX)
		usage_error("--save-files takes a number from 1 to %d, not '%s'", SAVE_FILES_MAX, text);
	return count;
}

static bool flight_option(struct flight_limits *limits, int opt)
{
	if (opt == OPTION_SAVE)
		limits->folder = optarg;
	else if (opt == OPTION_SAVE_TIME)
		limits->time = option_duration("--save-time", optarg);
	else if (opt == OPTION_SAVE_SIZE)
		limits->bytes = option_size("--save-size", optarg, 1 << 20, 64ULL << 30);
	else if (opt == OPTION_SAVE_FILES)
		limits->files = option_files(optarg);
	else
		return false;
	return true;
}

static const char *name_of(const struct option *options, int opt)
{
	while (options->val != opt)
		options++;
	return options->name;
}

static void parse(int argc, char **argv, struct watch_request *request)
{
	static const char *const formats[] = { "screen", "text", "json", NULL };
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'F' },
		{ "duration", required_argument, NULL, 'd' },
		{ "event", required_argument, NULL, 'e' },
		{ "prometheus", required_argument, NULL, OPTION_PROMETHEUS },
		{ "save", required_argument, NULL, OPTION_SAVE },
		{ "save-time", required_argument, NULL, OPTION_SAVE_TIME },
		{ "save-size", required_argument, NULL, OPTION_SAVE_SIZE },
		{ "save-files", required_argument, NULL, OPTION_SAVE_FILES },
		{ "help", no_argument, NULL, 'h' },
		SCOPE_OPTIONS,
		{}
	};
	const char *live_option = NULL, *save_option = NULL;
	int opt;

	while ((opt = command_getopt(argc, argv, "F:d:e:", options, help)) != -1) {
		if (opt == 'F')
			request->format = choose("--format", optarg, formats);
		else if (opt == 'd')
			request->duration = option_duration("--duration", optarg);
		else if (opt == 'e')
			scope_add_events(&request->scope, optarg);
		else if (opt == OPTION_PROMETHEUS)
			request->metrics_path = optarg;
		else if (flight_option(&request->flight, opt))
			save_option = name_of(options, opt);
		else if (scope_option(&request->scope, opt))
			live_option = name_of(options, opt);
	}
	if (optind < argc && (live_option || save_option))
		usage_error("--%s is for this machine's own events, and cannot go with a file",
			    live_option ?: save_option);
	if (save_option && !request->flight.folder)
		usage_error("--%s needs --save", save_option);
	if (request->format == WATCH_SCREEN && !isatty(STDOUT_FILENO))
		usage_error("--format screen needs a terminal");
	request->selection = (struct selection){
		.paths = argv + optind, .count = argc - optind, .events = request->scope.event_list,
	};
}

static bool has_a_screen(void)
{
	const char *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && terminal && *terminal && strcmp(terminal, "dumb") != 0;
}

int watch_main(int argc, char **argv)
{
	struct watch_request request = {
		.scope.interval = 5 * NSEC_PER_SEC,
		.format = has_a_screen() ? WATCH_SCREEN : WATCH_TEXT,
		.duration = __LONG_LONG_MAX__,
		.flight = { .time = 10 * NSEC_PER_SEC, .bytes = 32 << 20, .files = 20 },
	};
	int status;

	parse(argc, argv, &request);
	status = request.selection.count ? watch_files(&request) : watch_live(&request);
	scope_free(&request.scope);
	return status;
}
