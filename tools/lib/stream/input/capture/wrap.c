// SPDX-License-Identifier: GPL-2.0
#include <netinet/in.h>

#include "tools/lib/stream/input/capture/wrap.h"

enum {
	ETHERTYPE_ERSPAN_III = 0x22eb,
	ETHERTYPE_ERSPAN = 0x88be,
};

enum {
	PORT_GRE = 4754,		/* RFC 8086 */
	PORT_VXLAN = 4789,
	PORT_VXLAN_GPE = 4790,
	PORT_GENEVE = 6081,
	PORT_SFLOW = 6343,
	PORT_VXLAN_LINUX = 8472,	/* older than the RFC, and still the kernel's default */
};

/* RFC 2784 and RFC 2890. Each of the first three flags adds a word. */
enum { GRE_CHECKSUM = 0x8000, GRE_KEY = 0x2000, GRE_SEQUENCE = 0x1000, GRE_NOT_OURS = 0x4007 };

/* RFC 7637, section 3.4, reserves the subnet IDs below this. */
#define NVGRE_FIRST_SUBNET	0x1000

static enum content inner(struct frame *frame, u32 header_len, u16 ethertype)
{
	if (!frame_strip(frame, header_len))
		return CONTENT_OTHER;
	frame->ethertype = ethertype;
	frame->macs = NULL;
	frame->sender = NULL;
	return CONTENT_FRAME;
}

/* A tenant's own overlay is told apart by both IDs. */
static void add_overlay(struct frame *frame, u32 id)
{
	frame->overlay = frame->overlay * 0x9e3779b1 + id + 1;
}

/* draft-foschiano-erspan-03, section 4. Type I has no header, and is known by GRE's lacking a sequence. */
static enum content unwrap_erspan(struct frame *frame, struct mirror *mirror, u16 ethertype, u16 flags)
{
	enum { II_BYTES = 8, III_BYTES = 12, PLATFORM_BYTES = 8, FRAME_ETHERNET = 0, FRAME_IP = 2 };
	const u8 *header = frame->bytes;
	unsigned int frame_type;

	if (ethertype == ETHERTYPE_ERSPAN && !(flags & GRE_SEQUENCE)) {
		mirror->kind = MIRROR_ERSPAN_I;
		return inner(frame, 0, ETHERTYPE_ETHERNET);
	}
	if (frame->len < III_BYTES)
		return CONTENT_OTHER;
	mirror->kind = MIRROR_ERSPAN;
	mirror->id = ft_wire(header, 22, 10);
	if (ft_wire(header, 0, 4) == 1)
		return inner(frame, II_BYTES, ETHERTYPE_ETHERNET);

	frame_type = ft_wire(header, 81, 5);
	if (ft_wire(header, 0, 4) != 2 || (frame_type != FRAME_ETHERNET && frame_type != FRAME_IP) ||
	    !frame_strip(frame, III_BYTES + (ft_wire(header, 95, 1) ? PLATFORM_BYTES : 0)))
		return CONTENT_OTHER;
	return inner(frame, 0, frame_type == FRAME_IP ? frame_ip_ethertype(frame) : ETHERTYPE_ETHERNET);
}

static enum content unwrap_gre(struct frame *frame, struct mirror *mirror)
{
	const u8 *header = frame->bytes;
	u16 flags, ethertype;
	u32 key;

	if (frame->len < 4)
		return CONTENT_OTHER;
	flags = ft_be16(header);
	ethertype = ft_be16(header + 2);
	if (flags & GRE_NOT_OURS ||
	    !frame_strip(frame, 4 + 4 * __builtin_popcount(flags & (GRE_CHECKSUM | GRE_KEY | GRE_SEQUENCE))))
		return CONTENT_OTHER;
	if (ethertype == ETHERTYPE_ERSPAN || ethertype == ETHERTYPE_ERSPAN_III)
		return unwrap_erspan(frame, mirror, ethertype, flags);
	if (!(flags & GRE_KEY))
		return inner(frame, 0, ethertype);

	key = ft_be32(header + (flags & GRE_CHECKSUM ? 8 : 4));
	/* NVGRE keeps the key's last byte for entropy, which differs within a tenant. */
	if (flags == GRE_KEY && ethertype == ETHERTYPE_ETHERNET && key >> 8 >= NVGRE_FIRST_SUBNET)
		key &= ~0xffU;
	add_overlay(frame, key);
	return inner(frame, 0, ethertype);
}

/* RFC 7348, section 5. With the flag P of the generic protocol extension, byte 3 says what follows. */
static enum content unwrap_vxlan(struct frame *frame, bool extended)
{
	enum { VXLAN_BYTES = 8, HAS_VNI = 0x08, HAS_PROTOCOL = 0x04 };
	static const u16 protocols[] = { 0, FT_ETHERTYPE_IPV4, FT_ETHERTYPE_IPV6, ETHERTYPE_ETHERNET };
	const u8 *header = frame->bytes;

	if (frame->len < VXLAN_BYTES)
		return CONTENT_OTHER;
	if (header[0] & HAS_VNI)
		add_overlay(frame, ft_be32(header + 4) >> 8);
	if (!extended || !(header[0] & HAS_PROTOCOL))
		return inner(frame, VXLAN_BYTES, ETHERTYPE_ETHERNET);
	return inner(frame, VXLAN_BYTES, header[3] < ARRAY_SIZE(protocols) ? protocols[header[3]] : 0);
}

/* RFC 8926, section 3.4. */
static enum content unwrap_geneve(struct frame *frame)
{
	enum { GENEVE_BYTES = 8 };
	const u8 *header = frame->bytes;

	if (frame->len < GENEVE_BYTES || ft_wire(header, 0, 2))
		return CONTENT_OTHER;
	add_overlay(frame, ft_be32(header + 4) >> 8);
	return inner(frame, GENEVE_BYTES + 4 * ft_wire(header, 2, 6), ft_be16(header + 2));
}

static enum content unwrap_udp(struct frame *frame, struct mirror *mirror)
{
	const u8 *header = frame->bytes;

	if (!frame_strip(frame, FT_UDP_BYTES))
		return CONTENT_OTHER;
	switch (ft_be16(header + 2)) {
	case PORT_GRE:
		return unwrap_gre(frame, mirror);
	case PORT_VXLAN:
	case PORT_VXLAN_LINUX:
		return unwrap_vxlan(frame, false);
	case PORT_VXLAN_GPE:
		return unwrap_vxlan(frame, true);
	case PORT_GENEVE:
		return unwrap_geneve(frame);
	case PORT_SFLOW:
		return CONTENT_SFLOW;
	default:
		return CONTENT_OTHER;
	}
}

/*
 * iWARP has no port of its own. A connection opens with one of two keys (RFC
 * 5044, section 7.1). After that, a segment is usually one FPDU: a length, the
 * control bytes of DDP and RDMAP, both of version 1, and at the end a CRC.
 */
static bool is_iwarp(struct frame *frame)
{
	enum { TCP_BYTES = 20, KEY_BYTES = 16, CRC_BYTES = 4 };
	const u8 *mpa;

	if (frame->len < TCP_BYTES || !frame_strip(frame, 4 * (frame->bytes[12] >> 4)) ||
	    frame->len < KEY_BYTES)
		return false;
	mpa = frame->bytes;
	if (!memcmp(mpa, "MPA ID Req Frame", KEY_BYTES) || !memcmp(mpa, "MPA ID Rep Frame", KEY_BYTES))
		return true;
	return (mpa[2] & 0x3f) == 1 && (mpa[3] & 0xf0) == 0x40 &&
	       ((2 + ft_be16(mpa) + 3U) & ~3U) + CRC_BYTES == frame->wire_len;
}

/* These two take off the header and return the protocol, or IPPROTO_NONE. */

static u8 strip_ipv4(struct frame *frame, u8 *sender)
{
	const u8 *ip = frame->bytes;

	/* Only a first fragment has the headers that are inside. */
	if (frame->len < FT_IPV4_BYTES || ip[0] >> 4 != 4 || (ip[0] & 0xf) < FT_IPV4_BYTES / 4 ||
	    ft_wire(ip, 51, 13))
		return IPPROTO_NONE;
	ft_gid_from_ipv4(sender, ip + 12);
	/* A packet that an adapter is to cut into segments may have no length yet. */
	if (ft_be16(ip + 2))
		frame_limit(frame, ft_be16(ip + 2));
	return frame_strip(frame, 4 * (ip[0] & 0xf)) ? ip[9] : IPPROTO_NONE;
}

static u8 strip_ipv6(struct frame *frame, u8 *sender)
{
	const u8 *ip = frame->bytes;
	u8 next;

	if (!frame_strip(frame, FT_GRH_BYTES) || ip[0] >> 4 != 6)
		return IPPROTO_NONE;
	memcpy(sender, ip + 8, 16);
	if (ft_be16(ip + 4))
		frame_limit(frame, ft_be16(ip + 4));
	for (next = ip[6]; next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING ||
			   next == IPPROTO_FRAGMENT || next == IPPROTO_DSTOPTS; next = ip[0]) {
		ip = frame->bytes;
		if (frame->len < 8 || (next == IPPROTO_FRAGMENT && ft_wire(ip, 16, 13)) ||
		    !frame_strip(frame, next == IPPROTO_FRAGMENT ? 8 : 8 + 8 * ip[1]))
			return IPPROTO_NONE;
	}
	return next;
}

/* Takes off any Ethernet header and its tags. False if they are not whole. */
static bool strip_link(struct frame *frame)
{
	if (frame->ethertype == ETHERTYPE_ETHERNET) {
		if (!frame_strip(frame, FT_ETHERNET_BYTES))
			return false;
		frame->ethertype = ft_be16(frame->bytes - 2);
	}
	while (frame->ethertype == FT_ETHERTYPE_VLAN || frame->ethertype == FT_ETHERTYPE_QINQ) {
		if (!frame_strip(frame, 4))
			return false;
		frame->ethertype = ft_be16(frame->bytes - 2);
	}
	return true;
}

enum content unwrap(struct frame *frame, struct mirror *mirror)
{
	u8 protocol = IPPROTO_NONE;

	*mirror = (struct mirror){};
	if (!strip_link(frame))
		return CONTENT_OTHER;
	if (frame->ethertype == FT_ETHERTYPE_MAC_CONTROL)
		return CONTENT_MAC_CONTROL;
	if (frame->ethertype == FT_ETHERTYPE_IPV4)
		protocol = strip_ipv4(frame, mirror->sender);
	else if (frame->ethertype == FT_ETHERTYPE_IPV6)
		protocol = strip_ipv6(frame, mirror->sender);

	switch (protocol) {
	case IPPROTO_IPIP:
		return inner(frame, 0, FT_ETHERTYPE_IPV4);
	case IPPROTO_IPV6:
		return inner(frame, 0, FT_ETHERTYPE_IPV6);
	case IPPROTO_GRE:
		return unwrap_gre(frame, mirror);
	case IPPROTO_UDP:
		return unwrap_udp(frame, mirror);
	case IPPROTO_TCP:
		return is_iwarp(frame) ? CONTENT_IWARP : CONTENT_OTHER;
	default:
		return CONTENT_OTHER;
	}
}
