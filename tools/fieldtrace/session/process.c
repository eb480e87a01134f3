// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "tools/fieldtrace/session/process.h"
#include "tools/lib/util/util.h"

static sigset_t old_mask;
static struct rlimit old_files;

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

int process_prepare(void)
{
	/* SIGPIPE and SIGXFSZ come with a write that fails, and that is what gets reported. */
	static const int signals[] = {
		SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ, SIGCHLD,
	};
	sigset_t mask;
	int fd;

	sigemptyset(&mask);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&mask, signals[i]);
	/* A blocked signal is kept even if it is ignored, which would defeat nohup. */
	if (!is_ignored(SIGHUP))
		sigaddset(&mask, SIGHUP);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &mask, &old_mask);
	fd = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);
	if (fd < 0 || getrlimit(RLIMIT_NOFILE, &old_files))
		err(EXIT_FAILURE, "cannot take over signals");
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ old_files.rlim_max, old_files.rlim_max });
	return fd;
}

void process_restore(void)
{
	setrlimit(RLIMIT_NOFILE, &old_files);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
}

bool process_told_to_stop(int signal_fd)
{
	struct signalfd_siginfo info;
	bool stop = false;

	while (read(signal_fd, &info, sizeof(info)) == sizeof(info))
		stop |= info.ssi_signo != SIGCHLD;
	return stop;
}
