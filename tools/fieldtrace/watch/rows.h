/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rows of the analysis's tables that watch uses, one at a time. A cell is
 * known by the key that it has in the summary's JSON.
 */
#ifndef FIELDTRACE_WATCH_ROWS_H
#define FIELDTRACE_WATCH_ROWS_H

#include "tools/lib/analysis/analysis.h"

enum row_table { TABLE_FLOWS, TABLE_QPS, TABLE_PORT_COUNTERS, TABLE_QUEUES, ROW_TABLES };

#define ROW_KEYS(K)									\
	K(dev) K(port) K(src) K(dst) K(qpn) K(dest_qpn) K(sent) K(process) K(comm)	\
	K(state) K(ended) K(failed) K(packets) K(bytes) K(retransmitted) K(naks)	\
	K(rnr_naks) K(latency_p50_ns) K(latency_p99_ns) K(counter) K(change) K(kind)	\
	K(last_per_s) K(first) K(last) K(queue) K(share) K(wasted_ns) K(polls)

#define ROW_TEXT_SIZE	64

/* One that the row lacks, or does not know, is all zeros. */
struct row_cell {
	bool known;
	union {
		u64 number;
		s64 time;
		double real;
	};
	char text[ROW_TEXT_SIZE];
};

#define ROW_MEMBER(key)	struct row_cell key;

struct row {
	ROW_KEYS(ROW_MEMBER)
};

/* Calls @take for each row of those tables, in their order and with the worst first. */
void rows_walk(struct analysis *an, void (*take)(void *context, enum row_table table, const struct row *row),
	       void *context);

#endif
