/* SPDX-License-Identifier: GPL-2.0 */
/* The names of values in packets. render.c alone includes this, and folds it into its code. */
#ifndef FIELDTRACE_HFI_NAMES_H
#define FIELDTRACE_HFI_NAMES_H

#include "hfi_trace/fields.h"

/* An opcode's scope is the record's link and port. */
#define ANY_LINK	0xffff0000
#define OPA_LINK	(FIELDTRACE_LINK_9B << 24)
#define ANY_OPA_LINK	0x01ff0000

#define OP_NAME(op, name, set)	\
	[op] = FT_NAME_ANY(op, ANY_LINK, #name),
#define OPA_OP_NAME(op, name, set)	\
	[op] = FT_NAME_ANY(OPA_LINK | (op), ANY_OPA_LINK, #name),
const struct ft_names ft_op_names = {
	.indexed = true, .scope = offsetof(struct ft_packet_rec, link),
	FT_ROWS(FT_OPCODES(OP_NAME) FT_OPA_OPCODES(OPA_OP_NAME)),
};

#define ROW(value, text)	\
	[value] = FT_NAME(value, text)
#define LINK_NAME(link, name)	ROW(link, #name),
const struct ft_names ft_link_names = {
	.indexed = true, .style = FT_NAME_INSTEAD,
	FT_ROWS(FT_LINKS(LINK_NAME)),
};

static const struct ft_names lnh_names = {
	.indexed = true,
	FT_ROWS(ROW(0, "LRH_RAW"), ROW(1, "LRH_IPV6"), ROW(FT_LNH_BTH, "LRH_BTH"),
		ROW(FT_LNH_GRH, "LRH_GRH")),
};

static const struct ft_names m_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_M_UNKNOWN, "unknown")),
};

static const struct ft_names defect_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_TRUNCATED_EXT, "truncated-ext"),
		FT_NAME(FT_TRUNCATED_BTH, "truncated-bth"),
		FT_NAME(FT_TRUNCATED_GRH, "truncated-grh"),
		FT_NAME(FT_TRUNCATED_LINK, "truncated-link"),
		FT_NAME(FT_MALFORMED, "malformed")),
};

static const struct ft_names syn_names = {
	.style = FT_NAME_WORD,
	FT_ROWS(FT_NAME_ANY(FT_SYN_ACK << 5, 0x1f, "ACK"),
		FT_NAME_ANY(FT_SYN_RNR << 5, 0x1f, "RNRNAK"),
		FT_NAME_ANY(FT_SYN_NAK << 5, 0x1f, "NAK")),
};

const struct ft_names ft_nak_names = {
	.indexed = true,
	FT_ROWS(ROW(0, "PSN_SEQUENCE_ERROR"), ROW(1, "INVALID_REQUEST"), ROW(2, "REMOTE_ACCESS_ERROR"),
		ROW(3, "REMOTE_OPERATIONAL_ERROR"), ROW(4, "INVALID_RD_REQUEST")),
};

/* The encoding of a QP's min_rnr_timer. */
const struct ft_names ft_rnr_names = {
	.indexed = true,
	FT_ROWS(ROW(0, "655.36ms"),	ROW(1, "0.01ms"),	ROW(2, "0.02ms"),	ROW(3, "0.03ms"),
		ROW(4, "0.04ms"),	ROW(5, "0.06ms"),	ROW(6, "0.08ms"),	ROW(7, "0.12ms"),
		ROW(8, "0.16ms"),	ROW(9, "0.24ms"),	ROW(10, "0.32ms"),	ROW(11, "0.48ms"),
		ROW(12, "0.64ms"),	ROW(13, "0.96ms"),	ROW(14, "1.28ms"),	ROW(15, "1.92ms"),
		ROW(16, "2.56ms"),	ROW(17, "3.84ms"),	ROW(18, "5.12ms"),	ROW(19, "7.68ms"),
		ROW(20, "10.24ms"),	ROW(21, "15.36ms"),	ROW(22, "20.48ms"),	ROW(23, "30.72ms"),
		ROW(24, "40.96ms"),	ROW(25, "61.44ms"),	ROW(26, "81.92ms"),	ROW(27, "122.88ms"),
		ROW(28, "163.84ms"),	ROW(29, "245.76ms"),	ROW(30, "327.68ms"),	ROW(31, "491.52ms")),
};

static const struct ft_names placement_names = {
	.style = FT_NAME_FLAGS,
	FT_ROWS(FT_NAME(1, "global"), FT_NAME(2, "persistent")),
};

static const struct ft_names selectivity_names = {
	FT_ROWS(FT_NAME(0, "range"), FT_NAME(1, "region")),
};

#endif
