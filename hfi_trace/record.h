/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel records a packet in one way, whatever its link and whoever hands it
 * over: the steps of scan.h fill a struct ft_packet, and its event decodes that
 * straight into the ring. The busiest callers select before they scan.
 */
#ifndef FIELDTRACE_HFI_RECORD_H
#define FIELDTRACE_HFI_RECORD_H

#include <fieldtrace/fieldtrace.h>

#include "hfi_trace/events.h"
#include "hfi_trace/select.h"

struct ft_netdev;

/* Headers that are not in one piece are copied to the stack, up to this many bytes. */
#define FT_HEADERS_MAX	256

/* Gives a scanned packet of this @kind to its event. */
static __always_inline void ft_trace_packet(const struct ft_packet *packet, enum ft_kind kind)
{
	bool out = packet->flags & FIELDTRACE_OUT;

	if (kind == FT_KIND_IB)
		out ? trace_output_ibhdr(packet) : trace_input_ibhdr(packet);
	else if (kind == FT_KIND_16B)
		out ? trace_output_16bhdr(packet) : trace_input_16bhdr(packet);
	else
		out ? trace_output_rocehdr(packet) : trace_input_rocehdr(packet);
}

/* The same for any packet, if it is selected. */
void ft_trace_if_selected(const struct ft_packet *packet);

/*
 * Records @skb, however its bytes lie, if it is RoCE, is selected, and no driver
 * has claimed it. At @offset is what follows an Ethernet header of @ethertype.
 */
void ft_tap_skb(const struct sk_buff *skb, const struct ft_netdev *netdev, unsigned int flags,
		int offset, u16 ethertype);

#endif
