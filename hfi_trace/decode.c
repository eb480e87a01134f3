// SPDX-License-Identifier: GPL-2.0
#include "hfi_trace/decode.h"
#include "hfi_trace/view.h"

enum {
	PROTOCOL_HOP_BY_HOP = 0,
	PROTOCOL_ROUTING = 43,
	PROTOCOL_FRAGMENT = 44,
	PROTOCOL_DESTINATION = 60,
};

#define OPCODE_ROW(op, name, set)						\
	[op] = { set, FT_HLEN(set),						\
		 (set) & FT_HAS(aeth) ? FT_HLEN((set) & (FT_HAS(aeth) - 1)) : U8_MAX },
#define OPA_OPCODE_ROW(op, name, set)	OPCODE_ROW(256 + (op), name, set)

const struct ft_opcode ft_opcodes[2 * 256] = {
	FT_OPCODES(OPCODE_ROW) FT_OPCODES(OPA_OPCODE_ROW) FT_OPA_OPCODES(OPA_OPCODE_ROW)
};

#define OPCODE_FITS(op, name, set)	static_assert(FT_HLEN(set) <= FT_HLEN_MAX, #name);
FT_OPCODES(OPCODE_FITS)
FT_OPA_OPCODES(OPCODE_FITS)

const u8 ft_no_header[FT_GRH_BYTES];

static void scan_roce_v1(struct ft_packet *p, const u8 *at, size_t len)
{
	p->link = FIELDTRACE_LINK_ROCE_V1;
	if (len < FT_GRH_BYTES) {
		p->defect = FT_TRUNCATED_LINK;
		return;
	}
	p->head = at;
	p->bth_offset = FT_GRH_BYTES;
	ft_scan_ipv6_fields(p, at);
	ft_set_roce_len(p, ft_be16(at + 4));
	ft_scan_roce_bth(p, at + FT_GRH_BYTES, len - FT_GRH_BYTES);
}

/* These return the UDP header's offset, which may lie past @len, or 0 if there is none. */
static size_t ipv4_udp_offset(const u8 *ip, size_t len)
{
	size_t offset = (size_t)(ip[0] & 0xf) * 4;

	if (len < FT_IPV4_BYTES)
		return FT_IPV4_BYTES;
	/* Only a first fragment has the UDP header. */
	if (offset < FT_IPV4_BYTES || ip[9] != FT_PROTOCOL_UDP || ft_be16(ip + 6) & 0x1fff)
		return 0;
	return offset;
}

static size_t ipv6_udp_offset(const u8 *ip, size_t len)
{
	size_t offset = FT_GRH_BYTES;
	u8 next = len < offset ? FT_PROTOCOL_UDP : ip[6];

	while (next != FT_PROTOCOL_UDP) {
		const u8 *header = ip + offset;

		if (next != PROTOCOL_HOP_BY_HOP && next != PROTOCOL_ROUTING &&
		    next != PROTOCOL_FRAGMENT && next != PROTOCOL_DESTINATION)
			return 0;
		if (offset + 8 > len)
			break;
		if (next == PROTOCOL_FRAGMENT && ft_be16(header + 2) & 0xfff8)
			return 0;
		offset += next == PROTOCOL_FRAGMENT ? 8 : 8 + 8 * header[1];
		next = header[0];
	}
	return offset;
}

/* False, with the defect set, if the bytes do not show the packet to be RoCE. */
static bool scan_roce_v2(struct ft_packet *p, const u8 *ip, size_t len, unsigned int version)
{
	size_t udp;

	p->link = FIELDTRACE_LINK_ROCE_V2;
	p->defect = FT_TRUNCATED_LINK;
	if (!len)
		return false;
	udp = version == 4 ? ipv4_udp_offset(ip, len) : ipv6_udp_offset(ip, len);
	if (ip[0] >> 4 != version || !udp || udp > 0xffff - FT_UDP_BYTES ||
	    (udp + 4 <= len && ft_be16(ip + udp + 2) != FT_ROCE_UDP_PORT)) {
		p->defect = FT_MALFORMED;
		return false;
	}
	if (udp + FT_UDP_BYTES > len)
		return udp + 4 <= len;

	p->defect = FT_PACKET_WHOLE;
	if (ft_scan_udp(p, ip, udp, version == 6))
		ft_scan_roce_bth(p, ip + p->bth_offset, len - p->bth_offset);
	return true;
}

bool ft_scan_ethertype(struct ft_packet *p, u16 ethertype, const u8 *at, size_t len)
{
	while (ethertype == FT_ETHERTYPE_VLAN || ethertype == FT_ETHERTYPE_QINQ) {
		if (len < FT_VLAN_BYTES)
			return false;
		ft_add_tag(p, ft_be16(at));
		ethertype = ft_be16(at + 2);
		at += FT_VLAN_BYTES;
		len -= FT_VLAN_BYTES;
	}

	switch (ethertype) {
	case FT_ETHERTYPE_IPV4:
		return scan_roce_v2(p, at, len, 4);
	case FT_ETHERTYPE_IPV6:
		return scan_roce_v2(p, at, len, 6);
	case FT_ETHERTYPE_ROCE:
		scan_roce_v1(p, at, len);
		return true;
	default:
		return false;
	}
}

bool ft_scan(struct ft_packet *p, const u8 *at, size_t len)
{
	switch (p->link) {
	case FIELDTRACE_LINK_IB:
	case FIELDTRACE_LINK_9B:
		ft_scan_ib(p, at, len);
		return true;
	case FIELDTRACE_LINK_16B:
		ft_scan_16b(p, at, len);
		return true;
	case FIELDTRACE_LINK_ROCE_V1:
		return ft_scan_ethertype(p, FT_ETHERTYPE_ROCE, at, len);
	case FIELDTRACE_LINK_ROCE_V2:
		/* The caller knows it to be RoCE, so anything else is a defect to record. */
		ft_scan_ethertype(p, len && at[0] >> 4 == 6 ? FT_ETHERTYPE_IPV6 : FT_ETHERTYPE_IPV4,
				  at, len);
		return true;
	case FIELDTRACE_LINK_ETHERNET:
		return len >= FT_ETHERNET_BYTES &&
		       ft_scan_ethertype(p, ft_be16(at + FT_ETHERNET_BYTES - 2),
					 at + FT_ETHERNET_BYTES, len - FT_ETHERNET_BYTES);
	default:
		return false;
	}
}

/* Fills in @path's LIDs or IPv4 addresses, and returns the packet's own count of its bytes. */
static size_t link_addresses(const struct ft_packet *p, struct fieldtrace_mad_path *path)
{
	u8 tail[FT_PACKET_TAIL_MAX];
	struct ft_16b_rec bypass;
	struct ft_ib_rec ib;

	switch (ft_packet_kind(p->link)) {
	case FT_KIND_IB:
		ft_fill_ib(&ib, tail, p);
		path->slid = ib.slid;
		path->dlid = ib.dlid;
		return ft_packet_bytes(FT_KIND_IB, &ib);
	case FT_KIND_16B:
		ft_fill_16b(&bypass, tail, p);
		path->slid = bypass.slid;
		path->dlid = bypass.dlid;
		return ft_packet_bytes(FT_KIND_16B, &bypass);
	default:
		if (!p->addresses_at) {
			ft_gid_from_ipv4(path->sgid, p->head + 12);
			ft_gid_from_ipv4(path->dgid, p->head + 16);
		}
		return p->len;
	}
}

size_t ft_packet_mad(const struct ft_packet *p, const u8 *end, struct fieldtrace_mad_path *path,
		     const u8 **mad)
{
	bool mgmt = ft_packet_is_mgmt(p);
	/* A DETH and a 16B management header both end with the source QP. */
	const u8 *last = ft_packet_ext(p);
	size_t declared, before;

	if (!mgmt && (p->bth[0] != FT_OP_UD_SEND_ONLY || ft_wire(p->bth, 40, 24) > 1 ||
		      p->ext_len != FT_MGMT_BYTES))
		return 0;

	*path = (struct fieldtrace_mad_path){
		.dev = p->port->dev,
		.port = p->port->port,
		.sqpn = ft_wire(last, 40, 24),
	};
	if (p->addresses_at) {
		const u8 *addresses = p->head + p->addresses_at;

		memcpy(path->sgid, addresses, sizeof(path->sgid));
		memcpy(path->dgid, addresses + sizeof(path->sgid), sizeof(path->dgid));
	}
	declared = link_addresses(p, path);
	*mad = last + FT_MGMT_BYTES;
	before = *mad - p->head + FT_ICRC_BYTES;
	declared = declared > before ? declared - before : 0;
	return declared < (size_t)(end - *mad) ? declared : (size_t)(end - *mad);
}
