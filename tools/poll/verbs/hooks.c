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
#include "tools/poll/interpose.h"
#include "tools/poll/verbs/polls.h"
#include "tools/poll/verbs/provider.h"
#include "tools/poll/verbs/registry.h"

static struct ibv_cq_ex *hooked_create_cq_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr)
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
		cq->start_poll = hooked_start_poll;
		cq->next_poll = hooked_next_poll;
	}
	return cq;
}

/* Puts our function of that @name in its place in @owner, unless the place is empty or ours. */
#define REPLACE(owner, calls, name)						\
do {										\
	typeof(hooked_##name) *theirs = ACQUIRE((owner)->name);			\
										\
	if (theirs && theirs != hooked_##name) {				\
		POKE((calls)->name, theirs);					\
		RELEASE((owner)->name, hooked_##name);				\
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
