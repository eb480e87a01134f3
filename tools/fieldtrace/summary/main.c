// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/fieldtrace/commands.h"
#include "tools/lib/analysis/state.h"
#include "tools/lib/stream/stream.h"

#define ROWS_SHOWN	20

static const char help[] =
	"usage: fieldtrace summary [OPTION]... FILE...\n"
	"\n"
	"Say what went wrong in traces and captures, worst first, then give a table of\n"
	"flows, connections, MADs, counters, GPU contexts and polled queues.\n"
	"\n"
	"  -F, --format FORMAT   text (the default) or json\n"
	"  -a, --all             print every finding and row, not the worst 20 of each\n"
	SELECTION_HELP
	"\n"
	"Examples:\n"
	"  fieldtrace summary trace.dat\n"
	"  fieldtrace summary client.pcap server.pcap\n"
	"  fieldtrace summary --format json trace.dat | jq '.flows[] | select(.naks > 0)'\n";

static void parse(int argc, char **argv, struct selection *selection, struct sheet *sheet)
{
	static const char *const formats[] = { "text", "json", NULL };
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'F' },
		{ "all", no_argument, NULL, 'a' },
		SELECTION_OPTIONS
	};
	int opt;

	while ((opt = selection_getopt(selection, argc, argv, "F:a", options, help)) != -1) {
		if (opt == 'a')
			sheet->limit = SIZE_MAX;
		else
			sheet->json = choose("--format", optarg, formats);
	}
}

int summary_main(int argc, char **argv)
{
	struct selection selection = {};
	struct output out;
	struct sheet sheet = { .out = &out, .limit = ROWS_SHOWN };
	const struct item *item;
	struct stream *stream;
	struct summary *s;
	size_t count;

	parse(argc, argv, &selection, &sheet);
	stream = stream_open(&selection);
	stream_show_progress(stream);
	s = summary_new(selection.filter || selection.events);
	while ((item = stream_next(stream)))
		summary_add(s, item);
	summary_finish(s, &count);

	command_output_open(&out, NULL, &selection);
	summary_print(s, &sheet);
	summary_free(s);
	return command_finish(&out, stream, &selection);
}
