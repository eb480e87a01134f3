/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A family follows some kinds of event and concludes from them. It is one row
 * of the table in analysis.c. An event of a kind that no row names is counted,
 * and nothing more.
 */
#ifndef FIELDTRACE_ANALYSIS_FAMILY_H
#define FIELDTRACE_ANALYSIS_FAMILY_H

#include "tools/lib/analysis/base/state.h"

/* All but init and free may be NULL. */
struct family {
	/* A KIND_BIT() for each kind that add takes. No two families share one. */
	u32 kinds;
	/* add passes its items to the listener itself, with tell_item(). */
	bool places_items;

	void (*init)(struct analysis *an);
	void (*free)(struct analysis *an);
	/* an->now is the moment of @item. */
	void (*add)(struct analysis *an, const struct item *item);
	/*
	 * Calls add_finding() for all that holds if the input ends here. It may be
	 * called again after more items, and must change no later answer.
	 */
	void (*conclude)(struct analysis *an);
	/* Always after conclude, with no item added between. */
	void (*table)(struct analysis *an, struct sheet *sheet);
	/* The input has ended: tells the listener of what is still open. */
	void (*finish)(struct analysis *an);
	/* Drops all whose last event came before @before. */
	void (*forget)(struct analysis *an, s64 before);
};

#endif
