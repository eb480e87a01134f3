// SPDX-License-Identifier: GPL-2.0
/* Running modprobe and trace-cmd. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/fieldtrace/session/parts.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

static char *first_words(int fd, const char *program)
{
	char said[512] = "";

	if (pread(fd, said, sizeof(said) - 1, 0) <= 0)
		return xasprintf("%s failed", program);
	return printable(said, strcspn(said, "\n"));
}

char *helper_run(const char *const *argv)
{
	int said = memfd_create("said", MFD_CLOEXEC), status, error;
	posix_spawn_file_actions_t actions;
	char *problem = NULL;
	pid_t child;

	if (said < 0)
		err(EXIT_FAILURE, "cannot run %s", argv[0]);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, said, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, said, STDERR_FILENO);
	error = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error)
		problem = xasprintf("cannot run %s: %s", argv[0], strerror(error));
	else if (waitpid(child, &status, 0) != child || status)
		problem = first_words(said, argv[0]);
	close(said);
	return problem;
}
