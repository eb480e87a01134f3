// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "tools/lib/util/interrupt.h"

/* timeout(1) sends one signal twice, to its child and to the group. No finger is as quick. */
#define ECHO_MS	20

static const char *_Atomic unfinished;
static atomic_bool deferred;
static atomic_llong noted_ms;
static int wake_fd = -1;

static s64 now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void remove_unfinished(void)
{
	const char *path = unfinished;

	if (path)
		unlink(path);
}

static void on_signal(int number)
{
	int error = errno;

	if (number == SIGINT && deferred && !noted_ms) {
		noted_ms = now_ms();
		eventfd_write(wake_fd, 1);
	} else if (number != SIGINT || !noted_ms || interrupt_age_ms() >= ECHO_MS) {
		remove_unfinished();
		signal(number, SIG_DFL);
		raise(number);
	}
	errno = error;
}

/* A program that handles a signal itself keeps it. */
static void catch(int number)
{
	struct sigaction action;

	if (sigaction(number, NULL, &action) || action.sa_handler != SIG_DFL)
		return;
	action = (struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART };
	sigaction(number, &action, NULL);
}

void interrupt_remove(const char *path)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE };
	static bool watching;

	unfinished = path;
	if (watching)
		return;
	watching = true;
	atexit(remove_unfinished);
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		catch(fatal[i]);
}

void interrupt_defer(bool defer)
{
	if (defer && wake_fd < 0) {
		wake_fd = eventfd(0, EFD_CLOEXEC);
		catch(SIGINT);
	}
	deferred = defer && wake_fd >= 0;
}

int interrupt_fd(void)
{
	return wake_fd;
}

s64 interrupt_age_ms(void)
{
	s64 noted = noted_ms;

	return noted ? now_ms() - noted : -1;
}
