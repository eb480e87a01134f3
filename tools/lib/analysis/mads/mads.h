/* SPDX-License-Identifier: GPL-2.0 */
/* Transactions of every class but the CM's: mads.c follows them, and table.c adds them up. */
#ifndef FIELDTRACE_ANALYSIS_MADS_H
#define FIELDTRACE_ANALYSIS_MADS_H

#include "tools/lib/analysis/mads/exchange.h"

struct transaction {
	struct exchange x;	/* with no sends if only the reply was seen */
	const char *route;	/* of a directed SMP */
	struct sample_start sample;
	s64 latency;		/* or -1 */
	u64 reply_item;		/* the sighting that gave the latency */
	u32 losses;
	u32 pid;
	int reset_port;
	u16 attr;
	u16 status;
	u8 base_ver;
	u8 method;
	u8 abort_status;
	bool aborted;		/* an RMPP transfer ended in ABORT or STOP */
	bool unfinished;	/* more RMPP segments are to come, so it may yet */
	bool answered;
	bool heard;		/* the reply got back, as far as the trace can show */
	bool told;		/* the listener has its round trip */
	bool request_read, reply_read;
};

struct mads {
	struct table exchanges, routes;
	struct table rows;	/* of the transactions that have left the ring */
	struct table draft;	/* the rows that those still in it change, as of the last conclusion */
	struct transaction *ring;
	struct span *round_trips;	/* one for each place in the ring; only for a listener */
	u64 opened, oldest;	/* the ring holds the transactions numbered from oldest to before opened */
	/* Of the last header. In a lone capture, nothing comes between it and its detail. */
	struct transaction *last;
	u64 last_item;
	u64 headless;
	struct moment first_headless;
};

static inline bool wants_reply(u8 method)
{
	return method != FT_METHOD_SEND;
}

/* The rows add up transactions by their parties, attribute and method. */
void mad_rows_init(struct analysis *an);

/* Counts a transaction for good. */
void mad_rows_add(struct analysis *an, const struct transaction *t);

/* Counts one that may yet change. The next draft forgets it. */
void mad_rows_begin_draft(struct analysis *an);
void mad_rows_add_to_draft(struct analysis *an, const struct transaction *t);

/* These two take the rows with the draft. */
void mad_rows_judge(struct analysis *an);
void mad_rows_table(struct analysis *an, struct sheet *sheet);

/* Drops the rows whose last request was before @before. */
void mad_rows_forget(struct analysis *an, s64 before);
void mad_rows_free(struct analysis *an);

#endif
