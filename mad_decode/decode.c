// SPDX-License-Identifier: GPL-2.0
#include "mad_decode/decode.h"

enum {
	RMPP_ACTIVE = 1,
	DIRECTION_BIT = 0x8000,
	/* Where the bits of each class's tables count from. */
	DATA_PMA = 64,
	DATA_SMP = 64,
	DATA_CM = FT_MAD_HEADER_BYTES,
	DATA_DIRECTED = 0,
};

FT_DECODER(decode_header, struct ft_mad_rec, FT_MAD_HEADER)
FT_DECODER(decode_rmpp, struct ft_mad_rec, FT_MAD_RMPP)

#define DETAIL_DECODER(event, class, attr, name, TABLE)				\
	FT_DECODER(decode_##event, struct ft_##event##_rec, TABLE)		\
	static void fill_##event(union ft_mad_detail_rec *detail, const u8 *data)	\
	{									\
		memset(&detail->event, 0, sizeof(detail->event));		\
		decode_##event(&detail->event, data);				\
	}									\
	static_assert(DATA_##class + FT_WIRE_BYTES(TABLE) <= FT_MAD_BYTES, #event);
FT_MAD_DETAILS(DETAIL_DECODER)

/* SA, device management, device administration, BIS and the second vendor range. */
static bool class_uses_rmpp(u8 class)
{
	return class == FT_CLASS_SA || class == 0x06 || class == 0x10 || class == 0x12 ||
	       (class >= 0x30 && class <= 0x4f);
}

/* The data of a Get or of an error reply means nothing. */
static bool carries_data(const struct ft_mad_rec *rec)
{
	if (rec->base_ver != FT_IB_BASE_VERSION)
		return false;
	if (rec->class == FT_CLASS_PMA)
		return rec->method == FT_METHOD_SET ||
		       (rec->method == FT_METHOD_GET_RESP && !rec->status);
	if (rec->class == FT_CLASS_CM)
		return rec->method == FT_METHOD_SEND;
	if (rec->class == FT_CLASS_SMP)
		return rec->method == FT_METHOD_TRAP;
	return rec->class == FT_CLASS_DIRECTED;
}

#define DETAIL_ROW(event, class, attr, name, TABLE)				\
	{ DATA_##class, DATA_##class + FT_WIRE_BYTES(TABLE), fill_##event },

/* In the order of enum ft_mad_detail. */
static const struct {
	u16 start, end;		/* of the bytes that it reads */
	void (*fill)(union ft_mad_detail_rec *detail, const u8 *data);
} details[] = { FT_MAD_DETAILS(DETAIL_ROW) };

#define KEY(class, attr)	((class) << 16 | (attr))
#define DETAIL_CASE(event, class, attr, ...)					\
	case KEY(FT_CLASS_##class, attr):					\
		return FT_DETAIL_##event;

static enum ft_mad_detail detail_of(const struct ft_mad_rec *rec)
{
	switch (KEY(rec->class, rec->class == FT_CLASS_DIRECTED ? 0 : rec->attr)) {
	FT_MAD_DETAILS(DETAIL_CASE)
	}
	return FT_DETAIL_NONE;
}

static enum ft_mad_detail decode_data(struct ft_mad_rec *rec, union ft_mad_detail_rec *detail,
				      const u8 *mad, size_t len)
{
	enum ft_mad_detail which = detail_of(rec);

	if (which == FT_DETAIL_NONE)
		return which;
	if (len < details[which].end) {
		rec->defect = FT_MAD_TRUNCATED_DATA;
		return FT_DETAIL_NONE;
	}
	details[which].fill(detail, mad + details[which].start);
	return which;
}

/* Bytes past the last hop are whatever the sender's buffer held. */
static void trim_path(u8 *path, size_t size, size_t hops)
{
	path[0] = hops < size ? hops : size - 1;
	memset(path + 1 + path[0], 0, size - 1 - path[0]);
}

/* The rows have read the first three words of the details. See struct ib_mad_notice_attr. */
static void place_lids(struct ft_smp_notice_rec *notice)
{
	u16 first = notice->lid, second = notice->other_lid, third = notice->lid_port;

	notice->lid = 0;
	notice->other_lid = 0;
	notice->lid_port = 0;
	/* A vendor's notice has a device ID where the number would be. */
	if (!notice->generic)
		notice->trap = 0;
	switch (notice->trap) {
	case 128:
		notice->lid = first;
		break;
	case 129 ... 131:
		notice->lid = second;
		notice->lid_port = third >> 8;
		break;
	case 144 ... 145:
	case 256:
		notice->lid = second;
		break;
	case 257 ... 259:
		notice->lid = second;
		notice->other_lid = third;
		break;
	}
}

enum ft_mad_detail ft_decode_mad(struct ft_mad_rec *rec, union ft_mad_detail_rec *detail,
				 const struct fieldtrace_mad_path *path, bool sent,
				 const u8 *mad, size_t len)
{
	struct ft_smp_route_rec *route = &detail->smp_route;
	enum ft_mad_detail which;

	memset(rec, 0, sizeof(*rec));
	rec->port = path->port;
	rec->slid = path->slid;
	rec->dlid = path->dlid;
	rec->sqpn = path->sqpn;
	memcpy(rec->sgid, path->sgid, sizeof(rec->sgid));
	memcpy(rec->dgid, path->dgid, sizeof(rec->dgid));
	if (len < FT_MAD_HEADER_BYTES) {
		rec->defect = FT_MAD_TRUNCATED_HEADER;
		return FT_DETAIL_NONE;
	}

	decode_header(rec, mad);
	if (rec->class == FT_CLASS_DIRECTED)
		rec->status &= ~DIRECTION_BIT;
	if (class_uses_rmpp(rec->class)) {
		if (len < FT_WIRE_BYTES(FT_MAD_RMPP))
			rec->defect = FT_MAD_TRUNCATED_DATA;
		else if (mad[FT_MAD_HEADER_BYTES + 2] & RMPP_ACTIVE)
			decode_rmpp(rec, mad);
	}

	which = carries_data(rec) ? decode_data(rec, detail, mad, len) : FT_DETAIL_NONE;
	if (which == FT_DETAIL_NONE)
		return which;
	detail->owner.tid = rec->tid;
	detail->owner.port = rec->port;
	detail->owner.dir = sent;
	detail->owner.method = rec->method;
	if (which == FT_DETAIL_smp_notice)
		place_lids(&detail->smp_notice);
	if (which == FT_DETAIL_smp_route) {
		trim_path(route->path, sizeof(route->path), route->hop_cnt);
		trim_path(route->return_path, sizeof(route->return_path), route->hop_cnt);
	}
	return which;
}
