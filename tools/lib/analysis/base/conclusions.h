/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the analysis concludes, apart from the rows of its tables (sheet.h).
 *
 * A finding is a sentence about the input as a whole, and is asked for. A mark
 * says something of one event, and a span of a stretch of time; there may be
 * millions of those, so a listener is told of each once and none is kept.
 * Items are known by their number: how many were added before them.
 */
#ifndef FIELDTRACE_ANALYSIS_CONCLUSIONS_H
#define FIELDTRACE_ANALYSIS_CONCLUSIONS_H

#include "tools/lib/analysis/base/track.h"

enum severity {
	SEVERITY_ERROR,		/* something failed */
	SEVERITY_WARNING,	/* something went wrong and recovered, or the trace has holes */
	SEVERITY_NOTE,		/* worth knowing, and no fault */
};

/* "error", "warning" or "note". */
const char *severity_name(enum severity severity);

/* A place in the stream. */
struct moment {
	s64 time;
	u64 item;
	const struct source *source;
};

struct finding {
	enum severity severity;
	const char *kind;	/* one word, such as "silence" */
	char *text;		/* one printable line */
	struct moment at;	/* the first event that shows it */
	s64 last;		/* the time of the latest event that it is about */
	u64 id;			/* with kind, it stays the same while the counts in the text grow */
	u64 size;		/* how many times or how much; the greatest of a severity come first */
	u32 subjects;		/* how many QPs or the like it stands for */
	const char *src, *dst;	/* the hosts that it is about, or NULL */
	u32 qpn, src_qpn;	/* the QPs at dst and at src, or 0 */
	bool guessed;		/* it rests on a guess at which two QPs are connected */
	bool unexamined;	/* it says what could not be looked into, so there may be faults */
};

enum mark_kind {
	MARK_RESENT,		/* a request packet or MAD that was sent before */
	MARK_COPY,		/* a packet that is counted already, from another point or as a duplicate */
	MARK_DUPLICATE,		/* a packet that the network or the sniffer copied */
	MARK_LOST,		/* a packet that a sequence NAK then asked for, or that the far end lacks */
	MARK_GAP,		/* a packet that follows skipped PSNs; the value is how many */
	MARK_LATENCY,		/* a reply that completes a message; the value is its latency, in ns */
	MARK_ROUND_TRIP,	/* a MAD's reply; the value is its time since the request, in ns */
};

struct event_mark {
	enum mark_kind kind;
	u64 item;
	s64 value;
};

/* Those of one kind add up to the times and counts in the tables. */
enum span_kind {
	SPAN_IDLE,		/* a queue was polled in vain */
	SPAN_IDLE_TOTAL,	/* and for value ns more, in short spans somewhere within this one */
	SPAN_STALL,		/* a connection stood still until its sender went back to the PSN, the value */
	SPAN_RECOVERY,		/* from a loss until its PSN, the value, was acknowledged */
	SPAN_PAUSE,		/* a port paused the priority that is the value; 8 is all of them */
	SPAN_SLOW,		/* a flow's throughput was far below its usual */
	SPAN_MAD,		/* from a request's first sending to its reply */
	SPAN_CONTEXT,		/* a GPU ran one context */
};

/* Its times are on the timeline, as an item's placed is. */
struct span {
	enum span_kind kind;
	struct track_key track;
	s64 start, end;
	s64 value;		/* if its kind has one */
};

/* A sampled counter's rate between two times. Its name lasts only for the call. */
struct reading {
	struct track_key track;
	const char *name, *unit;
	const char *group;	/* counters of one group can share a scale */
	s64 start, end;
	double value;
};

/* Whether @item is an OA event that bears the time when it was read, and not the GPU's. */
static inline bool item_was_read_late(const struct item *item)
{
	enum ft_kind kind = item_event_kind(item);

	return (kind == FT_KIND_OA_REPORT || kind == FT_KIND_OA_LOST) && item->cpu >= 0;
}

/* Any call may be NULL. None may call the analysis, or keep the pointer that it is given. */
struct listener {
	void *context;
	/*
	 * Each item once, before any mark on it, to be shown at item->placed. Most
	 * come from inside the analysis_add() that takes them. OA events that were
	 * read in batches come later, in their own order, once their time is known.
	 */
	void (*item)(void *context, const struct item *item, u64 number);
	void (*mark)(void *context, const struct event_mark *mark);
	void (*span)(void *context, const struct span *span);
	void (*reading)(void *context, const struct reading *reading);
	/* From analysis_finish(): the two tracks are the two directions of one connection. */
	void (*paired)(void *context, const struct track_key *a, const struct track_key *b);
};

#endif
