// SPDX-License-Identifier: GPL-2.0
/* Reads what the summary needs from a packet's headers. */
#include "tools/lib/analysis/flows/flow.h"

#define ECN_CONGESTED	3
#define OP_CNP		0x80	/* and 0x81 */
#define MASK_24		0xffffff

/* Where an extension header is, or NULL if the packet has none or was cut short. */
#define FIND_HEADER(view, name, bytes)						\
	find_header(view, FT_HAS(name), FT_HLEN((view)->opcode->headers & (FT_HAS(name) - 1)), bytes)

static const u8 *find_header(const struct ft_packet_view *view, u32 bit, size_t offset, size_t bytes)
{
	return view->opcode->headers & bit && offset + bytes <= view->ext_len ? view->ext + offset : NULL;
}

static void read_link(const struct item *item, struct packet *packet)
{
	const struct ft_packet_rec *bth = item->event.rec;
	const struct ft_roce_rec *roce = item->event.rec;

	packet->point = (struct point){
		.source = item->source,
		.instance = item->instance,
		.interface = item->interface,
		.port = bth->port,
		.directed = item->directed,
		.out = item->event.type->out,
	};
	memcpy(packet->point.dev, bth->dev, sizeof(bth->dev));
	packet->marked = bth->f;
	packet->sport = 0;
	packet->bytes = ft_packet_bytes(item->event.type->kind, bth);
	if (item->event.type->kind == FT_KIND_ROCE) {
		packet->point.vlan = roce->vlan;
		packet->marked |= roce->ecn == ECN_CONGESTED;
		packet->sport = roce->sport;
	}
}

static void read_reply(const struct ft_packet_view *view, struct packet *packet)
{
	const u8 *aeth = find_header(view, FT_HAS(aeth), view->opcode->aeth_at, 4);

	packet->role = ROLE_REPLY;
	packet->side = REPLIES;
	if (aeth) {
		packet->has_aeth = true;
		packet->syn = aeth[0];
		packet->msn = ft_be32(aeth) & MASK_24;
	}
	/* An acknowledgement that is cut before its syndrome may be a NAK too. */
	if (aeth ? aeth[0] >> 5 != FT_SYN_ACK : packet->operation == OP_ACKNOWLEDGE)
		packet->psn--;
}

/* An AtomicETH begins as a RETH does. */
static void read_request(const struct ft_packet_view *view, struct packet *packet)
{
	const u8 *reth;

	packet->role = ROLE_REQUEST;
	if (!(view->opcode->headers & (FT_HAS(reth) | FT_HAS(atomiceth))))
		return;
	reth = FIND_HEADER(view, reth, 16) ?: FIND_HEADER(view, atomiceth, 16);
	if (reth) {
		packet->keyed = true;
		packet->rkey = ft_be32(reth + 8);
		packet->length = ft_be32(reth + 12);
	}
}

static void read_transport(const struct ft_packet_view *view, struct packet *packet)
{
	const u8 *deth;

	switch (packet->transport) {
	case TRANSPORT_RC:
	case TRANSPORT_XRC:
		if (packet->operation >= OP_READ_RESPONSE_FIRST &&
		    packet->operation <= OP_ATOMIC_ACKNOWLEDGE)
			read_reply(view, packet);
		else
			read_request(view, packet);
		break;
	case TRANSPORT_UC:
		read_request(view, packet);
		break;
	case TRANSPORT_UD:
		deth = find_header(view, FT_HAS(deth), 0, 8);
		packet->role = ROLE_DATAGRAM;
		packet->sqpn = deth ? ft_be32(deth + 4) & MASK_24 : 0;
		break;
	}
}

bool packet_read(const struct item *item, struct packet *packet)
{
	static const u8 transports[8] = {
		TRANSPORT_RC, TRANSPORT_UC, TRANSPORT_RD, TRANSPORT_UD, TRANSPORT_NONE, TRANSPORT_XRC,
	};
	const struct ft_packet_rec *bth = item->event.rec;
	struct ft_packet_view view;

	ft_packet_view(&item->event, &view);
	if (unlikely(!view.bth && !view.mgmt))
		return false;
	packet_endpoints(&item->event, &view, packet->key.ends);
	read_link(item, packet);
	packet->key.qpn = bth->qpn;
	packet->op = bth->op;
	packet->operation = bth->op & 0x1f;
	packet->transport = transports[bth->op >> 5];
	packet->wire_psn = bth->psn;
	packet->psn = bth->psn;
	packet->asks = bth->a;
	packet->notice = bth->b || (bth->op & ~1) == OP_CNP;
	packet->side = REQUESTS;
	packet->role = ROLE_OTHER;
	packet->keyed = false;
	packet->has_aeth = false;
	packet->syn = 0;
	if (view.bth)
		read_transport(&view, packet);
	return true;
}
