// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/polls/preload.h"
#include "tools/lib/util/util.h"

#define HOOKS	"fieldtrace-hooks.so.0"

/* From the command's own folder: in the build, and as installed under any prefix. */
static const char *const places[] = { HOOKS, "../lib/fieldtrace/" HOOKS };

char *preload_find(void)
{
	char *path = NULL;

	for (size_t i = 0; !path && i < ARRAY_SIZE(places); i++) {
		char *place = program_neighbour(places[i]);

		path = realpath(place, NULL);
		free(place);
	}
	if (!path) {
		warnx("%s is not installed, so the polls of DPDK and verbs are not recorded", HOOKS);
	} else if (strpbrk(path, " :")) {
		warnx("%s: a path with a space or a colon cannot be preloaded, so the polls of DPDK and verbs are not recorded",
		      path);
		free(path);
		path = NULL;
	}
	return path;
}

static void append(const char *variable, const char *item)
{
	const char *before = getenv(variable) ?: "";
	char *value = xasprintf("%s%s%s", before, *before ? ":" : "", item);

	setenv(variable, value, true);
	free(value);
}

void preload_add(const char *path)
{
	append("LD_PRELOAD", path);
	/* Or a program built with AddressSanitizer refuses to start behind any preload. */
	append("ASAN_OPTIONS", "verify_asan_link_order=0");
}
