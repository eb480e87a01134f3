/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a session is to trace, from the options that "record" and "watch" share.
 * With none of them it is everything but polls.
 */
#ifndef FIELDTRACE_SESSION_SCOPE_H
#define FIELDTRACE_SESSION_SCOPE_H

#include "tools/fieldtrace/session/devices.h"
#include "tools/lib/stream/filter/events.h"
#include "tools/lib/util/usage.h"

struct qpn_range {
	u32 first, last;
};

struct scope {
	char *event_list;	/* as typed, or NULL */
	struct events *events;
	struct names devs;	/* none for all */
	struct qpn_range *qpns;	/* likewise */
	size_t qpn_count;
	bool polls;
	u64 ring_bytes;		/* for each CPU; 0 to choose */
	s64 interval;		/* between readings of the counters */
};

enum { OPTION_DEV = 0x2000, OPTION_QPN, OPTION_POLLS, OPTION_BUFFER_SIZE, OPTION_INTERVAL };

/* For an array of struct option. The caller adds --event, and gives it to scope_add_events(). */
#define SCOPE_OPTIONS							\
	{ "dev", required_argument, NULL, OPTION_DEV },			\
	{ "qpn", required_argument, NULL, OPTION_QPN },			\
	{ "polls", no_argument, NULL, OPTION_POLLS },			\
	{ "buffer-size", required_argument, NULL, OPTION_BUFFER_SIZE },	\
	{ "interval", required_argument, NULL, OPTION_INTERVAL }

#define SCOPE_HELP(interval)								\
	"      --dev NAMES       only these RDMA or network devices\n"			\
	"      --qpn NUMBERS     only these QPs, as in 0x11,0x20-0x2f; name both ends\n"	\
	"      --polls           add wasted polls\n"					\
	"      --buffer-size SIZE  of each CPU's ring, as in 64M\n"			\
	"      --interval TIME   between readings of the ports' counters (" interval ")\n"

/* Takes @opt and optarg, if it is one of SCOPE_OPTIONS. A bad value is a usage error. */
bool scope_option(struct scope *scope, int opt);
void scope_add_events(struct scope *scope, const char *list);
void scope_add_qpns(struct scope *scope, u32 first, u32 last);
void scope_free(struct scope *scope);

bool scope_has_event(const struct scope *scope, const struct ft_type *type);
bool scope_has_dev(const struct scope *scope, const char *name);
bool scope_has_qpn(const struct scope *scope, u32 qpn);

/* The value of @option: a time above zero, or bytes, with K, M or G. Else a usage error. */
s64 option_duration(const char *option, const char *text);
u64 option_size(const char *option, const char *text, u64 least, u64 most);

#endif
