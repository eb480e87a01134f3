/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting in a view and in its flow. The flow's count rises when a view's
 * passes it, or when the packet's PSN is outside the range of every other view.
 * Either way no packet counts twice, whatever each sniffer missed.
 */
#ifndef FIELDTRACE_ANALYSIS_COUNT_H
#define FIELDTRACE_ANALYSIS_COUNT_H

#include "tools/lib/analysis/flows/flow.h"

/* These allocate on first use. */
struct view_trouble *view_trouble(struct view *view);
struct flow_trouble *flow_trouble(struct flow *flow);

static inline u32 flow_count(const struct flow *flow, enum counter counter)
{
	return flow && flow->trouble ? flow->trouble->counts[counter] : 0;
}

/* Counts @packet under @counter. Returns whether the flow counted it too. */
bool count_fault(struct flow *flow, struct view *view, const struct packet *packet,
		 enum counter counter);

/* The parts of count_packet() that few packets need. */
void count_among_views(struct analysis *an, struct flow *flow, struct view *view,
		       const struct packet *packet);
void count_flags(struct flow *flow, struct view *view, const struct packet *packet);

/* Counts a packet that is no duplicate. */
static __always_inline void count_packet(struct analysis *an, struct flow *flow, struct view *view,
					 const struct packet *packet)
{
	view->packets++;
	view->bytes += packet->bytes;
	if (flow->view.next) {
		count_among_views(an, flow, view, packet);
	} else {
		flow->packets++;
		flow->bytes += packet->bytes;
	}
	if (unlikely(packet->marked | packet->notice | packet->icrc | packet->syn >> 5))
		count_flags(flow, view, packet);
}

/* The first breach of each kind is described by the caller, in what this returns; else NULL. */
struct breach *count_breach(struct flow *flow, struct view *view, const struct packet *packet,
			    enum breach_kind kind);

/* Notes that the @count PSNs up to @last were skipped in the sequence of @packet's role. */
void count_hole(struct analysis *an, struct view *view, const struct packet *packet, s64 last,
		s64 count);

/* Notes that @count of those have turned up. */
void count_filled(struct view *view, enum role role, s64 count);

/* A FIRST or MIDDLE packet fills the MTU, and its headers come to less than the smallest. */
static inline void learn_mtu(struct flow *flow, const struct packet *packet)
{
	if (unlikely(!flow->mtu) && !(packet->traits & ENDS) && packet->bytes >= MTU_MIN &&
	    packet->bytes < 2 * MTU_MAX)
		flow->mtu = 1U << (31 - __builtin_clz(packet->bytes));
}

/* Whether a repeat of @packet says anything of the sniffer. That of a READ's reply may be asked for. */
static inline bool is_witness(const struct flow *flow, const struct view *view, const struct packet *packet)
{
	return !(packet->traits & IS_READ_REPLY) || !view_opposite(flow, view);
}

/* How many packets a history keeps only in case their copies come. */
#define COPY_DISTANCE	1024

/*
 * Adds a packet whose PSN is higher than any before it to its sequence.
 * @wanted: the oldest in the history must stay, however old it is.
 */
static __always_inline void sequence_advance(struct flows *flows, struct view *view,
					     struct sequence *sequence, const struct packet *packet,
					     s64 psn, bool wanted)
{
	struct history *history = &sequence->history;

	if (unlikely(!view->ids_vary) && packet->ip_id && history->count)
		view->ids_vary = history_newest(history)->ip_id != packet->ip_id;
	if (history->count == history->room) {
		if (!history->room || wanted ||
		    (history->room < COPY_DISTANCE &&
		     time_sub(packet->at.time, history_at(history, 0)->last) < COPY_LAG_MAX)) {
			history_make_room(history, true, &flows->budget);
		} else {
			history->head = (history->head + 1) & (history->room - 1);
			history->count--;
		}
	}
	history_append(history, packet, psn);
	if (unlikely(!sequence->firsts))
		sequence->low = psn;
	sequence->firsts += sequence->firsts != ~0U;
	sequence->high = psn;
	sequence->time = packet->at.time;
	view->sniffer->firsts++;
}

static inline struct sighting_copy copy_of(const struct sighting *sighting)
{
	return (struct sighting_copy){ sighting->rkey, sighting->length, sighting->address,
				       sighting->bytes, sighting->op, sighting->described };
}

#endif
