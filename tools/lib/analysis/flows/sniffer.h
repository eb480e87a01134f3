/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sniffer is one point of capture, in both directions and through all the
 * parts of its file. It may drop, sample, copy and reorder packets in silence.
 * What it did is worked out from all the flows that it saw.
 */
#ifndef FIELDTRACE_ANALYSIS_SNIFFER_H
#define FIELDTRACE_ANALYSIS_SNIFFER_H

#include "tools/lib/analysis/flows/packet.h"

/* No copy of a packet comes later than this after it. */
#define COPY_LAG_MAX	(10 * 1000 * 1000)

/* Most copies come sooner than this, and most round trips between two programs take longer. */
#define COPY_LAG_SHORT	(16 * 1000)

/* Delays up to COPY_LAG_MAX, in steps of half an octave. */
#define DELAY_STEPS	48

/* Made anew for each conclusion. */
struct sniffer_quality {
	u64 packets, duplicates, reordered;
	u64 checked;		/* the packets seen of those kinds of which a miss would show */
	u64 missed;		/* PSNs that got through, and that it never saw */
	u64 gaps;
	struct moment first_gap, first_duplicate;
	bool asked, answered;	/* it has requests that want a reply; it has replies */
	bool whole;		/* nothing shows or says that it lacks a packet */
};

struct sniffer {
	struct point key;	/* with no direction */
	u32 sampling;		/* as its file says; 0 if it does not */
	bool right_icrcs;

	/* The evidence for sniffer_copy_lag(). Counts are of requests and replies. */
	u64 firsts;		/* packets seen for the first time */
	u64 bystanders;		/* those of them whose repeats are not counted below */
	u64 holes;		/* PSNs that were skipped and have not been seen since */
	u64 gaps;		/* the times that it skipped any */
	u32 seconds[DELAY_STEPS];	/* packets seen again with no NAK to ask for it, by delay */
	u32 thirds;		/* those seen yet again, at the same pace */
	s64 proven_lag;		/* the longest delay of a packet that can only be a copy; or -1 */

	struct sniffer_quality quality;
};

/* Notes that a packet was seen for the second time, @delay after the first, with no visible cause. */
void sniffer_note_second(struct sniffer *sniffer, s64 delay);

/* Whether it shows each packet twice, as far as it shows them at all. */
bool sniffer_doubles(const struct sniffer *sniffer);

/* Up to what delay a packet that it sees again is its own copy; -1 if it shows no sign of copying. */
s64 sniffer_copy_lag(const struct sniffer *sniffer);

#endif
