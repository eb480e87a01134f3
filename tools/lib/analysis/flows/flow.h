/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Flows. A flow is the packets from one address to one QP at another, for one
 * life of that QP. It carries its sender's requests and the replies to those
 * of its partner, the flow the other way.
 *
 * Each point that sees a flow follows it apart, in a sight. The flow's count of
 * anything is the highest among its sights, which needs no common clock.
 */
#ifndef FIELDTRACE_ANALYSIS_FLOW_H
#define FIELDTRACE_ANALYSIS_FLOW_H

#include "tools/lib/analysis/base/latency.h"
#include "tools/lib/analysis/flows/flows.h"
#include "tools/lib/analysis/flows/sequence.h"

/* No QP has more PSNs outstanding. A longer jump is another connection. */
#define WINDOW		65536
#define MTU_MIN		256

enum transport { TRANSPORT_NONE, TRANSPORT_RC, TRANSPORT_UC, TRANSPORT_RD, TRANSPORT_UD,
		 TRANSPORT_XRC };

/* Replies are numbered by the last request PSN that they acknowledge. */
enum side { REQUESTS, REPLIES, SIDES };

enum role { ROLE_REQUEST, ROLE_REPLY, ROLE_DATAGRAM, ROLE_OTHER };

struct flow_key {
	struct endpoint ends[2];
	u32 qpn;
};

/* All that a flow needs of a packet, since the packet's item does not last. */
struct packet {
	struct flow_key key;
	u32 hash;
	struct point point;
	struct moment at;
	struct flow *likely;	/* a guess at its flow, or NULL */
	u32 wire_psn;
	u32 psn;		/* as its side numbers it */
	u32 bytes;
	u32 sqpn;
	u32 rkey, length;	/* if keyed */
	u32 msn;		/* with syn, if it has an AETH */
	u16 sport;
	u8 role, side, transport;
	u8 op, operation;	/* the opcode, and the same less its transport */
	u8 syn;
	bool keyed, has_aeth, asks, marked, notice;
};

enum {
	OP_READ_REQUEST = 0x0c,
	OP_READ_RESPONSE_FIRST,
	OP_READ_RESPONSE_MIDDLE,
	OP_ACKNOWLEDGE = 0x11,
	OP_ATOMIC_ACKNOWLEDGE,
};

enum fault { RESENT, REWINDS, GAPS, SEQUENCE_NAKS, RNR_NAKS, FATAL_NAKS, MARKS, NOTICES, FAULTS };

struct counts {
	u64 packets, bytes;
	u32 faults[FAULTS];
};

struct sight {
	const struct point *point;
	struct sight *twin;	/* see twin.c */
	s64 time;		/* of its last packet */
	s64 high[SIDES];
	s64 last;		/* the PSN of its last request */
	u32 read_bytes;		/* of a READ at high[REQUESTS], which takes more PSNs than one */
	u32 msn;
	bool used[SIDES];
	bool after_loss;
	bool single;		/* it will get no twin */
	bool unlogged;		/* its runs have stopped */
	u16 in_vain;		/* rewinds in a row to what had been acknowledged here */
	struct runs runs[SIDES];
	struct counts counts;
	struct sight *next;
	s64 low;
	struct holes *holes;
	s64 first_time;
	u32 first_mark;
};

/* The times that a sender went back to one PSN. */
struct episode {
	s64 psn;
	u32 shown_psn;
	u32 sends, rewinds;
	u32 resent_before, timeouts_before;
	u32 silent;		/* rewinds in a row that no NAK asked for */
	u32 silent_since_loss;
	u32 unheard;		/* rewinds in a row with no packet from the partner between */
	bool acknowledged;	/* already, at a rewind */
	struct moment first;	/* of the rewinds */
	struct moment last;
	u64 partner_packets;
	struct counts burst;	/* the requests since the last rewind */
};

struct nak {
	struct moment at;
	u32 psn;
	u8 code;
};

/* What only a flow with a fault needs. */
struct trouble {
	struct moment first[FAULTS];
	struct episode episode;
	u32 timeouts;
	u32 naks_heeded;	/* the partner's NAKs as of the last rewind */
	/* These are NAKs that the flow itself carried. */
	struct nak first_nak, last_nak, last_rnr, fatal;
	u32 naks_after_rnr;	/* sequence NAKs for the packets that followed a refused one */
	u32 rnr_run;		/* in a row for one PSN */
	u32 rnr_epoch;
	bool gaps_withheld;
};

enum pairing { UNPAIRED, PAIRED_BY_PSN, PAIRED_BY_GUESS, PAIRED_BY_CM };

/* In the order of use: a reply needs its partner up to counts, and any packet up to low. */
struct flow {
	struct flow_key key;
	u32 epoch;
	struct flow *partner;
	struct trouble *trouble;
	s64 high[SIDES];
	const struct point *timed;	/* where its requests are timed */
	struct latency latency;
	struct waiters waiters;
	u32 block;			/* where pairing.c has filed it */
	u16 mtu;
	u16 sport;
	bool used[SIDES];
	bool filed;
	bool unnumbered;		/* its PSNs are not one sequence */
	u8 transport;
	u8 pairing;
	u8 searches;
	struct {
		u8 op;
		u32 psn, rkey;
	} __attribute__((packed)) keyed;	/* its last request with an R_Key */
	u32 sqpn;
	bool replaced;
	bool doubted;			/* another flow waited for the same PSN */
	struct counts counts;
	struct sight sight;		/* the first of a list; unused with no point */
	s64 low[SIDES];
	u64 first_item;
	struct flow *older;		/* an earlier life of the QP */
	struct flow *before, *after;
} __attribute__((aligned(64)));

#define FLOWS_MAX	(1 << 20)
#define FLOWS_PER_SLAB	4096
#define QUEUE_SIZE	32

struct flows {
	struct flow *slabs[FLOWS_MAX / FLOWS_PER_SLAB];
	size_t count;
	struct hash_index newest;	/* the last life of each key */
	struct table shelves;		/* see pairing.c */
	size_t budget;
	struct packet queue[QUEUE_SIZE];
	u32 queued, hashed, counted;
	u64 untracked, damaged, untimed;
	struct moment first_untracked, first_damaged, first_untimed;
};

static inline struct flow *flow_at(const struct flows *flows, size_t number)
{
	return &flows->slabs[number / FLOWS_PER_SLAB][number % FLOWS_PER_SLAB];
}

static inline u32 flow_hash(const struct flow_key *key)
{
	return hash_words(key, sizeof(*key));
}

static inline bool is_reliable(const struct flow *flow)
{
	return flow->transport == TRANSPORT_RC || flow->transport == TRANSPORT_XRC;
}

static inline u32 naks_in(const struct flow *flow)
{
	const u32 *faults = flow ? flow->counts.faults : NULL;

	return flow ? faults[SEQUENCE_NAKS] + faults[RNR_NAKS] + faults[FATAL_NAKS] : 0;
}

/* Whether @flow's partner has acknowledged @psn, at any point. */
static inline bool is_acknowledged(const struct flow *flow, s64 psn)
{
	const struct flow *partner = flow->partner;

	return partner && partner->used[REPLIES] && psn_unwrap(psn, partner->high[REPLIES]) >= psn;
}

/* A sight's high is set, near its first packet, before that side counts as used. */
static inline s64 psn_at(const struct sight *sight, const struct packet *packet)
{
	return psn_unwrap(sight->high[packet->side], packet->psn);
}

/* From a first or middle packet, whose headers come to less than the smallest MTU. */
static inline void learn_mtu(struct flow *flow, const struct packet *packet)
{
	if (packet->bytes >= MTU_MIN && packet->bytes <= 0xffff)
		flow->mtu = 1U << (31 - __builtin_clz(packet->bytes));
}

#define for_each_sight(each, flow)						\
	for (each = (flow)->sight.point ? &(flow)->sight : NULL; each; each = each->next)

static inline struct sight *sight_find(struct flow *flow, const struct point *point)
{
	struct sight *sight;

	for_each_sight(sight, flow)
		if (same_words(sight->point, point, sizeof(*point)))
			return sight;
	return NULL;
}

/* store.c. A new life is NULL if there are too many flows. */
void flows_init(struct analysis *an);
void flows_free(struct analysis *an);
struct flow *flow_newest(const struct flows *flows, const struct flow_key *key, u32 hash);
struct flow *flow_begin_life(struct analysis *an, const struct flow_key *key);

/* prefetch.c */
void flows_queue(struct analysis *an, const struct item *item);

/* flow.c */
struct flow *flow_find(struct analysis *an, const struct packet *packet, struct sight **sight);
struct flow *flow_renew(struct analysis *an, struct flow *flow);

/* sight.c */
struct sight *sight_add(struct analysis *an, struct flow *flow, const struct packet *packet);
void sight_clear(struct sight *sight);
void sights_free(struct flow *flow);

/* twin.c */
struct sight *twin_route(struct analysis *an, struct flow *flow, struct sight *sight,
			 const struct packet *packet);
void twins_settle(struct flow *flow);

/* packet.c. False if it has no BTH. */
bool packet_read(const struct item *item, struct packet *packet);

/* count.c */
void packet_count(struct analysis *an, const struct packet *packet);
void leave_out(struct analysis *an, u64 *count, struct moment *first);
struct trouble *trouble_of(struct flow *flow);
void flow_note_loss(struct analysis *an, struct flow *flow);
bool tally(struct analysis *an, struct flow *flow, struct sight *sight, enum fault fault);

/* requests.c and replies.c */
void request_add(struct analysis *an, struct flow *flow, struct sight *sight,
		 const struct packet *packet);
void reply_add(struct analysis *an, struct flow *flow, struct sight *sight,
	       const struct packet *packet);
bool reply_restarts(struct analysis *an, struct flow *flow, const struct sight *sight,
		    const struct packet *packet);

/* pairing.c */
#define BLOCK_OF(psn)	((u32)(psn) >> 12 & 0xfff)

void pairing_init(struct analysis *an);
void pairing_file(struct analysis *an, struct flow *flow);
void pairing_join(struct analysis *an, struct flow *a, struct flow *b, enum pairing how);
void pairing_search(struct analysis *an, struct flow *replies, const struct packet *packet);
void pairing_claim_nak(struct analysis *an, struct flow *flow, u32 psn);

/* verdicts.c and compare.c */
void flows_conclude(struct analysis *an);
struct words as_flow(const struct flow *flow);
void compare_points(struct analysis *an, struct flow *flow);
const struct sight *sender_sight(const struct flow *flow);
/* Whether the acknowledgement of @psn has been seen where @home sees the requests. */
bool heard_at(const struct flow *flow, const struct sight *home, s64 psn);
struct words locate_silence(const struct analysis *an, const struct flow *flow, s64 interval);

#endif
