// SPDX-License-Identifier: GPL-2.0
/* The packet events, and the drivers' calls that feed them. */
#include <linux/export.h>

#include "core/source.h"
#include "hfi_trace/record.h"

DEFINE_STATIC_KEY_FALSE(fieldtrace_packet_key);
EXPORT_SYMBOL_GPL(fieldtrace_packet_key);

/* InfiniBand and Omni-Path adapters can only be seen from their drivers. */
struct ft_source ft_ib_source = { .key = &fieldtrace_packet_key };

FT_SOURCE_CALLBACKS(ib)
FT_SOURCE_CALLBACKS(roce)

#define CREATE_TRACE_POINTS
#include "hfi_trace/events.h"

#define PACKET_HOOKS(class)								\
	FT_HOOK_WITH_TAIL(input_##class##hdr, &ft_type_input_##class##hdr, packet_##class, op, ext), \
	FT_HOOK_WITH_TAIL(output_##class##hdr, &ft_type_output_##class##hdr, packet_##class, op, ext)

static struct ft_hook hooks[] = { PACKET_HOOKS(ib), PACKET_HOOKS(16b), PACKET_HOOKS(roce) };

FT_ASSERT_NO_HOLE(struct ft_ib_rec, FT_IB_REC);
FT_ASSERT_NO_HOLE(struct ft_16b_rec, FT_16B_REC);
FT_ASSERT_NO_HOLE(struct ft_roce_rec, FT_ROCE_REC);

void ft_hook_packets(void)
{
	ft_hook_events(hooks, ARRAY_SIZE(hooks));
}

void ft_trace_if_selected(const struct ft_packet *packet)
{
	enum ft_kind kind = ft_packet_kind(packet->link);

	if (!ft_selecting() || ft_selects_packet(packet, kind))
		ft_trace_packet(packet, kind);
}

static noinline void trace_any_link(const struct fieldtrace_port *port, unsigned int flags,
				    const void *bytes, size_t len)
{
	struct ft_packet packet;

	ft_scan_begin(&packet, port, flags);
	if (ft_scan(&packet, bytes, len))
		ft_trace_if_selected(&packet);
}

/* An adapter's driver may call for millions of packets a second, so the scan of an LRH is inline. */
static noinline notrace void trace_ib(const struct fieldtrace_port *port, unsigned int flags,
				      const void *bytes, size_t len)
{
	struct ft_packet packet;

	ft_scan_begin(&packet, port, flags);
	ft_scan_ib(&packet, bytes, len);
	ft_trace_packet(&packet, FT_KIND_IB);
}

/* This scan's packet goes no further, so the compiler works out only what selects it. */
static noinline notrace void trace_ib_if_selected(const struct fieldtrace_port *port,
						  unsigned int flags, const void *bytes, size_t len)
{
	struct ft_packet packet;

	ft_scan_begin(&packet, port, flags);
	ft_scan_ib(&packet, bytes, len);
	if (ft_selects_packet(&packet, FT_KIND_IB))
		trace_ib(port, flags, bytes, len);
}

notrace void fieldtrace_do_packet(const struct fieldtrace_port *port, unsigned int flags,
				  const void *bytes, size_t len)
{
	if (ft_packet_kind(port->link) != FT_KIND_IB)
		trace_any_link(port, flags, bytes, len);
	else if (ft_selecting())
		trace_ib_if_selected(port, flags, bytes, len);
	else
		trace_ib(port, flags, bytes, len);
}
EXPORT_SYMBOL_GPL(fieldtrace_do_packet);

void fieldtrace_do_packet_split(const struct fieldtrace_port *port, unsigned int flags,
				const void *head, size_t head_len,
				const void *rest, size_t rest_len)
{
	u8 joined[FT_HEADERS_MAX];

	head_len = min(head_len, sizeof(joined));
	rest_len = min(rest_len, sizeof(joined) - head_len);
	if (head_len)
		memcpy(joined, head, head_len);
	if (rest_len)
		memcpy(joined + head_len, rest, rest_len);
	fieldtrace_do_packet(port, flags, joined, head_len + rest_len);
}
EXPORT_SYMBOL_GPL(fieldtrace_do_packet_split);

void fieldtrace_do_packet_mad(const struct fieldtrace_port *port, unsigned int flags,
			      const void *bytes, size_t len)
{
	struct fieldtrace_mad_path path;
	struct ft_packet packet;
	const u8 *mad;

	ft_scan_begin(&packet, port, flags);
	if (!ft_scan(&packet, bytes, len))
		return;
	len = ft_packet_mad(&packet, bytes + len, &path, &mad);
	if (len)
		fieldtrace_do_mad(&path, flags, mad, len);
}
EXPORT_SYMBOL_GPL(fieldtrace_do_packet_mad);
