// SPDX-License-Identifier: GPL-2.0
/* The packet events, and the drivers' calls that feed them. */
#include <linux/export.h>

#include "core/source.h"
#include "hfi_trace/record.h"
#include "hfi_trace/select.h"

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

static __always_inline void trace_ib(const struct fieldtrace_port *port, const u8 *headers,
				     const struct ft_opcode *layout, u8 flags, u8 defect)
{
	u32 state = flags | defect << 8;

	if (flags & FIELDTRACE_OUT)
		trace_output_ibhdr(port, headers, layout, state);
	else
		trace_input_ibhdr(port, headers, layout, state);
}

/* A GRH or a missing header leaves gaps, which FT_LRH_PACKET() does not allow. */
static void trace_scattered_ib(const struct ft_packet *packet)
{
	char headers[FT_LRH_BYTES + FT_BTH_BYTES + FT_PACKET_TAIL_MAX], *p;
	struct ft_opcode layout = { .hlen = ft_packet_tail_len(packet), .aeth_at = U8_MAX };

	p = ft_put_bytes(headers, packet->head, FT_LRH_BYTES);
	p = ft_put_bytes(p, packet->bth, FT_BTH_BYTES);
	if (packet->addresses)
		p = ft_put_bytes(p, packet->addresses, FT_ADDRESS_BYTES);
	memcpy(p, packet->bth + FT_BTH_BYTES, packet->ext_len);
	if (packet->aeth_at < packet->ext_len)
		layout.aeth_at = layout.hlen - packet->ext_len + packet->aeth_at;
	trace_ib(packet->port, (u8 *)headers, &layout, packet->flags, packet->defect);
}

static bool is_selected(const struct ft_packet *p)
{
	if (p->link == FIELDTRACE_LINK_16B && p->mgmt)
		return ft_selected(p->port, true, FT_OP_UD_SEND_ONLY, p->mgmt);
	return ft_selected(p->port, p->bth != ft_no_header, p->bth[0], p->bth + 4);
}

void ft_trace_packet(const struct ft_packet *packet)
{
	enum ft_kind kind = ft_packet_kind(packet->link);
	bool out = packet->flags & FIELDTRACE_OUT;

	if (ft_selecting() && !is_selected(packet))
		return;
	if (kind == FT_KIND_IB)
		trace_scattered_ib(packet);
	else if (kind == FT_KIND_16B)
		out ? trace_output_16bhdr(packet) : trace_input_16bhdr(packet);
	else
		out ? trace_output_rocehdr(packet) : trace_input_rocehdr(packet);
}

static noinline void trace_any(const struct fieldtrace_port *port, unsigned int flags,
			       const void *bytes, size_t len)
{
	struct ft_packet packet;

	ft_scan_begin(&packet, port, flags);
	if (ft_scan(&packet, bytes, len))
		ft_trace_packet(&packet);
}

/* Whole headers with the BTH right after an LRH need no scan. */
static __always_inline void trace_bytes(const struct fieldtrace_port *port, unsigned int flags,
					const u8 *bytes, size_t len, bool selecting)
{
	const size_t fixed = FT_LRH_BYTES + FT_BTH_BYTES;
	const struct ft_opcode *opcode;

	if (unlikely(ft_packet_kind(port->link) != FT_KIND_IB || len < fixed ||
		     ft_lnh(bytes) != FT_LNH_BTH))
		return trace_any(port, flags, bytes, len);
	if (selecting && !ft_selected(port, true, bytes[FT_LRH_BYTES], bytes + FT_LRH_BYTES + 4))
		return;
	opcode = ft_opcode(port->link, bytes[FT_LRH_BYTES]);
	/* Or the compiler works the row's address out twice. */
	OPTIMIZER_HIDE_VAR(opcode);
	if (unlikely(len - fixed < opcode->hlen))
		return trace_any(port, flags, bytes, len);
	trace_ib(port, bytes, opcode, flags, FT_PACKET_WHOLE);
}

static noinline void trace_if_selected(const struct fieldtrace_port *port, unsigned int flags,
				       const void *bytes, size_t len)
{
	trace_bytes(port, flags, bytes, len, true);
}

notrace void fieldtrace_do_packet(const struct fieldtrace_port *port, unsigned int flags,
				  const void *bytes, size_t len)
{
	if (ft_selecting())
		trace_if_selected(port, flags, bytes, len);
	else
		trace_bytes(port, flags, bytes, len, false);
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
