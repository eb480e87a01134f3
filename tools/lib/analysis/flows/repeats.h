/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A repeat is a packet that its view has seen before. Either the sender sent it
 * again, or the network or the sniffer copied it. Which it was may only show in
 * later packets, so a doubtful repeat waits in a queue: for a second of the
 * trace, until the queue is full, or until the input ends.
 *
 * A request that fills a hole goes through the same queue, to keep its order.
 */
#ifndef FIELDTRACE_ANALYSIS_REPEATS_H
#define FIELDTRACE_ANALYSIS_REPEATS_H

#include "tools/lib/analysis/flows/flow.h"

enum repeat_kind {
	REPEAT_DOUBTFUL,
	REPEAT_DUPLICATE,	/* for certain */
	REPEAT_SENT_AGAIN,	/* for certain */
	REPEAT_FILLS_HOLE,	/* no repeat at all: the first sighting of a PSN that was skipped */
	REPEAT_MOVED,		/* it turned out to belong to a new connection */
};

/* The packet, and how things stood in its view when it came. */
struct repeat {
	struct packet packet;
	struct flow *flow;
	struct view *view;
	enum repeat_kind kind;
	s64 psn;
	s64 delay;		/* since it was last seen, or since it was skipped */
	s64 quiet;		/* since the connection's last packet or progress */
	struct moment earlier;	/* its first sighting; no source if that is not known */
	struct refusal refusal;
	u32 firsts;		/* the view's new requests so far */
	u32 epoch;
	bool acknowledged;	/* its PSN had been */
	bool oldest;		/* no earlier PSN was waiting for an acknowledgement */
	bool in_run;		/* the request before it was an earlier one, and not new either */
	bool in_asked_run;	/* and that run began with the rest of a READ, or by filling an old hole */
	bool owed;		/* it is a reply, and its READ was seen more often than it was */
	bool remainder;		/* it asks for the rest of a READ, whose start must have come */
	bool closes_gap, splits_gap;
};

/* A NAK sends the requester back to its PSN, or to an earlier READ that still awaits replies. */
static inline bool nak_covers(const struct repeat *repeat)
{
	return repeat->refusal.psn <= repeat->psn || repeat->packet.traits & IS_READ;
}

struct repeats {
	struct repeat *queue;
	u64 head;		/* the number of the oldest; they are numbered as they come */
	u32 count;
};

/* The queue. Repeats that still wait in it when it is freed are never judged. */
void repeats_init(struct flows *flows);
void repeats_free(struct flows *flows);

/* A repeat of @packet with all filled in but kind, delay and earlier. */
struct repeat repeat_begin(struct analysis *an, struct flow *flow, struct view *view,
			   const struct packet *packet, s64 psn);

/* Judges @repeat now, or queues it. */
void repeats_add(struct analysis *an, const struct repeat *repeat);

/* The request after a view's lone_repeat is new, and next in order: that repeat was a copy. */
void repeats_confirm_lone(struct flows *flows, struct view *view);

/* Judges those that have waited long enough by @now, a time on the timeline. */
void repeats_judge_due(struct analysis *an, s64 now);
void repeats_judge_all(struct analysis *an);

/* Follows the waiting repeats of @view again, once it has ended, as packets of a new connection. */
void repeats_move(struct analysis *an, struct view *view);

/* copies.c */

/* Sets kind, delay and earlier from @sighting, the same packet as seen before, and updates that. */
void repeat_compare(struct repeat *repeat, struct sighting *sighting);

/* Whether @repeat is a copy if the request after it is a new one. */
bool repeat_may_be_lone(const struct repeat *repeat);

/* Settles that @repeat is a copy, and so that its sniffer makes copies with such a delay. */
void repeat_prove_copy(struct repeat *repeat);

/* The verdict, from all that is known by now. Ask once for each repeat, in their order. */
bool repeat_is_copy(const struct repeat *repeat);

/* resends.c: takes a request that was sent again, or that fills a hole. */
void resend_add(struct analysis *an, const struct repeat *repeat);

/*
 * Whether a request is the next that a sender who has gone back will send, however
 * recent it is. With @skipping, some between may have been lost.
 */
bool resend_continues(const struct repeat *repeat, bool skipping);

#endif
