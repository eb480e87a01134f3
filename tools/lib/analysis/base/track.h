/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A track is a row of a timeline. Which row an item belongs on follows from
 * that item alone, as its key; nothing is concluded here. A program that shows
 * tracks keeps a struct tracks, which numbers and names the keys as they appear.
 */
#ifndef FIELDTRACE_ANALYSIS_TRACK_H
#define FIELDTRACE_ANALYSIS_TRACK_H

#include "tools/lib/stream/item/endpoint.h"
#include "tools/lib/stream/item/item.h"

enum track_kind {
	TRACK_FLOW,		/* packets from one address to a QP at another */
	TRACK_QP,		/* verbs events of a local QP; or those and counters of a port or device */
	TRACK_MAD,		/* MADs between a port and one peer, both ways */
	TRACK_CONTEXT,		/* a GPU context */
	TRACK_QUEUE,		/* a polled queue */
	TRACK_CPU,		/* other events and losses: by CPU, g2 track or file */
	TRACK_KINDS
};

/* It is compared as bytes: make one with track_key_of(), and change at most its id. */
struct track_key {
	struct track_place {
		const struct source *source;	/* files never share a track */
		u16 kind;
		u16 variant;		/* a queue's kind; the port of a TRACK_QP that is no QP's */
		u32 id;			/* QP number, port, context, queue or CPU */
		u64 within;		/* a flow's network namespace, a context's OA stream, a queue's thread */
		union {
			struct endpoint ends[2];
			const char *instance;
			char comm[FT_COMM_SIZE];	/* of a queue's thread */
		};
	} place;
	/* Not set for a flow, which may be seen at each of its ends, nor for a CPU. */
	char dev[FT_DEV_MAX];
};

/* The key of the row that @item belongs on. */
void track_key_of(const struct item *item, struct track_key *key);

struct track {
	enum track_kind kind;
	const struct source *source;
	const char *name;		/* printable; without the file's label */
};

struct tracks;

/* An empty set of tracks. */
struct tracks *tracks_new(void);
void tracks_free(struct tracks *tracks);

/* The number of a track, counting from 0. One that is new is added. */
u32 tracks_number(struct tracks *tracks, const struct track_key *key);

/* The same for the track that @item belongs on. */
u32 tracks_place(struct tracks *tracks, const struct item *item);

/* How many there are so far. */
u32 tracks_count(const struct tracks *tracks);

/* It lasts as long as @tracks. */
const struct track *tracks_at(const struct tracks *tracks, u32 number);

#endif
