// SPDX-License-Identifier: GPL-2.0
/*
 * ib_core's and ib_umad's own events, under the kernel's field names and in
 * host byte order. The M_Key and kernel pointers are left out.
 */
#include "tools/lib/record/stock.h"

/* In place of a row's bit: how the kernel stored the field. */
#define HOST	0
#define WIRE	1

#define DEVICE(F, r)									\
	F(r, dev_index,		u32,	HOST, 0, DEC)					\
	F(r, port_num,		u32,	HOST, 0, DEC)

/* After DEVICE and a 32-bit field, this puts base_version where the names' scope is. */
#define KIND(F, r)									\
	F(r, base_version,	u8,	HOST, 0, DEC)					\
	F(r, mgmt_class,	u8,	HOST, 0, HEX2, .names = &ft_mad_class_names)	\
	F(r, class_version,	u8,	HOST, 0, DEC)					\
	F(r, method,		u8,	HOST, 0, HEX2, .names = &ft_mad_method_names)

#define STATUS(F, r, name)	F(r, name, u16, WIRE, 0, HEX4, .names = &ft_mad_status_names)

#define ATTRIBUTE(F, r)									\
	F(r, class_specific,	u16,	WIRE, 0, HEX4)					\
	F(r, tid,		u64,	WIRE, 0, HEX16)					\
	F(r, attr_id,		u16,	WIRE, 0, HEX4, .names = &ft_mad_attr_names)	\
	F(r, attr_mod,		u32,	WIRE, 0, HEX8)

#define CORE(F, r)									\
	DEVICE(F, r)									\
	F(r, qp_num,		u32,	HOST, 0, DEC)					\
	KIND(F, r)									\
	STATUS(F, r, status)

#define REQUEST(F, r)									\
	F(r, length,		u32,	HOST, 0, DEC)					\
	F(r, wrtid,		u64,	WIRE, 0, HEX16)					\
	F(r, retries_left,	u32,	HOST, 0, DEC)					\
	F(r, max_retries,	u32,	HOST, 0, DEC)					\
	F(r, retry,		u32,	HOST, 0, DEC)					\
	F(r, timeout,		u64,	HOST, 0, DEC)

/* The kernel stores dlid in host order, although its own text swaps it. */
#define FIELDS_send(F, P, A, r)								\
	CORE(F, r) ATTRIBUTE(F, r) REQUEST(F, r)					\
	F(r, dlid,		u32,	HOST, 0, HEX4)					\
	F(r, sl,		u8,	HOST, 0, DEC)					\
	F(r, rqpn,		u32,	HOST, 0, HEX6)					\
	F(r, rqkey,		u32,	HOST, 0, HEX8)

#define FIELDS_send_done(F, P, A, r)							\
	CORE(F, r) REQUEST(F, r)							\
	F(r, wc_status,		u16,	HOST, 0, DEC)

#define FIELDS_recv(F, P, A, r)								\
	CORE(F, r) ATTRIBUTE(F, r)							\
	F(r, length,		u32,	HOST, 0, DEC)					\
	F(r, slid,		u32,	HOST, 0, HEX4)					\
	F(r, sl,		u8,	HOST, 0, DEC)					\
	F(r, src_qp,		u32,	HOST, 0, HEX6)					\
	F(r, wc_status,		u16,	HOST, 0, DEC)

/* "retires" is the kernel's spelling, and what its filter takes. */
#define FIELDS_umad(F, P, A, r)								\
	DEVICE(F, r)									\
	F(r, id,		u32,	HOST, 0, DEC)					\
	KIND(F, r) STATUS(F, r, mad_status) ATTRIBUTE(F, r)				\
	F(r, status,		u32,	HOST, 0, DEC)					\
	F(r, timeout_ms,	u32,	HOST, 0, DEC)					\
	F(r, retires,		u32,	HOST, 0, DEC)					\
	F(r, length,		u32,	HOST, 0, DEC)					\
	F(r, qpn,		u32,	WIRE, 0, HEX6)					\
	F(r, qkey,		u32,	WIRE, 0, HEX8)					\
	F(r, lid,		u16,	WIRE, 0, HEX4)					\
	F(r, sl,		u8,	HOST, 0, DEC)					\
	F(r, path_bits,		u8,	HOST, 0, HEX2)					\
	F(r, grh_present,	u8,	HOST, 0, DEC)					\
	F(r, gid_index,		u8,	HOST, 0, DEC)					\
	F(r, hop_limit,		u8,	HOST, 0, DEC)					\
	F(r, traffic_class,	u8,	HOST, 0, DEC)					\
	A(r, gid,		u8,	16, HOST, GID)					\
	F(r, flow_label,	u32,	WIRE, 0, HEX6)					\
	F(r, pkey_index,	u16,	HOST, 0, DEC)

#define ROUTE(F, A, r, lid)								\
	F(r, hop_ptr,		u8,	HOST, 0, DEC)					\
	F(r, hop_cnt,		u8,	HOST, 0, DEC)					\
	A(r, initial_path,	u8,	64, HOST, PATH)					\
	A(r, return_path,	u8,	64, HOST, PATH)					\
	F(r, dr_slid,		lid,	WIRE, 0, HEX4)					\
	F(r, dr_dlid,		lid,	WIRE, 0, HEX4)

#define FIELDS_smi(F, P, A, r)		ROUTE(F, A, r, u16)
#define FIELDS_opa_smi(F, P, A, r)	ROUTE(F, A, r, u32)

#define NUMBER_MEMBER(r, name, type, order, ...)	\
	{ #name, offsetof(r, name), sizeof(type), false, (order) == WIRE },

#define CLASS(id)								\
	struct id##_rec { FT_STRUCT(FIELDS_##id) };				\
	static_assert(sizeof(struct id##_rec) <= sizeof(union ft_mad_detail_rec), #id);	\
	FT_GROUP(id##_group, NULL, FT_KEYS(struct id##_rec, FIELDS_##id));	\
	static const struct ft_member id##_members[] = {			\
		FIELDS_##id(NUMBER_MEMBER, FT_ROW_SKIP, FT_ROW_ARRAY_MEMBER, struct id##_rec) {} \
	}

CLASS(send);
CLASS(send_done);
CLASS(recv);
CLASS(umad);
CLASS(smi);
CLASS(opa_smi);

static_assert(offsetof(struct send_rec, base_version) == offsetof(struct ft_mad_rec, base_ver) &&
	      offsetof(struct umad_rec, base_version) == offsetof(struct ft_mad_rec, base_ver),
	      "the scope of MAD names");

/* A path's display takes its length from byte 0. Both kinds of route begin alike. */
static void finish_route(struct ft_record *record)
{
	u8 *rec = (u8 *)&record->detail;
	u8 hops = rec[offsetof(struct smi_rec, hop_cnt)];

	rec[offsetof(struct smi_rec, initial_path)] = hops;
	rec[offsetof(struct smi_rec, return_path)] = hops;
}

struct ft_layout ft_stock_mad_layout(const struct ft_type *type)
{
	bool route = type->members == smi_members || type->members == opa_smi_members;

	return (struct ft_layout){ type->members, type->size, NULL, route ? finish_route : NULL };
}

#define TYPE(its_system, event, id)						\
	const struct ft_type ft_stock_##event = {				\
		.system = #its_system, .name = #event, .kind = FT_KIND_OTHER,	\
		.size = sizeof(struct id##_rec), .members = id##_members,	\
		.groups = FT_GROUPS(&id##_group), .describe = ft_describe_plain,	\
	};
FT_IB_MAD_EVENTS(TYPE)
