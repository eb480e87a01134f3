// SPDX-License-Identifier: GPL-2.0
/*
 * usage: poll-loops SCENE
 *
 * Loops that call libfieldtrace-poll as a program would, and print their own tallies.
 */
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <fieldtrace/poll.h>

#include "tools/testing/programs/tally.h"

#define THREADS	4

struct loop {
	struct fieldtrace_queue state;
	struct tally tally;
};

static void start(struct loop *loop, const char *dev, unsigned int queue)
{
	fieldtrace_poll_init(&loop->state, dev, queue);
	loop->tally = (struct tally){};
}

static void poll_once(struct loop *loop, int work)
{
	errno = EDOM;
	fieldtrace_poll(&loop->state, work);
	if (errno != EDOM)
		errx(1, "a poll changed errno");
	tally_poll(&loop->tally, work);
}

static void print(const struct loop *loop)
{
	tally_print(&loop->tally, loop->state.dev, loop->state.queue);
}

static void stop(struct loop *loop)
{
	fieldtrace_poll_stop(&loop->state);
	loop->tally.idle = false;
}

/* Runs of every length up to 600, of empty polls and of productive ones. */
static void mix(struct loop *loop, unsigned int runs)
{
	for (unsigned int run = 0; run < runs; run++)
		for (unsigned int left = 1 + run * 7919 % (run % 50 ? 3 : 600); left; left--)
			poll_once(loop, run % 2 ? 32 : 0);
}

static void idle_for(struct loop *loop, uint64_t ns)
{
	uint64_t began = now_ns();

	do
		poll_once(loop, 0);
	while (now_ns() - began < ns);
}

static void flutter(void)
{
	struct loop loop;

	start(&loop, "flutter", 7);
	mix(&loop, 400000);
	stop(&loop);
	print(&loop);
}

/* Each span's start and end lie between two readings of the program's own clock. */
static void timed(void)
{
	struct loop loop;

	start(&loop, "timed", 0);
	for (int i = 1; i <= 6; i++) {
		unsigned long long times[4];

		times[0] = now_ns();
		poll_once(&loop, 0);
		times[1] = now_ns();
		idle_for(&loop, i * MS);
		times[2] = now_ns();
		i % 2 ? poll_once(&loop, 1) : stop(&loop);
		times[3] = now_ns();
		dprintf(STDOUT_FILENO, "span %llu %llu %llu %llu\n", times[0], times[1], times[2], times[3]);
		/* Once for long enough that the queue's slot is freed. */
		usleep(i == 4 ? 250000 : 2000);
	}
	print(&loop);
}

/* The recorder is stopped meanwhile, so the ring fills. */
static void unswept(void)
{
	struct loop loop;

	start(&loop, "unswept", 0);
	kill(getppid(), SIGSTOP);
	for (int i = 0; i < 400; i++) {
		poll_once(&loop, 0);
		idle_for(&loop, MS / 5);
		poll_once(&loop, 1);
	}
	kill(getppid(), SIGCONT);
	print(&loop);
}

static void killed(void)
{
	struct loop loop;

	start(&loop, "killed", 0);
	poll_once(&loop, 0);
	idle_for(&loop, 30 * MS);
	print(&loop);
	raise(SIGKILL);
}

/* From its second poll on, any system call but exit kills it. */
static void sealed(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	struct sock_fprog only_exit = { sizeof(rules) / sizeof(*rules), rules };
	struct loop loop;

	start(&loop, "sealed", 0);
	poll_once(&loop, 1);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &only_exit))
		err(1, "seccomp");
	mix(&loop, 400000);
	stop(&loop);
	syscall(SYS_exit_group, 0);
}

static void *thread_main(void *number)
{
	struct loop loop;

	pthread_setname_np(pthread_self(), "spinner");
	start(&loop, "threads", (uintptr_t)number / 2);
	mix(&loop, 20000);
	stop(&loop);
	print(&loop);
	return NULL;
}

static void threads(void)
{
	pthread_t ids[THREADS];

	for (uintptr_t i = 0; i < THREADS; i++)
		pthread_create(&ids[i], NULL, thread_main, (void *)i);
	for (int i = 0; i < THREADS; i++)
		pthread_join(ids[i], NULL);
}

/* Parent, child and grandchild each go on with the queue that was in a span at the fork. */
static void forks(void)
{
	struct loop loop;
	int status = 0;

	start(&loop, "forks", 0);
	for (int depth = 0; depth < 3; depth++) {
		mix(&loop, 1001);
		if (depth == 2 || fork())
			break;
		loop.tally = (struct tally){};
	}
	mix(&loop, 3001);
	print(&loop);
	wait(&status);
	exit(status != 0);
}

/* It leaves a span open, and the next program in the process finds no descriptor. */
static void execs(void)
{
	struct loop loop;

	start(&loop, "execs", 0);
	mix(&loop, 1001);
	print(&loop);
	closefrom(3);
	execl("/proc/self/exe", "poll-loops", "flutter", NULL);
	err(1, "exec");
}

/* Far more queues than there are slots, a few at a time. */
static void remade(void)
{
	struct tally sums[3] = {};

	for (unsigned int i = 0; i < 30000; i++) {
		struct loop *loop = malloc(sizeof(*loop));
		char *dev = strdup("remade");

		start(loop, dev, i % 3);
		mix(loop, 3);
		stop(loop);
		sums[i % 3].polls += loop->tally.polls;
		sums[i % 3].spans += loop->tally.spans;
		free(dev);
		free(loop);
	}
	for (unsigned int queue = 0; queue < 3; queue++)
		tally_print(&sums[queue], "remade", queue);
}

/* More at once than there are slots. */
static void crowd(void)
{
	static struct loop loops[4100];

	for (unsigned int i = 0; i < sizeof(loops) / sizeof(*loops); i++) {
		start(&loops[i], "crowd", i);
		poll_once(&loops[i], 0);
		poll_once(&loops[i], 0);
	}
}

/* A stray pointer writes over its queue's slot, again and again. */
static void scribbles(void)
{
	struct loop loop;

	start(&loop, "scribbles", 0);
	poll_once(&loop, 0);
	for (int round = 0; round < 40; round++) {
		for (int i = 0; i < 4096; i++)
			((unsigned char *)loop.state.counts)[i] = random() % 3 ? 0 : random();
		usleep(2000);
	}
}

static const struct scene {
	const char *name;
	void (*play)(void);
} scenes[] = {
	{ "flutter", flutter }, { "timed", timed }, { "unswept", unswept }, { "killed", killed },
	{ "sealed", sealed }, { "threads", threads }, { "forks", forks }, { "execs", execs },
	{ "remade", remade }, { "crowd", crowd }, { "scribbles", scribbles }, {}
};

int main(int argc, char **argv)
{
	const struct scene *scene = scenes;

	while (argc == 2 && scene->name && strcmp(scene->name, argv[1]))
		scene++;
	if (argc != 2 || !scene->name)
		errx(2, "usage: poll-loops SCENE");
	scene->play();
	return 0;
}
