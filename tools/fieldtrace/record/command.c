// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/fieldtrace/record/command.h"
#include "tools/fieldtrace/session/process.h"
#include "tools/lib/util/util.h"

/* As in the shell. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL = 128 };

/* If exec succeeds, it closes @report with nothing written. */
static void __attribute__((noreturn)) become(char **argv, int report)
{
	int error;

	process_restore();
	execvp(argv[0], argv);
	error = errno;
	_exit(write(report, &error, sizeof(error)) > 0 && error == ENOENT ? EXIT_NOT_FOUND :
									    EXIT_CANNOT_RUN);
}

static bool reap(struct child *child, int options)
{
	int status;

	if (!child->pid || waitpid(child->pid, &status, options) != child->pid)
		return false;
	child->pid = 0;
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status);
	return true;
}

bool child_start(struct child *child, char **argv, const struct collector *collector)
{
	int report[2], error = 0;
	pid_t pid = pipe2(report, O_CLOEXEC) ? -1 : fork();

	if (pid < 0) {
		warn("cannot run %s", argv[0]);
		child->status = EXIT_CANNOT_RUN;
		return false;
	}
	if (!pid && collector)
		collector_prepare_child(collector);
	if (!pid)
		become(argv, report[1]);
	child->pid = pid;
	close(report[1]);
	if (read(report[0], &error, sizeof(error)) > 0) {
		warnx("cannot run %s: %s", argv[0], strerror(error));
		reap(child, 0);
	}
	close(report[0]);
	return !error;
}

bool child_ended(struct child *child)
{
	return reap(child, WNOHANG);
}

void child_wait(struct child *child, int signal_fd)
{
	struct pollfd signals = { .fd = signal_fd, .events = POLLIN };

	while (child->pid && !child_ended(child)) {
		poll(&signals, 1, -1);
		if (process_told_to_stop(signal_fd))
			return;
	}
}
