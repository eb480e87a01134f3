// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/count.h"

struct view_trouble *view_trouble(struct view *view)
{
	if (!view->trouble) {
		view->trouble = xcalloc(1, sizeof(*view->trouble));
		view->trouble->last_hole[ROLE_REQUEST] = NO_TIME;
		view->trouble->last_hole[ROLE_REPLY] = NO_TIME;
	}
	return view->trouble;
}

struct flow_trouble *flow_trouble(struct flow *flow)
{
	if (!flow->trouble)
		flow->trouble = xcalloc(1, sizeof(*flow->trouble));
	return flow->trouble;
}

/* Whether no other view can have seen @packet. */
static bool is_news(struct flow *flow, const struct view *here, const struct packet *packet)
{
	enum role side = packet->role == ROLE_REPLY ? ROLE_REPLY : ROLE_REQUEST;
	const struct view *view;

	if (!flow->view.next)
		return true;
	if (packet->role > ROLE_DATAGRAM || flow->unnumbered)
		return false;
	for_each_view(view, flow) {
		const struct sequence *other = &view->sides[side];
		s64 high = side == ROLE_REQUEST ? view->reach : other->high;
		s64 psn = psn_unwrap(here->sides[side].high, packet->psn);

		if (view != here && other->firsts && psn >= other->low && psn <= high)
			return false;
	}
	return true;
}

void count_among_views(struct analysis *an, struct flow *flow, struct view *view,
		       const struct packet *packet)
{
	if (view->packets > flow->packets) {
		flow->packets++;
	} else if (is_news(flow, view, packet)) {
		flow->packets++;
		flow->bytes += packet->bytes;
	} else {
		tell_mark(an, MARK_COPY, packet->at.item, 0);
	}
	if (view->bytes > flow->bytes)
		flow->bytes = view->bytes;
}

bool count_fault(struct flow *flow, struct view *view, const struct packet *packet,
		 enum counter counter)
{
	struct flow_trouble *trouble = flow_trouble(flow);

	if (++view_trouble(view)->counts[counter] <= trouble->counts[counter] &&
	    !is_news(flow, view, packet))
		return false;
	if (!trouble->counts[counter]++)
		trouble->first[counter] = packet->at;
	return true;
}

static struct nak describe_nak(const struct flow *flow, const struct view *view,
			       const struct packet *packet)
{
	struct nak nak = { .at = packet->at, .psn = packet->psn, .syn = packet->syn };
	const struct view *requests = view_opposite(flow, view);
	const struct sighting *request = NULL;

	if (requests)
		request = history_find(&requests->sides[ROLE_REQUEST].history,
				       psn_unwrap(requests->reach, packet->psn));
	if (request) {
		nak.request_seen = true;
		nak.request = copy_of(request);
	}
	return nak;
}

static void count_nak(struct flow *flow, struct view *view, const struct packet *packet)
{
	struct flow_trouble *trouble = flow_trouble(flow);
	struct view_trouble *here = view_trouble(view);
	/* rxe answers the packet after a refused one as if that had been lost. */
	bool echo = is_rnr(here->last_nak_syn) && here->last_nak_psn == packet->psn;

	here->last_nak_syn = packet->syn;
	here->last_nak_psn = packet->psn;
	if (is_rnr(packet->syn)) {
		if (!count_fault(flow, view, packet, RNR_NAKS))
			return;
		trouble->rnr_run = trouble->last_rnr.psn == packet->psn ? trouble->rnr_run + 1 : 1;
		trouble->last_rnr = describe_nak(flow, view, packet);
	} else if (packet->syn != SYN_SEQUENCE_NAK) {
		if (count_fault(flow, view, packet, FATAL_NAKS) && !trouble->first_fatal.at.source)
			trouble->first_fatal = describe_nak(flow, view, packet);
	} else {
		count_fault(flow, view, packet, SEQUENCE_NAKS);
		if (echo)
			count_fault(flow, view, packet, ECHO_NAKS);
		else if (!trouble->first_sequence_nak.at.source)
			trouble->first_sequence_nak = describe_nak(flow, view, packet);
	}
}

void count_flags(struct flow *flow, struct view *view, const struct packet *packet)
{
	if (packet->icrc == ICRC_RIGHT) {
		view->right_icrcs = true;
		view->sniffer->right_icrcs = true;
	} else if (packet->icrc == ICRC_WRONG) {
		count_fault(flow, view, packet, WRONG_ICRCS);
	}
	if (packet->marked)
		count_fault(flow, view, packet, CONGESTION_MARKS);
	if (packet->notice)
		count_fault(flow, view, packet, CONGESTION_NOTICES);
	if (is_refusal(packet->syn))
		count_nak(flow, view, packet);
}

struct breach *count_breach(struct flow *flow, struct view *view, const struct packet *packet,
			    enum breach_kind kind)
{
	struct breach *breach = &flow_trouble(flow)->breaches[kind];

	if (breach->count) {
		breach->count += psn_unwrap(breach->psn, packet->psn) > breach->psn &&
				 is_news(flow, view, packet);
		return NULL;
	}
	*breach = (struct breach){ .count = 1, .at = packet->at, .psn = packet->psn, .op = packet->op };
	return breach;
}

void count_hole(struct analysis *an, struct view *view, const struct packet *packet, s64 last,
		s64 count)
{
	struct view_trouble *trouble = view_trouble(view);
	struct sequence *sequence = &view->sides[packet->role];

	if (count > ~0U - sequence->holes)
		count = ~0U - sequence->holes;
	sequence->holes += count;
	view->sniffer->holes += count;
	view->sniffer->gaps++;
	if (last > trouble->last_hole[packet->role])
		trouble->last_hole[packet->role] = last;
	if (!trouble->first_gap.source)
		trouble->first_gap = packet->at;
	trouble->gaps += packet->role == ROLE_REQUEST;
	if (trouble->clear_epoch != an->epoch)
		trouble->clear_gaps = 0;
	trouble->clear_epoch = an->epoch;
	trouble->clear_gaps += packet->role == ROLE_REQUEST &&
			       history_newest(&sequence->history)->item > an->last_loss;
	trouble->reply_gaps += packet->role == ROLE_REPLY;
	tell_mark(an, MARK_GAP, packet->at.item, count);
}

void count_filled(struct view *view, enum role role, s64 count)
{
	struct sequence *sequence = &view->sides[role];

	if (count > sequence->holes)
		count = sequence->holes;
	sequence->holes -= count;
	view->sniffer->holes -= count;
}
