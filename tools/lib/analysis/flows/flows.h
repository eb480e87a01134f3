/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Packets, followed by connection: all that the rest of the analysis needs of
 * them. Documentation/model.rst gives the model, and flow.h its parts.
 */
#ifndef FIELDTRACE_ANALYSIS_FLOWS_H
#define FIELDTRACE_ANALYSIS_FLOWS_H

#include "tools/lib/analysis/base/family.h"

extern const struct family flow_family;

/* Packets wait in a short queue, for speed. This follows all of them, which changes no result. */
void flows_drain(struct analysis *an);

/* An item that is no packet has come, at @now on the timeline: judges what has waited long enough. */
void flows_advance(struct analysis *an, s64 now);

/* The input has ended: judges all that waited for more evidence. */
void flows_end(struct analysis *an);

/*
 * Decides now whether @source is the next part of a capture, if that is still
 * open. Call it before using capture_of() for an item that is no packet.
 */
void flows_place_file(struct analysis *an, const struct source *source);

/* Whether the sniffer at @point has shown so far that it misses packets. */
bool flows_point_misses(struct analysis *an, const struct point *point);

/* What is known for certain of one RC or UC queue pair. */
struct qp_facts {
	struct endpoint own, peer;	/* one of the two may be zero, for not known */
	u32 own_qpn, peer_qpn;
	u32 overlay;
	u32 mtu;		/* in bytes, or 0 */
	s64 timeout;		/* how long it waits for an acknowledgement; 0 if not known */
	const char *process;	/* printable, and lasts as long as the analysis; or NULL */
};

enum qp_news {
	QP_CONNECTED_BY_CM,	/* give both QPs, the requester's first */
	QP_CONNECTED,		/* it went to RTR */
	QP_DESCRIBED,		/* more is known of a QP that may be sending already */
};

/*
 * Pairs the flows from and to a QP exactly. A connection that is declared again
 * by the same kind of news is a new one with the same QP numbers.
 */
void flows_declare(struct analysis *an, const struct qp_facts *qp, enum qp_news news);

/* Whether a packet went from or to @qp in a connection that began after item number @after. */
bool flows_carried_data(const struct analysis *an, const struct qp_facts *qp, u64 after);

/* One flow, for other families to name. */
struct flow_outline {
	const struct endpoint *ends;	/* source, then destination */
	u32 qpn;
	const u8 *macs;			/* destination, then source; NULL if not captured */
	u16 vlan;
	u8 pcp, dscp;
	struct moment first;
	s64 last;			/* on the clock of first */
	s64 longest_latency;		/* or -1 */
};

/* From a family's conclude or table: calls @visit for each flow. */
void flows_for_each(struct analysis *an, void (*visit)(void *context, const struct flow_outline *flow),
		    void *context);

#endif
