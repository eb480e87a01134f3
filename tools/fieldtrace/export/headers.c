// SPDX-License-Identifier: GPL-2.0
/* Puts a packet's headers back together, by the tables that took them apart. */
#include <endian.h>

#include "tools/fieldtrace/export/export.h"
#include "tools/lib/stream/item/icrc.h"

enum { MAC_BYTES = 12, VCRC_BYTES = 2, NEXT_HEADER_BTH = 0x1b };

/* The inverse of ft_wire(), into bytes that start as zero. */
static __always_inline void put_bits(u8 *wire, int bit, int width, u64 value)
{
	unsigned int size = FT_WIRE_SIZE(bit, width);
	u64 word = ft_bits(value, 0, width) << FT_WIRE_SHIFT(bit, width);

	for (unsigned int i = 0; i < size; i++)
		wire[FT_WIRE_OFFSET(bit, width) + i] |= word >> 8 * (size - 1 - i);
}

#define PUT_ROW(r, name, type, bit, width, ...)					\
	if ((bit) != FT_BY_CODE)						\
		put_bits(wire, bit, width, rec->name);
#define ENCODER(fn, r, TABLE)							\
	static void fn(u8 *wire, const struct r *rec)				\
	{									\
		TABLE(PUT_ROW, FT_ROW_SKIP, FT_ROW_SKIP, r)			\
	}

ENCODER(put_bth, ft_packet_rec, FT_BTH)
ENCODER(put_lrh, ft_ib_rec, FT_LRH)
ENCODER(put_ipv4_addresses, ft_roce_rec, FT_IPV4_ADDRESSES)

static u32 less(u32 len, u32 part)
{
	return len > part ? len - part : 0;
}

/* A GRH is laid out as an IPv6 header. @len counts it. */
static u8 *put_grh(u8 *p, const u8 *addresses, u32 len, u8 next)
{
	put_bits(p, 0, 4, 6);
	put_bits(p, 32, 16, less(len, FT_GRH_BYTES));
	put_bits(p, 48, 8, next);
	return mempcpy(p + FT_GRH_BYTES - FT_ADDRESS_BYTES, addresses, FT_ADDRESS_BYTES);
}

static u8 *put_network(u8 *ip, const struct ft_roce_rec *rec, const u8 *addresses)
{
	bool udp = rec->link == FIELDTRACE_LINK_ROCE_V2;
	u8 tclass = rec->dscp << 2 | (rec->ecn & 3), *p = ip + FT_IPV4_BYTES;

	if (addresses) {
		p = put_grh(ip, addresses, rec->len, udp ? FT_PROTOCOL_UDP : NEXT_HEADER_BTH);
		put_bits(ip, 4, 8, tclass);
		ip[7] = rec->ttl;
	} else {
		ip[0] = 4 << 4 | FT_IPV4_BYTES / 4;
		ip[1] = tclass;
		put_bits(ip, 16, 16, rec->len);
		ip[8] = rec->ttl;
		ip[9] = FT_PROTOCOL_UDP;
		put_ipv4_addresses(ip, rec);
	}
	if (!udp)
		return p;
	put_bits(p, 0, 16, rec->sport);
	put_bits(p, 16, 16, FT_ROCE_UDP_PORT);
	put_bits(p, 32, 16, less(rec->len, p - ip));
	return p + FT_UDP_BYTES;
}

static u8 *put_word(u8 *p, u16 word)
{
	put_bits(p, 0, 16, word);
	return p + 2;
}

static u8 *put_ethernet(u8 *p, const struct ft_roce_rec *rec, const struct captured *captured)
{
	if (captured && captured->macs)
		memcpy(p, captured->macs, MAC_BYTES);
	p += MAC_BYTES;
	if (rec->outer_vlan)
		p = put_word(put_word(p, FT_ETHERTYPE_QINQ), rec->outer_vlan);
	if (rec->outer_vlan || rec->vlan || rec->pcp)
		p = put_word(put_word(p, FT_ETHERTYPE_VLAN), rec->pcp << 13 | rec->vlan);
	if (rec->link == FIELDTRACE_LINK_ROCE_V1)
		return put_word(p, FT_ETHERTYPE_ROCE);
	return put_word(p, rec->ipver == 6 ? FT_ETHERTYPE_IPV6 : FT_ETHERTYPE_IPV4);
}

static u8 *rebuild(u8 *p, const struct ft_event *event, const struct ft_packet_view *view)
{
	if (event->type->kind == FT_KIND_ROCE) {
		p = put_network(p, event->rec, view->addresses);
	} else {
		put_lrh(p, event->rec);
		p += FT_LRH_BYTES;
		if (view->addresses)
			p = put_grh(p, view->addresses,
				    less(ft_packet_bytes(FT_KIND_IB, event->rec), FT_LRH_BYTES), NEXT_HEADER_BTH);
	}
	if (!view->bth)
		return p;
	put_bth(p, view->bth);
	/* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a packet always has a tail. */
	return mempcpy(p + FT_BTH_BYTES, view->ext,
		       view->ext_len < view->opcode->hlen ? view->ext_len : view->opcode->hlen);
}

static u8 *put_captured(u8 *p, const struct item *item, const struct ft_packet_view *view)
{
	const struct captured *captured = item->captured;
	const struct ft_packet_rec *rec = view->bth;
	u32 declared = ft_packet_bytes(item->event.type->kind, item->event.rec);
	u32 len = less(declared, captured->len + FT_ICRC_BYTES);
	size_t vcrc = item->event.type->kind == FT_KIND_IB ? VCRC_BYTES : 0;
	const u8 *head = p;
	u32 icrc;

	p = mempcpy(p, captured->headers, captured->len);
	if (!rec || rec->defect || rec->op != FT_OP_UD_SEND_ONLY || rec->qpn > 1)
		return p;
	if (len > less(captured->frame_len, captured->len))
		len = less(captured->frame_len, captured->len);
	if (len > FT_MAD_BYTES)
		len = FT_MAD_BYTES;
	mad_write_public(p, captured->headers + captured->len, len);
	p += len;
	if (p - head + FT_ICRC_BYTES != declared || captured->frame_len < declared)
		return p;
	/* Wireshark shows no MAD without its CRCs, and the old ones would tell of the secrets. */
	icrc = htole32(icrc_of(item, head, p - head));
	p = mempcpy(p, &icrc, sizeof(icrc));
	return (u8 *)memset(p, 0, vcrc) + vcrc;
}

size_t headers_write(u8 *to, const struct item *item, u32 *wire_len)
{
	const struct captured *captured = item->captured;
	const struct ft_roce_rec *roce = item->event.rec;
	enum ft_kind kind = item->event.type->kind;
	bool is_roce = kind == FT_KIND_ROCE;
	struct ft_packet_view view;
	u8 *head, *end;

	ft_packet_view(&item->event, &view);
	if (!view.link)
		return 0;
	memset(to, 0, 128);
	head = is_roce ? put_ethernet(to, roce, captured) : to;
	if (captured && captured->len < HEADERS_MAX - 128 - FT_MAD_BYTES)
		end = put_captured(head, item, &view);
	else
		end = rebuild(head, &item->event, &view);
	*wire_len = head - to +
		    (item->wire_len ?: ft_packet_bytes(kind, item->event.rec) + (is_roce ? 0 : VCRC_BYTES));
	if (*wire_len < (size_t)(end - to))
		*wire_len = end - to;
	return end - to;
}
