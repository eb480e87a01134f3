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

static void scan_grh(struct ft_packet *p, const u8 *at, size_t left)
{
	if (unlikely(left < FT_GRH_BYTES)) {
		p->defect = FT_TRUNCATED_GRH;
		return;
	}
	p->addresses = at + FT_GRH_BYTES - FT_ADDRESS_BYTES;
	ft_scan_bth(p, at + FT_GRH_BYTES, left - FT_GRH_BYTES);
}

static void scan_ib(struct ft_packet *p, const u8 *at, size_t len)
{
	unsigned int lnh;

	if (unlikely(len < FT_LRH_BYTES)) {
		p->defect = FT_TRUNCATED_LINK;
		return;
	}
	p->head = at;
	lnh = ft_lnh(at);
	if (likely(lnh == FT_LNH_BTH))
		ft_scan_bth(p, at + FT_LRH_BYTES, len - FT_LRH_BYTES);
	else if (lnh == FT_LNH_GRH)
		scan_grh(p, at + FT_LRH_BYTES, len - FT_LRH_BYTES);
}

static void scan_16b(struct ft_packet *p, const u8 *at, size_t len)
{
	p->mgmt = NULL;
	if (len < FT_16B_BYTES) {
		p->defect = FT_TRUNCATED_LINK;
		return;
	}
	p->head = at;
	at += FT_16B_BYTES;
	len -= FT_16B_BYTES;

	switch (p->head[8]) {
	case FT_L4_MGMT:
		if (len < FT_MGMT_BYTES) {
			p->defect = FT_TRUNCATED_BTH;
			break;
		}
		p->mgmt = at;
		p->ext_len = FT_MGMT_BYTES;
		break;
	case FT_L4_BTH:
		ft_scan_bth(p, at, len);
		break;
	case FT_L4_GRH:
		scan_grh(p, at, len);
		break;
	}
}

void ft_scan_roce_bth(struct ft_packet *p, const u8 *at, size_t left, size_t declared)
{
	size_t total = p->bth_offset + declared;

	p->len = total < 0xffff ? total : 0xffff;
	/* The ICRC and a frame's padding must not be read as headers. */
	declared = declared > FT_ICRC_BYTES ? declared - FT_ICRC_BYTES : 0;
	ft_scan_bth(p, at, left < declared ? left : declared);
}

static void scan_roce_v1(struct ft_packet *p, const u8 *at, size_t len)
{
	p->link = FIELDTRACE_LINK_ROCE_V1;
	if (len < FT_GRH_BYTES) {
		p->defect = FT_TRUNCATED_LINK;
		return;
	}
	p->head = at;
	p->addresses = at + FT_GRH_BYTES - FT_ADDRESS_BYTES;
	p->bth_offset = FT_GRH_BYTES;
	ft_scan_roce_bth(p, at + FT_GRH_BYTES, len - FT_GRH_BYTES, ft_be16(at + 4));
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
	size_t udp, declared;

	p->link = FIELDTRACE_LINK_ROCE_V2;
	p->defect = FT_TRUNCATED_LINK;
	if (!len)
		return false;
	udp = version == 4 ? ipv4_udp_offset(ip, len) : ipv6_udp_offset(ip, len);
	if (ip[0] >> 4 != version || !udp ||
	    (udp + 4 <= len && ft_be16(ip + udp + 2) != FT_ROCE_UDP_PORT)) {
		p->defect = FT_MALFORMED;
		return false;
	}
	if (udp + FT_UDP_BYTES > len)
		return udp + 4 <= len;
	declared = ft_be16(ip + udp + 4);
	if (declared < FT_UDP_BYTES) {
		p->defect = FT_MALFORMED;
		return true;
	}

	p->defect = FT_PACKET_WHOLE;
	p->head = ip;
	p->sport = ft_be16(ip + udp);
	if (version == 6)
		p->addresses = ip + FT_GRH_BYTES - FT_ADDRESS_BYTES;
	udp += FT_UDP_BYTES;
	p->bth_offset = udp;
	ft_scan_roce_bth(p, ip + udp, len - udp, declared - FT_UDP_BYTES);
	return true;
}

bool ft_scan_ethertype(struct ft_packet *p, u16 ethertype, const u8 *at, size_t len)
{
	p->outer_tci = 0;
	p->tci = 0;
	p->sport = 0;
	p->len = 0;
	p->netns = 0;
	for (; ethertype == FT_ETHERTYPE_VLAN || ethertype == FT_ETHERTYPE_QINQ; at += 4, len -= 4) {
		if (len < 4)
			return false;
		if (!p->outer_tci)
			p->outer_tci = p->tci;
		p->tci = ft_be16(at);
		ethertype = ft_be16(at + 2);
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
		scan_ib(p, at, len);
		return true;
	case FIELDTRACE_LINK_16B:
		scan_16b(p, at, len);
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

FT_DECODER(decode_16b, struct ft_16b_rec, FT_16B)
FT_DECODER(decode_ipv4, struct ft_roce_rec, FT_IPV4_ADDRESSES)

void ft_fill_16b(struct ft_16b_rec *rec, u8 *tail, const struct ft_packet *p)
{
	u8 head[FT_16B_BYTES];

	for (size_t i = 0; i < sizeof(head); i += 4) {
		u32 word = __builtin_bswap32(ft_host32(p->head + i));

		memcpy(head + i, &word, sizeof(word));
	}
	ft_fill_transport((struct ft_packet_rec *)rec, tail, p, p->mgmt ?: p->bth + FT_BTH_BYTES,
			  true);
	decode_16b(rec, head);
	rec->m = ft_wire(p->bth, 32, 1);
	rec->becn = ft_wire(head, 0, 1);
	rec->fecn = ft_wire(head, 35, 1);
	rec->pkey = ft_wire(head, 64, 16);
	rec->dlid |= ft_wire(head, 80, 4) << 20;
	rec->slid |= ft_wire(head, 84, 4) << 20;
	if (p->mgmt) {
		rec->op = FT_OP_UD_SEND_ONLY;
		rec->qpn = ft_wire(tail, 8, 24);
	}
}

void ft_fill_roce(struct ft_roce_rec *rec, u8 *tail, const struct ft_packet *p)
{
	const u8 *ip = p->head;
	u8 tclass;

	ft_fill_transport((struct ft_packet_rec *)rec, tail, p, p->bth + FT_BTH_BYTES, false);
	/* The port's may be Ethernet. */
	rec->link = p->link;
	decode_ipv4(rec, p->addresses ? ft_no_header : ip);
	if (p->addresses) {
		rec->ipver = 6;
		rec->ttl = ip[7];
		tclass = ft_wire(ip, 4, 8);
	} else {
		rec->ipver = ip == ft_no_header ? 0 : 4;
		rec->ttl = ip[8];
		tclass = ip[1];
	}
	rec->dscp = tclass >> 2;
	rec->ecn = tclass & 3;
	rec->sport = p->sport;
	rec->vlan = p->tci & 0xfff;
	rec->outer_vlan = p->outer_tci & 0xfff;
	rec->pcp = p->tci >> 13;
	rec->len = p->len;
	rec->netns = p->netns;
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
		if (!p->addresses) {
			ft_gid_from_ipv4(path->sgid, p->head + 12);
			ft_gid_from_ipv4(path->dgid, p->head + 16);
		}
		return p->len;
	}
}

size_t ft_packet_mad(const struct ft_packet *p, const u8 *end, struct fieldtrace_mad_path *path,
		     const u8 **mad)
{
	const u8 *mgmt = p->link == FIELDTRACE_LINK_16B ? p->mgmt : NULL;
	/* A DETH and a 16B management header both end with the source QP. */
	const u8 *last = mgmt ?: p->bth + FT_BTH_BYTES;
	size_t declared, before;

	if (!mgmt && (p->bth[0] != FT_OP_UD_SEND_ONLY || ft_wire(p->bth, 40, 24) > 1 ||
		      p->ext_len != FT_MGMT_BYTES))
		return 0;

	*path = (struct fieldtrace_mad_path){
		.dev = p->port->dev,
		.port = p->port->port,
		.sqpn = ft_wire(last, 40, 24),
	};
	if (p->addresses) {
		memcpy(path->sgid, p->addresses, sizeof(path->sgid));
		memcpy(path->dgid, p->addresses + sizeof(path->sgid), sizeof(path->dgid));
	}
	declared = link_addresses(p, path);
	*mad = last + FT_MGMT_BYTES;
	before = *mad - p->head + FT_ICRC_BYTES;
	declared = declared > before ? declared - before : 0;
	return declared < (size_t)(end - *mad) ? declared : (size_t)(end - *mad);
}
