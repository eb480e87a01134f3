/* SPDX-License-Identifier: GPL-2.0 */
/* Packets, followed by connection: all that the rest of the analysis needs of them. */
#ifndef FIELDTRACE_ANALYSIS_FLOWS_H
#define FIELDTRACE_ANALYSIS_FLOWS_H

#include "tools/lib/analysis/base/family.h"

extern const struct family flow_family;

/* Packets wait in a short queue. This judges all of them. */
void flows_drain(struct analysis *an);

/* The CM has joined a QP at each end. Returns the flow from @ends[0]. */
struct flow *flows_connect(struct analysis *an, const struct endpoint ends[2], const u32 qpns[2],
			   u32 mtu);
bool flow_carried_data(const struct flow *flow);

#endif
