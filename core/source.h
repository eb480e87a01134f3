/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A source is what feeds a set of events: the drivers' calls behind a static
 * key, and taps. It runs only while one of those events is enabled, so an idle
 * module costs the rest of the kernel nothing.
 */
#ifndef FIELDTRACE_SOURCE_H
#define FIELDTRACE_SOURCE_H

#include "core/tap.h"

struct ft_source {
	struct static_key_false *key;	/* NULL if no driver call feeds it */
	struct ft_tap *taps;
	unsigned int nr_taps;
	/* Optional: before the taps attach, after, and once the last probe has returned. */
	int (*start)(void);
	void (*attached)(void);
	void (*stop)(void);

	atomic_t users;
	atomic_t paused;	/* it has had no user at some time since the last sync */
	bool running;
};

#define FT_TAPS(array)	.taps = (array), .nr_taps = ARRAY_SIZE(array)

extern struct ft_source ft_ib_source, ft_roce_source, ft_poll_source, ft_mad_source, ft_oa_source;
extern struct ft_source ft_qp_source, ft_async_source, ft_completion_source, ft_mr_source;

/*
 * For a tracepoint's reg and unreg callbacks. A user pins this module. The
 * source stops a moment after its last user has gone, from a work item.
 */
int ft_source_get(struct ft_source *source);
void ft_source_put(struct ft_source *source);

#define FT_SOURCE_CALLBACKS(name)						\
	static int name##_reg(void) { return ft_source_get(&ft_##name##_source); }	\
	static void name##_unreg(void) { ft_source_put(&ft_##name##_source); }

/*
 * Starts the sources that have users and stops the rest. Not under
 * tracepoints_mutex or ftrace_lock, which attaching and detaching take.
 */
void ft_sources_sync(void);

int ft_sources_init(void);
void ft_sources_exit(void);

#endif
