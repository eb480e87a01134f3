// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/flows.h"
#include "tools/lib/analysis/pauses/held.h"

struct search {
	struct held *const *pauses;
	size_t count;
};

static bool has_priority(const struct flow_outline *flow, unsigned int priority)
{
	unsigned int by_dscp = flow->dscp >> 3;

	/* Zero is also what a packet has in the field that is not used. */
	if (!priority)
		return !by_dscp && !flow->pcp;
	return priority == WHOLE_LINK || priority == by_dscp || priority == flow->pcp;
}

static void add_flow(struct held_flows *flows, const struct flow_outline *flow)
{
	size_t at = flows->count < HELD_NAMED ? flows->count : HELD_NAMED;

	flows->count++;
	for (; at && flows->named[at - 1].latency < flow->longest_latency; at--)
		if (at < HELD_NAMED)
			flows->named[at] = flows->named[at - 1];
	if (at < HELD_NAMED)
		flows->named[at] = (struct held_flow){ { flow->ends[0], flow->ends[1] }, flow->qpn,
						       flow->longest_latency };
}

static void visit(void *context, const struct flow_outline *flow)
{
	const struct search *search = context;

	/* InfiniBand has credits instead. */
	if (flow->ends[0].lid || flow->ends[1].lid)
		return;
	for (size_t i = 0; i < search->count; i++) {
		struct held *held = search->pauses[i];

		if (!has_priority(flow, held->priority) || flow->last < held->start ||
		    flow->first.time > held->end)
			continue;
		if (flow->macs && !memcmp(flow->macs, held->sender, FT_MAC_BYTES))
			add_flow(&held->toward, flow);
		else if (!flow->macs || memcmp(flow->macs + FT_MAC_BYTES, held->sender, FT_MAC_BYTES) != 0)
			add_flow(&held->others, flow);
	}
}

void held_find(struct analysis *an, struct held *const *pauses, size_t count)
{
	if (count)
		flows_for_each(an, visit, &(struct search){ pauses, count });
}

static const struct held_flows *flows_of(const struct held *held)
{
	return held->toward.count ? &held->toward : &held->others;
}

static struct words as_held_flow(const struct held_flow *flow)
{
	return words("%s -> %s qp 0x%06x", as_peer(&flow->ends[0]).text, as_peer(&flow->ends[1]).text,
		     flow->qpn);
}

struct words as_held(const struct held *held)
{
	const struct held_flows *flows = flows_of(held);
	const struct held_flow *worst = flows->named;

	if (!flows->count)
		return (struct words){};
	return words("; it %s %s%s%s", held->toward.count ? "held up" : "may have held up",
		     as_held_flow(worst).text,
		     worst->latency < 0 ? "" : words(" (latency up to %s)", as_time(worst->latency).text).text,
		     flows->count > 1 ? words(" and %s", as_count(flows->count - 1, "other flow").text).text : "");
}

void held_put(struct sheet *sheet, const struct held *held)
{
	const struct held_flows *flows = flows_of(held);

	sheet_count(sheet, "flows", "flows", flows->count);
	sheet_text(sheet, NULL, "slowest", flows->count ? as_held_flow(flows->named).text : NULL);
	sheet_flag(sheet, "flows_certain", NULL, held->toward.count);
	sheet_nest(sheet, "slowest", CELL_BEGIN_LIST);
	for (const struct held_flow *flow = flows->named;
	     flow < flows->named + (flows->count < HELD_NAMED ? flows->count : HELD_NAMED); flow++) {
		sheet_nest(sheet, NULL, CELL_BEGIN_GROUP);
		sheet_text(sheet, "src", NULL, as_peer(&flow->ends[0]).text);
		sheet_text(sheet, "dst", NULL, as_peer(&flow->ends[1]).text);
		sheet_count(sheet, "qpn", NULL, flow->qpn);
		sheet_duration(sheet, "latency_max_ns", NULL, flow->latency);
		sheet_nest(sheet, NULL, CELL_END_GROUP);
	}
	sheet_nest(sheet, NULL, CELL_END_LIST);
}
