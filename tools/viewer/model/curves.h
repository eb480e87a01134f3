/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The numbers behind the graphs. They are read from the stored events when a
 * track's graphs are first drawn, and kept.
 *
 * One direction of a connection is a side. It has a row for each file that saw
 * it, and its leader is the first of those. Any other row is a side by itself.
 * A packet that the analysis takes for a copy has no value, so each counts once.
 */
#ifndef FIELDTRACE_VIEWER_CURVES_H
#define FIELDTRACE_VIEWER_CURVES_H

#include "tools/viewer/model/series.h"
#include "tools/viewer/model/timeline.h"

/* From the top. */
enum graph { GRAPH_THROUGHPUT, GRAPH_PSN, GRAPH_LATENCY, GRAPH_SHARE, GRAPH_COUNTERS, GRAPHS };

#define ALL_GRAPHS	((1U << GRAPHS) - 1)

/* As --graph and snapshots name them, then NULL. */
extern const char *const graph_names[GRAPHS + 1];

/* PSNs have 24 bits. A curve's values run on past that, so that it does not wrap. */
#define PSN_RANGE	0x1000000

/* Those of one side. Each array is of struct series. */
struct curves {
	GPtrArray *bytes;	/* of the packets that it sent */
	GPtrArray *requests;	/* the PSNs of its requests, */
	GPtrArray *replies;	/* and of the replies to them, which are the partner's packets */
	GPtrArray *latencies;	/* in ns, of its messages or MADs, at the replies that ended them */
	double all_bytes;
	u64 timed;		/* how many latencies there are */
	s64 median, p99, longest;
};

/* Those of @row's side; NULL if @row is NOWHERE. */
const struct curves *curves_of(struct timeline *timeline, u32 row);
void curves_free(struct curves *curves);

/* A bit for each graph that has something to show of @row. */
unsigned int graphs_of(const struct timeline *timeline, u32 row);

/* The leader of the side whose graphs tell most of @row: for a row of only replies, its partner. */
u32 subject_of_row(const struct timeline *timeline, u32 row);

/* The same for a mark. A reply belongs with its request. */
u32 subject_of_spot(struct timeline *timeline, struct spot spot);

static inline u32 wire_psn(double value)
{
	return (u32)(s64)value & (PSN_RANGE - 1);
}

/* The value nearest to @near that stands for @psn. */
static inline double psn_near(u32 psn, double near)
{
	return near + remainder(psn - near, PSN_RANGE);
}

#endif
