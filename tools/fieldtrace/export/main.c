// SPDX-License-Identifier: GPL-2.0
#include <strings.h>
#include <unistd.h>

#include "tools/fieldtrace/commands.h"
#include "tools/fieldtrace/export/export.h"
#include "tools/lib/analysis/judge.h"
#include "tools/lib/util/util.h"

enum format { PCAPNG, PERFETTO };

static const char *const formats[] = { "pcapng", "perfetto", NULL };

static const struct option options[] = {
	{ "format", required_argument, NULL, 'F' },
	{ "output", required_argument, NULL, 'o' },
	SELECTION_OPTIONS
};

static const char help[] =
	"usage: fieldtrace export [OPTION...] FILE... -o OUT\n"
	"Write packet headers for Wireshark, or all events as a timeline for Perfetto.\n"
	"\n"
	"  -o, --output OUT      replaced only on success; '-' is standard output\n"
	"  -F, --format FORMAT   pcapng or perfetto, where OUT's ending does not say:\n"
	"                        .pcapng or .pcap; .json, .pftrace or .perfetto-trace\n"
	SELECTION_HELP
	"\n"
	"Examples:\n"
	"  fieldtrace export trace.dat -o trace.pcapng\n"
	"  fieldtrace export trace.dat -o trace.json\n"
	"  fieldtrace export -f 'qpn == 0x11' trace.dat -o - | tshark -r -\n";

static bool is_standard(const char *path)
{
	return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

static enum format format_of(const char *path)
{
	static const struct {
		const char *ending;
		enum format format;
	} endings[] = {
		{ ".pcapng", PCAPNG }, { ".pcap", PCAPNG }, { ".json", PERFETTO },
		{ ".pftrace", PERFETTO }, { ".perfetto-trace", PERFETTO }, { ".perfetto", PERFETTO },
	};

	if (is_standard(path))
		return PCAPNG;
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!strcasecmp(strrchr(path, '.') ?: "", endings[i].ending))
			return endings[i].format;
	usage_error("'%s' ends in neither .pcapng nor .json; give --format pcapng or perfetto", path);
}

int export_main(int argc, char **argv)
{
	const char *path = NULL, *format_name = NULL;
	struct selection selection = {};
	struct stream *stream;
	enum format format;
	struct output out;
	int opt;

	while ((opt = selection_getopt(&selection, argc, argv, "F:o:", options, help)) != -1) {
		if (opt == 'F')
			format_name = optarg;
		else
			path = optarg;
	}
	path = path ?: "-";
	format = format_name ? choose("--format", format_name, formats) : format_of(path);
	if (is_standard(path) && isatty(STDOUT_FILENO))
		usage_error("name the file to write, as in '-o trace.pcapng' or '-o trace.json'");

	stream = stream_open_with_verdicts(&selection, format == PERFETTO ? PERFETTO_VERDICTS : 0);
	command_output_open(&out, path, &selection);
	command_follow(stream, &out);
	if (stream_any_opened(stream))
		(format == PCAPNG ? export_pcapng : export_perfetto)(stream, &out);
	return command_finish(&out, stream, &selection);
}
