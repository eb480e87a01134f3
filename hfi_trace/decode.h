/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Packet decoding, in two steps so that the kernel can write straight into the
 * ring: a scan finds the headers and so the record's size, and a fill writes
 * the record. Only the scan decides how much is read or written, so a buffer
 * that a device changes between the two cannot cause an overrun.
 */
#ifndef FIELDTRACE_HFI_DECODE_H
#define FIELDTRACE_HFI_DECODE_H

#include "hfi_trace/scan.h"

/* Follows ft_scan_begin(). False if the port's link is Ethernet and the frame is not RoCE. */
bool ft_scan(struct ft_packet *p, const u8 *at, size_t len);

/* The same for what follows an Ethernet header of @ethertype. False if it is not RoCE. */
bool ft_scan_ethertype(struct ft_packet *p, u16 ethertype, const u8 *at, size_t len);

static __always_inline enum ft_kind ft_packet_kind(unsigned int link)
{
	if (link == FIELDTRACE_LINK_IB || link == FIELDTRACE_LINK_9B)
		return FT_KIND_IB;
	return link == FIELDTRACE_LINK_16B ? FT_KIND_16B : FT_KIND_ROCE;
}

static __always_inline unsigned int ft_packet_tail_len(const struct ft_packet *p)
{
	return p->ext_len + (p->addresses_at ? FT_ADDRESS_BYTES : 0);
}

FT_DECODER(ft_decode_bth, struct ft_packet_rec, FT_BTH)
FT_DECODER(ft_decode_lrh, struct ft_ib_rec, FT_LRH)
FT_DECODER(ft_decode_16b, struct ft_16b_rec, FT_16B)
FT_DECODER(ft_decode_ipv4, struct ft_roce_rec, FT_IPV4_ADDRESSES)

static_assert(offsetof(struct ft_packet_rec, defect) - offsetof(struct ft_packet_rec, dev) ==
	      sizeof(struct fieldtrace_port), "a port is copied whole");

/* What the three records share. @ext is where the extension headers are. */
static __always_inline void ft_fill_transport(struct ft_packet_rec *__restrict rec,
					      u8 *__restrict tail, const struct ft_packet *p,
					      const u8 *ext, bool opa)
{
	size_t left = p->ext_len;

	ft_decode_bth(rec, p->bth);
	if (!opa)
		rec->psn &= 0xffffff;
	*(struct fieldtrace_port *)rec->dev = *p->port;
	rec->defect = p->defect;
	rec->syn = p->aeth_at < left ? ext[p->aeth_at] : 0;

	if (p->addresses_at)
		tail = (u8 *)ft_put_bytes((char *)tail, p->head + p->addresses_at, FT_ADDRESS_BYTES);
	/* They are a few whole words, which a call of memcpy() would take longer to size up. */
	if (left & 4) {
		left -= 4;
		__builtin_memcpy(tail + left, ext + left, 4);
	}
	for (; left; left -= 8)
		__builtin_memcpy(tail + left - 8, ext + left - 8, 8);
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

static __always_inline void ft_fill_16b(struct ft_16b_rec *rec, u8 *tail, const struct ft_packet *p)
{
	bool mgmt = ft_packet_is_mgmt(p);
	u8 head[FT_16B_BYTES];

	_Pragma("GCC unroll 4")
	for (size_t i = 0; i < sizeof(head); i += 4) {
		u32 word = __builtin_bswap32(ft_host32(p->head + i));

		__builtin_memcpy(head + i, &word, sizeof(word));
	}
	ft_fill_transport((struct ft_packet_rec *)rec, tail, p, ft_packet_ext(p), true);
	ft_decode_16b(rec, head);
	rec->m = ft_wire(p->bth, 32, 1);
	rec->becn = ft_wire(head, 0, 1);
	rec->fecn = ft_wire(head, 35, 1);
	rec->pkey = ft_wire(head, 64, 16);
	rec->dlid |= ft_wire(head, 80, 4) << 20;
	rec->slid |= ft_wire(head, 84, 4) << 20;
	if (mgmt) {
		rec->op = FT_OP_UD_SEND_ONLY;
		rec->qpn = ft_wire(tail, 8, 24);
	}
}

#define FT_ROCE_PATH_BYTES	sizeof(struct { FT_STRUCT(FT_ROCE_PATH) })

static_assert(offsetof(struct ft_roce_rec, sport) + FT_ROCE_PATH_BYTES == sizeof(struct ft_roce_rec),
	      "a packet's path is copied whole");

static __always_inline void ft_fill_roce(struct ft_roce_rec *rec, u8 *tail, const struct ft_packet *p)
{
	__builtin_memcpy((u8 *)rec + offsetof(struct ft_roce_rec, sport),
			 (const u8 *)p + offsetof(struct ft_packet, sport), FT_ROCE_PATH_BYTES);
	if (p->addresses_at) {
		rec->ipver = 6;
		rec->src = 0;
		rec->dst = 0;
	} else {
		rec->ipver = p->head == ft_no_header ? 0 : 4;
		ft_decode_ipv4(rec, p->head);
	}
	ft_fill_transport((struct ft_packet_rec *)rec, tail, p, p->bth + FT_BTH_BYTES, false);
	/* The port's may be Ethernet. */
	rec->link = p->link;
}

/*
 * Finds the MAD in a scanned packet whose bytes stop at @end, and fills @path.
 * Returns how much of the MAD is there: 0 if the packet carries none.
 */
size_t ft_packet_mad(const struct ft_packet *p, const u8 *end, struct fieldtrace_mad_path *path,
		     const u8 **mad);

#endif
