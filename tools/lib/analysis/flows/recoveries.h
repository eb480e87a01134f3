/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a listener is told of each loss: which packet it was, and how long the
 * connection took to get over it. Nothing is kept if there is no listener.
 *
 * A recovery opens with a repeated request, and closes at the first reply after
 * that which covers its PSN. Whether the request was really sent again may be
 * judged only later, so a closed recovery waits for that.
 *
 * A packet that one view sees again, while another has yet to see it at all, was
 * lost between the two. That holds only if the other's sniffer missed nothing,
 * which is known at the end.
 */
#ifndef FIELDTRACE_ANALYSIS_RECOVERIES_H
#define FIELDTRACE_ANALYSIS_RECOVERIES_H

#include "tools/lib/analysis/flows/repeats.h"

struct recovery {
	s64 psn;
	s64 start, end;		/* on the timeline; end is NO_TIME while it is open */
	u64 first_item, last_item;	/* of its repeats */
	const struct source *source;
	bool confirmed;
};

struct absence {
	u64 item;		/* where the packet was seen */
	const struct sniffer *from;	/* the one that never saw that sending */
};

/* Of one view. */
struct recoveries {
	struct recovery *list;	/* those that have not been told; only the last may be open */
	u32 count, room;
	s64 last_end;		/* of the latest that has closed */
	struct absence *absences;
	size_t absence_count;
};

/* For each repeat as it arrives, before it is judged. */
void recoveries_note_repeat(struct analysis *an, const struct repeat *repeat);

/* Once @repeat is known to come of a sender that went back. */
void recoveries_confirm(const struct repeat *repeat);

/* For a reply that covers @psn of the requests in @view, if that has recoveries. */
void recoveries_note_reply(struct analysis *an, const struct flow *flow, struct view *view,
			   const struct packet *reply, s64 psn);

/* At the end, after assess_sniffers(). */
void recoveries_finish(struct analysis *an, struct flow *flow);
void recoveries_free(struct recoveries *recoveries);

#endif
