/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The MAD records. Every MAD gives a header event, and one whose data has a
 * table gives a detail event right after it. Only what a row names is copied,
 * which keeps management keys and private data out. The tail of each record is
 * the name of its device.
 */
#ifndef FIELDTRACE_MAD_FIELDS_H
#define FIELDTRACE_MAD_FIELDS_H

#include <fieldtrace/descriptors.h>
#include <fieldtrace/table.h>

#include "mad_decode/cm.h"
#include "mad_decode/pma.h"

#define FT_IB_BASE_VERSION	1

enum {
	FT_CLASS_SMP = 0x01,
	FT_CLASS_SA = 0x03,
	FT_CLASS_PMA = 0x04,
	FT_CLASS_CM = 0x07,
	FT_CLASS_DIRECTED = 0x81,
};

enum {
	FT_METHOD_GET = 0x01,
	FT_METHOD_SET = 0x02,
	FT_METHOD_SEND = 0x03,
	FT_METHOD_TRAP = 0x05,
	FT_METHOD_TRAP_REPRESS = 0x07,
	FT_METHOD_RESPONSE = 0x80,	/* a flag */
	FT_METHOD_GET_RESP = 0x81,
};

static inline bool ft_method_is_reply(u8 method)
{
	return method & FT_METHOD_RESPONSE || method == FT_METHOD_TRAP_REPRESS;
}

/* Declined: no MAD, but a driver's word that it has no answer to a read of a counter. */
enum ft_mad_defect { FT_MAD_WHOLE, FT_MAD_TRUNCATED_DATA, FT_MAD_TRUNCATED_HEADER, FT_MAD_DECLINED };

/* Names depend on base_ver and class, so those two stay side by side. */
#define FT_MAD_HEADER(F, P, A, r)							\
	F(r, tid,	u64,	64,	64,	HEX16)					\
	F(r, port,	u32,	FT_BY_CODE, 32,	DEC)					\
	F(r, base_ver,	u8,	0,	8,	DEC)					\
	F(r, class,	u8,	8,	8,	HEX2,	.names = &ft_mad_class_names)	\
	F(r, class_ver,	u8,	16,	8,	DEC)					\
	F(r, method,	u8,	24,	8,	HEX2,	.names = &ft_mad_method_names)	\
	F(r, attr,	u16,	128,	16,	HEX4,	.names = &ft_mad_attr_names)	\
	F(r, status,	u16,	32,	16,	HEX4,	.names = &ft_mad_status_names)	\
	F(r, attr_mod,	u32,	160,	32,	HEX8)

/* Zero unless the class uses RMPP and the MAD has it active. */
#define FT_MAD_RMPP(F, P, A, r)								\
	F(r, rmpp_type,	u8,	200,	8,	DEC,	.names = &rmpp_type_names)	\
	F(r, rmpp_flags, u8,	213,	3,	HEX2,	.names = &rmpp_flag_names)	\
	F(r, rmpp_status, u8,	216,	8,	DEC,	.when = FT_IF_SET,		\
	  .names = &ft_rmpp_status_names)						\
	F(r, rmpp_seg,	u32,	224,	32,	DEC)

#define FT_MAD_CONTEXT(F, P, A, r)							\
	F(r, slid,	u32,	FT_BY_CODE, 32,	HEX4,	.when = FT_IF_SET)		\
	F(r, dlid,	u32,	FT_BY_CODE, 32,	HEX4,	.when = FT_IF_SET)		\
	A(r, sgid,	u8,	16, FT_BY_CODE,	GID,	.when = FT_IF_SET)		\
	A(r, dgid,	u8,	16, FT_BY_CODE,	GID,	.when = FT_IF_SET)		\
	F(r, sqpn,	u32,	FT_BY_CODE, 24,	HEX6,	.when = FT_IF_SET)		\
	F(r, pid,	u32,	FT_BY_CODE, 32,	DEC,	.when = FT_IF_SET)		\
	A(r, comm,	char,	16, FT_BY_CODE,	TEXT,	.when = FT_IF_SET)		\
	F(r, defect,	u8,	FT_BY_CODE, 8,	DEC,	.when = FT_IF_SET,		\
	  .names = &defect_names)

#define FT_MAD_REC(F, P, A, r)								\
	FT_MAD_HEADER(F, P, A, r) FT_MAD_RMPP(F, P, A, r) FT_MAD_CONTEXT(F, P, A, r)

/* How a detail event begins: which MAD it belongs to. */
#define FT_MAD_OWNER(F, P, A, r)							\
	F(r, tid,	u64,	FT_BY_CODE, 64,	HEX16)					\
	F(r, port,	u32,	FT_BY_CODE, 32,	DEC)					\
	F(r, dir,	u8,	FT_BY_CODE, 1,	DEC,	.names = &dir_names)	\
	F(r, method,	u8,	FT_BY_CODE, 8,	HEX2,	.names = &common_method_names)

/* Bits count from the start of the MAD. The decoder puts each path's length in its unused byte 0. */
#define FT_SMP_ROUTE(F, P, A, r)							\
	F(r, returning,	u8,	32,	1,	DEC)					\
	F(r, hop_ptr,	u8,	48,	8,	DEC)					\
	F(r, hop_cnt,	u8,	56,	8,	DEC)					\
	F(r, dr_slid,	u16,	256,	16,	HEX4)					\
	F(r, dr_dlid,	u16,	272,	16,	HEX4)					\
	A(r, path,	u8,	64,	1024,	PATH)					\
	A(r, return_path, u8,	64,	1536,	PATH)

/*
 * A trap's Notice, up to the LIDs that it is about; its keys come after those. Where
 * the LIDs lie depends on the trap, so the decoder moves them. Bits count from the SMP's data.
 */
#define FT_SMP_NOTICE(F, P, A, r)							\
	F(r, generic,	u8,	0,	1,	DEC)					\
	F(r, trap,	u16,	32,	16,	DEC,	.names = &ft_trap_names)	\
	F(r, issuer_lid, u16,	48,	16,	HEX4)					\
	F(r, lid,	u16,	80,	16,	HEX4,	.when = FT_IF_SET)		\
	F(r, other_lid,	u16,	96,	16,	HEX4,	.when = FT_IF_SET)		\
	F(r, lid_port,	u16,	112,	16,	DEC,	.when = FT_IF_SET)

#define FT_NAMED_DETAILS(D)	FT_PMA_ATTRIBUTES(D) FT_CM_MESSAGES(D)
/* A directed route goes with any attribute. */
#define FT_MAD_DETAILS(D)	FT_NAMED_DETAILS(D) D(smp_route, DIRECTED, 0, "", FT_SMP_ROUTE)	\
				D(smp_notice, SMP, 0x02, "", FT_SMP_NOTICE)

struct ft_mad_rec { FT_STRUCT(FT_MAD_REC) };
struct ft_mad_owner { FT_STRUCT(FT_MAD_OWNER) };

#define FT_DETAIL_STRUCT(event, class, attr, name, TABLE)			\
	struct ft_##event##_rec { FT_STRUCT(FT_MAD_OWNER) FT_STRUCT(TABLE) };
FT_MAD_DETAILS(FT_DETAIL_STRUCT)

#define FT_DETAIL_MEMBER(event, ...)	struct ft_##event##_rec event;
union ft_mad_detail_rec {
	struct ft_mad_owner owner;

	FT_MAD_DETAILS(FT_DETAIL_MEMBER)
};

#define FT_DETAIL_ID(event, ...)	FT_DETAIL_##event,
enum ft_mad_detail { FT_MAD_DETAILS(FT_DETAIL_ID) FT_DETAIL_NONE };

extern const struct ft_type ft_type_mad_send, ft_type_mad_recv;
extern const struct ft_type ft_mad_detail_types[FT_DETAIL_NONE];

/* Those of method, attr and status take a struct ft_mad_rec as their base. */
extern const struct ft_names ft_mad_class_names, ft_mad_method_names, ft_mad_attr_names,
	ft_mad_status_names, ft_counter_select_names, ft_cm_reason_names, ft_cm_sidr_names,
	ft_mtu_names, ft_rmpp_status_names, ft_trap_names;

#endif
