// SPDX-License-Identifier: GPL-2.0
/* The flows as a family of the analysis. */
#include "tools/lib/analysis/flows/intake.h"
#include "tools/lib/analysis/flows/pairing.h"
#include "tools/lib/analysis/flows/recoveries.h"
#include "tools/lib/analysis/flows/verdicts.h"

static void init(struct analysis *an)
{
	an->flows = xcalloc(1, sizeof(*an->flows));
	flow_store_init(an->flows);
	intake_init(an->flows);
	parts_init(an->flows);
	declared_init(an->flows);
	repeats_init(an->flows);
	pairing_init(an->flows);
}

static void release(struct analysis *an)
{
	pairing_free(an->flows);
	repeats_free(an->flows);
	table_free(&an->flows->declared);
	parts_free(an->flows);
	intake_free(an->flows);
	flow_store_free(an->flows);
	free(an->flows);
}

static void track_of(const struct flow *flow, const struct source *source, struct track_key *key)
{
	memset(key, 0, sizeof(*key));
	key->place.source = source;
	key->place.kind = TRACK_FLOW;
	key->place.id = flow->key.qpn;
	key->place.within = flow->timed->sniffer->key.netns;
	memcpy(key->place.ends, flow->key.ends, sizeof(key->place.ends));
}

void tell_flow_span(struct analysis *an, const struct flow *flow, const struct source *source,
		    struct span *span)
{
	track_of(flow, source, &span->track);
	tell_span(an, span);
}

static void finish(struct analysis *an)
{
	struct track_key tracks[2];
	struct flow *flow;

	if (an->listener.mark)
		assess_sniffers(&(struct judge){ .an = an, .losses = an->epoch - an->filtered });
	for_each_flow(flow, an->flows) {
		recoveries_finish(an, flow);
		throughput_finish(an, flow);
		if (!an->listener.paired || !flow->partner || flow->partner->number < flow->number)
			continue;
		track_of(flow, flow->first.source, &tracks[0]);
		track_of(flow->partner, flow->partner->first.source, &tracks[1]);
		an->listener.paired(an->listener.context, &tracks[0], &tracks[1]);
	}
}

void flows_end(struct analysis *an)
{
	parts_decide_all(an);
	flows_drain(an);
	repeats_judge_all(an);
}

void flows_advance(struct analysis *an, s64 now)
{
	flows_drain(an);
	repeats_judge_due(an, now);
}

static bool is_idle(const struct flow *flow, s64 before)
{
	const struct view *view;

	for_each_view(view, flow)
		if (view_last_time(view) >= before || (view->trouble && view->trouble->waiting))
			return false;
	return true;
}

/* A QP's connections go oldest first, so one that is kept for that goes at the next call. */
static void forget(struct analysis *an, s64 before)
{
	struct flow *flow;

	flows_drain(an);
	for_each_flow(flow, an->flows) {
		if (flow->older || !is_idle(flow, before) || (flow->partner && !is_idle(flow->partner, before)))
			continue;
		pairing_forget(an, flow);
		flow_store_remove(an->flows, flow);
	}
	declared_forget(an->flows, before);
}

void flows_for_each(struct analysis *an, void (*visit)(void *context, const struct flow_outline *flow),
		    void *context)
{
	const struct flow *flow;

	for_each_flow(flow, an->flows) {
		const struct view *view = sender_view(flow);
		s64 longest = view->named.count ? view->named.max : -1;

		if (view->covered.count && view->sniffer->quality.whole && view->covered.max > longest)
			longest = view->covered.max;
		visit(context, &(struct flow_outline){
			flow->key.ends, flow->key.qpn,
			ft_all_zero(flow->macs, sizeof(flow->macs)) ? NULL : flow->macs,
			flow->vlan, flow->pcp, flow->dscp, flow->first, view_last_time(&flow->view), longest,
		});
	}
}

const struct family flow_family = {
	.kinds = KIND_BIT(FT_KIND_IB) | KIND_BIT(FT_KIND_16B) | KIND_BIT(FT_KIND_ROCE),
	.init = init,
	.free = release,
	.add = intake_add,
	.conclude = flows_conclude,
	.table = flows_table,
	.finish = finish,
	.forget = forget,
};
