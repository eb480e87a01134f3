// SPDX-License-Identifier: GPL-2.0
/* The lines of packet events: their groups of fields, and which apply. */
#include "hfi_trace/names.h"
#include "hfi_trace/view.h"

/* Fields of the record. */
FT_FAST_GROUP(lrh, NULL, FT_KEYS(struct ft_ib_rec, FT_LRH));
FT_FAST_GROUP(bth, NULL, FT_KEYS(struct ft_packet_rec, FT_BTH));
FT_FAST_GROUP(bypass, NULL, FT_KEYS(struct ft_16b_rec, FT_16B));
FT_FAST_GROUP(bypass_bth, NULL, FT_KEYS(struct ft_16b_rec, FT_16B_BTH));
FT_FAST_GROUP(ipv4, NULL, FT_KEYS(struct ft_roce_rec, FT_IPV4_ADDRESSES));
FT_FAST_GROUP(udp, NULL, FT_KEYS(struct ft_roce_rec, FT_UDP));
FT_FAST_GROUP(network, NULL, FT_KEYS(struct ft_roce_rec, FT_NETWORK));
FT_FAST_GROUP(hlen, NULL, FT_ROW_BITS_KEY(struct ft_opcode, hlen, hlen, 0, 8, DEC));
FT_GROUP(port, NULL, FT_ROW_BITS_KEY(struct ft_packet_rec, port, port, 0, 8, DEC));
FT_GROUP(namespace, NULL, FT_KEYS(struct ft_roce_rec, FT_NAMESPACE));
FT_GROUP(defect, NULL, FT_KEYS(struct ft_packet_rec, FT_ORIGIN));
FT_GROUP(mgmt_op, NULL,
	 FT_ROW_BITS_KEY(struct ft_packet_rec, op, op, 0, 8, HEX2, .names = &ft_op_names));

/* Fields of the tail: W(name, bit, width, show), and L(name, byte, shift, width, show). */
#define W	FT_WIRE_KEY
#define L	FT_LE32_KEY

FT_FAST_GROUP(ipv6, NULL,	FT_GID_KEY(src, 0) FT_GID_KEY(dst, 16));
FT_FAST_GROUP(grh, "grh",	FT_GID_KEY(sgid, 0) FT_GID_KEY(dgid, 16));
FT_GROUP(mgmt, NULL,		W(dest_qpn, 8, 24, HEX6) W(src_qpn, 40, 24, HEX6));
static const struct ft_group mgmt_end = { .label = "mgmt pkt" };

FT_GROUP(rdeth, "rdeth",	W(eecnxt, 8, 24, HEX6));
FT_FAST_GROUP(deth, "deth",	W(qkey, 0, 32, HEX8) W(sqpn, 40, 24, HEX6));
FT_GROUP(entropy, NULL,		W(entropy, 32, 8, HEX2));
/* The 16B header has the key "entropy" already. */
FT_GROUP(deth_entropy, NULL,	W(deth_entropy, 32, 8, HEX2));
FT_FAST_GROUP(xrceth, "xrceth",	W(srqn, 8, 24, HEX6));
FT_GROUP(feth, "feth",		W(sel, 26, 2, DEC, .names = &selectivity_names)
				W(plt, 28, 4, HEX, .names = &placement_names));
FT_FAST_GROUP(reth, "reth",	W(vaddr, 0, 64, HEX16) W(rkey, 64, 32, HEX8) W(dlen, 96, 32, HEX8));
FT_FAST_GROUP(atomiceth, NULL,	W(vaddr, 0, 64, HEX) W(rkey, 64, 32, HEX8)
				W(sdata, 96, 64, BARE_HEX) W(cdata, 160, 64, BARE_HEX));
FT_FAST_GROUP(aeth, "aeth",	W(syn, 0, 8, HEX2, .names = &syn_names) W(msn, 8, 24, HEX8));
FT_GROUP(nak, NULL,		W(nak, 3, 5, DEC, .names = &ft_nak_names));
FT_GROUP(rnr, NULL,		W(rnr_delay, 3, 5, DEC, .names = &ft_rnr_names));
FT_FAST_GROUP(atomicacketh, NULL, W(origdata, 0, 64, BARE_HEX));
FT_FAST_GROUP(immdt, NULL,	W(imm, 0, 32, DEC));
FT_FAST_GROUP(ieth, "ieth",	W(rkey, 0, 32, HEX8));

FT_GROUP(kdeth, NULL,		L(kdeth0, 0, 0, 32, HEX) L(kdeth1, 4, 0, 32, HEX));
FT_GROUP(kdeth_data, NULL,	L(kdeth0, 0, 0, 32, HEX) L(kver, 0, 30, 2, DEC) L(sh, 0, 29, 1, DEC)
				L(intr, 0, 28, 1, DEC) L(tidctrl, 0, 26, 2, DEC)
				L(tid, 0, 16, 10, HEX) L(offset, 0, 0, 15, HEX)
				L(kdeth1, 4, 0, 32, HEX) L(jkey, 4, 0, 8, HEX));
FT_GROUP(tid_write_req, NULL,	W(original_qp, 64, 32, HEX));
FT_GROUP(tid_write_resp, NULL,	W(tid_flow_psn, 96, 32, HEX) W(tid_flow_qp, 128, 32, HEX)
				W(verbs_qp, 160, 32, HEX));
FT_GROUP(tid_data, NULL,	W(verbs_qp, 192, 32, HEX));
FT_GROUP(tid_read_req, NULL,	W(tid_flow_psn, 0, 32, HEX) W(tid_flow_qp, 32, 32, HEX)
				W(verbs_qp, 64, 32, HEX));
FT_GROUP(tid_read_resp, NULL,	W(verbs_qp, 160, 32, HEX));
FT_GROUP(tid_ack, NULL,		W(tid_flow_psn, 64, 32, HEX) W(verbs_psn, 96, 32, HEX)
				W(tid_flow_qp, 128, 32, HEX) W(verbs_qp, 160, 32, HEX));

#define EXT_ROW(arg, name, bytes)	{ &(name), bytes },
static const struct {
	const struct ft_group *group;
	unsigned int bytes;
} extensions[] = { FT_EXTENSIONS(EXT_ROW, 0) };

static __always_inline void add_extensions(struct ft_line *line, const struct ft_packet_view *view,
					   enum ft_kind kind)
{
	const u8 *at = view->ext, *end = at + view->ext_len;

	ft_line_add(line, &hlen, view->opcode);
	for (u32 set = view->opcode->headers; set; set &= set - 1) {
		enum ft_extension id = __builtin_ctz(set);

		if (extensions[id].bytes > (size_t)(end - at))
			break;
		ft_line_add(line, extensions[id].group, at);
		if (id == FT_EXT_deth && at[4])
			ft_line_add(line, kind == FT_KIND_16B ? &deth_entropy : &entropy, at);
		else if (id == FT_EXT_aeth && at[0] >> 5 == FT_SYN_NAK)
			ft_line_add(line, &nak, at);
		else if (id == FT_EXT_aeth && at[0] >> 5 == FT_SYN_RNR)
			ft_line_add(line, &rnr, at);
		at += extensions[id].bytes;
	}
}

static void add_network(struct ft_line *line, const struct ft_roce_rec *rec, const u8 *addresses)
{
	if (addresses)
		ft_line_add(line, &ipv6, addresses);
	else if (rec->ipver == 4)
		ft_line_add(line, &ipv4, rec);
	if (rec->link == FIELDTRACE_LINK_ROCE_V2)
		ft_line_add(line, &udp, rec);
	ft_line_add(line, &network, rec);
}

/* Keys that hfi1 lacks come last, so that its own keep their places. */
static __always_inline void describe(const struct ft_event *event, struct ft_line *line,
				     enum ft_kind kind)
{
	const struct ft_packet_rec *rec = event->rec;
	struct ft_packet_view view;

	ft_packet_view_as(event, kind, &view);
	ft_line_dev(line, rec->dev, sizeof(rec->dev));
	line->link = ft_name_of(&ft_link_names, rec, rec->link);

	if (view.link && kind == FT_KIND_ROCE)
		add_network(line, event->rec, view.addresses);
	else if (view.link)
		ft_line_add(line, kind == FT_KIND_16B ? &bypass : &lrh, rec);

	if (view.bth) {
		ft_line_add(line, kind == FT_KIND_16B ? &bypass_bth : &bth, rec);
		add_extensions(line, &view, kind);
	} else if (view.mgmt) {
		ft_line_add(line, &mgmt_op, rec);
		ft_line_add(line, &mgmt, view.mgmt);
		ft_line_add(line, &hlen, ft_opcode(rec->link, 0));
		ft_line_add(line, &mgmt_end, rec);
	}

	if (view.addresses && kind != FT_KIND_ROCE)
		ft_line_add(line, &grh, view.addresses);
	if (rec->port > 1)
		ft_line_add(line, &port, rec);
	if (kind == FT_KIND_ROCE && ft_packet_netns(event))
		ft_line_add(line, &namespace, rec);
	if (rec->defect)
		ft_line_add(line, &defect, rec);
}

#define IBTA_GROUPS	&hlen, &rdeth, &deth, &xrceth, &feth, &reth, &atomiceth, &aeth, &nak, \
			&rnr, &atomicacketh, &immdt, &ieth
#define TID_GROUPS	&kdeth, &kdeth_data, &tid_write_req, &tid_write_resp, &tid_data,	\
			&tid_read_req, &tid_read_resp, &tid_ack

#define PACKET_CLASS(class, KIND, ...)						\
	void ft_describe_##class(const struct ft_event *event, struct ft_line *line)	\
	{									\
		describe(event, line, FT_KIND_##KIND);				\
	}									\
	const struct ft_group *const ft_groups_##class[] = { __VA_ARGS__, &port, &defect, NULL }; \
	FT_MEMBERS(members_##class, struct ft_##class##_rec, FT_##KIND##_REC);	\
	const struct ft_type ft_type_input_##class##hdr =			\
		FT_PACKET_TYPE("hfi_trace", input_##class##hdr, false, class, KIND, members_##class); \
	const struct ft_type ft_type_output_##class##hdr =			\
		FT_PACKET_TYPE("hfi_trace", output_##class##hdr, true, class, KIND, members_##class)

PACKET_CLASS(ib, IB, &lrh, &bth, IBTA_GROUPS, &entropy, TID_GROUPS, &grh);
PACKET_CLASS(16b, 16B, &bypass, &bypass_bth, &mgmt_op, &mgmt, &mgmt_end, IBTA_GROUPS,
	     &deth_entropy, TID_GROUPS, &grh);
PACKET_CLASS(roce, ROCE, &ipv4, &ipv6, &udp, &network, &bth, IBTA_GROUPS, &entropy, &namespace);
