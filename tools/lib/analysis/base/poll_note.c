// SPDX-License-Identifier: GPL-2.0
#include "hfi_trace/poll/user.h"
#include "tools/lib/analysis/base/poll_note.h"

static struct poll_thread thread_of(u32 pid, u32 id, const char *comm)
{
	struct poll_thread thread = { .pid = pid, .id = id };

	memcpy(thread.comm, comm, strnlen(comm, sizeof(thread.comm)));
	return thread;
}

static struct poll_note note_of_begin(const struct ft_event *event)
{
	const struct ft_poll_begin_rec *rec = event->rec;
	const struct ft_user_poll_begin_rec *user = event->rec;
	struct poll_note note = { .queue = rec->queue, .kind = rec->kind };

	if (event->type == &ft_user_poll_idle_begin) {
		note.thread = thread_of(user->pid, user->thread, user->comm);
		note.lag_ns = user->lag_ns;
	}
	return note;
}

static struct poll_note note_of_end(const struct ft_event *event)
{
	const struct ft_poll_end_rec *rec = event->rec;
	const struct ft_user_poll_end_rec *user = event->rec;
	struct poll_note note = {
		.queue = rec->queue, .kind = rec->kind, .lag_ns = rec->lag_ns, .spans = 1,
		.polls = rec->polls, .wasted_ns = rec->duration_ns, .length_ns = rec->duration_ns,
	};

	if (event->type == &ft_user_poll_idle_end)
		note.thread = thread_of(user->pid, user->thread, user->comm);
	return note;
}

static struct poll_note note_of_total(const struct ft_poll_total_rec *rec)
{
	return (struct poll_note){
		.queue = rec->queue, .kind = rec->kind, .thread = thread_of(rec->pid, rec->thread, rec->comm),
		.lag_ns = rec->lag_ns, .spans = rec->spans, .polls = rec->polls,
		.wasted_ns = rec->duration_ns, .length_ns = rec->interval_ns, .last = rec->last,
	};
}

struct poll_note poll_note_of(const struct ft_event *event)
{
	if (event->type->kind == FT_KIND_POLL_BEGIN)
		return note_of_begin(event);
	return event->type->kind == FT_KIND_POLL_END ? note_of_end(event) : note_of_total(event->rec);
}
