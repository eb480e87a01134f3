/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Packet decoding, in two steps so that the kernel can write straight into the
 * ring: a scan finds the headers and so the record's size, and a fill writes
 * the record. Only the scan decides how much is read or written, so a buffer
 * that a device changes between the two cannot cause an overrun.
 */
#ifndef FIELDTRACE_HFI_DECODE_H
#define FIELDTRACE_HFI_DECODE_H

#include "hfi_trace/fields.h"

enum {
	FT_LRH_BYTES = 8,
	FT_16B_BYTES = 16,
	FT_GRH_BYTES = 40,
	FT_BTH_BYTES = 12,
	FT_ICRC_BYTES = 4,
	FT_ETHERNET_BYTES = 14,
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
	const u8 *head;			/* the LRH, 16B header, IP header or RoCE v1 GRH */
	const u8 *bth;
	const u8 *addresses;		/* or NULL */
	size_t ext_len;
	u8 aeth_at;			/* in the extension headers; not below ext_len if none */
	u8 defect;
	u8 flags;
	u8 link;
	/* 16B only: the QP numbers that stand in place of a BTH, or NULL. */
	const u8 *mgmt;
	/* RoCE only. */
	u16 tci;
	u16 outer_tci;
	u16 sport;
	u16 len;
	u32 bth_offset;			/* from head */
	u32 netns;
};

extern const u8 ft_no_header[FT_GRH_BYTES];

static __always_inline void ft_scan_begin(struct ft_packet *p, const struct fieldtrace_port *port,
					  unsigned int flags)
{
	p->port = port;
	p->head = ft_no_header;
	p->bth = ft_no_header;
	p->addresses = NULL;
	p->ext_len = 0;
	p->aeth_at = U8_MAX;
	p->defect = FT_PACKET_WHOLE;
	p->flags = flags;
	p->link = port->link;
}

static __always_inline void ft_scan_bth(struct ft_packet *p, const u8 *at, size_t left)
{
	const struct ft_opcode *opcode;

	if (unlikely(left < FT_BTH_BYTES)) {
		p->defect = FT_TRUNCATED_BTH;
		return;
	}
	left -= FT_BTH_BYTES;
	p->bth = at;
	opcode = ft_opcode(p->link, at[0]);
	p->ext_len = opcode->hlen;
	p->aeth_at = opcode->aeth_at;
	if (unlikely(left < p->ext_len)) {
		p->ext_len = left & ~3U;
		p->defect = FT_TRUNCATED_EXT;
	}
}

static __always_inline unsigned int ft_lnh(const u8 *lrh)
{
	return lrh[1] & 3;
}

/* Follows ft_scan_begin(). False if the port's link is Ethernet and the frame is not RoCE. */
bool ft_scan(struct ft_packet *p, const u8 *at, size_t len);

/* What follows an Ethernet header of @ethertype. False if it is not RoCE. */
bool ft_scan_ethertype(struct ft_packet *p, u16 ethertype, const u8 *at, size_t len);

/* The last step of a RoCE scan. @declared is the packet's own count of its bytes from @at on. */
void ft_scan_roce_bth(struct ft_packet *p, const u8 *at, size_t left, size_t declared);

static __always_inline enum ft_kind ft_packet_kind(unsigned int link)
{
	if (link == FIELDTRACE_LINK_IB || link == FIELDTRACE_LINK_9B)
		return FT_KIND_IB;
	return link == FIELDTRACE_LINK_16B ? FT_KIND_16B : FT_KIND_ROCE;
}

static __always_inline unsigned int ft_packet_tail_len(const struct ft_packet *p)
{
	return p->ext_len + (p->addresses ? FT_ADDRESS_BYTES : 0);
}

FT_DECODER(ft_decode_bth, struct ft_packet_rec, FT_BTH)
FT_DECODER(ft_decode_lrh, struct ft_ib_rec, FT_LRH)

static_assert(offsetof(struct ft_packet_rec, defect) - offsetof(struct ft_packet_rec, dev) ==
	      sizeof(struct fieldtrace_port), "a port is copied whole");

/* What the three records share. @ext is where the extension headers are. */
static __always_inline void ft_fill_transport(struct ft_packet_rec *__restrict rec, u8 *tail,
					      const struct ft_packet *p, const u8 *ext, bool opa)
{
	ft_decode_bth(rec, p->bth);
	if (!opa)
		rec->psn &= 0xffffff;
	*(struct fieldtrace_port *)rec->dev = *p->port;
	rec->defect = p->defect;
	rec->syn = 0;
	if (p->aeth_at < p->ext_len)
		rec->syn = ext[p->aeth_at];

	if (p->addresses)
		tail = (u8 *)ft_put_bytes((char *)tail, p->addresses, FT_ADDRESS_BYTES);
	for (size_t left = p->ext_len; left; left -= 4)
		__builtin_memcpy(tail + left - 4, ext + left - 4, 4);
}

/* Each fill writes all of @rec, and ft_packet_tail_len() bytes at @tail. */
static __always_inline void ft_fill_ib(struct ft_ib_rec *rec, u8 *tail, const struct ft_packet *p)
{
	const u8 *ext = p->bth + FT_BTH_BYTES;

	if (ft_link_is_opa(p->link)) {
		ft_decode_lrh(rec, p->head);
		rec->sc |= p->flags & FIELDTRACE_SC4;
		ft_fill_transport((struct ft_packet_rec *)rec, tail, p, ext, true);
	} else {
		ft_decode_lrh(rec, p->head);
		rec->len &= 0x7ff;
		ft_fill_transport((struct ft_packet_rec *)rec, tail, p, ext, false);
	}
}

void ft_fill_16b(struct ft_16b_rec *rec, u8 *tail, const struct ft_packet *p);
void ft_fill_roce(struct ft_roce_rec *rec, u8 *tail, const struct ft_packet *p);

/*
 * Finds the MAD in a scanned packet whose bytes stop at @end, and fills @path.
 * Returns how much of the MAD is there: 0 if the packet carries none.
 */
size_t ft_packet_mad(const struct ft_packet *p, const u8 *end, struct fieldtrace_mad_path *path,
		     const u8 **mad);

#endif
