/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of this family share.
 *
 * A struct qp is one use of a QP: from its creation, or its first event in the
 * trace, until it is destroyed or reset. A number that is used again is another
 * struct qp. Events only add facts to it, and conclusions are drawn from those
 * facts when they are asked for.
 *
 * A job has thousands of QPs that all fail alike, so findings about QPs go
 * through a tally, which keeps the first of each sort and counts the rest.
 */
#ifndef FIELDTRACE_ANALYSIS_VERBS_PARTS_H
#define FIELDTRACE_ANALYSIS_VERBS_PARTS_H

#include "tools/lib/analysis/verbs/verbs.h"

/* A device of one file. There is one of each, so pointers to them can be compared. */
struct verbs_device {
	struct {
		const struct source *source;
		char name[FT_DEV_MAX];
	} key;
};

struct verbs_port {
	struct verbs_port_key {
		const struct verbs_device *device;
		u64 number;
	} key;
	bool down;
	u32 downs;			/* how often it went down */
	u32 downs_forgotten;		/* what follows is about the others */
	struct moment first_down, last_down;
	s64 time_down;			/* of the outages that are over */
	u32 changes;			/* 1 << enum ft_async_type, for each other event seen */
	struct moment first_change;
	s64 last;			/* the time of its latest event */
	/* As of the last conclusion: its QPs that lived through an outage. */
	struct port_users {
		u64 qps, failed;	/* failed: the work requests of those QPs */
		const struct qp *named[3];
	} users;
};

/* A modification that failed. */
struct refusal {
	struct moment at;		/* of the first */
	u32 attempts;
	bool overcome;			/* the same change succeeded later */
	struct ft_qp_modify_rec call;
};

/* The first thing that went wrong on a QP, other than a flush. */
struct qp_error {
	struct moment at;
	enum { ERROR_NONE, ERROR_COMPLETION, ERROR_EVENT } sort;
	u32 code;			/* the completion's status, or the event's type */
	u32 vendor_err;
};

struct qp {
	u64 key;			/* counts up as they appear */
	u64 previous;			/* the key of the last use of its number, or 0 */
	const struct verbs_device *device;
	/* Its identity and owner, and the latest value of each attribute that the mask has. */
	struct ft_qp_modify_rec is;
	bool watched;			/* its state has been known since first */
	u32 epoch;			/* when it was first seen */
	struct moment first;
	s64 last;			/* the time of its latest event */

	struct refusal *refusal;	/* or NULL */
	struct qp_error error;
	u64 failed, flushed;		/* work requests; the first includes the second */
	struct moment first_flush;
	bool stopped;			/* its owner has asked for the error state */
	s64 stop_time;			/* when that call began */

	struct verbs_port *port;	/* NULL until it is known */
	u32 downs_before;		/* its port's outages that were over when it came there */
	bool met_outage;		/* set when it ends */

	enum { QP_ALIVE, QP_RESET, QP_DESTROYED } end;
	struct moment ended;
	u8 cause, signal, exit_status;	/* of its destruction */

	struct qp *peer;		/* as of the last conclusion; or NULL */
};

struct verbs {
	struct table devices, ports, qps, incidents;
	struct table numbers;		/* from a QP's number to its latest struct qp */
	struct table process_names;
	u64 qps_seen;
};

/* The device that @item is about. */
const struct verbs_device *verbs_device_of(struct analysis *an, const struct item *item);

/* life.c: each takes one event about a QP. */
void life_init(struct verbs *verbs);
void life_free(struct verbs *verbs);
void life_forget(struct verbs *verbs, s64 before);
void qp_created(struct analysis *an, const struct item *item);
void qp_modified(struct analysis *an, const struct item *item);
void qp_destroyed(struct analysis *an, const struct item *item);
void qp_had_event(struct analysis *an, const struct item *item);
void qp_work_failed(struct analysis *an, const struct item *item);

/* Whether every attribute in @mask is known. */
static inline bool qp_has(const struct qp *qp, u32 mask)
{
	return (qp->is.mask & mask) == mask;
}

/* Whether it was ever given a peer. */
static inline bool qp_is_connected(const struct qp *qp)
{
	return qp_has(qp, FT_QP_DEST_QPN);
}

/* Its attributes; but if it failed to connect, those that it asked for. */
static inline const struct ft_qp_modify_rec *qp_path(const struct qp *qp)
{
	return !qp_is_connected(qp) && qp->refusal ? &qp->refusal->call : &qp->is;
}

/* Whether two times can be compared: they are of one file, or both are times of day. */
static inline bool share_a_clock(const struct moment *a, const struct moment *b)
{
	return a->source == b->source || (time_is_date(a->time) && time_is_date(b->time));
}

/* Whether @qp is known to have ended before @moment. */
static inline bool ended_before(const struct qp *qp, const struct moment *moment)
{
	return qp->end != QP_ALIVE && share_a_clock(&qp->ended, moment) &&
	       qp->ended.time < moment->time;
}

/* The addresses in a path, as packets would have them. They are zero where not known. */
struct endpoint path_source(const struct ft_qp_modify_rec *path);
struct endpoint path_destination(const struct ft_qp_modify_rec *path);

/* Its path MTU in bytes, or 0 if that is not known. */
u32 qp_mtu(const struct qp *qp);

/* How long the QP waits for an acknowledgement, in ns: 0 for ever, and -1 if not known. */
s64 qp_timeout(const struct qp *qp);

/* ports.c */
void ports_init(struct verbs *verbs);
void port_had_event(struct analysis *an, const struct item *item);
void ports_conclude(struct analysis *an);
void ports_forget(struct verbs *verbs, s64 before);
/* Puts @qp on the port of that number. */
void qp_joins_port(struct analysis *an, struct qp *qp, u32 number);
/* Whether the QP's port was down at some time in its life. */
bool qp_met_outage(const struct qp *qp);

/* incidents.c */
void incidents_init(struct verbs *verbs);
void creation_failed(struct analysis *an, const struct item *item);
void creation_succeeded(struct analysis *an, const struct item *item);
void port_refused(struct analysis *an, const struct item *item);
void registration_failed(struct analysis *an, const struct item *item);
void device_had_event(struct analysis *an, const struct item *item);
void unknown_work_failed(struct analysis *an, const struct item *item);
void incidents_conclude(struct analysis *an);
void incidents_forget(struct verbs *verbs, s64 before);

/* connections.c */
void connections_init(struct verbs *verbs);
/* Tells the flows what is now known of @qp. @just_connected: its packets are a new connection's. */
void qp_declare(struct analysis *an, const struct qp *qp, bool just_connected);
/* Tells the listener which flow each QP sends on. */
void connections_finish(struct analysis *an);

/* ends.c sets each QP's peer, which verdicts.c and table.c then use. */
void ends_conclude(struct analysis *an);
void verdicts_conclude(struct analysis *an);
void qps_table(struct analysis *an, struct sheet *sheet);

/* tally.c: QPs of one sort. Those with equal bytes in the key make one finding. */
struct tally {
	struct tally_key {
		const struct verbs_device *device;
		struct ft_verbs_owner owner;
		struct endpoint peer;
		u32 detail[2];
	} key;
	const struct qp *first;
	struct moment at;		/* of the first */
	s64 last;			/* when the latest showed the fault */
	u64 qps, sum;
};

/* Counts @qp, which showed the fault @at, under @key, and adds @amount to that sort's sum. */
void tally_add(struct table *tallies, const struct tally_key *key, const struct qp *qp,
	       const struct moment *at, u64 amount);
/* The key for QPs of the same device and owner as @qp, and with the same details. */
struct tally_key tally_key_of(const struct qp *qp, u32 detail, u32 more_detail);
/* Adds the finding for the QPs of @tally. */
void tally_report(struct analysis *an, const struct tally *tally, enum severity level,
		  const char *kind, const char *format, ...) __attribute__((format(printf, 5, 6)));
/* "; likewise 3 more QPs", or nothing if there is one. */
struct words as_others(const struct tally *tally);

/* words.c */
struct words as_verbs_device(const struct verbs_device *device);
struct words as_owner(const struct ft_verbs_owner *owner);	/* "rping (pid 7)", "module smc" */
struct words as_process(const struct ft_verbs_owner *owner);	/* "rping", "[smc]" or "" */
struct words as_qp(const struct qp *qp);	/* "rxe0 qp 0x000011 of rping (pid 7)" */
struct words as_far_end(const struct qp *qp);	/* "192.0.2.2 qp 0x000012" */
struct words as_connection(const struct qp *qp);	/* both, if it is connected */
struct words as_change(const struct ft_qp_modify_rec *call);	/* "the transition to RTR" */
struct words as_errno(u32 err);
struct words as_signal(u32 signal);
struct words as_bytes(u64 bytes);
/* A status or an event by name, and then what it means, if that is known. */
struct words as_status(u32 status);
struct words as_async_event(u32 type);

#endif
