/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Frames that are not RDMA themselves, but may have it inside. There are two
 * sorts of wrapping. A mirror (ERSPAN, sFlow) sends a copy of what a switch saw,
 * so it is a point of capture. An overlay (VXLAN, Geneve, GRE) carries a
 * tenant's own packets, whose addresses another tenant may use too.
 */
#ifndef FIELDTRACE_WRAP_H
#define FIELDTRACE_WRAP_H

#include "tools/lib/stream/input/capture/frame.h"

/* Wrappings in one another. A mirror of an overlay has two. */
#define WRAPPINGS_MAX	8

enum content {
	CONTENT_OTHER,
	CONTENT_FRAME,		/* another frame, of frame->ethertype */
	CONTENT_SFLOW,		/* a datagram of samples */
	CONTENT_MAC_CONTROL,	/* what follows that Ethertype */
	CONTENT_IWARP,
};

/* Compared as bytes. */
struct mirror {
	enum { MIRROR_NONE, MIRROR_ERSPAN_I, MIRROR_ERSPAN, MIRROR_SFLOW } kind;
	u32 id;			/* a session, or a sub-agent */
	u8 sender[16];		/* as a GID */
};

/*
 * Takes one wrapping off @frame, and says what is left. Adds to frame->overlay,
 * and fills @mirror, whose kind is MIRROR_NONE unless the wrapping was one.
 */
enum content unwrap(struct frame *frame, struct mirror *mirror);

#endif
