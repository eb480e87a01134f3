// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hfi_trace/poll/rule.h"
#include "tools/fieldtrace/polls/follower.h"
#include "tools/fieldtrace/polls/preload.h"
#include "tools/lib/record/record.h"
#include "tools/lib/util/util.h"

/* A ring holds the long spans of about twice this time. */
#define SWEEP_NS	5000000

/* A slot that has been parked for this long is freed. */
#define PARKED_NS	100000000

struct collector {
	struct event_sink sink;
	int fd;
	struct poll_memory *memory;
	char *preload;			/* the hooks' path, or NULL */
	struct ticks ticks;
	pthread_t thread;
	bool stopping;

	u64 now, last_sweep;		/* in ticks */
	u64 missed_told;
	bool any_queue;
	struct follower followers[POLL_SLOTS];
};

/* Sealed, so that no program can shrink it and fault the others, or us. */
static bool make_memory(struct collector *collector)
{
	const size_t size = sizeof(*collector->memory);

	collector->fd = memfd_create(POLLS_MEMORY_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (collector->fd < 0 || ftruncate(collector->fd, size) ||
	    fcntl(collector->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL))
		return false;
	collector->memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, collector->fd, 0);
	if (collector->memory == MAP_FAILED)
		return false;
	collector->memory->layout = POLLS_LAYOUT;
	collector->memory->clock = collector->ticks.clock;
	return true;
}

static bool is_alive(const struct collector *collector, u32 life)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = life, .l_len = 1 };

	return fcntl(collector->fd, F_OFD_GETLK, &lock) || lock.l_type != F_UNLCK;
}

static void free_slot(struct collector *collector, u32 index)
{
	memset(&collector->memory->slots[index], 0, offsetof(struct poll_slot, entries));
	RELEASE(collector->memory->owners[index], 0);
}

/* Takes a slot that has long been parked away from its program. False if that came first. */
static bool take_back(struct collector *collector, u32 index, u64 owner)
{
	u64 parked = PEEK(collector->memory->slots[index].parked);

	return ticks_to_ns(&collector->ticks, ft_span_length(parked, collector->now)) >= PARKED_NS &&
	       owner_change(&collector->memory->owners[index], owner, owner_in(owner, SLOT_CLAIMED));
}

static void sweep_slot(struct collector *collector, u32 index, bool last_sweep)
{
	struct follower *follower = &collector->followers[index];
	struct poll_slot *slot = &collector->memory->slots[index];
	bool alive = is_alive(collector, owner_life(PEEK(collector->memory->owners[index])));
	/* Read again: if its process has ended, this is the last that it wrote. */
	u64 owner = ACQUIRE(collector->memory->owners[index]);
	bool parked = owner_state(owner) == SLOT_PARKED, ended;
	u64 until;

	if (owner_state(owner) == SLOT_CLAIMED) {
		if (!alive)
			free_slot(collector, index);
		return;
	}
	if (!follower->slot)
		follower_start(follower, slot, &collector->ticks, &collector->sink);
	collector->any_queue = true;

	ended = !alive || (parked && take_back(collector, index, owner));
	if (parked)
		until = PEEK(slot->parked);
	else if (alive)
		until = collector->now;
	else
		until = slot->first + ft_span_length(slot->first, collector->last_sweep);
	if (ended || last_sweep)
		follower_finish(follower, until);
	else
		follower_sweep(follower, until);
	if (ended)
		free_slot(collector, index);
}

static void tell_missed(struct collector *collector)
{
	u64 missed = PEEK(collector->memory->missed_polls);
	struct ft_poll_overflow_rec rec = { .missed = missed - collector->missed_told };

	if (rec.missed)
		collector->sink.put(collector->sink.context,
				    &(struct ft_event){ .type = &ft_type_poll_overflow, .rec = &rec });
	collector->missed_told = missed;
}

static void sweep(struct collector *collector, bool last)
{
	collector->last_sweep = collector->now;
	collector->now = ticks_update(&collector->ticks);
	if (!PEEK(collector->memory->lives))
		return;
	for (u32 index = 0; index < POLL_SLOTS; index++)
		if (PEEK(collector->memory->owners[index]))
			sweep_slot(collector, index, last);
	tell_missed(collector);
}

static void *keep_sweeping(void *context)
{
	struct collector *collector = context;

	while (!PEEK(collector->stopping)) {
		sweep(collector, false);
		nanosleep(&(struct timespec){ .tv_nsec = SWEEP_NS }, NULL);
	}
	return NULL;
}

/* The thread blocks every signal, so that they reach the caller as they did before. */
static bool start_thread(struct collector *collector)
{
	sigset_t all, before;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(&collector->thread, NULL, keep_sweeping, collector);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = error;
	return !error;
}

static void release(struct collector *collector)
{
	if (collector->memory != MAP_FAILED)
		munmap(collector->memory, sizeof(*collector->memory));
	if (collector->fd >= 0)
		close(collector->fd);
	free(collector->preload);
	free(collector);
}

struct collector *collector_start(struct event_sink sink)
{
	struct collector *collector = xcalloc(1, sizeof(*collector));

	collector->sink = sink;
	collector->memory = MAP_FAILED;
	ticks_init(&collector->ticks);
	if (!make_memory(collector) || !start_thread(collector)) {
		warn("cannot record the program's own polls");
		release(collector);
		return NULL;
	}
	collector->preload = preload_find();
	return collector;
}

void collector_prepare_child(const struct collector *collector)
{
	/* A copy that exec() leaves open, away from the numbers that scripts use. */
	int inherited = fcntl(collector->fd, F_DUPFD, collector->fd + 100);
	char *place = xasprintf("%d:%d:%d", inherited, getppid(), collector->fd);

	setenv(POLLS_VARIABLE, place, true);
	free(place);
	if (collector->preload)
		preload_add(collector->preload);
}

void collector_stop(struct collector *collector)
{
	const struct poll_memory *memory;

	if (!collector)
		return;
	memory = collector->memory;
	POKE(collector->stopping, true);
	pthread_join(collector->thread, NULL);
	sweep(collector, true);
	if (PEEK(memory->other_layouts))
		warnx("a program has another release's libfieldtrace-poll, so its polls were not recorded");
	else if (!collector->any_queue)
		warnx("no polls were seen in user space; a loop of a program's own, or a static DPDK, needs libfieldtrace-poll");
	if (PEEK(memory->missed_failures))
		warnx("%llu failed completions came too fast to be recorded", PEEK(memory->missed_failures));
	release(collector);
}
