/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps of a scan, which finds a packet's headers. They are inline so that
 * the kernel can take those of one link with no call between them. ft_scan(), in
 * decode.c, takes them for any packet.
 *
 * A step is given the bytes that may be read, and notes as the packet's defect
 * the first header that they do not hold.
 */
#ifndef FIELDTRACE_HFI_SCAN_H
#define FIELDTRACE_HFI_SCAN_H

#include "hfi_trace/fields.h"

enum {
	FT_LRH_BYTES = 8,
	FT_16B_BYTES = 16,
	FT_GRH_BYTES = 40,
	FT_BTH_BYTES = 12,
	FT_ICRC_BYTES = 4,
	FT_ETHERNET_BYTES = 14,
	FT_VLAN_BYTES = 4,
	FT_IPV4_BYTES = 20,
	FT_UDP_BYTES = 8,
	FT_PROTOCOL_UDP = 17,
	FT_ROCE_UDP_PORT = 4791,
};

enum {
	FT_ETHERTYPE_IPV4 = 0x0800,
	FT_ETHERTYPE_VLAN = 0x8100,
	FT_ETHERTYPE_IPV6 = 0x86dd,
	FT_ETHERTYPE_QINQ = 0x88a8,
	FT_ETHERTYPE_ROCE = 0x8915,
};

/* A scanned packet. A header that is missing points at ft_no_header. */
struct ft_packet {
	const struct fieldtrace_port *port;
	const u8 *head;		/* the LRH, 16B header, IP header or RoCE v1 GRH */
	const u8 *bth;
	u8 ext_len;
	u8 aeth_at;		/* in the extension headers; not below ext_len if none */
	u8 addresses_at;	/* of a GRH or IPv6 header, from head; 0 if there is none */
	u8 link;
	u8 defect;
	u8 flags;
	u16 bth_offset;		/* RoCE: from head */
	/* RoCE: the end of its record, which is copied there in one piece. */
	struct { FT_STRUCT(FT_ROCE_PATH) };
};

extern const u8 ft_no_header[FT_GRH_BYTES];

/* Every scan begins with this. */
static __always_inline void ft_scan_begin(struct ft_packet *p, const struct fieldtrace_port *port,
					  unsigned int flags)
{
	*p = (struct ft_packet){
		.port = port, .head = ft_no_header, .bth = ft_no_header, .flags = flags,
		.link = port->link,
	};
}

/* The BTH and its extension headers. @left may be negative. */
static __always_inline void ft_scan_bth(struct ft_packet *p, const u8 *at, long left)
{
	const struct ft_opcode *opcode;

	left -= FT_BTH_BYTES;
	if (unlikely(left < 0)) {
		p->defect = FT_TRUNCATED_BTH;
		return;
	}
	opcode = ft_opcode(p->link, at[0]);
	p->bth = at;
	p->ext_len = opcode->hlen;
	p->aeth_at = opcode->aeth_at;
	if (unlikely(left < opcode->hlen)) {
		p->ext_len = left & ~3U;
		p->defect = FT_TRUNCATED_EXT;
	}
}

/* A GRH at @offset from the packet's head, and the BTH after it. */
static __always_inline void ft_scan_grh(struct ft_packet *p, size_t offset, size_t len)
{
	offset += FT_GRH_BYTES;
	if (unlikely(len < offset)) {
		p->defect = FT_TRUNCATED_GRH;
		return;
	}
	p->addresses_at = offset - FT_ADDRESS_BYTES;
	ft_scan_bth(p, p->head + offset, len - offset);
}

/* All of an InfiniBand or 9B packet. */
static __always_inline void ft_scan_ib(struct ft_packet *p, const u8 *at, size_t len)
{
	unsigned int next_header;

	if (unlikely(len < FT_LRH_BYTES)) {
		p->defect = FT_TRUNCATED_LINK;
		return;
	}
	p->head = at;
	next_header = at[1] & 3;
	if (likely(next_header == FT_LNH_BTH))
		ft_scan_bth(p, at + FT_LRH_BYTES, len - FT_LRH_BYTES);
	else if (next_header == FT_LNH_GRH)
		ft_scan_grh(p, FT_LRH_BYTES, len);
}

/* All of a 16B packet. */
static __always_inline void ft_scan_16b(struct ft_packet *p, const u8 *at, size_t len)
{
	unsigned int next_header;

	if (unlikely(len < FT_16B_BYTES)) {
		p->defect = FT_TRUNCATED_LINK;
		return;
	}
	p->head = at;
	next_header = at[8];
	if (likely(next_header == FT_L4_BTH))
		ft_scan_bth(p, at + FT_16B_BYTES, len - FT_16B_BYTES);
	else if (next_header == FT_L4_GRH)
		ft_scan_grh(p, FT_16B_BYTES, len);
	else if (next_header == FT_L4_MGMT && len < FT_16B_BYTES + FT_MGMT_BYTES)
		p->defect = FT_TRUNCATED_BTH;
	else if (next_header == FT_L4_MGMT)
		p->ext_len = p->aeth_at = FT_MGMT_BYTES;
}

/* Whether it is a 16B management packet, which has two QP numbers in place of a BTH. */
static __always_inline bool ft_packet_is_mgmt(const struct ft_packet *p)
{
	return p->link == FIELDTRACE_LINK_16B && p->bth == ft_no_header && p->ext_len;
}

/* Where its extension headers are, or those QP numbers. */
static __always_inline const u8 *ft_packet_ext(const struct ft_packet *p)
{
	return ft_packet_is_mgmt(p) ? p->head + FT_16B_BYTES : p->bth + FT_BTH_BYTES;
}

/* Adds a VLAN tag inside those that the packet has so far. */
static __always_inline void ft_add_tag(struct ft_packet *p, u16 tci)
{
	p->outer_vlan = p->outer_vlan ?: p->vlan;
	p->vlan = tci & 0xfff;
	p->pcp = tci >> 13;
}

/* @declared is the packet's own count of its bytes from the BTH on. */
static __always_inline void ft_set_roce_len(struct ft_packet *p, size_t declared)
{
	size_t total = p->bth_offset + declared;

	p->len = likely(total <= 0xffff) ? total : 0xffff;
}

/* The fields that a GRH and an IPv6 header share. */
static __always_inline void ft_scan_ipv6_fields(struct ft_packet *p, const u8 *ip)
{
	u8 traffic_class = ft_wire(ip, 4, 8);

	p->addresses_at = FT_GRH_BYTES - FT_ADDRESS_BYTES;
	p->ttl = ip[7];
	p->dscp = traffic_class >> 2;
	p->ecn = traffic_class & 3;
}

/* IP and UDP headers that are whole, and say that they are RoCE's. False if they are malformed. */
static __always_inline bool ft_scan_udp(struct ft_packet *p, const u8 *ip, size_t udp, bool ipv6)
{
	size_t declared = ft_be16(ip + udp + 4);

	p->link = FIELDTRACE_LINK_ROCE_V2;
	if (unlikely(declared < FT_UDP_BYTES)) {
		p->defect = FT_MALFORMED;
		return false;
	}
	p->head = ip;
	p->bth_offset = udp + FT_UDP_BYTES;
	p->sport = ft_be16(ip + udp);
	ft_set_roce_len(p, declared - FT_UDP_BYTES);
	if (ipv6) {
		ft_scan_ipv6_fields(p, ip);
	} else {
		u8 tos = ip[1];

		p->ttl = ip[8];
		p->dscp = tos >> 2;
		p->ecn = tos & 3;
	}
	return true;
}

/* The last step of a RoCE scan. The ICRC and a frame's padding must not be read as headers. */
static __always_inline void ft_scan_roce_bth(struct ft_packet *p, const u8 *at, long left)
{
	long before_icrc = (long)p->len - p->bth_offset - FT_ICRC_BYTES;

	ft_scan_bth(p, at, left < before_icrc ? left : before_icrc);
}

#endif
