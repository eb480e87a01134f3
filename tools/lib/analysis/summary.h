/* SPDX-License-Identifier: GPL-2.0 */
/* The analysis behind "fieldtrace summary": items go in one by one, and findings come out. */
#ifndef FIELDTRACE_SUMMARY_H
#define FIELDTRACE_SUMMARY_H

#include "tools/lib/stream/item/item.h"

enum severity {
	SEVERITY_ERROR,		/* something failed */
	SEVERITY_WARNING,	/* something went wrong and recovered, or the trace has holes */
	SEVERITY_NOTE,		/* worth knowing, and no fault */
};

/* A place in the stream. */
struct moment {
	s64 time;
	u64 item;		/* how many items were added before it */
	const struct source *source;
};

struct finding {
	enum severity severity;
	const char *kind;	/* one word, such as "silence" */
	char *text;		/* one printable line */
	struct moment at;
};

struct summary;

/* @filtered: some events are kept from it, so what is absent proves nothing. */
struct summary *summary_new(bool filtered);
void summary_free(struct summary *s);

/* Takes every item, of any kind, in the stream's order. */
void summary_add(struct summary *s, const struct item *item);

/*
 * Has @resent called with the number of each request packet or MAD that was
 * sent before. The call for an item may come as late as the next summary_settle().
 */
void summary_watch(struct summary *s, void (*resent)(void *context, u64 item), void *context);
void summary_settle(struct summary *s);

/* Once, after the last item. The findings come worst first, and last until summary_free(). */
const struct finding *summary_finish(struct summary *s, size_t *count);

const char *severity_name(enum severity severity);

#endif
