// SPDX-License-Identifier: GPL-2.0
/*
 * usage: poll-collect FILE COMMAND...
 *
 * What "fieldtrace record --polls" does for a program, with a file in the place of
 * the trace, so that it needs no guest. Each line of it is a time and a marker in hex.
 */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/fieldtrace/polls/collector.h"
#include "tools/lib/record/marker.h"
#include "tools/lib/util/util.h"
#include "tools/lib/record/poll_memory.h"

static void put(void *file, const struct ft_event *event)
{
	u8 marker[FT_MARKER_MAX];
	size_t len = ft_marker_pack(marker, event);
	char hex[2 * FT_MARKER_MAX];

	fprintf(file, "%llu ", monotonic_ns());
	fprintf(file, "%.*s\n", (int)(ft_put_raw(hex, marker, len) - hex), hex);
	fflush(file);
}

int main(int argc, char **argv)
{
	FILE *file = argc > 2 ? fopen(argv[1], "we") : NULL;
	struct collector *collector;
	int status;
	pid_t child;

	if (!file)
		errx(2, "usage: poll-collect FILE COMMAND...");
	collector = collector_start((struct event_sink){ put, file });
	if (!collector)
		return 2;
	child = fork();
	if (!child) {
		collector_prepare_child(collector);
		execvp(argv[2], argv + 2);
		err(2, "%s", argv[2]);
	}
	if (waitpid(child, &status, 0) != child)
		err(2, "waitpid");
	collector_stop(collector);
	fclose(file);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
