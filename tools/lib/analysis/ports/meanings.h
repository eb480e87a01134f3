/* SPDX-License-Identifier: GPL-2.0 */
/* What it means when a counter rises. Counters of ordinary traffic have no entry. */
#ifndef FIELDTRACE_ANALYSIS_PORTS_MEANINGS_H
#define FIELDTRACE_ANALYSIS_PORTS_MEANINGS_H

#include "tools/lib/analysis/base/conclusions.h"

struct counter_meaning {
	const char *pattern;	/* of its name, as in the shell */
	enum severity severity;
	const char *kind;	/* of its finding */
	const char *text;
	const char *harmless;	/* a counter of those among its events that are no fault, or NULL */
};

/* NULL if nothing is known against it. */
const struct counter_meaning *counter_meaning(const char *name);

#endif
