/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An exchange is a request, its resends and its replies, however many points saw them.
 * A MAD is matched to one by its TID and class, and then by as much of its addresses
 * as both know.
 */
#ifndef FIELDTRACE_ANALYSIS_EXCHANGE_H
#define FIELDTRACE_ANALYSIS_EXCHANGE_H

#include "tools/lib/analysis/mads/parts.h"

#define EXCHANGE_POINTS	4

/* One MAD, as it was seen. An end is NULL where the event does not name it. */
struct mad {
	const struct ft_mad_rec *rec;
	const struct point *point;
	const char *from, *to;
	bool captured;		/* so psn is that of its packet */
	u32 psn;
	s64 time;
	const char *port;	/* the local port's name, if an end is NULL */
};

struct exchange_key {
	u64 tid;
	u32 class;
	u32 attr;		/* 0 where a reply may have another */
};

/* Users embed it. TIDs are unique only to their sender, so exchanges may share a key. */
struct exchange {
	struct exchange_key key;
	struct exchange *older, *newer;
	bool listed;
	bool sent_here;		/* the request was seen as output */
	u16 sends;		/* the most that any point saw */
	u32 psn;		/* of the packet that it was last sent in, in a capture */
	struct parties parties;
	const char *near_port, *far_port;	/* stand in for parties with no address */
	struct moment first;
	s64 last;		/* when it was last sent, in first's file */
	const struct point *points[EXCHANGE_POINTS];
	u16 point_sends[EXCHANGE_POINTS];
};

/* Whether the item in hand is in the same capture as @source. */
static inline bool same_capture(const struct analysis *an, const struct source *source)
{
	return capture_of(an, source) == capture_of(an, an->now.source);
}

/* Makes an empty table of exchanges. table_free() frees it, and not them. */
void exchanges_init(struct table *exchanges);

/* Fills in @mad from a MAD's header event or its detail event. */
void mad_read(struct analysis *an, const struct item *item, struct mad *mad);

/* The newest that @mad can belong to, or NULL. @forward: it goes from requester to target. */
struct exchange *exchange_find(struct table *exchanges, const struct mad *mad, bool forward);

/* Begins the zeroed @x with @mad, and lists it. */
void exchange_open(struct analysis *an, struct table *exchanges, struct exchange *x,
		   const struct mad *mad, bool forward);

/* Takes @x off the list, so that no later MAD belongs to it. */
void exchange_close(struct table *exchanges, struct exchange *x);

/* Takes from @mad what @x did not know of its parties. */
void exchange_learn(struct exchange *x, const struct mad *mad, bool forward);

/* Whether a request is one more than @x has counted, and not a second sighting. */
bool exchange_is_resend(const struct exchange *x, const struct mad *mad);

/* Notes that @mad's point has seen the request once more. */
void exchange_count_send(struct analysis *an, struct exchange *x, const struct mad *mad);

/*
 * Whether a request with no reply in the trace really had none: it has waited too long
 * to be in flight, and a reply would have been seen. @losses is an->losses as of the request.
 */
bool exchange_went_unanswered(struct analysis *an, const struct exchange *x, u32 losses);

/* Its parties, with a name for each. */
struct parties exchange_parties(const struct exchange *x);

#endif
