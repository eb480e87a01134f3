// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a packet's flow and view. A QP number is used again for one connection
 * after another, and a sniffer whose clock is behind meets each of them later
 * than the others do. So every sniffer goes through them at its own pace.
 */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/repeats.h"

#define CONNECTIONS_SEARCHED	64
#define VIEWS_MAX		16
/* How far before its first PSN a sender may go back, once some of its requests are acknowledged. */
#define REWIND_MAX		1024
/* A sniffer that misses everything for longer than this starts a new flow, which does no harm. */
#define BLIND_MAX		NSEC_PER_SEC
/* 255 READs may be outstanding. Few are longer than this many PSNs together. */
#define READ_WINDOW		(1 << 20)

static __always_inline struct view *view_of(struct flow *flow, const struct packet *packet)
{
	struct view *view;

	for_each_view(view, flow)
		if (view->sniffer == packet->sniffer && view->out == packet->out)
			return view;
	return NULL;
}

struct view *view_search_opposite(const struct flow *flow, const struct view *view)
{
	const struct point *point = &view->sniffer->key;
	struct view *other, *best = NULL;

	for_each_view(other, flow->partner) {
		if (other->sniffer == view->sniffer && (!point->directed || other->out != view->out))
			return other;
		/* A tap has an interface for each direction. */
		if (!best && other->sniffer->key.source == point->source && !(other->out && view->out))
			best = other;
	}
	return best;
}

void view_end(struct flow *flow, struct view *view)
{
	struct view *opposite = view_opposite(flow, view);

	view->ended = true;
	if (opposite && opposite->sniffer == view->sniffer)
		opposite->ended = true;
}

/* Whether the sender can have used up @step PSNs while the sniffer saw none, at its pace so far. */
static bool could_have_sent(const struct view *view, const struct packet *packet, s64 step)
{
	const struct sequence *sequence = &view->sides[packet->role];
	double blind = time_sub(packet->at.time, sequence->time);
	double watched = time_sub(sequence->time, view->first_time);

	if (step <= WINDOW + 64LL * view->sniffer->sampling)
		return true;
	return blind <= BLIND_MAX && watched > 0 &&
	       (double)step <= 4 * blind * (double)(sequence->high - sequence->low) / watched;
}

static bool has_reads(const struct flow *flow, const struct view *view, const struct packet *packet)
{
	const struct sighting *newest = history_newest(&view->sides[packet->role].history);

	return flow->transport != TRANSPORT_UC &&
	       (packet->traits | traits_of(newest->op)) & (IS_READ | IS_READ_REPLY);
}

/* Whether a request or reply carries on from what @view has seen. */
static bool carries_on(const struct flow *flow, const struct view *view, const struct packet *packet)
{
	const struct sequence *sequence = &view->sides[packet->role];
	const struct view *requests = packet->role == ROLE_REPLY ? view_opposite(flow, view) : NULL;
	s64 psn = psn_unwrap(sequence->high, packet->psn);
	s64 reach = packet->role == ROLE_REQUEST ? view->reach : sequence->high;
	s64 window = has_reads(flow, view, packet) ? READ_WINDOW : WINDOW;

	/* One ACK may cover any number of requests. */
	if (requests && requests->sides[ROLE_REQUEST].firsts && psn > sequence->high &&
	    llabs(psn_unwrap(requests->reach, psn) - requests->reach) <= WINDOW)
		return true;
	if (psn > sequence->high)
		return psn - reach <= window || could_have_sent(view, packet, psn - reach);
	if (psn < sequence->high - window)
		return false;
	return psn >= sequence->low - REWIND_MAX ||
	       (packet->role == ROLE_REQUEST && !is_acknowledged(view, sequence->low));
}

/*
 * An ACK far from every request is of a new connection, or of this one after the
 * sniffer missed a lot. But in both cases its count of messages, the MSN, jumps too.
 */
static bool is_stray_ack(const struct flow *flow, const struct view *view, const struct packet *packet)
{
	const struct view *requests = view_opposite(flow, view);
	const struct sequence *sent = requests ? &requests->sides[ROLE_REQUEST] : NULL;
	u32 messages = (packet_msn(packet) - view->msn) & MASK_24;

	if (!sent || !sent->firsts || requests->ended || !is_plain_ack(packet) || !packet_msn(packet))
		return false;
	return messages <= 1 && llabs(time_sub(packet->at.time, sent->time)) < COPY_LAG_MAX &&
	       llabs(psn_unwrap(requests->reach, packet->psn) - requests->reach) > READ_WINDOW;
}

/* Whether a sniffer that has not seen @flow yet can be seeing it now. */
static bool is_near(struct flow *flow, const struct packet *packet)
{
	const struct view *view;
	bool used = false;

	if (packet->role > ROLE_REPLY || flow->unnumbered)
		return true;
	for_each_view(view, flow) {
		const struct sequence *sequence = &view->sides[packet->role];
		s64 early = psn_unwrap(sequence->low, packet->psn);
		s64 late = psn_unwrap(sequence->high, packet->psn);

		if (sequence->firsts &&
		    ((early >= sequence->low - WINDOW && early <= sequence->high + WINDOW) ||
		     (late >= sequence->low && late <= sequence->high + WINDOW)))
			return true;
		used |= sequence->firsts;
	}
	return !used;
}

/* Whether @view is still behind what other sniffers saw of a connection that is over. */
static bool is_catching_up(struct flow *flow, const struct view *here, const struct packet *packet)
{
	s64 psn = psn_unwrap(here->sides[packet->role].high, packet->psn);
	const struct view *view;

	for_each_view(view, flow)
		if (psn >= here->sides[packet->role].high && view->sides[packet->role].firsts &&
		    psn <= view->sides[packet->role].high && view->packets > here->packets)
			return true;
	return false;
}

/* PSNs that leap about, one packet at a time and with no reply, are no string of connections. */
static bool keeps_no_sequence(const struct flow *flow)
{
	return !flow->partner && flow->packets == 1 && flow->older && flow->older->packets == 1;
}

/* Whether the packet belongs to the connection that its sniffer was seeing in @view. */
static bool belongs(struct flow *flow, struct view *view, const struct packet *packet)
{
	if (view->ended)
		return false;
	if (packet->role > ROLE_REPLY || flow->unnumbered)
		return !flow->replaced;
	if (flow->replaced && !is_catching_up(flow, view, packet))
		return false;
	if (!view->sides[packet->role].firsts || carries_on(flow, view, packet))
		return true;
	flow->unnumbered = keeps_no_sequence(flow);
	return flow->unnumbered;
}

static struct view *add_view(struct flow *flow, const struct packet *packet)
{
	struct view *view = &flow->view;
	unsigned int count = 1;

	if (view->sniffer) {
		for (; view->next; view = view->next)
			count++;
		if (count == VIEWS_MAX)
			return NULL;
		view->next = xcalloc(1, sizeof(*view));
		view = view->next;
	}
	view->sniffer = packet->sniffer;
	view->out = packet->out;
	view->first_time = packet->at.time;
	view->message_start = NO_TIME;
	view->slot_end = NO_TIME;
	if (!flow->timed || (view->out && !flow->timed->out))
		flow->timed = view;
	return view;
}

static struct flow *add_flow(struct analysis *an, const struct packet *packet)
{
	struct flow *flow = flow_store_add(an->flows, &packet->key);

	if (!flow)
		return NULL;
	an->tenants |= an->flows->packets && packet->key.overlay != an->last_overlay;
	an->last_overlay = packet->key.overlay;
	flow->first = packet->at;
	flow->sport = packet->sport;
	flow->vlan = packet->vlan;
	flow->pcp = packet->pcp;
	flow->dscp = packet->dscp;
	memcpy(flow->macs, packet->macs, sizeof(flow->macs));
	add_view(flow, packet);
	if (packet->role <= ROLE_REPLY)
		declared_apply(an, flow);
	return flow;
}

/* Gives a view's first PSN the same multiple of 2^24 as the other views have. */
static void align_sequence(struct flow *flow, struct view *here, const struct packet *packet)
{
	enum role side = packet->role == ROLE_REPLY ? ROLE_REPLY : ROLE_REQUEST;
	const struct view *view;

	here->sides[side].high = packet->psn;
	for_each_view(view, flow) {
		const struct sequence *other = &view->sides[side];
		s64 early = psn_unwrap(other->low, packet->psn);

		if (other->firsts)
			here->sides[side].high = llabs(early - other->low) <= WINDOW ? early :
						 psn_unwrap(other->high, packet->psn);
	}
}

/* Sets @view to NULL if the packet needs no following, and returns NULL if it is left out. */
static __attribute__((noinline)) struct flow *choose_flow(struct analysis *an, struct flow *newest,
							  const struct packet *packet,
							  struct view **view)
{
	struct flow *flow = newest, *unseen = NULL;

	/* Of the connections after the last one that this sniffer saw, the oldest that fits. */
	for (int i = 0; flow && i < CONNECTIONS_SEARCHED; i++, flow = flow->older) {
		*view = view_of(flow, packet);
		if (!*view) {
			unseen = is_near(flow, packet) ? flow : unseen;
			continue;
		}
		if (belongs(flow, *view, packet))
			return flow;
		if (!(*view)->ended && !flow->replaced && is_stray_ack(flow, *view, packet)) {
			count_breach(flow, *view, packet, BREACH_STRAY_ACK);
			count_packet(an, flow, *view, packet);
			*view = NULL;
			return flow;
		}
		if (!(*view)->ended)
			view_end(flow, *view);
		break;
	}
	flow = unseen ?: add_flow(an, packet);
	if (flow)
		*view = unseen ? add_view(flow, packet) : &flow->view;
	return flow;
}

/* The usual case: a PSN close ahead of the last, in the QP's latest connection. */
static __always_inline bool plainly_belongs(const struct flow *flow, const struct view *view,
					    const struct packet *packet)
{
	const struct sequence *sequence = &view->sides[packet->role & 1];

	return !view->ended && !flow->replaced &&
	       (packet->role > ROLE_REPLY ||
		(sequence->firsts && ((packet->psn - (u32)sequence->high) & MASK_24) < REWIND_MAX));
}

void packet_follow(struct analysis *an, const struct packet *packet)
{
	struct flow *flow = packet->likely;
	struct view *view;

	if (unlikely(an->flows->repeats->count))
		repeats_judge_due(an, packet->placed);
	/* A guess that has no view or has ended is put right by choose_flow(). */
	if (!flow || !same_words(&flow->key, &packet->key, sizeof(flow->key)))
		flow = flow_store_find(an->flows, &packet->key, flow_hash(&packet->key));
	view = flow ? view_of(flow, packet) : NULL;
	if (unlikely(!view || !plainly_belongs(flow, view, packet))) {
		if (!flow && an->flows->live >= MANAGEMENT_FLOWS_MAX && packet->role == ROLE_DATAGRAM &&
		    packet->key.qpn <= 1) {
			occur(&an->flows->management, &packet->at);
			return;
		}
		flow = choose_flow(an, flow_store_find(an->flows, &packet->key, flow_hash(&packet->key)), packet, &view);
		if (!flow)
			occur(&an->flows->untracked, &packet->at);
		if (!flow || !view)
			return;
		if (!view->sides[packet->role == ROLE_REPLY].firsts)
			align_sequence(flow, view, packet);
	}
	an->flows->latest[packet->role == ROLE_REPLY] = flow;
	if (packet->transport)
		flow->transport = packet->transport;
	if (unlikely(an->pausing)) {
		flow->pcp = packet->pcp;
		flow->dscp = packet->dscp;
	}
	an->flows->packets++;
	if (unlikely(packet->role > ROLE_REPLY || flow->unnumbered))
		datagram_add(an, flow, view, packet);
	else if (packet->role == ROLE_REQUEST)
		request_add(an, flow, view, packet);
	else
		reply_add(an, flow, view, packet);
}
