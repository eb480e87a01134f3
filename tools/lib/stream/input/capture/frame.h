/* SPDX-License-Identifier: GPL-2.0 */
/* One captured frame, from which headers are taken off one by one. */
#ifndef FIELDTRACE_FRAME_H
#define FIELDTRACE_FRAME_H

#include "tools/lib/stream/input/capture/formats.h"
#include "tools/lib/stream/item/item.h"

/* In place of an Ethertype: an Ethernet header comes next. GRE and Geneve say it so. */
#define ETHERTYPE_ETHERNET	0x6558

struct frame {
	const u8 *bytes;
	const u8 *macs;		/* of the innermost Ethernet header so far, or NULL */
	const u8 *sender;	/* with no macs, the source MAC of a cooked header; or NULL */
	u32 len;
	u32 wire_len;
	s64 time;
	u32 link_type;
	u32 interface;
	enum direction direction;
	u16 ethertype;		/* of bytes; 0 on a link that is not Ethernet */
	u32 overlay;		/* these two are as in struct item */
	u32 sampling;
	u64 dropped;		/* since the frame before */
	struct fieldtrace_port *port;	/* with its name; the rest is set by the scan */
};

/* Takes off a header of @len bytes. False if they were not all captured. */
static inline bool frame_strip(struct frame *frame, u32 len)
{
	if (frame->len < len)
		return false;
	frame->bytes += len;
	frame->len -= len;
	frame->wire_len -= len < frame->wire_len ? len : frame->wire_len;
	return true;
}

/* A header says that the frame has @len bytes on the wire, so what follows them is padding. */
static inline void frame_limit(struct frame *frame, u32 len)
{
	frame->wire_len = len;
	if (frame->len > len)
		frame->len = len;
}

/* For a link that has bare IP packets. */
static inline u16 frame_ip_ethertype(const struct frame *frame)
{
	return frame->len && *frame->bytes >> 4 == 6 ? FT_ETHERTYPE_IPV6 : FT_ETHERTYPE_IPV4;
}

#endif
