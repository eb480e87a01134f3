// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/poll/process.h"

struct process process;

static enum { UNTRIED, ATTACHED, ALONE } link_state;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread u32 thread;

/* The descriptor may be something else by now, which it could harm even to open. */
static int open_memory(const char *holder, const char *fd)
{
	static const char expected[] = "/memfd:" POLLS_MEMORY_NAME " (deleted)";
	char path[64], target[sizeof(expected)];

	snprintf(path, sizeof(path), "/proc/%s/fd/%s", holder, fd);
	if (readlink(path, target, sizeof(target)) != sizeof(expected) - 1 ||
	    memcmp(target, expected, sizeof(expected) - 1) != 0)
		return -1;
	return open(path, O_RDWR | O_CLOEXEC);
}

/* Launchers often close what they inherit. The recorder's own copy then serves, for root. */
static int find_memory(void)
{
	char inherited[12], recorder[12], original[12];
	int fd;

	if (sscanf(secure_getenv(POLLS_VARIABLE) ?: "", "%11[-0-9]:%11[0-9]:%11[0-9]",
		   inherited, recorder, original) != 3)
		return -1;
	fd = open_memory("self", inherited);
	return fd >= 0 ? fd : open_memory(recorder, original);
}

/* The lock is the open file's, which the mapping keeps open: closing descriptors does not drop it. */
static bool begin_life(struct poll_memory *memory, int fd)
{
	struct flock alive = { .l_type = F_RDLCK, .l_len = 1 };

	if (memory->layout != POLLS_LAYOUT) {
		__atomic_add_fetch(&memory->other_layouts, 1, __ATOMIC_RELAXED);
		return false;
	}
	process.life = __atomic_add_fetch(&memory->lives, 1, __ATOMIC_RELAXED);
	alive.l_start = process.life;
	return !fcntl(fd, F_OFD_SETLK, &alive);
}

static bool map_memory(int fd)
{
	struct poll_memory *memory = mmap(NULL, sizeof(*memory), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (memory == MAP_FAILED)
		return false;
	if (!begin_life(memory, fd)) {
		munmap(memory, sizeof(*memory));
		return false;
	}
	/* It must not use up a program's allowance of locked memory, nor fill its core dumps. */
	munlock(memory, sizeof(*memory));
	madvise(memory, sizeof(*memory), MADV_DONTDUMP);
	process.memory = memory;
	process.clock = memory->clock;
	process.pid = getpid();
	return true;
}

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void in_parent(void)
{
	pthread_mutex_unlock(&lock);
}

/* The child's queues still point at its parent's slots, and we have no list of those queues. */
static void in_child(void)
{
	if (link_state == ATTACHED) {
		int saved = errno;

		(void)mmap(process.memory, sizeof(*process.memory), PROT_READ,
			   MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		link_state = UNTRIED;
		errno = saved;
	}
	thread = 0;
	pthread_mutex_unlock(&lock);
}

/* At load, so that the handlers of code that calls us with its own lock held come after these. */
static __attribute__((constructor(101))) void follow_forks(void)
{
	if (pthread_atfork(before_fork, in_parent, in_child))
		link_state = ALONE;
}

static void try_to_attach(void)
{
	int saved = errno, cancel;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
	pthread_mutex_lock(&lock);
	if (link_state == UNTRIED) {
		int fd = find_memory();

		RELEASE(link_state, fd >= 0 && map_memory(fd) ? ATTACHED : ALONE);
		if (fd >= 0)
			close(fd);
	}
	pthread_mutex_unlock(&lock);
	pthread_setcancelstate(cancel, NULL);
	errno = saved;
}

bool process_attach(void)
{
	if (unlikely(ACQUIRE(link_state) == UNTRIED))
		try_to_attach();
	return ACQUIRE(link_state) == ATTACHED;
}

u32 process_thread(void)
{
	if (unlikely(!thread))
		thread = syscall(SYS_gettid);
	return thread;
}
