/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What pcap, pcapng and ERF share. Each format's reader finds the next frame, and
 * passes it here. Its wrappings are taken off, and it becomes items: a packet, the MAD
 * in it, or a pause.
 */
#ifndef FIELDTRACE_CAPTURE_H
#define FIELDTRACE_CAPTURE_H

#include "tools/lib/stream/input/capture/sflow.h"
#include "tools/lib/stream/input/order.h"
#include "tools/lib/stream/input/reader.h"
#include "tools/lib/util/table.h"

/* The device of packets whose interface has no name. */
#define CAPTURE_DEV	"capture"

#define CAPTURE_KINDS	(KIND_BIT(FT_KIND_IB) | KIND_BIT(FT_KIND_ROCE) | KIND_BIT(FT_KIND_MAD) |	\
			 KIND_BIT(FT_KIND_MAD_DETAIL) | KIND_BIT(FT_KIND_PAUSE))

struct capture {
	struct reader reader;
	struct input *input;
	/* Reads on to the next frame or drop count, and passes it to a call below. */
	bool (*read)(struct capture *capture);
	bool big;
	bool erf_time;		/* an ERF header's time overrules its frame's */
	u64 frames;
	s64 time;
	unsigned int next, count;
	bool loss_due;
	struct item item, loss;
	struct captured captured;
	struct table mirrors;
	struct sflow sflow;
	unsigned int sflow_depth;	/* the wrappings around its samples */
	struct ft_record records[FT_RECORDS_PER_PACKET];
};

/* Makes a zeroed @capture the reader of @input. Its format gives it @read. */
void capture_init(struct capture *capture, struct input *input,
		  bool (*read)(struct capture *capture));

/* Makes the items of @frame the next to be read, or counts it as other traffic. */
void capture_frame(struct capture *capture, struct frame *frame);

/*
 * Notes that the file owns up to @count lost frames, within the last @span; -1 if that
 * is not known.
 */
void capture_dropped(struct capture *capture, u32 interface, u64 count, s64 span);

/* A reader's close(). It frees the allocation that begins with @reader. */
void capture_close(struct reader *reader);

/* For when a peek fails. Returns false, with no error if the file ended between frames. */
bool capture_ended(struct capture *capture);

#endif
