/* SPDX-License-Identifier: GPL-2.0 */
/*
 * MADs make several families. mad_family takes every MAD event, and follows each
 * request to its reply. It hands the CM's messages to connection_family and
 * disconnect_family, traps to trap_family, and what performance agents answer to
 * counter_family and sample_family. rdma_cm_family reads the kernel's own events.
 */
#ifndef FIELDTRACE_ANALYSIS_MAD_PARTS_H
#define FIELDTRACE_ANALYSIS_MAD_PARTS_H

#include "tools/lib/analysis/flows/flows.h"

extern const struct family mad_family, connection_family, disconnect_family, rdma_cm_family,
	trap_family, counter_family, sample_family;

/* The CM's attributes. */
enum { CM_REQ = 0x10, CM_MRA, CM_REJ, CM_REP, CM_RTU, CM_DREQ, CM_DREP, CM_SIDR_REQ, CM_SIDR_REP };

/* A CM message's header event, and its detail event. */
void connections_add(struct analysis *an, const struct item *item);
void connections_add_detail(struct analysis *an, const struct item *item);

/* Either event of a DREQ or a DREP. */
void disconnects_add(struct analysis *an, const struct item *item);

/* The Notice of a trap, once however often that trap is seen. */
void traps_add(struct analysis *an, const struct item *item);

static inline enum ft_mad_detail detail_of(const struct item *item)
{
	return item->event.type - ft_mad_detail_types;
}

/* Who asked whom. */
struct parties {
	const char *requester, *target;
	char comm[16];		/* or empty */
};

/* The requester, after the name of its process if that is known. */
struct words as_requester(const struct parties *parties);

/* Fills in that @finding is about @parties, @count times up to the time @last. */
void finding_between(struct finding *finding, const struct parties *parties, u64 count, s64 last);

/* From a table: who closed the connection that the CMs know by @ids, and when. False if nobody did. */
bool disconnects_find(const struct analysis *an, const u32 ids[2], struct parties *by, s64 *time);

/* Which port's counters the data of a Set clears. */
enum { RESETS_UNKNOWN_PORT = -1, RESETS_NOTHING = -2 };

/* The port that the detail event of a Set names, or one of the values above. */
int counters_port_to_reset(const struct item *item);

/* Takes the detail event of a reply from @target: its counters, or its capabilities. */
void counters_read(struct analysis *an, const char *target, const struct item *item);

/* Notes that a Set has cleared the counters of the attribute @attr on @port. */
void counters_reset(struct analysis *an, const struct parties *parties, u16 attr, int port,
		    const struct moment *at);

/* A Set of PortSamplesControl, then the status of its reply. */
struct sample_start {
	struct mechanism *mechanism;
	struct sample *sample, *replaced;
	bool overwrote;
};

/* Takes the Set, and keeps in @start what is needed to undo it. */
void samples_start(struct analysis *an, const struct parties *parties, const struct item *item,
		   struct sample_start *start);

/* Undoes that, since the agent has refused the Set. */
void samples_refuse(const struct sample_start *start);

/* Takes a PortSamplesControl or a PortSamplesResult that @target has answered with. */
void samples_read(struct analysis *an, const char *target, const struct item *item);

#endif
