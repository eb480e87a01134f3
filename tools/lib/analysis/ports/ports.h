/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The counters that a recorder sampled on its own host's ports. Each event holds
 * a rise, so they only need adding up. On an adapter that builds its packets in
 * hardware they are the only sign of loss and congestion; they name no QP.
 */
#ifndef FIELDTRACE_ANALYSIS_PORTS_H
#define FIELDTRACE_ANALYSIS_PORTS_H

#include "tools/lib/analysis/base/family.h"

extern const struct family port_family;

#endif
