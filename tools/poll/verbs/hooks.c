// SPDX-License-Identifier: GPL-2.0
/*
 * Where the preload meets a verbs program.
 *
 * ibv_poll_cq() and its kin are inline, and call through pointers in the context or
 * the extended CQ, so we replace those pointers. To learn of contexts and CQs, we take
 * the place of functions that every provider calls in libibverbs. The loader binds a
 * provider's calls to a preload however the program came by libibverbs, whereas a
 * function that it finds with dlsym(), as NCCL does, is never ours.
 */
#include <errno.h>

#include "tools/poll/interpose.h"
#include "tools/poll/verbs/provider.h"
#include "tools/poll/verbs/registry.h"

#define noinline	__attribute__((__noinline__))

/* A QP's flush is thousands of failures alike, so repeats are only counted. */
static void note_failure(struct poller *poller, enum ibv_wc_status status, u32 qpn, u32 vendor_err)
{
	struct poll_entry entry = { .kind = ENTRY_FAILURE, .code = status, .qpn = qpn };
	struct poll_slot *slot;

	if (!poller->poll.counts)
		return;
	slot = slot_of(&poller->poll);
	if (slot && slot->failure.code == status && slot->failure.qpn == qpn) {
		RELEASE(slot->repeats, slot->repeats + 1);
		return;
	}
	entry.failure.vendor_err = vendor_err;
	entry.failure.repeats = slot ? slot->repeats : 0;
	if (slot && slot_push(slot, &entry, status != IBV_WC_WR_FLUSH_ERR))
		slot->failure = entry;
	else
		__atomic_add_fetch(&process.memory->missed_failures, 1, __ATOMIC_RELAXED);
}

static noinline int note_completions(struct poller *poller, const struct ibv_wc *completions, int found)
{
	if (found >= 0)
		fieldtrace_poll(&poller->poll, found);
	for (const struct ibv_wc *wc = completions; wc < completions + found; wc++)
		if (unlikely(wc->status != IBV_WC_SUCCESS))
			note_failure(poller, wc->status, wc->qp_num, wc->vendor_err);
	return found;
}

static int poll_cq(struct ibv_cq *cq, int room, struct ibv_wc *completions)
{
	struct poller *poller = poller_of(cq);
	int found = poller->context.poll_cq(cq, room, completions);

	if (found)
		return note_completions(poller, completions, found);
	fieldtrace_poll(&poller->poll, 0);
	return 0;
}

static int req_notify_cq(struct ibv_cq *cq, int solicited_only)
{
	struct poller *poller = poller_of(cq);

	spans_arm(&poller->poll);
	return poller->context.req_notify_cq(cq, solicited_only);
}

static noinline void note_extended_failure(struct poller *poller, struct ibv_cq_ex *cq)
{
	note_failure(poller, cq->status, cq->read_qp_num ? ibv_wc_read_qp_num(cq) : 0,
		     cq->read_vendor_err ? ibv_wc_read_vendor_err(cq) : 0);
}

static int start_poll(struct ibv_cq_ex *cq, struct ibv_poll_cq_attr *attr)
{
	struct poller *poller = poller_of(ibv_cq_ex_to_cq(cq));
	int error = poller->extended.start_poll(cq, attr);

	if (error == ENOENT) {
		fieldtrace_poll(&poller->poll, 0);
	} else if (!error) {
		fieldtrace_poll(&poller->poll, 1);
		if (unlikely(cq->status != IBV_WC_SUCCESS))
			note_extended_failure(poller, cq);
	}
	return error;
}

/* Coming to the end of a batch is not an empty poll. */
static int next_poll(struct ibv_cq_ex *cq)
{
	struct poller *poller = poller_of(ibv_cq_ex_to_cq(cq));
	int error = poller->extended.next_poll(cq);

	if (!error && unlikely(cq->status != IBV_WC_SUCCESS))
		note_extended_failure(poller, cq);
	return error;
}

static struct ibv_cq_ex *create_cq_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr)
{
	const struct context_calls *calls = registry_context(context);
	struct ibv_cq_init_attr_ex with_qpn = *attr;
	struct ibv_cq_ex *cq;

	/* A completion's QP can be read only if this was asked for. */
	with_qpn.wc_flags |= IBV_WC_EX_WITH_QP_NUM;
	cq = calls->create_cq_ex(context, &with_qpn);
	if (!cq && with_qpn.wc_flags != attr->wc_flags)
		cq = calls->create_cq_ex(context, attr);
	if (cq && registry_add_extended(cq)) {
		cq->start_poll = start_poll;
		cq->next_poll = next_poll;
	}
	return cq;
}

/* Puts our function of that @name in its place in @owner, unless the place is empty or ours. */
#define REPLACE(owner, calls, name)						\
do {										\
	typeof(name) *theirs = ACQUIRE((owner)->name);				\
										\
	if (theirs && theirs != (name)) {					\
		POKE((calls)->name, theirs);					\
		RELEASE((owner)->name, name);					\
	}									\
} while (0)

/* It may be called again, and must be whenever the context's pointers have been set. */
static void hook_context(struct ibv_context *context)
{
	struct context_calls *calls = process_attach() ? registry_context(context) : NULL;
	struct verbs_context *extended = verbs_get_ctx_op(context, create_cq_ex);

	if (!calls)
		return;
	REPLACE(&context->ops, calls, poll_cq);
	REPLACE(&context->ops, calls, req_notify_cq);
	if (extended)
		REPLACE(extended, calls, create_cq_ex);
}

void verbs_set_ops(struct verbs_context *context, const void *ops)
{
	REAL(verbs_set_ops)(context, ops);
	hook_context(&context->context);
}

/* libibverbs sets create_cq_ex after the provider has done, so it is hooked at the next chance. */
EXPORTED struct ibv_context *ibv_open_device(struct ibv_device *device)
{
	typeof(ibv_open_device) *real = REAL(ibv_open_device);
	struct ibv_context *context = real ? real(device) : NULL;

	if (context)
		hook_context(context);
	return context;
}

/* The next chance, if the context was opened by another way. */
int ibv_cmd_alloc_pd(struct ibv_context *context, struct ibv_pd *pd, void *command,
		     size_t command_size, void *response, size_t response_size)
{
	hook_context(context);
	return REAL(ibv_cmd_alloc_pd)(context, pd, command, command_size, response, response_size);
}

int ibv_cmd_destroy_cq(struct ibv_cq *cq)
{
	int error = REAL(ibv_cmd_destroy_cq)(cq);

	if (!error)
		registry_remove(cq);
	return error;
}
