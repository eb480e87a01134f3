/* SPDX-License-Identifier: GPL-2.0 */
/* Each family of the summary takes its events, adds its findings at the end, and prints a table. */
#ifndef FIELDTRACE_SUMMARY_FAMILIES_H
#define FIELDTRACE_SUMMARY_FAMILIES_H

#include "tools/lib/analysis/state.h"

struct family {
	void (*init)(struct summary *s);
	void (*finish)(struct summary *s);
	void (*print)(struct summary *s, struct sheet *sheet);
	void (*free)(struct summary *s);
};

extern const struct family flow_family, connection_family, mad_family, counter_family,
	sample_family, context_family, queue_family;

/* Packets are counted a little later, or when drained. */
void flows_queue(struct summary *s, const struct item *item);
void flows_drain(struct summary *s);

void mads_add(struct summary *s, const struct item *item);
void connections_add(struct summary *s, const struct item *item);
void mads_add_detail(struct summary *s, const struct item *item);
void connections_add_detail(struct summary *s, const struct item *item);
void contexts_add(struct summary *s, const struct item *item);
void queues_add(struct summary *s, const struct item *item);

/* The CM has joined a QP at each end. Returns the flow from @ends[0]. */
struct flow *flows_connect(struct summary *s, const struct endpoint ends[2], const u32 qpns[2],
			   u32 mtu);
bool flow_carried_data(const struct flow *flow);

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
void counters_read(struct summary *s, const char *target, const struct item *item);
void counters_reset(struct summary *s, const struct parties *parties, u16 attr, int port,
		    const struct moment *at);

/* A Set of PortSamplesControl, then the status of its reply. */
struct sample_start {
	struct mechanism *mechanism;
	struct sample *sample, *replaced;
	bool overwrote;
};

void samples_start(struct summary *s, const struct parties *parties, const struct item *item,
		   struct sample_start *start);
void samples_refuse(const struct sample_start *start);
void samples_read(struct summary *s, const char *target, const struct item *item);

#endif
