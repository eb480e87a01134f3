/* SPDX-License-Identifier: GPL-2.0 */
/* What is kept only for flows and views in which something was out of the ordinary. */
#ifndef FIELDTRACE_ANALYSIS_TROUBLE_H
#define FIELDTRACE_ANALYSIS_TROUBLE_H

#include "tools/lib/analysis/flows/packet.h"

/* What both a view and its flow count. NAKs are counted in the flow that carries them. */
enum counter {
	RESENT,			/* requests */
	REPLAYED,		/* replies to READs that were sent again */
	SEQUENCE_NAKS,
	ECHO_NAKS,		/* those sequence NAKs that merely follow an RNR NAK */
	RNR_NAKS,
	FATAL_NAKS,
	CONGESTION_MARKS,
	CONGESTION_NOTICES,
	UNFOLLOWED,
	WRONG_ICRCS,
	COUNTERS
};

/* Ways to break the protocol, other than a wrong ICRC. */
enum breach_kind { BREACH_PSN_REUSED, BREACH_STRAY_ACK, BREACH_ORDER, BREACH_LENGTH, BREACH_KINDS };

struct breach {
	u32 count;
	/* The rest describes the first. */
	struct moment at;
	u32 psn;
	u8 op, earlier_op;
	u32 promised, carried;	/* bytes, for BREACH_LENGTH */
};

struct nak {
	struct moment at;
	u32 psn;		/* as on the wire */
	u8 syn;
	bool request_seen;
	struct sighting_copy {
		u32 rkey, length;
		u16 address, bytes;
		u8 op;
		bool described;
	} request;
};

struct flow_trouble {
	u32 counts[COUNTERS];
	struct moment first[COUNTERS];
	struct breach breaches[BREACH_KINDS];
	struct nak first_sequence_nak, last_rnr, first_fatal;
	u32 rnr_run;		/* RNR NAKs in a row for one PSN */
	bool nak_unheeded;	/* pairing.c has seen no sender go back for its last NAK */
};

/* Why a sender went back. */
enum cause {
	CAUSE_UNKNOWN,		/* too soon for a timer, and no NAK was seen */
	CAUSE_NAK,
	CAUSE_RNR,
	CAUSE_TIMEOUT,
	CAUSE_READ_RETRY,	/* too soon for a timer, and to a READ: its reply had a hole */
	CAUSES
};

/* One time that a sender went back, and the requests that it then sent again. */
struct rewind {
	s64 psn;		/* the first that was seen */
	s64 last_psn;
	u32 count;		/* of those that had been seen before */
	s64 wait;		/* since psn was last seen */
	u8 cause;
	bool acknowledged;	/* psn had been, at this point */
	bool first_seen;	/* psn itself had been seen before */
	struct moment earlier;	/* that sighting */
};

/* The latest PSN that a sender went back to, and how often it did. */
struct retries {
	s64 psn;
	u32 wire_psn;
	u32 sends;		/* that were seen, the first included */
	u32 timeouts;		/* in a row, after a wait that a timer could have made */
	u32 timeouts_since_loss;
	u32 epoch;
	u32 resent_before;	/* the view's counts before the first of these timeouts */
	u32 timeouts_before;
	u32 firsts;		/* the view's new requests as of the last time */
	struct moment first;	/* the first sending, if it was seen */
	s64 first_retry, last_retry, shortest_wait;
	struct sighting_copy request;
	bool acknowledged;	/* before the last time */
	bool passed_over;	/* the last rewind began past it, and has not shown it */
};

/* The latest NAK that a view's requests drew. */
struct refusal {
	s64 psn, time;
	u32 serial;		/* counts them; 0 if there was none */
	u8 syn;
};

struct view_trouble {
	u32 counts[COUNTERS];
	u32 duplicates, reordered;
	u32 gaps, reply_gaps;
	u32 clear_gaps, clear_epoch;	/* the gaps that the trace's own losses so far cannot explain */
	struct moment first_duplicate, first_gap;
	s64 last_hole[2];		/* the highest PSN that was skipped, for each sequence */

	/* Its requests, as they arrive. */
	struct refusal refusal;
	u64 lone_repeat;	/* 1 + the queue's number for a repeat that no other may follow; or 0 */
	s64 previous_psn;	/* of the last request that was not new */
	s64 previous_time;	/* of that request */
	s64 run_delay;		/* of the first in its run of rising PSNs */
	u32 previous_firsts;	/* the new requests before it; 0 if there was none */
	u32 waiting;		/* its packets in the queue of repeats */
	bool asked_run;		/* that request is in a run that a sender began by going back */
	bool restarting;	/* the sender went back to its first PSN, long acknowledged */

	/* Its replies, as they arrive. */
	bool ahead_seen;	/* an ACK came before its request */
	u8 last_nak_syn;
	u32 last_nak_psn;
	u32 ahead_msn;
	u32 replies_recovered;	/* READ replies that were skipped, and came in another sending */
	s64 ahead_psn;
	struct moment ahead_at;
	s64 replay_psn;		/* of the last READ reply that was not new, if more were to follow; else 0 */

	/* Its rewinds, as repeats are judged. */
	struct rewind rewind;	/* the latest */
	s64 rewind_next;	/* the PSN that follows its latest request */
	s64 rewind_start;
	s64 rewind_quiet;	/* how long the connection had stood still before it */
	u32 rewind_firsts;	/* the view's new requests when it began */
	u32 heeded;		/* the serial of the last refusal that caused a rewind */
	u32 rewinds[CAUSES];
	u32 read_retries;	/* rewinds to a READ that had been answered, in part at least */
	u32 read_remainders;	/* those of them that asked only for its rest */
	u32 acks_owed;		/* resends that the responder may yet acknowledge once more */
	u32 stalls;
	s64 stalled, longest_stall;
	s64 last_timeout, last_wait;	/* when that was, and how long the connection had stood still */
	s64 lateness;		/* the longest that a packet was held up behind later ones */
	struct moment first_read_retry, first_stall;
	struct retries retries;
	struct recoveries *recoveries;	/* for a listener; or NULL */
	struct rewind *log;	/* the earlier rewinds */
	u32 logged;
	bool log_incomplete;
	bool in_rewind;		/* rewind has a value */

	/* For opcodes that are not followed: the longest run of packets with one PSN. */
	u8 unfollowed_op;
	u32 same_psn_run, longest_run, longest_run_psn;
};

/* Throughput, for a view that has had enough of it. Rates are in bytes a second. */
struct pace {
	double usual;		/* a moving average, outside falls */
	u32 usual_slots;
	u64 bytes;		/* the view's, when the slot began */
	struct fall {
		struct moment at;
		s64 placed, length;
		double before, bytes;
		u32 resent;	/* while it goes on, the view's count at its start */
	} now, worst;		/* length is 0 if there is none */
};

#endif
