/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A row's counts last only until the analysis forgets it. This turns them into
 * what each has risen by since the last look, and adds that to totals which never
 * fall: by device and peer, and by port counter. There is a fixed number of those.
 */
#ifndef FIELDTRACE_WATCH_TOTALS_H
#define FIELDTRACE_WATCH_TOTALS_H

#include "tools/fieldtrace/watch/rows.h"

/* Of each sort. Beyond it, more are added up under the name OTHER. */
#define TOTALS_MAX	256
#define OTHER		"other"

/* A port counter's only count is COUNT_RISE. */
enum { COUNT_PACKETS, COUNT_BYTES, COUNT_RESENT, COUNT_NAKS, COUNTS, COUNT_RISE = 0 };

struct counts {
	u64 of[COUNTS];
};

struct total {
	struct total_key {
		char dev[ROW_TEXT_SIZE];
		char name[ROW_TEXT_SIZE];	/* the peer, or the counter */
		u32 number;			/* whether it was sent, or the port */
	} key;
	struct counts counts;
	s64 last;		/* when it last rose */
};

struct totals {
	struct table peers, counters;	/* of struct total */
	struct table rows;		/* their counts at the last look */
	u64 looks;
	s64 now;
};

void totals_init(struct totals *totals);
void totals_free(struct totals *totals);

/* A look is every row of the two tables, between these. */
void totals_begin_look(struct totals *totals, s64 now);
void totals_end_look(struct totals *totals);

/* Returns what the flow's counts have risen by. */
struct counts totals_add_flow(struct totals *totals, const struct row *row);
void totals_add_counter(struct totals *totals, const struct row *row);

#endif
