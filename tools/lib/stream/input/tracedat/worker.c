// SPDX-License-Identifier: GPL-2.0
/* Starting, running and stopping the worker. A byte on a socket says that it is the other's turn. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/stream/input/tracedat/worker.h"
#include "tools/lib/util/util.h"

/* Of CPU time, for one batch. */
#define SECONDS_MAX	3

static struct {
	pid_t pid;		/* 0 if none runs */
	int socket;
	struct batch *batch;
	u64 files_known;
} worker;

static _Atomic u64 files_opened;

static bool pass_turn(int socket)
{
	return TEMP_FAILURE_RETRY(send(socket, "", 1, MSG_NOSIGNAL)) == 1;
}

static bool await_turn(int socket)
{
	char byte;

	return TEMP_FAILURE_RETRY(recv(socket, &byte, 1, 0)) == 1;
}

static void quit(void)
{
	_exit(EXIT_FAILURE);
}

/* The program's own handlers must not run here. A blocked SIGSEGV still kills, and the timer does. */
static void ignore_handlers(void)
{
	sigset_t blocked;

	sigfillset(&blocked);
	sigdelset(&blocked, SIGVTALRM);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	atexit(quit);
	prctl(PR_SET_DUMPABLE, 0);
}

static void __attribute__((noreturn)) serve(struct batch *batch, int socket)
{
	ignore_handlers();
	/* Whoever reads the program's output waits until every copy of it is closed. */
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	while (await_turn(socket)) {
		struct source *source = batch->file->input->source;

		setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = SECONDS_MAX }, NULL);
		library_print(batch);
		if (source->error)
			snprintf(batch->error, sizeof(batch->error), "%s", source->error);
		if (!pass_turn(socket))
			break;
	}
	_exit(EXIT_SUCCESS);
}

static void stop(void)
{
	if (!worker.pid)
		return;
	close(worker.socket);
	kill(worker.pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(worker.pid, NULL, 0));
	worker.pid = 0;
}

static bool start(void)
{
	int sockets[2];
	pid_t pid;

	if (!worker.batch) {
		void *shared = mmap(NULL, sizeof(*worker.batch), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

		worker.batch = allocated(shared == MAP_FAILED ? NULL : shared);
		atexit(stop);
	}
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
		return false;
	worker.files_known = files_opened;
	pid = fork();
	if (!pid) {
		close(sockets[0]);
		serve(worker.batch, sockets[1]);
	}
	close(sockets[1]);
	if (pid < 0) {
		close(sockets[0]);
		return false;
	}
	worker.pid = pid;
	worker.socket = sockets[0];
	return true;
}

void worker_note_file(struct tracedat *file)
{
	file->serial = ++files_opened;
}

struct batch *worker_batch(struct tracedat *file)
{
	if (file->serial > worker.files_known)
		stop();
	if (!worker.pid && !start()) {
		source_fail(file->input->source, "cannot print other systems' events: %s",
			    strerror(errno));
		return NULL;
	}
	worker.batch->file = file;
	return worker.batch;
}

/* A worker that went wrong may have written anything, so only what fits is taken. */
static void copy_result(struct batch *result, const struct batch *shared, u32 count)
{
	size_t used = 0;

	for (result->done = 0; result->done < count && result->done < shared->done; result->done++) {
		u32 len = shared->text_lens[result->done];

		if (len != NOT_PRINTED && (len > TEXT_MAX || used + len > sizeof(result->texts)))
			break;
		result->text_lens[result->done] = len;
		used += len == NOT_PRINTED ? 0 : len;
	}
	memcpy(result->texts, shared->texts, used);
}

bool worker_run(struct batch *result)
{
	struct batch *batch = worker.batch;
	struct source *source = batch->file->input->source;
	u32 count = batch->count;
	bool alive;

	batch->done = 0;
	batch->error[0] = '\0';
	alive = pass_turn(worker.socket) && await_turn(worker.socket);
	copy_result(result, batch, count);
	if (!alive || !result->done) {
		stop();
		return false;
	}
	if (batch->error[0])
		source_fail(source, "%.*s", (int)sizeof(batch->error), batch->error);
	return true;
}
