/* SPDX-License-Identifier: GPL-2.0 */
/*
 * MADs make four families. mad_family takes every MAD event, and follows each
 * request to its reply. It hands the CM's messages to connection_family, and what
 * performance agents answer to counter_family and sample_family.
 */
#ifndef FIELDTRACE_ANALYSIS_MAD_PARTS_H
#define FIELDTRACE_ANALYSIS_MAD_PARTS_H

#include "tools/lib/analysis/flows/flows.h"

extern const struct family mad_family, connection_family, counter_family, sample_family;

/* A CM message's header event, and its detail event. */
void connections_add(struct analysis *an, const struct item *item);
void connections_add_detail(struct analysis *an, const struct item *item);

static inline enum ft_mad_detail detail_of(const struct item *item)
{
	return item->event.type - ft_mad_detail_types;
}

/* Who asked whom. */
struct parties {
	const char *requester, *target;
	char comm[16];		/* or empty */
};

struct words as_requester(const struct parties *parties);

/* Which port's counters the data of a Set clears. */
enum { RESETS_UNKNOWN_PORT = -1, RESETS_NOTHING = -2 };

int counters_port_to_reset(const struct item *item);
void counters_read(struct analysis *an, const char *target, const struct item *item);
void counters_reset(struct analysis *an, const struct parties *parties, u16 attr, int port,
		    const struct moment *at);

/* A Set of PortSamplesControl, then the status of its reply. */
struct sample_start {
	struct mechanism *mechanism;
	struct sample *sample, *replaced;
	bool overwrote;
};

void samples_start(struct analysis *an, const struct parties *parties, const struct item *item,
		   struct sample_start *start);
void samples_refuse(const struct sample_start *start);
void samples_read(struct analysis *an, const char *target, const struct item *item);

#endif
