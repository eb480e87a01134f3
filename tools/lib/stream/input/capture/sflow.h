/* SPDX-License-Identifier: GPL-2.0 */
/*
 * sFlow version 5. A datagram holds samples; a flow sample holds records; and
 * one kind of record holds the first bytes of the packet that was sampled.
 * Samples have no time of their own, so each takes that of its datagram.
 */
#ifndef FIELDTRACE_SFLOW_H
#define FIELDTRACE_SFLOW_H

#include "tools/lib/stream/input/capture/wrap.h"

struct sflow {
	struct frame rest;	/* the samples that have not been read */
	u32 count;		/* how many the datagram says that they are */
};

/* Begins on @datagram, whose bytes must last. Fills @agent. False if it is not of version 5. */
bool sflow_begin(struct sflow *sflow, const struct frame *datagram, struct mirror *agent);

/* Makes @frame the next packet that was sampled. False if there is none. */
bool sflow_next(struct sflow *sflow, struct frame *frame);

#endif
