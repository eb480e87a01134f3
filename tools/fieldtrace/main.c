// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include <fieldtrace/version.h>

#include "tools/fieldtrace/commands.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

/* The viewer is a program of its own, so that this one needs no GTK. */
static int viewer_main(int argc, char **argv)
{
	char *path = program_neighbour("fieldtrace-view");
	char **args = xcalloc(argc + 2, sizeof(*args));

	args[0] = path;
	memcpy(args + 1, argv, argc * sizeof(*args));
	execv(path, args);
	if (errno == ENOENT)
		errx(EXIT_FAILURE, "'%s' needs %s, which is built where GTK's headers are installed",
		     argv[0], path);
	err(EXIT_FAILURE, "cannot run %s", path);
}

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *purpose;
} commands[] = {
	{ "record", record_main, "record this machine, and then say what went wrong" },
	{ "watch", watch_main, "show connections and faults as they happen" },
	{ "report", report_main, "print each event, as text, JSON or CSV" },
	{ "summary", summary_main, "say what went wrong, by flow, MAD, GPU context and queue" },
	{ "export", export_main, "write a file for Wireshark or Perfetto" },
	{ "view", viewer_main, "open a timeline in a window" },
	{ "plot", viewer_main, "draw that timeline as SVG, PNG or PDF" },
	{ "list", list_main, "name the events, keys and values that filters take" },
	{ "doctor", doctor_main, "check that this machine can record" },
};

static void print_help(FILE *to)
{
	fputs("usage: fieldtrace COMMAND [OPTION...] [FILE...]\n"
	      "Record RDMA and GPU events, and read them from traces, captures and OA recordings.\n\n", to);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].purpose);
	fputs("\nExamples:\n"
	      "  sudo fieldtrace record\n"
	      "  fieldtrace summary trace.dat\n"
	      "  fieldtrace report --filter 'syn == NAK' roce.pcap\n"
	      "  fieldtrace export trace.dat -o trace.pcapng\n"
	      "\n'fieldtrace COMMAND --help' has more, and 'fieldtrace --version' the version.\n", to);
}

static int run(const char *name, int argc, char **argv)
{
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(name, commands[i].name))
			return commands[i].run(argc, argv);
		suggestion_offer(&suggestion, commands[i].name);
	}
	if (!access(name, F_OK))
		usage_error("a command comes first, as in: fieldtrace report %s", shell_word(name));
	usage_error("%s", suggestion_message(&suggestion, "unknown command"));
}

int main(int argc, char **argv)
{
	const char *first = argv[argc > 0];

	output_reserve_standard();
	if (!first) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(first, "help") && argc > 2)
		return run(argv[2], 2, (char *[]){ argv[2], "--help", NULL });
	if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help"))
		print_help(stdout);
	else if (!strcmp(first, "--version") || !strcmp(first, "-V"))
		puts("fieldtrace " FIELDTRACE_VERSION);
	else
		return run(first, argc - 1, argv + 1);
	if (fflush(stdout))
		err(EXIT_FAILURE, "cannot write to standard output");
	return EXIT_SUCCESS;
}
