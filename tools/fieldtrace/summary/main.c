// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>
#include <stdlib.h>

#include "tools/fieldtrace/commands.h"
#include "tools/fieldtrace/summary/writer.h"
#include "tools/lib/analysis/judge.h"
#include "tools/lib/stream/stream.h"

/* Unlike 1 and 2, it says that the files were read and the options were right. */
#define EXIT_FAULTS	3

struct request {
	struct selection selection;
	size_t limit;
	bool json;
	int fail_on;		/* an enum severity, or -1 */
};

static const char help[] =
	"usage: fieldtrace summary [OPTION]... FILE...\n"
	"\n"
	"Say what went wrong in traces and captures, worst first, then give a table of\n"
	"flows, connections, MADs, counters, GPU contexts and polled queues.\n"
	"\n"
	"  -F, --format FORMAT   text (the default) or json\n"
	"  -a, --all             print every finding and row, not the worst 20 of each\n"
	"      --fail-on LEVEL   exit with 3 if there is an error, or with 'warning' either\n"
	SELECTION_HELP
	"\n"
	"Examples:\n"
	"  fieldtrace summary trace.dat\n"
	"  fieldtrace summary client.pcap server.pcap\n"
	"  fieldtrace summary --format json trace.dat | jq '.flows[] | select(.naks > 0)'\n";

static void parse(int argc, char **argv, struct request *request)
{
	static const char *const formats[] = { "text", "json", NULL };
	static const char *const levels[] = { "error", "warning", NULL };
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'F' },
		{ "all", no_argument, NULL, 'a' },
		{ "fail-on", required_argument, NULL, 'x' },
		SELECTION_OPTIONS
	};
	int opt;

	while ((opt = selection_getopt(&request->selection, argc, argv, "F:a", options, help)) != -1) {
		if (opt == 'a')
			request->limit = SIZE_MAX;
		else if (opt == 'x')
			request->fail_on = choose("--fail-on", optarg, levels);
		else
			request->json = choose("--format", optarg, formats);
	}
}

int summary_main(int argc, char **argv)
{
	struct request request = { .limit = SUMMARY_ROWS, .fail_on = -1 };
	struct selection *selection = &request.selection;
	const struct item *item;
	struct stream *stream;
	struct analysis *an;
	const struct finding *findings;
	struct output out;
	size_t count;
	bool faults;
	int status;

	parse(argc, argv, &request);
	stream = judged_stream_open(selection);
	stream_show_progress(stream);
	stream_tell_failures(stream);
	an = analysis_new(stream_is_filtered(stream), NULL);
	while ((item = stream_next(stream)))
		analysis_add(an, item);
	analysis_finish(an);
	findings = analysis_findings(an, &count);
	faults = count && (int)findings[0].severity <= request.fail_on;

	command_output_open(&out, NULL, selection);
	if (request.json)
		summary_write_json(an, &out);
	else
		summary_write_text(an, &out, request.limit);
	analysis_free(an);
	status = command_finish(&out, stream, selection);
	return status ?: faults ? EXIT_FAULTS : EXIT_SUCCESS;
}
