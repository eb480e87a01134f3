/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's ways of recording a packet. */
#ifndef FIELDTRACE_HFI_RECORD_H
#define FIELDTRACE_HFI_RECORD_H

#include <fieldtrace/fieldtrace.h>

#include "hfi_trace/decode.h"

struct net_device;

/* Headers that are not in one piece are copied to the stack, up to this many bytes. */
#define FT_HEADERS_MAX	256

/*
 * An adapter's driver may call for millions of packets a second, so a packet
 * with an LRH reaches its event in registers. @headers holds the LRH, the BTH
 * and then the record's tail, which @layout describes. @state is the call's
 * flags, with the defect in the byte above them.
 */
#define FT_LRH_PACKET(its_port, headers, layout, state)				\
	(&(const struct ft_packet){						\
		.port = (its_port), .link = (its_port)->link,			\
		.head = (headers), .bth = (headers) + FT_LRH_BYTES,		\
		.ext_len = (layout)->hlen, .aeth_at = (layout)->aeth_at,	\
		.flags = (state), .defect = (state) >> 8,			\
	})

/* Records a scanned packet, if it is selected. */
void ft_trace_packet(const struct ft_packet *packet);

/*
 * Records @skb if it is RoCE and no driver has claimed it. At @offset is what
 * follows an Ethernet header of @ethertype.
 */
void ft_tap_skb(const struct net_device *dev, unsigned int flags, const struct sk_buff *skb,
		int offset, u16 ethertype);

#endif
