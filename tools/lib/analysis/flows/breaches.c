// SPDX-License-Identifier: GPL-2.0
/* Breaches of the protocol, which only a fault in an adapter or its driver can cause. */
#include "tools/lib/analysis/flows/verdicts.h"

/* A receiver drops a packet whose ICRC is wrong. So if it took these, only the capture has it wrong. */
static bool was_accepted(const struct flow *flow)
{
	const struct view *view;

	if (!flow_count(flow, WRONG_ICRCS) || !is_reliable(flow))
		return false;
	for_each_view(view, flow) {
		const struct view *opposite = view_opposite(flow, view);

		if (view->right_icrcs || !view->trouble || !view->trouble->counts[WRONG_ICRCS])
			continue;
		if (view->answered)
			return true;
		if (view->sides[ROLE_REPLY].firsts && (!opposite || !opposite->trouble ||
						       opposite->trouble->retries.timeouts < 2))
			return true;
	}
	return false;
}

/* Whether the ICRCs that @flow's sniffer holds are not those that were on the wire. */
static bool capture_is_to_blame(struct judge *judge, const struct flow *flow)
{
	const struct path *back = path_of(judge, flow, true);
	const struct flow *other;
	const struct view *view;
	bool any_right = false;

	for_each_view(view, flow) {
		if (view->right_icrcs && view->trouble && view->trouble->counts[WRONG_ICRCS])
			return false;
		any_right |= view->sniffer->right_icrcs;
	}
	if (back && !any_right)
		return true;
	for_each_on_path(other, judge, path_of(judge, flow, false))
		if (was_accepted(other))
			return true;
	return false;
}

static struct words as_breach(const struct breach *breach, enum breach_kind kind)
{
	struct words op = as_opcode(breach->op), earlier = as_opcode(breach->earlier_op);

	switch (kind) {
	case BREACH_PSN_REUSED:
		return words("psn 0x%08x was reused for another request: %s, after %s had taken it",
			     breach->psn, op.text, earlier.text);
	case BREACH_STRAY_ACK:
		return words("an ACK for psn 0x%08x, which was never sent", breach->psn);
	case BREACH_ORDER:
		return words("psn 0x%08x is %s, which cannot follow %s: the order of FIRST, MIDDLE and LAST is broken",
			     breach->psn, op.text, earlier.text);
	default:
		return words("the length at psn 0x%08x (%s) disagrees with the RETH: %u bytes came where %u were due",
			     breach->psn, op.text, breach->carried, breach->promised);
	}
}

void judge_breaches(struct judge *judge, const struct flow *flow)
{
	static const char *const kinds[] = { "psn-reused", "stray-ack", "opcode-order", "bad-length" };
	const struct flow_trouble *trouble = flow->trouble;
	const struct flow_trouble *answers = flow->partner ? flow->partner->trouble : NULL;
	struct verdict verdict = { SEVERITY_ERROR, "bad-icrc", flow, trouble->first[WRONG_ICRCS],
				   trouble->counts[WRONG_ICRCS], .noun = "wrong ICRC" };

	if (verdict.count && !capture_is_to_blame(judge, flow))
		add_verdict(judge, &verdict, "%llu of %llu packets have a wrong ICRC, for which a receiver drops them",
			    verdict.count, flow->packets);
	for (enum breach_kind kind = 0; kind < BREACH_KINDS; kind++) {
		const struct breach *breach = &trouble->breaches[kind];

		/* The finding on a request that was refused for its access says all there is to say. */
		if (!breach->count || (answers && answers->first_fatal.syn == SYN_ACCESS_ERROR &&
				       answers->first_fatal.psn == breach->psn))
			continue;
		/* Among QPs at the same PSNs, a reply may be compared with another's request. */
		if (flow->partner && flow->partner->crowded && !is_declared(flow) &&
		    !(traits_of(breach->op) & ANY_REQUEST) && kind != BREACH_ORDER)
			continue;
		verdict = (struct verdict){ SEVERITY_ERROR, kinds[kind], flow, breach->at,
					    .count = breach->count };
		add_verdict(judge, &verdict, "%s%s", as_breach(breach, kind).text,
			    breach->count > 1 ? words(", and %u more like it", breach->count - 1).text : "");
	}
}
