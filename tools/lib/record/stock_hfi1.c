// SPDX-License-Identifier: GPL-2.0
/* hfi1's own header events, turned into our packet records. */
#include "tools/lib/record/stock.h"

#define RECEIVE_TYPE_16B	4

#define N(F, r, name, type)	F(r, name, type, FT_BY_CODE, 0, DEC)
#define HFI1(F, P, A, r)							\
	N(F, r, dlid, u32) N(F, r, slid, u32) N(F, r, qpn, u32) N(F, r, psn, u32)	\
	N(F, r, dest_qpn, u32) N(F, r, src_qpn, u32) N(F, r, len, u16) N(F, r, pkey, u16) \
	N(F, r, entropy, u16) N(F, r, etype, u8) N(F, r, hdr_type, u8) N(F, r, ack, u8)	\
	N(F, r, age, u8) N(F, r, becn, u8) N(F, r, fecn, u8) N(F, r, l4, u8) N(F, r, lnh, u8) \
	N(F, r, lver, u8) N(F, r, mig, u8) N(F, r, opcode, u8) N(F, r, pad, u8) N(F, r, rc, u8) \
	N(F, r, sc, u8) N(F, r, se, u8) N(F, r, sl, u8) N(F, r, tver, u8)	\
	A(r, dev, char, FIELDTRACE_NAME_SIZE, FT_BY_CODE, DEV)

struct hfi1_rec { FT_STRUCT(HFI1) };
FT_MEMBERS(members, struct hfi1_rec, HFI1);

/* hfi1 copies nothing for an opcode that it does not know, and for 16B the wrong length. */
static void add_bth(struct ft_record *record, const struct hfi1_rec *in)
{
	const struct ft_opcode *opcode = ft_opcode(FIELDTRACE_LINK_9B, in->opcode);
	struct ft_packet_rec *rec = &record->packet;
	unsigned int *len = &record->event.tail_len;

	rec->op = in->opcode;
	/* For 16B, hfi1's mig is the top bit of pad, so this is the wire's byte either way. */
	rec->flags = in->se << 7 | in->mig << 6 | in->pad << 4 | in->tver;
	rec->a = in->ack;
	rec->qpn = in->qpn;
	rec->psn = in->psn;
	if (*len < opcode->hlen)
		rec->defect = FT_TRUNCATED_EXT;
	else
		*len = opcode->hlen;
	if (opcode->aeth_at < *len)
		rec->syn = record->tail[opcode->aeth_at];
}

static void add_mgmt(struct ft_record *record, const struct hfi1_rec *in)
{
	u64 qpns = (u64)in->dest_qpn << 32 | in->src_qpn;

	for (int i = 0; i < FT_MGMT_BYTES; i++)
		record->tail[i] = qpns >> (56 - 8 * i);
	record->event.tail_len = FT_MGMT_BYTES;
	record->packet.op = FT_OP_UD_SEND_ONLY;
	record->packet.qpn = in->dest_qpn;
}

static void finish(struct ft_record *record)
{
	struct hfi1_rec in;

	memcpy(&in, &record->detail, sizeof(in));
	if (in.etype == RECEIVE_TYPE_16B || in.hdr_type) {
		record->event.type++;
		record->bypass = (struct ft_16b_rec){
			.link = FIELDTRACE_LINK_16B, .m = FT_M_UNKNOWN, .len = in.len, .sc = in.sc,
			.l4 = in.l4, .dlid = in.dlid, .slid = in.slid, .age = in.age, .rc = in.rc,
			.entropy = in.entropy,
		};
	} else {
		record->ib = (struct ft_ib_rec){
			.link = FIELDTRACE_LINK_9B, .sc = in.sc, .len = in.len, .dlid = in.dlid,
			.slid = in.slid, .lrh = in.sc << 12 | in.lver << 8 | in.sl << 4 | in.lnh,
		};
	}
	memcpy(record->packet.dev, in.dev, sizeof(in.dev));
	record->packet.port = 1;
	record->packet.pkey = in.pkey;
	record->packet.f = in.fecn;
	record->packet.b = in.becn;
	if (record->packet.link == FIELDTRACE_LINK_16B && in.l4 == FT_L4_MGMT)
		add_mgmt(record, &in);
	else
		add_bth(record, &in);
}

const struct ft_layout ft_hfi1_layout = { members, sizeof(struct hfi1_rec), "ehdrs", finish };

#define TYPES(event, sent)							\
	const struct ft_type ft_hfi1_##event[2] = {				\
		FT_PACKET_TYPE("hfi1_ibhdrs", event, sent, ib, IB, members),	\
		FT_PACKET_TYPE("hfi1_ibhdrs", event, sent, 16b, 16B, members),	\
	};
FT_HFI1_EVENTS(TYPES)
