// SPDX-License-Identifier: GPL-2.0
/* Reads what the flows need from a packet's headers. */
#include "tools/lib/analysis/flows/packet.h"
#include "tools/lib/stream/item/icrc.h"

#define ECN_CONGESTED	3
#define OP_CNP		0x80	/* and 0x81 */
#define ICRC_BYTES	4
#define ONLY		(BEGINS | ENDS)

const u16 operation_traits[32] = {
	[0x00] = IS_SEND | USES_BUFFER | BEGINS,	/* SEND_FIRST */
	[0x01] = IS_SEND | USES_BUFFER,			/* SEND_MIDDLE */
	[0x02] = IS_SEND | USES_BUFFER | ENDS,		/* SEND_LAST */
	[0x03] = IS_SEND | USES_BUFFER | ENDS,		/* SEND_LAST_WITH_IMMEDIATE */
	[0x04] = IS_SEND | USES_BUFFER | ONLY,		/* SEND_ONLY */
	[0x05] = IS_SEND | USES_BUFFER | ONLY,		/* SEND_ONLY_WITH_IMMEDIATE */
	[0x06] = IS_WRITE | BEGINS,			/* RDMA_WRITE_FIRST */
	[0x07] = IS_WRITE,				/* RDMA_WRITE_MIDDLE */
	[0x08] = IS_WRITE | ENDS,			/* RDMA_WRITE_LAST */
	[0x09] = IS_WRITE | USES_BUFFER | ENDS,		/* RDMA_WRITE_LAST_WITH_IMMEDIATE */
	[0x0a] = IS_WRITE | ONLY,			/* RDMA_WRITE_ONLY */
	[0x0b] = IS_WRITE | USES_BUFFER | ONLY,		/* RDMA_WRITE_ONLY_WITH_IMMEDIATE */
	[0x0c] = IS_READ | ONLY,			/* RDMA_READ_REQUEST */
	[0x0d] = IS_READ_REPLY | BEGINS,		/* RDMA_READ_RESPONSE_FIRST */
	[0x0e] = IS_READ_REPLY,				/* RDMA_READ_RESPONSE_MIDDLE */
	[0x0f] = IS_READ_REPLY | ENDS,			/* RDMA_READ_RESPONSE_LAST */
	[0x10] = IS_READ_REPLY | ONLY,			/* RDMA_READ_RESPONSE_ONLY */
	[0x11] = IS_ACK | ONLY,				/* ACKNOWLEDGE */
	[0x12] = IS_ACK | ONLY,				/* ATOMIC_ACKNOWLEDGE */
	[0x13] = IS_ATOMIC | ONLY,			/* COMPARE_SWAP */
	[0x14] = IS_ATOMIC | ONLY,			/* FETCH_ADD */
	[0x16] = IS_SEND | USES_BUFFER | ENDS,		/* SEND_LAST_WITH_INVALIDATE */
	[0x17] = IS_SEND | USES_BUFFER | ONLY,		/* SEND_ONLY_WITH_INVALIDATE */
	[0x1c] = IS_ATOMIC | ONLY,			/* FLUSH */
	[0x1d] = IS_ATOMIC | ONLY,			/* ATOMIC_WRITE */
};

/* Returns the bytes before the BTH, or 0 if they are not known. */
static u32 read_link(const struct item *item, struct packet *packet)
{
	const struct captured *captured = item->captured;
	const struct ft_roce_rec *roce = item->event.rec;
	const struct ft_ib_rec *ib = item->event.rec;
	enum ft_kind kind = item->event.type->kind;

	packet->bytes = ft_packet_bytes(kind, roce);
	packet->marked = roce->f;
	packet->ip_id = 0;
	if (captured && captured->macs)
		memcpy(packet->macs, captured->macs, sizeof(packet->macs));
	else
		memset(packet->macs, 0, sizeof(packet->macs));
	if (kind != FT_KIND_ROCE) {
		packet->sport = 0;
		packet->vlan = 0;
		packet->pcp = 0;
		packet->dscp = 0;
		if (kind == FT_KIND_16B)
			return 0;
		return FT_LRH_BYTES + ((ib->lrh & 3) == FT_LNH_GRH ? FT_GRH_BYTES : 0);
	}
	packet->marked |= roce->ecn == ECN_CONGESTED;
	packet->sport = roce->sport;
	packet->vlan = roce->vlan;
	packet->pcp = roce->pcp;
	packet->dscp = roce->dscp;
	if (roce->ipver != 4)
		return FT_GRH_BYTES + (roce->link == FIELDTRACE_LINK_ROCE_V2 ? FT_UDP_BYTES : 0);
	if (!captured)
		return FT_IPV4_BYTES + FT_UDP_BYTES;
	packet->ip_id = ft_be16(captured->headers + 4);
	return (captured->headers[0] & 0xf) * 4 + FT_UDP_BYTES;
}

/* Tools that wrap MADs or headers in a made-up LRH leave the ICRC zero, so there zero is no ICRC. */
static enum icrc_state check_icrc(const struct item *item, u32 bytes)
{
	const u8 *headers = item->captured->headers;
	u32 held = ft_le32(headers + bytes - ICRC_BYTES);
	const struct ft_packet_rec *rec = item->event.rec;

	if (item->event.type->kind != FT_KIND_ROCE && (!held || ft_link_is_opa(rec->link)))
		return ICRC_UNCHECKED;
	return icrc_of(item, headers, bytes - ICRC_BYTES) == held ? ICRC_RIGHT : ICRC_WRONG;
}

static void read_extensions(const struct ft_packet_view *view, struct packet *packet)
{
	u32 headers = view->opcode->headers;
	const u8 *at = view->ext;

	if (headers & FT_HAS(aeth)) {
		at += view->opcode->aeth_at;
		packet->syn = at[0];
		packet->rkey = ft_be32(at) & MASK_24;
	} else if (headers & (FT_HAS(reth) | FT_HAS(atomiceth))) {
		/* An AtomicETH begins as a RETH does. */
		at += FT_HLEN(headers & (FT_HAS(xrceth) | FT_HAS(feth)));
		packet->address = ((u64)ft_be32(at) << 32 | ft_be32(at + 4)) % ADDRESS_MODULUS;
		packet->rkey = ft_be32(at + 8);
		packet->length = headers & FT_HAS(reth) ? ft_be32(at + 12) : 0;
	} else if (headers & FT_HAS(deth)) {
		packet->rkey = ft_be32(at + 4) & MASK_24;
	}
}

static enum role role_of(const struct packet *packet)
{
	switch (packet->transport) {
	case TRANSPORT_RC:
	case TRANSPORT_XRC:
		if (!packet->traits)
			return ROLE_UNFOLLOWED;
		return packet->traits & ANY_REQUEST ? ROLE_REQUEST : ROLE_REPLY;
	case TRANSPORT_UC:
		return packet->traits & (IS_SEND | IS_WRITE) ? ROLE_REQUEST : ROLE_UNFOLLOWED;
	case TRANSPORT_UD:
		return ROLE_DATAGRAM;
	default:
		return (packet->op & ~1) == OP_CNP ? ROLE_NOTICE : ROLE_UNFOLLOWED;
	}
}

bool packet_read(const struct item *item, struct packet *packet)
{
	static const u8 transports[8] = {
		TRANSPORT_RC, TRANSPORT_UC, TRANSPORT_RD, TRANSPORT_UD, TRANSPORT_NONE, TRANSPORT_XRC,
	};
	const struct ft_packet_rec *bth = item->event.rec;
	struct ft_packet_view view;
	u32 before_bth, overhead;

	ft_packet_view(&item->event, &view);
	if (unlikely(!view.bth && !view.mgmt))
		return false;
	packet_endpoints(&item->event, &view, packet->key.ends);
	before_bth = read_link(item, packet);
	packet->key.overlay = item->overlay;
	packet->key.qpn = bth->qpn;
	packet->placed = item->placed;
	packet->out = item->event.type->out;
	packet->op = bth->op;
	packet->traits = traits_of(bth->op);
	packet->transport = transports[bth->op >> 5];
	packet->role = view.bth ? role_of(packet) : ROLE_DATAGRAM;
	packet->psn = bth->psn;
	packet->asks = bth->a;
	packet->notice = bth->b || packet->role == ROLE_NOTICE;
	packet->rkey = 0;
	packet->length = 0;
	packet->address = 0;
	packet->syn = 0;
	packet->icrc = ICRC_UNCHECKED;
	packet->payload = PAYLOAD_UNKNOWN;
	packet->described = view.bth && view.ext_len >= view.opcode->hlen;
	if (unlikely(!packet->described))
		return true;

	if (view.opcode->headers && packet->role != ROLE_UNFOLLOWED)
		read_extensions(&view, packet);
	overhead = before_bth + FT_BTH_BYTES + view.opcode->hlen + (bth->flags >> 4 & 3) + ICRC_BYTES;
	if (!before_bth || packet->bytes < overhead)
		return true;
	packet->payload = packet->bytes - overhead;
	if (item->captured && item->captured->frame_len >= packet->bytes)
		packet->icrc = check_icrc(item, packet->bytes);
	return true;
}
