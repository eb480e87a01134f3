/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The communication manager's messages: what is needed to follow a connection,
 * and no private data. Bits count from the end of the MAD header. "local" is
 * the sender of the message.
 */
#ifndef FIELDTRACE_CM_H
#define FIELDTRACE_CM_H

/* D(event, class, attribute ID, attribute name, table) */
#define FT_CM_MESSAGES(D)							\
	D(cm_req,	CM, 0x10, "REQ",	FT_CM_REQ)			\
	D(cm_mra,	CM, 0x11, "MRA",	FT_CM_MRA)			\
	D(cm_rej,	CM, 0x12, "REJ",	FT_CM_REJ)			\
	D(cm_rep,	CM, 0x13, "REP",	FT_CM_REP)			\
	D(cm_rtu,	CM, 0x14, "RTU",	FT_CM_IDS)			\
	D(cm_dreq,	CM, 0x15, "DREQ",	FT_CM_DREQ)			\
	D(cm_drep,	CM, 0x16, "DREP",	FT_CM_IDS)			\
	D(cm_sidr_req,	CM, 0x17, "SIDR_REQ",	FT_CM_SIDR_REQ)			\
	D(cm_sidr_rep,	CM, 0x18, "SIDR_REP",	FT_CM_SIDR_REP)			\
	D(cm_lap,	CM, 0x19, "LAP",	FT_CM_IDS)			\
	D(cm_apr,	CM, 0x1a, "APR",	FT_CM_IDS)

#define FT_CM_IDS(F, P, A, r)							\
	F(r, local_id,		u32,	0,	32,	HEX8)			\
	F(r, remote_id,		u32,	32,	32,	HEX8)

#define FT_CM_REQ(F, P, A, r)							\
	F(r, local_id,		u32,	0,	32,	HEX8)			\
	F(r, service,		u64,	64,	64,	HEX16)			\
	F(r, local_qpn,		u32,	256,	24,	HEX6)			\
	F(r, start_psn,		u32,	352,	24,	HEX8)			\
	F(r, transport,		u8,	349,	2,	DEC, .names = &cm_transport_names) \
	F(r, mtu,		u8,	400,	4,	DEC, .names = &ft_mtu_names)	\
	F(r, pkey,		u16,	384,	16,	HEX4)			\
	F(r, retry_count,	u8,	381,	3,	DEC)			\
	F(r, rnr_retry_count,	u8,	405,	3,	DEC)			\
	F(r, ack_timeout,	u8,	760,	5,	DEC)			\
	F(r, local_lid,		u16,	416,	16,	HEX4)			\
	F(r, remote_lid,	u16,	432,	16,	HEX4)			\
	A(r, local_gid,		u8,	16,	448,	GID)			\
	A(r, remote_gid,	u8,	16,	576,	GID)

#define FT_CM_MRA(F, P, A, r)							\
	FT_CM_IDS(F, P, A, r)							\
	F(r, message,		u8,	64,	2,	DEC, .names = &cm_delayed_names) \
	F(r, service_timeout,	u8,	72,	5,	DEC)

#define FT_CM_REJ(F, P, A, r)							\
	FT_CM_IDS(F, P, A, r)							\
	F(r, message,		u8,	64,	2,	DEC, .names = &cm_rejected_names) \
	F(r, reason,		u16,	80,	16,	DEC, .names = &ft_cm_reason_names)

/* An XRC target's QP number is in local_eecn. */
#define FT_CM_REP(F, P, A, r)							\
	FT_CM_IDS(F, P, A, r)							\
	F(r, local_qpn,		u32,	96,	24,	HEX6)			\
	F(r, local_eecn,	u32,	128,	24,	HEX6, .when = FT_IF_SET) \
	F(r, start_psn,		u32,	160,	24,	HEX8)			\
	F(r, rnr_retry_count,	u8,	216,	3,	DEC)

#define FT_CM_DREQ(F, P, A, r)							\
	FT_CM_IDS(F, P, A, r)							\
	F(r, remote_qpn,	u32,	64,	24,	HEX6)

#define FT_CM_SIDR_REQ(F, P, A, r)						\
	F(r, request_id,	u32,	0,	32,	HEX8)			\
	F(r, pkey,		u16,	32,	16,	HEX4)			\
	F(r, service,		u64,	64,	64,	HEX16)

#define FT_CM_SIDR_REP(F, P, A, r)						\
	F(r, request_id,	u32,	0,	32,	HEX8)			\
	F(r, result,		u8,	32,	8,	DEC, .names = &ft_cm_sidr_names) \
	F(r, local_qpn,		u32,	64,	24,	HEX6)			\
	F(r, service,		u64,	96,	64,	HEX16)			\
	F(r, qkey,		u32,	160,	32,	HEX8)

#endif
