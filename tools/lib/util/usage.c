// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <strings.h>

#include "tools/lib/util/typed.h"
#include "tools/lib/util/usage.h"
#include "tools/lib/util/util.h"

void usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	fputs("Try 'fieldtrace --help'.\n", stderr);
	exit(EXIT_USAGE);
}

unsigned int choose(const char *option, const char *word, const char *const *choices)
{
	char list[256] = "";
	size_t len = 0;

	for (unsigned int i = 0; choices[i] && len < sizeof(list); i++) {
		if (!strcasecmp(word, choices[i]))
			return i;
		len += snprintf(list + len, sizeof(list) - len, "%s%s",
				!i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
	}
	usage_error("%s takes %s, not '%s'", option, list, word);
}

int command_getopt(int argc, char **argv, const char *shorts, const struct option *options,
		   const char *help)
{
	bool in_order = *shorts == '+';
	char all[128];
	int opt;

	snprintf(all, sizeof(all), "%s:h%s", in_order ? "+" : "", shorts + in_order);
	opt = getopt_long(argc, argv, all, options, NULL);
	if (opt == 'h')
		exit(fputs(help, stdout) < 0 || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
	if (opt == ':')
		usage_error("%s needs a value", argv[optind - 1]);
	if (opt == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
		usage_error("unknown option '-%c'", optopt);
	if (opt == '?') {
		const char *word = argv[optind - 1] + 2;
		struct suggestion suggestion = { .word = xstrndup(word, strcspn(word, "=")) };

		for (; options->name; options++)
			suggestion_offer(&suggestion, options->name);
		usage_error("%s", suggestion_message(&suggestion, "unknown option"));
	}
	return opt;
}
