// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "tools/poll/verbs/registry.h"

#define BUCKET_BITS	10
#define BUCKETS		(1 << BUCKET_BITS)

/* It is kept after its context is closed, for the next one at that address. */
struct context {
	struct context *next;
	const struct ibv_context *context;
	struct context_calls calls;
};

/* The next CQ takes over a destroyed one's, so a process's CQs have small numbers of their own. */
struct known_cq {
	struct known_cq *next;
	const struct ibv_cq *cq;
	u32 number;
	struct extended_calls extended;
	struct poller *pollers;
};

/* A thread's pollers. Only that thread reads or changes its lists. */
struct thread {
	struct poller *buckets[BUCKETS];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct context *contexts;
static struct known_cq *cqs[BUCKETS], *spare_cqs;
static u32 cq_count;
static pthread_key_t thread_key;
static bool has_thread_key;

static struct poller no_poller;
__thread struct poller *recent_poller __attribute__((tls_model("initial-exec"))) = &no_poller;
static __thread struct thread *this_thread __attribute__((tls_model("initial-exec")));

static void take_lock(void)
{
	pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
	pthread_mutex_unlock(&lock);
}

static unsigned int bucket_of(const struct ibv_cq *cq)
{
	/* Fibonacci hashing: the top bits of a product with 2^32 over the golden ratio. */
	return (u32)(uintptr_t)cq * 0x9e3779b9U >> (32 - BUCKET_BITS);
}

static struct context *find_context(const struct ibv_context *wanted)
{
	struct context *context = contexts;

	while (context && context->context != wanted)
		context = context->next;
	return context;
}

struct context_calls *registry_context(const struct ibv_context *wanted)
{
	struct context *context;

	take_lock();
	context = find_context(wanted);
	if (!context) {
		context = malloc(sizeof(*context));
		if (context) {
			*context = (struct context){ .next = contexts, .context = wanted };
			contexts = context;
		}
	}
	drop_lock();
	return context ? &context->calls : NULL;
}

/* The link that points at @cq's entry, or at NULL. */
static struct known_cq **link_to(const struct ibv_cq *cq)
{
	struct known_cq **link = &cqs[bucket_of(cq)];

	while (*link && (*link)->cq != cq)
		link = &(*link)->next;
	return link;
}

/* Adds it if need be. NULL if memory has run out. */
static struct known_cq *know(const struct ibv_cq *cq)
{
	struct known_cq **link = link_to(cq), *known = spare_cqs;

	if (*link)
		return *link;
	if (known) {
		spare_cqs = known->next;
	} else {
		known = malloc(sizeof(*known));
		if (!known)
			return NULL;
		known->number = cq_count++;
	}
	*known = (struct known_cq){ .cq = cq, .number = known->number };
	*link = known;
	return known;
}

bool registry_add_extended(struct ibv_cq_ex *cq)
{
	struct known_cq *known;

	take_lock();
	known = know(ibv_cq_ex_to_cq(cq));
	if (known)
		known->extended = (struct extended_calls){ cq->start_poll, cq->next_poll };
	drop_lock();
	return known;
}

void registry_remove(const struct ibv_cq *cq)
{
	struct known_cq **link, *known;

	take_lock();
	link = link_to(cq);
	known = *link;
	if (known) {
		for (struct poller *poller = known->pollers; poller; poller = poller->next_of_cq) {
			slot_park(&poller->poll);
			POKE(poller->cq, NULL);
		}
		*link = known->next;
		known->next = spare_cqs;
		spare_cqs = known;
	}
	drop_lock();
}

static void leave_cq(struct poller *poller)
{
	struct poller **link = &poller->known->pollers;

	while (*link != poller)
		link = &(*link)->next_of_cq;
	*link = poller->next_of_cq;
	slot_park(&poller->poll);
}

static void end_thread(void *ending)
{
	struct thread *thread = ending;

	take_lock();
	for (unsigned int bucket = 0; bucket < BUCKETS; bucket++) {
		for (struct poller *poller = thread->buckets[bucket], *next; poller; poller = next) {
			next = poller->next_of_thread;
			if (poller->cq)
				leave_cq(poller);
			free(poller);
		}
	}
	drop_lock();
	recent_poller = &no_poller;
	this_thread = NULL;
	free(thread);
}

/* After process.c's, so that the two locks are taken in the same order here as elsewhere. */
static __attribute__((constructor)) void follow_forks(void)
{
	pthread_atfork(take_lock, drop_lock, drop_lock);
}

static bool begin_thread(void)
{
	if (!has_thread_key)
		has_thread_key = !pthread_key_create(&thread_key, end_thread);
	if (!this_thread && has_thread_key) {
		this_thread = calloc(1, sizeof(*this_thread));
		pthread_setspecific(thread_key, this_thread);
	}
	return this_thread;
}

/* The one in @cq's bucket whose CQ is @wanted, or NULL. */
static struct poller *find_in_bucket(const struct ibv_cq *cq, const struct ibv_cq *wanted)
{
	struct poller *poller = this_thread ? this_thread->buckets[bucket_of(cq)] : NULL;

	while (poller && PEEK(poller->cq) != wanted)
		poller = poller->next_of_thread;
	return poller;
}

/* One whose CQ was destroyed, or a new one, in this thread's bucket for @cq; or NULL. */
static struct poller *unused_poller(const struct ibv_cq *cq)
{
	struct poller *poller = find_in_bucket(cq, NULL);

	if (poller || !begin_thread())
		return poller;
	poller = calloc(1, sizeof(*poller));
	if (poller) {
		poller->next_of_thread = this_thread->buckets[bucket_of(cq)];
		this_thread->buckets[bucket_of(cq)] = poller;
	}
	return poller;
}

static noinline struct poller *add_poller(struct ibv_cq *cq)
{
	static __thread struct poller unrecorded;
	struct poller *poller;
	struct known_cq *known;
	int saved = errno;

	take_lock();
	known = know(cq);
	poller = known ? unused_poller(cq) : NULL;
	if (poller) {
		spans_init(&poller->poll, FT_POLL_VERBS, cq->context->device->name, known->number);
		poller->cq = cq;
		poller->known = known;
		poller->next_of_cq = known->pollers;
		known->pollers = poller;
	} else {
		poller = &unrecorded;
		slot_forget(&poller->poll);
	}
	poller->context = find_context(cq->context)->calls;
	if (known)
		poller->extended = known->extended;
	drop_lock();
	errno = saved;
	return poller;
}

struct poller *registry_find_poller(struct ibv_cq *cq)
{
	recent_poller = find_in_bucket(cq, cq) ?: add_poller(cq);
	return recent_poller;
}
