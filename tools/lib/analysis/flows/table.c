// SPDX-License-Identifier: GPL-2.0
/* The table of flows. */
#include "tools/lib/analysis/flows/verdicts.h"

/* Sorted apart from the flows, which are too big to stay in the cache. */
struct rank {
	u64 faults, bytes, first_item;
	u32 number;
};

static int worst_first(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

	return DESCENDING(a->faults, b->faults) ?: DESCENDING(a->bytes, b->bytes) ?:
	       DESCENDING(b->first_item, a->first_item);
}

static void put_count(struct sheet *sheet, const char *key, const char *heading, u64 count, bool known)
{
	if (known)
		sheet_faults(sheet, key, heading, count);
	else
		sheet_unknown(sheet, key, heading);
}

/* A flow's NAKs are those that its requests drew, which its partner carried. */
static void put_naks(struct sheet *sheet, const struct flow *flow)
{
	const struct flow *partner = flow->partner;
	bool troubled = partner && partner->trouble;
	const struct view *view;
	/* A guess is borne out if the sender went back for the NAKs that it was given. */
	bool known = flow->pairing != PAIRED_BY_GUESS || !troubled || !partner->trouble->nak_unheeded ||
		     flow_count(partner, FATAL_NAKS);

	/* But not where the sniffer may have missed the packets that would refute it. */
	if (flow->crowded && !is_declared(flow) && troubled)
		for_each_view(view, flow)
			known &= view->sniffer->quality.whole && !view->sniffer->quality.reordered &&
				 !view->sniffer->quality.duplicates;

	put_count(sheet, "naks", "naks", flow_count(partner, SEQUENCE_NAKS) + flow_count(partner, FATAL_NAKS),
		  known);
	put_count(sheet, "sequence_naks", NULL, flow_count(partner, SEQUENCE_NAKS), known);
	put_count(sheet, "rnr_naks", "rnr", flow_count(partner, RNR_NAKS), known);
}

static void put_disorder(struct analysis *an, struct sheet *sheet, const struct flow *flow)
{
	u32 gaps = 0, duplicates = 0, reordered = 0, timeouts = 0, read_retries = 0;
	const struct view_trouble *sender = sender_view(flow)->trouble;
	const struct view *view;
	bool withheld = false;

	for_each_view(view, flow) {
		const struct view_trouble *trouble = view->trouble;
		u32 own_gaps;

		if (!trouble)
			continue;
		own_gaps = !an->epoch ? trouble->gaps : trouble->clear_epoch == an->epoch ? trouble->clear_gaps : 0;
		withheld |= trouble->gaps && an->epoch;
		gaps = own_gaps > gaps ? own_gaps : gaps;
		duplicates = trouble->duplicates > duplicates ? trouble->duplicates : duplicates;
		reordered = trouble->reordered > reordered ? trouble->reordered : reordered;
		read_retries = trouble->read_retries > read_retries ? trouble->read_retries : read_retries;
		if (timeouts_in(view) > timeouts && sees_everything(flow, view))
			timeouts = timeouts_in(view);
	}
	sheet_faults(sheet, "retransmitted", "resent", flow_count(flow, RESENT));
	put_count(sheet, "timeouts", NULL, timeouts,
		  timeouts || !flow_count(flow, RESENT) || sees_everything(flow, sender_view(flow)));
	sheet_faults(sheet, "read_retries", NULL, read_retries);
	put_count(sheet, "gaps", "gaps", gaps, gaps || !withheld);
	sheet_faults(sheet, "duplicates", "dups", duplicates);
	sheet_faults(sheet, "reordered", NULL, reordered);
	put_naks(sheet, flow);
	sheet_faults(sheet, "congestion_marks", "marks", flow_count(flow, CONGESTION_MARKS));
	sheet_faults(sheet, "congestion_notices", "notices", flow_count(flow, CONGESTION_NOTICES));
	sheet_duration(sheet, "stalled_ns", NULL, sender ? sender->stalled : 0);
	sheet_duration(sheet, NULL, "stalled", sender && sender->stalled ? sender->stalled : -1);
}

/* Where a reply may have been missed, a later one that covers the message says nothing of its time. */
static void put_latency(struct sheet *sheet, const struct flow *flow)
{
	const struct view *view = sender_view(flow);
	struct latency latency = latency_copy(&view->named);

	if (view->sniffer->quality.whole && !(flow->contested && flow->trouble))
		latency_merge(&latency, &view->covered);
	latency_cells(&latency, sheet);
	latency_clear(&latency);
}

static void put_flow(struct analysis *an, struct sheet *sheet, const struct flow *flow)
{
	static const char *const transports[] = { NULL, "RC", "UC", "RD or DC", "UD", "XRC" };
	static const char *const pairings[] = { NULL, "psn", "guess", "cm", "verbs" };
	u32 src_qpn = flow->partner ? flow->partner->key.qpn : flow->own_qpn;
	const struct view *view = sender_view(flow);
	const struct point *point = &view->sniffer->key;
	bool one_clock = same_clock(point->source, view->first_time, view_last_time(view));

	sheet_text(sheet, "src", "src", as_peer(&flow->key.ends[0]).text);
	sheet_text(sheet, "dst", "dst", as_peer(&flow->key.ends[1]).text);
	sheet_hex(sheet, "qpn", "qpn", flow->key.qpn, 6);
	sheet_text(sheet, "transport", "type", transports[flow->transport]);
	for (int i = 0; i < 2; i++)
		if (flow->partner || flow->own_qpn)
			sheet_hex(sheet, i ? "local_qpn" : "src_qpn", i ? NULL : "from qp", src_qpn, 6);
		else
			sheet_unknown(sheet, i ? "local_qpn" : "src_qpn", i ? NULL : "from qp");
	sheet_text(sheet, "paired_by", NULL, pairings[flow->pairing]);
	sheet_text(sheet, "process", "process", flow->process);
	if (flow->key.overlay)
		sheet_count(sheet, "overlay", "overlay", flow->key.overlay - 1);
	else
		sheet_unknown(sheet, "overlay", "overlay");
	sheet_text(sheet, "dev", NULL, point->source->capture ? NULL : as_text(point->dev, sizeof(point->dev)).text);
	if (point->directed)
		sheet_flag(sheet, "sent", NULL, view->out);
	else
		sheet_unknown(sheet, "sent", NULL);
	sheet_moment(sheet, "first", NULL, flow->first.time);
	sheet_moment(sheet, "last", NULL, view_last_time(view));
	sheet_count(sheet, "packets", "packets", flow->packets);
	sheet_bytes(sheet, "bytes", "bytes", flow->bytes);
	sheet_byte_rate(sheet, "throughput", "per s", view->bytes,
			one_clock && view->sniffer->quality.whole && !an->filtered ?
			time_sub(view_last_time(view), view->first_time) : 0);
	put_disorder(an, sheet, flow);
	put_latency(sheet, flow);
}

void flows_table(struct analysis *an, struct sheet *sheet)
{
	struct flows *flows = an->flows;
	struct rank *ranks = xcalloc(flows->count + 1, sizeof(*ranks));
	const struct flow *flow;
	size_t count = 0;

	for_each_flow(flow, flows)
		if (flow->packets)
			ranks[count++] = (struct rank){
				(u64)flow_count(flow, RESENT) + flow_count(flow->partner, SEQUENCE_NAKS) +
				flow_count(flow->partner, RNR_NAKS) + flow_count(flow->partner, FATAL_NAKS),
				flow->bytes, flow->first.item, flow->number,
			};
	qsort(ranks, count, sizeof(*ranks), worst_first);
	sheet_begin(sheet, "flows", "Flows");
	for (size_t i = 0; i < count; i++)
		if (sheet_row(sheet))
			put_flow(an, sheet, flow_at(flows, ranks[i].number));
	free(ranks);
	sniffers_table(an, sheet);
}
