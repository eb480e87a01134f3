/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the hooks know of a program's contexts and completion queues.
 *
 * Any thread may poll any CQ, and several may at once. So each thread has its own
 * poller for each CQ that it polls, and finds it with no lock. A lock is taken only
 * when a context, a CQ or a poller comes or goes.
 */
#ifndef FIELDTRACE_POLL_VERBS_REGISTRY_H
#define FIELDTRACE_POLL_VERBS_REGISTRY_H

#include <infiniband/verbs.h>

#include "tools/poll/spans.h"

/* The provider's own calls, whose places ours have taken. */
struct context_calls {
	int (*poll_cq)(struct ibv_cq *cq, int room, struct ibv_wc *completions);
	int (*req_notify_cq)(struct ibv_cq *cq, int solicited_only);
	struct ibv_cq_ex *(*create_cq_ex)(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr);
};

struct extended_calls {
	int (*start_poll)(struct ibv_cq_ex *cq, struct ibv_poll_cq_attr *attr);
	int (*next_poll)(struct ibv_cq_ex *cq);
};

/* One thread's polling of one CQ. */
struct poller {
	struct ibv_cq *cq;		/* NULL once that is destroyed */
	struct context_calls context;
	struct extended_calls extended;
	struct fieldtrace_queue poll;
	/* An argument of the poll that is being made. Here it takes no register across the call. */
	union {
		struct ibv_wc *completions;
		struct ibv_cq_ex *started;
	};
	struct known_cq *known;
	struct poller *next_of_thread, *next_of_cq;
};

/* The poller that this thread used last. Never NULL. A preload's TLS is always static. */
extern __thread struct poller *recent_poller __attribute__((tls_model("initial-exec")));

/* The place for @context's calls, made if need be; NULL if memory has run out. */
struct context_calls *registry_context(const struct ibv_context *context);

/* Notes an extended CQ's calls. False if memory has run out. */
bool registry_add_extended(struct ibv_cq_ex *cq);

/* Ends all polling of @cq, which is being destroyed. */
void registry_remove(const struct ibv_cq *cq);

/*
 * This thread's poller for @cq, whose context must be known; it becomes recent_poller.
 * If memory has run out, it is one that has the calls and no CQ, and must record nothing.
 */
struct poller *registry_find_poller(struct ibv_cq *cq);

#endif
