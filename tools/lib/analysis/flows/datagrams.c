// SPDX-License-Identifier: GPL-2.0
/* Packets with no sequence to follow: datagrams, CNPs, and opcodes that are not followed. */
#include "tools/lib/analysis/flows/count.h"
#include "tools/lib/analysis/flows/repeats.h"

/* Their history is in the order of arrival, and this much of it is searched for a copy's original. */
#define SEARCHED	16

static struct sighting *find_same(const struct history *history, const struct packet *packet, s64 psn)
{
	for (unsigned int i = history->count; i--;) {
		struct sighting *sighting = history_at(history, i);

		if (!sighting_past(sighting, psn) && sighting->op == packet->op &&
		    sighting->rkey == packet->rkey && sighting->bytes == (u16)packet->bytes)
			return sighting;
	}
	return NULL;
}

static void note_unfollowed(struct flow *flow, struct view *view, const struct packet *packet, s64 psn)
{
	const struct sighting *last = history_newest(&view->sides[ROLE_REQUEST].history);
	struct view_trouble *trouble = view_trouble(view);

	/* TID RDMA, for one, uses up PSNs of an RC connection that no header shows. */
	flow->unnumbered = true;
	count_fault(flow, view, packet, UNFOLLOWED);
	if (!trouble->longest_run)
		trouble->unfollowed_op = packet->op;
	if (!last || sighting_past(last, psn))
		trouble->same_psn_run = 1;
	else if (time_sub(packet->at.time, last->last) >= TIMER_MIN)
		trouble->same_psn_run++;
	if (trouble->same_psn_run > trouble->longest_run) {
		trouble->longest_run = trouble->same_psn_run;
		trouble->longest_run_psn = packet->psn;
	}
}

void datagram_add(struct analysis *an, struct flow *flow, struct view *view,
		  const struct packet *packet)
{
	struct sequence *sequence = &view->sides[ROLE_REQUEST];
	struct history *history = &sequence->history;
	s64 psn = psn_unwrap(sequence->high, packet->psn);
	struct sighting *same;

	/* A CNP is in a connection's flow, but has no PSN of that connection. */
	if (packet->role == ROLE_NOTICE || (packet->role == ROLE_DATAGRAM && is_reliable(flow))) {
		count_packet(an, flow, view, packet);
		return;
	}
	if (packet->role == ROLE_UNFOLLOWED)
		note_unfollowed(flow, view, packet, psn);
	if (history->count > SEARCHED)
		history->count = 0;
	/* Some senders leave every PSN zero, and then nothing tells a copy from the next packet. */
	same = packet->psn || sequence->low != sequence->high ? find_same(history, packet, psn) : NULL;
	if (same && time_sub(packet->at.time, same->last) < COPY_LAG_MAX) {
		struct repeat repeat = repeat_begin(an, flow, view, packet, psn);

		repeat_compare(&repeat, same);
		repeats_add(an, &repeat);
		return;
	}
	if (history->count && history_newest(history)->ip_id != packet->ip_id &&
	    history_newest(history)->rkey == packet->rkey)
		view->ids_vary = true;
	if (history->count == history->room)
		history_make_room(history, history->room < SEARCHED &&
				  (!history->room || time_sub(packet->at.time, history_at(history, 0)->last) <
				   COPY_LAG_MAX), &an->flows->budget);
	history_append(history, packet, psn);
	if (!sequence->firsts || psn < sequence->low)
		sequence->low = psn;
	if (!sequence->firsts || psn > sequence->high)
		sequence->high = psn;
	view->reach = sequence->high;
	sequence->firsts += sequence->firsts != ~0U;
	sequence->time = packet->at.time;
	view->sniffer->firsts++;
	count_packet(an, flow, view, packet);
}
