// SPDX-License-Identifier: GPL-2.0
/* The table of flows. */
#include "tools/lib/analysis/flows/flow.h"

/* A flow's NAKs are those that its requests drew, which its partner carried. */
static u32 drawn(const struct flow *flow, enum fault fault)
{
	return flow->partner ? flow->partner->counts.faults[fault] : 0;
}

/* Sorted apart from the flows, which are too big to stay in the cache. */
struct rank {
	u64 faults, bytes;
	size_t number;
};

static int worst_first(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

	return DESCENDING(a->faults, b->faults) ?: DESCENDING(a->bytes, b->bytes) ?:
	       DESCENDING(b->number, a->number);
}

static void put_flow(struct sheet *sheet, struct flow *flow)
{
	static const char *const transports[] = { NULL, "RC", "UC", "RD", "UD", "XRC" };
	static const char *const pairings[] = { NULL, "psn", "guess", "cm" };
	const u32 *faults = flow->counts.faults;

	sheet_text(sheet, "src", "src", as_peer(&flow->key.ends[0]).text);
	sheet_text(sheet, "dst", "dst", as_peer(&flow->key.ends[1]).text);
	sheet_hex(sheet, "qpn", "qpn", flow->key.qpn, 6);
	sheet_text(sheet, "transport", "type", transports[flow->transport]);
	if (flow->partner)
		sheet_count(sheet, "src_qpn", NULL, flow->partner->key.qpn);
	else
		sheet_unknown(sheet, "src_qpn", NULL);
	sheet_text(sheet, "paired_by", NULL, pairings[flow->pairing]);
	sheet_count(sheet, "packets", "packets", flow->counts.packets);
	sheet_count(sheet, "bytes", "bytes", flow->counts.bytes);
	sheet_faults(sheet, "retransmitted", "resent", faults[RESENT]);
	if (flow->trouble && flow->trouble->gaps_withheld && !faults[GAPS])
		sheet_unknown(sheet, "gaps", "gaps");
	else
		sheet_faults(sheet, "gaps", "gaps", faults[GAPS]);
	sheet_faults(sheet, "naks", "naks", drawn(flow, SEQUENCE_NAKS) + drawn(flow, FATAL_NAKS));
	sheet_faults(sheet, "sequence_naks", NULL, drawn(flow, SEQUENCE_NAKS));
	sheet_faults(sheet, "rnr_naks", "rnr", drawn(flow, RNR_NAKS));
	sheet_faults(sheet, "congestion_marks", "marks", faults[MARKS]);
	sheet_faults(sheet, "congestion_notices", "notices", faults[NOTICES]);
	latency_cells(&flow->latency, sheet);
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	struct flows *flows = an->flows;
	struct rank *ranks = xcalloc(flows->count + 1, sizeof(*ranks));
	size_t count = 0;

	for (size_t i = 0; i < flows->count; i++) {
		const struct flow *flow = flow_at(flows, i);

		if (flow->counts.packets)
			ranks[count++] = (struct rank){
				(u64)flow->counts.faults[RESENT] + naks_in(flow->partner),
				flow->counts.bytes, i,
			};
	}
	qsort(ranks, count, sizeof(*ranks), worst_first);
	sheet_begin(sheet, "flows", "Flows");
	for (size_t i = 0; i < count; i++)
		if (sheet_row(sheet))
			put_flow(sheet, flow_at(flows, ranks[i].number));
	free(ranks);
}

const struct family flow_family = {
	.kinds = KIND_BIT(FT_KIND_IB) | KIND_BIT(FT_KIND_16B) | KIND_BIT(FT_KIND_ROCE),
	.init = flows_init,
	.free = flows_free,
	.add = flows_queue,
	.conclude = flows_conclude,
	.table = put_table,
};
