// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "tools/fieldtrace/commands.h"
#include "tools/fieldtrace/doctor/doctor.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

#define TEXT_MAX	(2 * PATH_MAX)

static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };

static const char help[] =
	"usage: fieldtrace doctor\n"
	"Check the module, the plugin, tracefs and lockdown, say what can be seen of each\n"
	"RDMA device, and give the command that mends each problem. It changes nothing.\n"
	"The exit status is 1 if there is a problem.\n"
	"\n"
	"Example:\n"
	"  sudo fieldtrace doctor\n";

static unsigned int problems;

#define FORMAT_INTO(text, format)						\
	do {									\
		va_list args;							\
										\
		va_start(args, format);						\
		vsnprintf(text, sizeof(text), format, args);			\
		va_end(args);							\
	} while (0)

static void print_line(const char *first, const char *second, const char *text)
{
	char *line = xasprintf("%-8s %s: %s", first, second, text);
	char *safe = printable(line, strlen(line));

	puts(safe);
	free(safe);
	free(line);
}

void say(enum verdict verdict, const char *subject, const char *format, ...)
{
	static const char *const words[] = { [FINE] = "ok", [NOTE] = "note", [PROBLEM] = "PROBLEM" };
	char text[TEXT_MAX];

	FORMAT_INTO(text, format);
	print_line(words[verdict], subject, text);
	problems += verdict == PROBLEM;
}

void mend(const char *format, ...)
{
	char text[TEXT_MAX];

	FORMAT_INTO(text, format);
	print_line("", "  run", text);
}

const char *first_line(const char *format, ...)
{
	static char line[256];
	char path[PATH_MAX];
	FILE *file;

	FORMAT_INTO(path, format);
	file = fopen(path, "re");
	memset(line, 0, sizeof(line));
	if (file && fgets(line, sizeof(line), file))
		line[strcspn(line, "\n")] = '\0';
	if (file)
		fclose(file);
	return line;
}

bool exists(const char *format, ...)
{
	char path[PATH_MAX];

	FORMAT_INTO(path, format);
	return !access(path, F_OK);
}

const char *running_release(void)
{
	static struct utsname host;

	uname(&host);
	return host.release;
}

int doctor_main(int argc, char **argv)
{
	command_getopt(argc, argv, "", options, help);
	if (optind < argc)
		usage_error("doctor takes no file");
	check_module();
	check_lockdown();
	check_tracefs();
	check_plugin();
	check_ib_core();
	check_devices();
	if (problems)
		printf("\n%u problem%s in the way of recording or of trace-cmd. fieldtrace reads files regardless.\n",
		       problems, problems == 1 ? " is" : "s are");
	if (fflush(stdout))
		err(EXIT_FAILURE, "cannot write to standard output");
	return problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
