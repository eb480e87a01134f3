/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the headers in a packet's record and tail. */
#ifndef FIELDTRACE_HFI_VIEW_H
#define FIELDTRACE_HFI_VIEW_H

#include "hfi_trace/fields.h"

/* Each pointer is NULL unless it is whole. */
struct ft_packet_view {
	const struct ft_packet_rec *bth;
	const u8 *addresses;		/* source, then destination */
	const u8 *mgmt;			/* in place of a BTH */
	const struct ft_opcode *opcode;	/* with a BTH */
	const u8 *ext;
	unsigned int ext_len;
	bool link;			/* the link or network header is whole */
};

static __always_inline void ft_packet_view_as(const struct ft_event *event, enum ft_kind kind,
					      struct ft_packet_view *view)
{
	const struct ft_packet_rec *rec = event->rec;
	bool has_bth = true, has_addresses, is_mgmt = false;

	if (kind == FT_KIND_IB) {
		unsigned int lnh = ((const struct ft_ib_rec *)rec)->lrh & 3;

		has_bth = lnh >= FT_LNH_BTH;
		has_addresses = lnh == FT_LNH_GRH;
	} else if (kind == FT_KIND_16B) {
		unsigned int l4 = ((const struct ft_16b_rec *)rec)->l4;

		has_bth = l4 == FT_L4_BTH || l4 == FT_L4_GRH;
		has_addresses = l4 == FT_L4_GRH;
		is_mgmt = l4 == FT_L4_MGMT;
	} else {
		has_addresses = ((const struct ft_roce_rec *)rec)->ipver == 6;
	}

	*view = (struct ft_packet_view){
		.link = rec->defect < FT_TRUNCATED_LINK,
		.ext = event->tail,
		.ext_len = event->tail_len,
	};
	if (has_bth && rec->defect < FT_TRUNCATED_BTH) {
		view->bth = rec;
		view->opcode = ft_opcode(kind == FT_KIND_ROCE ? FIELDTRACE_LINK_ROCE_V2 : rec->link,
					 rec->op);
	}
	/* hfi1's own records have a GRH's extension headers, but not its addresses. */
	if (has_addresses &&
	    view->ext_len >= FT_ADDRESS_BYTES + (view->bth && !rec->defect ? view->opcode->hlen : 0U)) {
		view->addresses = view->ext;
		view->ext += FT_ADDRESS_BYTES;
		view->ext_len -= FT_ADDRESS_BYTES;
	}
	if (is_mgmt && view->ext_len >= FT_MGMT_BYTES)
		view->mgmt = view->ext;
}

static inline void ft_packet_view(const struct ft_event *event, struct ft_packet_view *view)
{
	ft_packet_view_as(event, event->type->kind, view);
}

/* With its device's name, this says where a packet event was recorded. See FT_NAMESPACE. */
static __always_inline u32 ft_packet_netns(const struct ft_event *event)
{
	return event->type->kind == FT_KIND_ROCE ? ((const struct ft_roce_rec *)event->rec)->netns : 0;
}

/* The packet's own count of its bytes, from the LRH, 16B header, GRH or IP header on. */
static __always_inline u32 ft_packet_bytes(enum ft_kind kind, const void *rec)
{
	if (kind == FT_KIND_ROCE)
		return ((const struct ft_roce_rec *)rec)->len;
	if (kind == FT_KIND_IB)
		return ((const struct ft_ib_rec *)rec)->len * 4U;
	return ((const struct ft_16b_rec *)rec)->len * 8U;
}

#endif
