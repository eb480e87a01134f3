/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The packet records. Keys, order and widths are those of hfi1's tracer. Rows
 * are placed so that a record has no holes, which is why a few are stored
 * hidden at one place and shown by a P row at another.
 *
 * A record's tail holds the two addresses of a GRH or IPv6 header, if there is
 * one, and then the extension headers as they were on the wire.
 */
#ifndef FIELDTRACE_HFI_FIELDS_H
#define FIELDTRACE_HFI_FIELDS_H

#include <fieldtrace/descriptors.h>
#include <fieldtrace/table.h>

#include "hfi_trace/opcodes.h"

#define FT_OPCODE	FT_HEX2
#define FT_LINK		FT_DEC

#define FT_BTH(F, P, A, r)							\
	F(r, op,	u8,	0,	8,	OPCODE,	.names = &ft_op_names)	\
	F(r, flags,	u8,	8,	8,	HEX2,	.when = FT_HIDDEN)	\
	P(r, se,	flags,	7,	1,	DEC)				\
	P(r, m,		flags,	6,	1,	DEC)				\
	P(r, pad,	flags,	4,	2,	DEC)				\
	P(r, tver,	flags,	0,	4,	DEC)				\
	F(r, pkey,	u16,	16,	16,	HEX4)				\
	F(r, f,		u8,	32,	1,	DEC)				\
	F(r, b,		u8,	33,	1,	DEC)				\
	FT_BTH_REST(F, P, A, r)

/* Under 16B, pad takes m's bit, and the link header has pkey and congestion. */
#define FT_16B_BTH(F, P, A, r)							\
	F(r, op,	u8,	0,	8,	OPCODE,	.names = &ft_op_names)	\
	F(r, flags,	u8,	8,	8,	HEX2,	.when = FT_HIDDEN)	\
	P(r, se,	flags,	7,	1,	DEC)				\
	P(r, m,		m,	0,	2,	DEC,	.names = &m_names)	\
	P(r, pad,	flags,	4,	3,	DEC)				\
	P(r, tver,	flags,	0,	4,	DEC)				\
	F(r, pkey,	u16,	FT_BY_CODE, 16,	HEX4,	.when = FT_HIDDEN)	\
	F(r, fecn,	u8,	FT_BY_CODE, 1,	DEC,	.when = FT_HIDDEN)	\
	F(r, becn,	u8,	FT_BY_CODE, 1,	DEC,	.when = FT_HIDDEN)	\
	FT_BTH_REST(F, P, A, r)

/* psn has Omni-Path's width here; the other links keep 24 bits of it. */
#define FT_BTH_REST(F, P, A, r)							\
	F(r, a,		u8,	64,	1,	DEC,	.when = FT_HIDDEN)	\
	F(r, syn,	u8,	FT_BY_CODE, 8,	HEX2,	.when = FT_HIDDEN)	\
	F(r, qpn,	u32,	40,	24,	HEX6)				\
	P(r, a,		a,	0,	1,	DEC)				\
	F(r, psn,	u32,	65,	31,	HEX8)

/* Begins as struct fieldtrace_port does. */
#define FT_ORIGIN(F, P, A, r)							\
	A(r, dev,	char,	FIELDTRACE_NAME_SIZE, FT_BY_CODE, DEV, .when = FT_HIDDEN) \
	F(r, link,	u8,	FT_BY_CODE, 8,	LINK,	.when = FT_HIDDEN)	\
	F(r, port,	u8,	FT_BY_CODE, 8,	DEC,	.when = FT_HIDDEN)	\
	F(r, defect,	u8,	FT_BY_CODE, 8,	DEC,	.names = &defect_names)

#define FT_LRH(F, P, A, r)							\
	F(r, sc,	u8,	0,	4,	DEC,	.when = FT_HIDDEN)	\
	F(r, len,	u16,	32,	16,	DEC)				\
	P(r, sc,	sc,	0,	5,	DEC)				\
	F(r, dlid,	u16,	16,	16,	HEX4)				\
	F(r, slid,	u16,	48,	16,	HEX4)				\
	F(r, lrh,	u16,	0,	16,	HEX4,	.when = FT_HIDDEN)	\
	P(r, lnh,	lrh,	0,	2,	DEC,	.names = &lnh_names)	\
	P(r, lver,	lrh,	8,	4,	DEC)				\
	P(r, sl,	lrh,	4,	4,	DEC)

/* Bits count through the header's four words once each is made big-endian. */
#define FT_16B(F, P, A, r)							\
	F(r, m,		u8,	FT_BY_CODE, 1,	DEC,	.when = FT_HIDDEN)	\
	F(r, len,	u16,	1,	11,	DEC)				\
	F(r, sc,	u8,	39,	5,	DEC)				\
	F(r, l4,	u8,	88,	8,	DEC,	.when = FT_HIDDEN)	\
	F(r, dlid,	u32,	44,	20,	HEX4)				\
	F(r, slid,	u32,	12,	20,	HEX4)				\
	F(r, age,	u8,	104,	8,	DEC)				\
	P(r, becn,	becn,	0,	1,	DEC)				\
	P(r, fecn,	fecn,	0,	1,	DEC)				\
	P(r, l4,	l4,	0,	8,	DEC)				\
	F(r, rc,	u8,	36,	3,	DEC)				\
	P(r, pkey,	pkey,	0,	16,	HEX4)				\
	F(r, entropy,	u16,	112,	16,	HEX4)

/* ipver is 6 for a GRH too. With it, src and dst are 0 and the tail has them. */
#define FT_IPV4_ADDRESSES(F, P, A, r)						\
	F(r, ipver,	u8,	FT_BY_CODE, 4,	DEC,	.when = FT_HIDDEN)	\
	F(r, src,	u32,	96,	32,	IPV4)				\
	F(r, dst,	u32,	128,	32,	IPV4)

#define FT_UDP(F, P, A, r)							\
	F(r, sport,	u16,	FT_BY_CODE, 16,	DEC)

/* len is in bytes, from the IP header or GRH through the ICRC. */
#define FT_NETWORK(F, P, A, r)							\
	F(r, dscp,	u8,	FT_BY_CODE, 6,	DEC)				\
	F(r, ecn,	u8,	FT_BY_CODE, 2,	DEC)				\
	F(r, vlan,	u16,	FT_BY_CODE, 12,	DEC)				\
	F(r, outer_vlan, u16,	FT_BY_CODE, 12,	DEC,	.when = FT_IF_SET)	\
	F(r, pcp,	u8,	FT_BY_CODE, 3,	DEC,	.when = FT_IF_SET)	\
	F(r, ttl,	u8,	FT_BY_CODE, 8,	DEC,	.when = FT_HIDDEN)	\
	F(r, len,	u16,	FT_BY_CODE, 16,	DEC)

/* The inode number of the device's network namespace; 0 for the initial one, or if not known. */
#define FT_NAMESPACE(F, P, A, r)						\
	F(r, netns,	u32,	FT_BY_CODE, 32,	DEC)

#define FT_ROCE_PATH(F, P, A, r)						\
	FT_UDP(F, P, A, r) FT_NETWORK(F, P, A, r) FT_NAMESPACE(F, P, A, r)

#define FT_IB_REC(F, P, A, r)							\
	FT_BTH(F, P, A, r) FT_ORIGIN(F, P, A, r) FT_LRH(F, P, A, r)
#define FT_16B_REC(F, P, A, r)							\
	FT_16B_BTH(F, P, A, r) FT_ORIGIN(F, P, A, r) FT_16B(F, P, A, r)
#define FT_ROCE_REC(F, P, A, r)							\
	FT_BTH(F, P, A, r) FT_ORIGIN(F, P, A, r) FT_IPV4_ADDRESSES(F, P, A, r)	\
	FT_ROCE_PATH(F, P, A, r)

/* How all three records begin; f and b are a 16B packet's fecn and becn. */
struct __attribute__((may_alias)) ft_packet_rec { FT_STRUCT(FT_BTH) FT_STRUCT(FT_ORIGIN) };
struct ft_ib_rec { FT_STRUCT(FT_IB_REC) };
struct ft_16b_rec { FT_STRUCT(FT_16B_REC) };
struct ft_roce_rec { FT_STRUCT(FT_ROCE_REC) };

/* The first header that is not whole. Fields from there on are zero. */
enum ft_packet_defect {
	FT_PACKET_WHOLE,
	FT_TRUNCATED_EXT,
	FT_TRUNCATED_BTH,
	FT_TRUNCATED_GRH,
	FT_TRUNCATED_LINK,
	FT_MALFORMED,
};

enum { FT_LNH_BTH = 2, FT_LNH_GRH = 3 };
enum { FT_L4_MGMT = 8, FT_L4_BTH = 9, FT_L4_GRH = 10 };

/* hfi1's own tracer does not keep a 16B packet's m. */
#define FT_M_UNKNOWN	2

/* What an AETH is, by syn >> 5. */
enum { FT_SYN_ACK = 0, FT_SYN_RNR = 1, FT_SYN_NAK = 3 };

#define FT_ADDRESS_BYTES	32
#define FT_MGMT_BYTES		8	/* the QP numbers of a 16B management packet */
#define FT_PACKET_TAIL_MAX	(FT_ADDRESS_BYTES + FT_HLEN_MAX)

#define FT_LINKS(L)	L(0, IB) L(2, 9B) L(3, 16B) L(4, RoCEv1) L(5, RoCEv2)

static __always_inline bool ft_link_is_opa(unsigned int link)
{
	return link & FIELDTRACE_LINK_9B;
}

static __always_inline const struct ft_opcode *ft_opcode(unsigned int link, u8 op)
{
	return &ft_opcodes[(link & FIELDTRACE_LINK_9B) * (256UL / FIELDTRACE_LINK_9B) + op];
}

extern const struct ft_names ft_op_names, ft_link_names, ft_nak_names, ft_rnr_names;

/* The type of an event whose record is a struct ft_<class>_rec. */
#define FT_PACKET_TYPE(its_system, event, sent, class, KIND, its_members) {	\
	.system = its_system, .name = #event, .kind = FT_KIND_##KIND, .out = (sent),	\
	.size = sizeof(struct ft_##class##_rec), .members = (its_members), .tail = "ext", \
	.groups = ft_groups_##class, .describe = ft_describe_##class,		\
}

void ft_describe_ib(const struct ft_event *event, struct ft_line *line);
void ft_describe_16b(const struct ft_event *event, struct ft_line *line);
void ft_describe_roce(const struct ft_event *event, struct ft_line *line);
extern const struct ft_group *const ft_groups_ib[], *const ft_groups_16b[], *const ft_groups_roce[];

extern const struct ft_type ft_type_input_ibhdr, ft_type_output_ibhdr;
extern const struct ft_type ft_type_input_16bhdr, ft_type_output_16bhdr;
extern const struct ft_type ft_type_input_rocehdr, ft_type_output_rocehdr;

#endif
