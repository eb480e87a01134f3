// SPDX-License-Identifier: GPL-2.0
/* What two points on a flow's path show between them. */
#include "tools/lib/analysis/flows/flow.h"

/* The point beside @home that sees the replies to what @home sees. */
static const struct sight *reply_sight(const struct flow *flow, const struct point *home)
{
	const struct sight *sight, *best = NULL;

	if (!flow->partner)
		return NULL;
	for_each_sight(sight, flow->partner) {
		const struct point *point = sight->point;

		if (point->source != home->source || (point->out && home->out))
			continue;
		if (!best || (point->interface == home->interface && point->copy == home->copy))
			best = sight;
	}
	return best;
}

bool heard_at(const struct flow *flow, const struct sight *home, s64 psn)
{
	const struct sight *sight = reply_sight(flow, home->point);

	return sight && sight->used[REPLIES] && psn_unwrap(psn, sight->high[REPLIES]) >= psn;
}

static u64 replies_at(const struct flow *flow, const struct sight *home)
{
	const struct sight *sight = reply_sight(flow, home->point);

	return sight ? sight->counts.packets : 0;
}

/* Packets are only ever lost on their way, so the sender has more of its own and fewer replies. */
static bool is_nearer_sender(const struct flow *flow, const struct sight *a, const struct sight *b)
{
	if (a->point->out != b->point->out)
		return a->point->out;
	if (a->counts.packets != b->counts.packets)
		return a->counts.packets > b->counts.packets;
	return replies_at(flow, a) < replies_at(flow, b);
}

const struct sight *sender_sight(const struct flow *flow)
{
	const struct sight *sight, *best = &flow->sight;

	for_each_sight(sight, flow)
		if (is_nearer_sender(flow, sight, best))
			best = sight;
	return best;
}

static bool has_seen(const struct sight *sight, s64 psn)
{
	return sight->used[REQUESTS] && psn >= sight->low && psn <= sight->high[REQUESTS] &&
	       !holes_has(sight->holes, psn);
}

/* Where the packet that was never acknowledged got to, as the end of a sentence. */
struct words locate_silence(const struct analysis *an, const struct flow *flow, s64 interval)
{
	const struct sight *home = sender_sight(flow), *sight, *far = NULL;
	const struct source *source;

	for_each_sight(sight, flow)
		if (sight != home && !sight->point->out && !sight->point->copy &&
		    (!far || is_nearer_sender(flow, far, sight)))
			far = sight;
	if (!far)
		return words("%s", "");
	if (has_seen(far, flow->trouble->episode.psn))
		return words("; it got as far as %s, so the peer does not answer",
			     as_point(far->point).text);
	source = far->point->source;
	if (source == home->point->source || age_of(an, source, far->time) / 2 > interval)
		return words("; it never reached %s, so it is lost on the way",
			     as_point(far->point).text);
	return words("; it is not in %s, so it is lost on the way unless that trace had ended",
		     as_point(far->point).text);
}

/* The end of a storm is cut at a different place in each trace, so stop before it. */
static s64 last_settled(const struct flow *flow, enum side side)
{
	const struct flow *requests = side == REQUESTS ? flow : flow->partner;
	const struct episode *e = requests && requests->trouble ? &requests->trouble->episode : NULL;

	if (e && e->silent && (e->silent > 1 || !heard_at(requests, sender_sight(requests), e->psn)))
		return psn_unwrap(flow->high[side], e->psn) - 1;
	return flow->high[side];
}

/* Of the packets that both points were there to see, how many @near saw and @far did not. */
static u64 count_missing(const struct flow *flow, const struct sight *near, const struct sight *far,
			 u64 *total)
{
	u64 missing = 0;

	for (int side = 0; side < SIDES; side++) {
		s64 low = flow->low[side], high = last_settled(flow, side);
		u64 sent, arrived;

		if (!runs_narrow(&near->runs[side], &low, &high) ||
		    !runs_narrow(&far->runs[side], &low, &high) || low == high)
			continue;
		sent = runs_count(&near->runs[side], low, high);
		arrived = runs_count(&far->runs[side], low, high);
		missing += sent > arrived ? sent - arrived : 0;
		*total += sent;
	}
	return missing;
}

static bool was_disturbed(const struct flow *flow)
{
	return flow && (flow->counts.faults[REWINDS] || naks_in(flow));
}

void compare_points(struct analysis *an, struct flow *flow)
{
	const struct sight *near = sender_sight(flow), *sight, *far = NULL;
	u64 missing = 0, total = 0;
	struct moment at;

	if (an->epoch || flow->unnumbered || flow->sight.unlogged)
		return;
	for_each_sight(sight, flow) {
		u64 sent = 0, lost;

		/* Copies that look alike are shared out by guesswork. */
		if (sight == near || sight->point->out || sight->point->copy || near->point->copy)
			continue;
		lost = count_missing(flow, near, sight, &sent);
		if (lost > missing) {
			far = sight;
			missing = lost;
			total = sent;
		}
	}
	if (!far)
		return;

	at = (struct moment){ near->first_time, flow->first_item, near->point->source };
	if (flow->trouble && flow->counts.faults[REWINDS])
		at = flow->trouble->first[REWINDS];
	if (is_reliable(flow) && !was_disturbed(flow) && !was_disturbed(flow->partner))
		add_finding(an, SEVERITY_NOTE, "unseen", &at,
			    "%s: %llu of %llu packets in %s are not in %s, yet nothing was resent: that trace may have missed them",
			    as_flow(flow).text, missing, total, as_point(near->point).text,
			    as_point(far->point).text);
	else
		add_finding(an, SEVERITY_WARNING, "path-loss", &at,
			    "%s: %llu of %llu packets went missing in this direction, between %s and %s",
			    as_flow(flow).text, missing, total, as_point(near->point).text,
			    as_point(far->point).text);
}
