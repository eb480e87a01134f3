// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/record/program.h"
#include "tools/lib/record/marker.h"

/* ftrace's filters do not see into markers. */
static bool is_wanted(const struct scope *scope, const struct ft_event *event)
{
	const struct ft_completion_error_rec *failure = event->rec;

	if (event->type == &ft_type_completion_error && !scope_has_qpn(scope, failure->qpn))
		return false;
	return scope_has_event(scope, event->type) &&
	       (!event->tail || scope_has_dev(scope, (const char *)event->tail));
}

static void put(void *context, const struct ft_event *event)
{
	struct session *session = context;

	if (is_wanted(session->scope, event))
		ft_marker_write(session->marker_fd, event);
}

struct collector *program_collector(struct session *session)
{
	if (!scope_has_event(session->scope, &ft_user_poll_idle_end))
		return NULL;
	return collector_start((struct event_sink){ put, session });
}
