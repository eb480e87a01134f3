/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A flow is the packets from one address to one QP at another, for one
 * connection. It carries its sender's requests, and the replies to the requests
 * of its partner, the flow the other way.
 *
 * A view is what one sniffer saw of a flow. Each view is followed by itself, so
 * clocks need not agree, and all that it counts really happened. The flow counts
 * a packet unless another view may have counted it.
 *
 * A packet passes through these files:
 *
 *	intake.c, parts.c	which sniffer saw it
 *	connection.c		which flow and view it belongs to
 *	requests.c, replies.c	its place in the sequence, and what it completes
 *	repeats.c, copies.c	if it was seen before: a duplicate, or sent again
 *	resends.c		if it was sent again: why, and at what cost
 *
 * verdicts.h turns the result into findings.
 */
#ifndef FIELDTRACE_ANALYSIS_FLOW_H
#define FIELDTRACE_ANALYSIS_FLOW_H

#include "tools/lib/analysis/base/latency.h"
#include "tools/lib/analysis/flows/flows.h"
#include "tools/lib/analysis/flows/history.h"
#include "tools/lib/analysis/flows/sniffer.h"
#include "tools/lib/analysis/flows/trouble.h"

/* No QP has more PSNs outstanding, apart from those of READs. */
#define WINDOW		65536

/* Timers run for 4.096 us times a power of two. This is just under 2^6; adapters go no lower. */
#define TIMER_MIN	(250 * 1000)

/* The requests or the replies of one view. PSNs are unwrapped. */
struct sequence {
	s64 low, high;
	s64 time;		/* of the latest packet */
	struct history history;
	u32 firsts;		/* packets seen for the first time; 0 if the sequence is not in use */
	u32 holes;		/* PSNs that were skipped and have not been seen since */
};

struct view {
	struct sniffer *sniffer;
	struct view_trouble *trouble;	/* NULL while every packet came once and in order */
	u64 packets, bytes;		/* without duplicates */
	bool out;			/* it sees the packets leave their sender */
	bool ended;			/* its sniffer has gone on to the QP's next connection */
	bool ids_vary;			/* so a packet's IP ID tells it from a resend */
	bool right_icrcs;
	u32 msn;			/* of its highest reply */
	u32 reply_start;		/* the low bits of the PSN at which that message began */
	struct view *next;
	struct sequence sides[2];	/* ROLE_REPLY; ROLE_REQUEST for all other packets */

	/* The rest is about its requests. */
	s64 reach;		/* the last PSN that they may have taken, the last READ's included */
	s64 slot_end, slot_psn;	/* see throughput.c */
	u64 work;		/* their bytes, and those that READs asked for */
	u32 write_left;		/* bytes to come of a WRITE that is seen from its start; or 0 */
	u16 longest_through;	/* the longest packet that was acknowledged */
	bool answered;		/* acknowledged has a value */
	s64 acknowledged;	/* the highest PSN that a reply seen here covers */
	s64 message_start;	/* when the message that is partly acknowledged began; or NO_TIME */
	s64 round_trip;		/* the shortest seen; or 0 */
	struct latency named;	/* of messages whose own reply was seen */
	struct latency covered;	/* of the others, which is too long if the sniffer missed that reply */
	struct pace *pace;
	s64 read_completed;	/* when a READ last was */
	s64 longest_read_psn;	/* the first READ that was completed with replies this long: */
	u16 longest_read;
	s64 first_time;
};

#define NO_TIME	(-__LONG_LONG_MAX__ - 1)

enum pairing { UNPAIRED, PAIRED_BY_PSN, PAIRED_BY_GUESS, PAIRED_BY_CM, PAIRED_BY_VERBS };

/* What every packet needs comes first, for the cache. */
struct flow {
	struct flow_key key;
	struct flow *partner;
	u64 packets, bytes;
	u16 block;		/* where pairing.c has listed it */
	u16 mtu;		/* or 0 */
	u8 transport;
	u8 pairing;
	bool listed;
	bool unnumbered;	/* its PSNs are not one sequence that can be followed */
	bool replaced;		/* a new connection of its QP has been declared */
	bool contested;		/* another flow waited for the same PSN */
	bool crowded;		/* another flow between its hosts began at much the same PSN */
	u8 searches;		/* for a partner, in vain */
	bool in_use;
	u32 number;
	struct view view;	/* the first of a list */

	struct flow_trouble *trouble;
	struct view *timed;	/* the view whose latencies the listener is told */
	struct flow *older;	/* the QP's connection before this one */
	struct flow *before, *after;	/* in pairing.c's list */
	struct moment first;
	const char *process;
	u32 timeout_us;		/* as declared; or 0 */
	u32 own_qpn;		/* as declared; or 0 */
	u16 sport, vlan;
	u8 pcp, dscp;
	u8 macs[12];
} __attribute__((aligned(64)));

#define FLOWS_MAX	(1 << 20)
/* Past this many flows, MADs' packets get no new ones: the tables of MADs have them all anyway. */
#define MANAGEMENT_FLOWS_MAX	(1 << 15)
#define FLOWS_PER_SLAB	4096

/* Something that is counted, and where it first happened. */
struct occurrences {
	u64 count;
	struct moment first;
};

/* The family's state. Each pointer leads to the state of the file that it is named after. */
struct flows {
	struct flow *slabs[FLOWS_MAX / FLOWS_PER_SLAB];
	u32 count;			/* of places in the slabs that were ever used */
	u32 live;
	bool holding;			/* parts.c holds packets, so later ones must wait behind them */
	struct flow *latest[2];		/* of the last request and of the last reply */
	struct flow *unused;		/* a list, through older */
	struct hash_index newest;	/* the latest connection of each key */
	size_t budget;			/* bytes left for histories and logs */
	u64 packets;
	struct table sniffers, declared;
	struct intake *intake;
	struct parts *parts;
	struct repeats *repeats;
	struct pairing_index *pairing;
	struct occurrences untracked, management, damaged, untimed;
};

static inline void occur(struct occurrences *occurrences, const struct moment *at)
{
	if (!occurrences->count++)
		occurrences->first = *at;
}

static inline struct flow *flow_at(const struct flows *flows, size_t number)
{
	return &flows->slabs[number / FLOWS_PER_SLAB][number % FLOWS_PER_SLAB];
}

#define for_each_flow(flow, flows)							\
	for (u32 n_ = 0; n_ < (flows)->count && ((flow) = flow_at(flows, n_), true); n_++)	\
		if ((flow)->in_use)

#define for_each_view(each, flow)	for (each = &(flow)->view; each; each = each->next)

static inline u32 flow_hash(const struct flow_key *key)
{
	return hash_words(key, sizeof(*key));
}

/* The key of the flow that goes the other way, to @qpn. */
static inline struct flow_key key_reversed(const struct flow_key *key, u32 qpn)
{
	return (struct flow_key){ { key->ends[1], key->ends[0] }, key->overlay, qpn };
}

static inline bool is_reliable(const struct flow *flow)
{
	return flow->transport == TRANSPORT_RC || flow->transport == TRANSPORT_XRC;
}

static inline bool is_declared(const struct flow *flow)
{
	return flow->pairing >= PAIRED_BY_CM;
}

/* The connection's MTU, or 0 if neither direction has shown it. */
static inline u32 flow_mtu(const struct flow *flow)
{
	return flow->mtu ?: flow->partner ? flow->partner->mtu : 0;
}

/* Whether a reply that passed this view's sniffer covers @psn. */
static inline bool is_acknowledged(const struct view *view, s64 psn)
{
	return view->answered && view->acknowledged >= psn;
}

/* When @view saw its latest packet. */
static inline s64 view_last_time(const struct view *view)
{
	const struct sequence *requests = &view->sides[ROLE_REQUEST], *replies = &view->sides[ROLE_REPLY];
	s64 last = requests->firsts ? requests->time : view->first_time;

	return replies->firsts && replies->time > last ? replies->time : last;
}

/* store.c */

/* All flows and their index. Freeing it frees what each flow holds. */
void flow_store_init(struct flows *flows);
void flow_store_free(struct flows *flows);

/* The latest connection with @key, whose hash is @hash; or NULL. */
struct flow *flow_store_find(const struct flows *flows, const struct flow_key *key, u32 hash);

/* Adds a flow as the latest with @key. NULL if there are too many. */
struct flow *flow_store_add(struct flows *flows, const struct flow_key *key);

/* Removes @flow, which must have no partner, no older connection and no place in a list. */
void flow_store_remove(struct flows *flows, struct flow *flow);

/* connection.c */

/* Follows one packet, from finding its flow on. */
void packet_follow(struct analysis *an, const struct packet *packet);

/* Ends @view, and what its sniffer sees of the partner: their next packets are of a new connection. */
void view_end(struct flow *flow, struct view *view);

/* The slow part of view_opposite(). */
struct view *view_search_opposite(const struct flow *flow, const struct view *view);

/* The view of @flow's partner that has the other half of what @view sees; or NULL. */
static inline struct view *view_opposite(const struct flow *flow, const struct view *view)
{
	struct view *first = flow->partner ? &flow->partner->view : NULL;

	if (!first || (first->sniffer == view->sniffer && !first->next && !(first->out && view->out)))
		return first;
	return view_search_opposite(flow, view);
}

/* declared.c */

/* The table of connections that the CM or the verbs events have declared. */
void declared_init(struct flows *flows);

/* Gives a new flow what has been declared of its connection, its partner included. */
void declared_apply(struct analysis *an, struct flow *flow);

/* Drops the declarations from before @time that no flow has taken up. */
void declared_forget(struct flows *flows, s64 time);

/* requests.c, replies.c and datagrams.c: each takes a packet of that role. */
void request_add(struct analysis *an, struct flow *flow, struct view *view,
		 const struct packet *packet);
void reply_add(struct analysis *an, struct flow *flow, struct view *view,
	       const struct packet *packet);
void datagram_add(struct analysis *an, struct flow *flow, struct view *view,
		  const struct packet *packet);

/* Tells the requests that @view sees of a NAK with @syndrome that came at @time. */
void request_refused(struct view *view, s64 psn, u8 syndrome, s64 time);

/* resends.c: the rewinds that a view has kept, oldest first, and how many of all were timeouts. */
u32 rewinds_in(const struct view *view);
const struct rewind *rewind_at(const struct view *view, u32 index);
u32 timeouts_in(const struct view *view);

/* Whether a sender that waited this long may have had an RNR NAK, which was not seen. */
bool may_be_rnr_wait(s64 wait);

/* completion.c: times the messages of @flow that @reply, seen in the view @replies, completes. */
void complete_messages(struct analysis *an, struct flow *flow, struct view *view,
		       const struct view *replies, const struct packet *reply);

/* throughput.c: call it with a new request whose time is at or past the view's slot_end. */
void throughput_end_slot(struct analysis *an, struct flow *flow, struct view *view,
			 const struct packet *packet);

/* The longest fall of a view that has a pace; its length is 0 if there was none. */
struct fall throughput_worst_fall(const struct view *view);

/* The input has ended: tells the listener of a fall that still goes on. */
void throughput_finish(struct analysis *an, struct flow *flow);

/* family.c: tells the listener of a span on the track that @flow has in @source. */
void tell_flow_span(struct analysis *an, const struct flow *flow, const struct source *source,
		    struct span *span);

#endif
