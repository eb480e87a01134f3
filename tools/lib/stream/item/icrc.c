// SPDX-License-Identifier: GPL-2.0
#include <zlib.h>

#include "tools/lib/stream/item/icrc.h"

/* Adds @len bytes, with the bits of @ones set in the first FT_GRH_BYTES or fewer of them. */
static u32 add_masked(u32 crc, const u8 *bytes, size_t len, const u8 ones[FT_GRH_BYTES])
{
	size_t masked = len < FT_GRH_BYTES ? len : FT_GRH_BYTES;
	u8 copy[FT_GRH_BYTES];

	for (size_t i = 0; i < masked; i++)
		copy[i] = bytes[i] | ones[i];
	return crc32(crc32(crc, copy, masked), bytes + masked, len - masked);
}

u32 icrc_of(const struct item *item, const u8 *packet, size_t len)
{
	static const u8 whole_lrh[FT_GRH_BYTES] = { [0 ... FT_LRH_BYTES - 1] = 0xff };
	static const u8 virtual_lane[FT_GRH_BYTES] = { 0xf0 };
	/* The traffic class, the flow label and the hop limit; IPv4 has a checksum too. */
	static const u8 grh[FT_GRH_BYTES] = { 0x0f, 0xff, 0xff, 0xff, [7] = 0xff };
	static const u8 ipv4[FT_GRH_BYTES] = { [1] = 0xff, [8] = 0xff, [10] = 0xff, 0xff };
	static const u8 udp_checksum[FT_GRH_BYTES] = { [6] = 0xff, 0xff };
	static const u8 congestion[FT_GRH_BYTES] = { [4] = 0xff };
	const struct ft_roce_rec *rec = item->event.rec;
	struct ft_packet_view view;
	size_t bth, udp;
	u32 crc;

	ft_packet_view(&item->event, &view);
	bth = item->captured->len - view.ext_len - FT_BTH_BYTES;
	if (item->event.type->kind == FT_KIND_ROCE) {
		udp = rec->link == FIELDTRACE_LINK_ROCE_V2 ? FT_UDP_BYTES : 0;
		crc = crc32(0, whole_lrh, FT_LRH_BYTES);
		crc = add_masked(crc, packet, bth - udp, rec->ipver == 4 ? ipv4 : grh);
		crc = add_masked(crc, packet + bth - udp, udp, udp_checksum);
	} else {
		crc = add_masked(0, packet, FT_LRH_BYTES, bth > FT_LRH_BYTES ? whole_lrh : virtual_lane);
		crc = add_masked(crc, packet + FT_LRH_BYTES, bth - FT_LRH_BYTES, grh);
	}
	return add_masked(crc, packet + bth, len - bth, congestion);
}
