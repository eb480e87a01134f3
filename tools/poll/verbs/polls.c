// SPDX-License-Identifier: GPL-2.0
/*
 * Each sort of poll has the same three parts, so that the usual one is short: the hook,
 * which expects the CQ that its thread polled last; the poll itself, which expects
 * nothing to have changed; and a function for whatever else may have happened.
 */
#include <errno.h>

#include "tools/poll/verbs/polls.h"
#include "tools/poll/verbs/registry.h"

/* A QP's flush is thousands of failures alike, so repeats are only counted. */
static void note_failure(struct poller *poller, enum ibv_wc_status status, u32 qpn, u32 vendor_err)
{
	struct poll_entry entry = { .kind = ENTRY_FAILURE, .code = status, .qpn = qpn };
	struct poll_slot *slot;

	if (!process_attach())
		return;
	slot = slot_of(&poller->poll);
	if (slot && slot->failure.code == status && slot->failure.qpn == qpn) {
		RELEASE(slot->repeats, slot->repeats + 1);
		return;
	}
	entry.failure.time = read_ticks(&process.clock);
	entry.failure.vendor_err = vendor_err;
	entry.failure.repeats = slot ? slot->repeats : 0;
	if (slot && slot_push(slot, &entry, status != IBV_WC_WR_FLUSH_ERR))
		slot->failure = entry;
	else
		__atomic_add_fetch(&process.memory->missed_failures, 1, __ATOMIC_RELAXED);
}

static void note_poll(struct poller *poller, int found)
{
	if (PEEK(poller->cq))
		fieldtrace_poll(&poller->poll, found);
}

/* All that a plain poll can need. Returns @found. */
static noinline int note_completions(struct poller *poller, int found)
{
	if (found >= 0)
		note_poll(poller, found);
	for (const struct ibv_wc *wc = poller->completions; wc < poller->completions + found; wc++)
		if (wc->status != IBV_WC_SUCCESS)
			note_failure(poller, wc->status, wc->qp_num, wc->vendor_err);
	return found;
}

static __always_inline bool all_succeeded(const struct ibv_wc *completions, int found)
{
	do {
		if (unlikely(completions++->status != IBV_WC_SUCCESS))
			return false;
	} while (--found);
	return true;
}

static __always_inline int poll_with(struct poller *poller, struct ibv_cq *cq, int room,
				     struct ibv_wc *completions)
{
	int found;

	poller->completions = completions;
	found = poller->context.poll_cq(cq, room, completions);
	if (found > 0) {
		if (likely(fieldtrace_count_poll(poller->poll.counts, found) &&
			   all_succeeded(poller->completions, found)))
			return found;
	} else if (likely(!found && fieldtrace_count_poll(poller->poll.counts, 0))) {
		return found;
	}
	return note_completions(poller, found);
}

static noinline int poll_another(struct ibv_cq *cq, int room, struct ibv_wc *completions)
{
	return poll_with(registry_find_poller(cq), cq, room, completions);
}

int hooked_poll_cq(struct ibv_cq *cq, int room, struct ibv_wc *completions)
{
	struct poller *poller = recent_poller;

	if (unlikely(PEEK(poller->cq) != cq))
		return poll_another(cq, room, completions);
	return poll_with(poller, cq, room, completions);
}

int hooked_req_notify_cq(struct ibv_cq *cq, int solicited_only)
{
	struct poller *poller = registry_find_poller(cq);

	if (PEEK(poller->cq))
		spans_arm(&poller->poll);
	return poller->context.req_notify_cq(cq, solicited_only);
}

static void check_status(struct poller *poller, struct ibv_cq_ex *cq)
{
	if (unlikely(cq->status != IBV_WC_SUCCESS))
		note_failure(poller, cq->status, cq->read_qp_num ? ibv_wc_read_qp_num(cq) : 0,
			     cq->read_vendor_err ? ibv_wc_read_vendor_err(cq) : 0);
}

/* All that an extended poll can need. Returns @error. */
static noinline int note_start(struct poller *poller, int error)
{
	if (!error || error == ENOENT)
		note_poll(poller, !error);
	if (!error)
		check_status(poller, poller->started);
	return error;
}

static __always_inline int start_with(struct poller *poller, struct ibv_cq_ex *cq,
				      struct ibv_poll_cq_attr *attr)
{
	int error;

	poller->started = cq;
	error = poller->extended.start_poll(cq, attr);
	if (error == ENOENT) {
		if (likely(fieldtrace_count_poll(poller->poll.counts, 0)))
			return error;
	} else if (likely(!error && fieldtrace_count_poll(poller->poll.counts, 1) &&
			  poller->started->status == IBV_WC_SUCCESS)) {
		return error;
	}
	return note_start(poller, error);
}

static noinline int start_another(struct ibv_cq_ex *cq, struct ibv_poll_cq_attr *attr)
{
	return start_with(registry_find_poller(ibv_cq_ex_to_cq(cq)), cq, attr);
}

int hooked_start_poll(struct ibv_cq_ex *cq, struct ibv_poll_cq_attr *attr)
{
	struct poller *poller = recent_poller;

	if (unlikely(PEEK(poller->cq) != ibv_cq_ex_to_cq(cq)))
		return start_another(cq, attr);
	return start_with(poller, cq, attr);
}

/* Coming to the end of a batch is not an empty poll. */
int hooked_next_poll(struct ibv_cq_ex *cq)
{
	struct poller *poller = recent_poller;
	int error;

	if (unlikely(PEEK(poller->cq) != ibv_cq_ex_to_cq(cq)))
		poller = registry_find_poller(ibv_cq_ex_to_cq(cq));
	error = poller->extended.next_poll(cq);
	if (!error)
		check_status(poller, cq);
	return error;
}
