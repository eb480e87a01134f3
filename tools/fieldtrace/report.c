// SPDX-License-Identifier: GPL-2.0
#include <strings.h>

#include "tools/fieldtrace/commands.h"
#include "tools/fieldtrace/output/choice.h"
#include "tools/fieldtrace/output/rows.h"
#include "tools/lib/analysis/judge.h"
#include "tools/lib/util/util.h"

enum format { TEXT, JSON, CSV };

static const char *const formats[] = { "text", "json", "csv", NULL };

static const struct option options[] = {
	{ "format", required_argument, NULL, 'F' },
	{ "columns", required_argument, NULL, 'c' },
	{ "output", required_argument, NULL, 'o' },
	SELECTION_OPTIONS
};

static const char help[] =
	"usage: fieldtrace report [OPTION...] FILE...\n"
	"Print a line for each event of trace.dat files, captures and OA recordings,\n"
	"merged by time. '-' is standard input.\n"
	"\n"
	"  -F, --format FORMAT   text, json (an object a line) or csv\n"
	"  -c, --columns KEYS    CSV of just these keys\n"
	"  -o, --output FILE     write to FILE, which is replaced only on success;\n"
	"                        an ending of .csv or .json gives the format\n"
	SELECTION_HELP
	"\n"
	"Examples:\n"
	"  fieldtrace report trace.dat\n"
	"  fieldtrace report -f 'op == RC_ACKNOWLEDGE && qpn == 0x11' roce.pcapng.gz\n"
	"  fieldtrace report -F json -e 'mad_*' trace.dat | jq .attr_name\n"
	"  fieldtrace report -c time,src,qpn,psn --from +1s --to +1.5s roce.pcap\n"
	"  fieldtrace report --offset b.pcap=-1.5ms a.pcap b.pcap\n"
	"  tcpdump -U -i mlx5_0 -w - | fieldtrace report -\n";

static void print_text(struct stream *stream, struct output *out)
{
	for (const struct item *item; (item = stream_next(stream));)
		out->at = ft_put_literal(item_put_lines(output_room(out), item), "\n");
}

static void print_rows(struct stream *stream, struct output *out, struct rows *rows)
{
	for (const struct item *item; (item = stream_next(stream));)
		out->at = ft_put_literal(rows_put(rows, output_room(out), item), "\n");
	rows_free(rows);
}

static void print_json(struct stream *stream, struct output *out)
{
	struct columns columns;

	columns_init(&columns);
	print_rows(stream, out, rows_json(&columns));
	columns_free(&columns);
}

static void print_csv(struct stream *stream, struct output *out, const struct selection *selection,
		      const char *keys)
{
	struct stream *survey = NULL;
	struct columns columns;

	columns_init(&columns);
	if (keys) {
		const char *error = choose_listed(&columns, stream, keys);

		if (error)
			errx(EXIT_USAGE, "--columns: %s", error);
	} else {
		survey = choose_all(&columns, stream, selection);
	}
	print_rows(stream, out, rows_csv(&columns, out));
	columns_free(&columns);
	if (survey)
		stream_close(survey);
}

/* What the end of its name asks for. Text under the name of a trace or a picture is a slip. */
static enum format format_of(const char *path, enum format otherwise)
{
	static const char *const others[] = {
		".dat", ".erf", ".gz", ".pcap", ".pcapng", ".pdf", ".png", ".svg", ".zst",
	};
	const char *ending = path ? strrchr(path, '.') ?: "" : "";

	if (!strcasecmp(ending, ".csv"))
		return CSV;
	if (!strcasecmp(ending, ".json") || !strcasecmp(ending, ".jsonl") ||
	    !strcasecmp(ending, ".ndjson"))
		return JSON;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (!strcasecmp(ending, others[i]))
			usage_error("report writes no %s file; see export and plot, or give --format", ending);
	return otherwise;
}

int report_main(int argc, char **argv)
{
	const char *keys = NULL, *path = NULL, *format_name = NULL;
	struct selection selection = {};
	struct stream *stream;
	enum format format;
	struct output out;
	int opt;

	while ((opt = selection_getopt(&selection, argc, argv, "F:c:o:", options, help)) != -1) {
		if (opt == 'F')
			format_name = optarg;
		else if (opt == 'c')
			keys = optarg;
		else
			path = optarg;
	}
	format = format_name ? choose("--format", format_name, formats) :
			       format_of(path, keys ? CSV : TEXT);
	if (keys && format != CSV)
		usage_error("--columns is for CSV");

	stream = judged_stream_open(&selection);
	command_output_open(&out, path, &selection);
	command_follow(stream, &out);
	if (!stream_any_opened(stream))
		return command_finish(&out, stream, &selection);
	if (format == TEXT)
		print_text(stream, &out);
	else if (format == JSON)
		print_json(stream, &out);
	else
		print_csv(stream, &out, &selection, keys);
	return command_finish(&out, stream, &selection);
}
