/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the verbs events say, with no need of a packet: who owns each QP, whom it
 * is connected to and how it ended; which calls failed; and what ports did.
 *
 *	life.c		follows each QP through its events
 *	ends.c		finds each QP's other end, and where the two disagree
 *	connections.c	ties QPs to the flows of their packets
 *	verdicts.c	the findings about single QPs
 *	ports.c		ports that go down or change
 *	incidents.c	failures that belong to no QP
 *	table.c		the table of QPs
 */
#ifndef FIELDTRACE_ANALYSIS_VERBS_H
#define FIELDTRACE_ANALYSIS_VERBS_H

#include "tools/lib/analysis/base/family.h"

extern const struct family verbs_family;

#endif
