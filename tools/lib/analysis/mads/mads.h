/* SPDX-License-Identifier: GPL-2.0 */
/* Transactions of every class but the CM's: mads.c follows them, and table.c adds them up. */
#ifndef FIELDTRACE_SUMMARY_MADS_H
#define FIELDTRACE_SUMMARY_MADS_H

#include "tools/lib/analysis/mads/exchange.h"

struct transaction {
	struct exchange x;	/* with no sends if only the reply was seen */
	const char *route;	/* of a directed SMP */
	struct sample_start sample;
	s64 latency;		/* or -1 */
	u32 epoch;
	u32 pid;
	int reset_port;
	u16 attr;
	u16 status;
	u8 base_ver;
	u8 method;
	bool answered;
	bool heard;		/* the reply got back, as far as the trace can show */
	bool request_read, reply_read;
};

struct mads {
	struct table exchanges, routes, rows;
	struct transaction *ring;
	u64 opened;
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

void mad_rows_init(struct summary *s);
void mad_rows_add(struct summary *s, const struct transaction *t);
void mad_rows_judge(struct summary *s);
void mad_rows_print(struct summary *s, struct sheet *sheet);
void mad_rows_free(struct summary *s);

#endif
