/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How an event describes itself. Its type turns a record into a line: a list
 * of parts, each a group of fields and the bytes that they are read from.
 * Text, JSON, filters and the field reference all work from that list.
 */
#ifndef FIELDTRACE_FIELD_H
#define FIELDTRACE_FIELD_H

#include <fieldtrace/base.h>

/* An RDMA device's name, with its NUL (IB_DEVICE_NAME_MAX). */
#define FT_DEV_MAX	64

/* A task's name, with its NUL (TASK_COMM_LEN). */
#define FT_COMM_SIZE	16

struct ft_name {
	u32 value;
	u32 any;		/* bits that do not count in the match */
	char text[39];
	u8 len;
};

#define FT_NAME_ANY(v, mask, s)	{ (v), (mask), s, sizeof(s) - 1 }
#define FT_NAME(v, s)		FT_NAME_ANY(v, 0, s)

enum ft_name_style {
	FT_NAME_AFTER,		/* op:0x04,RC_SEND_ONLY */
	FT_NAME_WORD,		/* syn:0x1f ACK */
	FT_NAME_INSTEAD,	/* dir:send */
	FT_NAME_FLAGS,		/* reason:timer|trigger1 */
};

struct ft_names {
	const struct ft_name *rows;
	u16 count;
	u8 style;
	bool indexed;		/* rows[value] is the only candidate */
	/*
	 * Where a name depends on other fields, as an attribute's does on its
	 * class: the offset of two record bytes that form bits 31:16 of the
	 * value looked up. 0 for none.
	 */
	u16 scope;
};

/* In the initialiser of a struct ft_names. */
#define FT_ROWS(...)								\
	.rows = (const struct ft_name[]){ __VA_ARGS__ },			\
	.count = sizeof((const struct ft_name[]){ __VA_ARGS__ }) / sizeof(struct ft_name)

/* A hex display's value is its least number of digits. */
enum ft_show {
	FT_DEC = 0,
	FT_HEX = 1,
	FT_HEX2 = 2,
	FT_HEX4 = 4,
	FT_HEX6 = 6,
	FT_HEX8 = 8,
	FT_HEX16 = 16,
	FT_BARE_HEX,		/* no 0x */
	FT_VERSION,		/* hundredths: 1255 is 12.55, 900 is 9 */
	FT_IPV4,
	/* Arrays of bytes, which have no numeric value. */
	FT_TEXT,
	FT_GID,
	FT_RAW,
	FT_MAC,
	FT_PATH,		/* a hop count, then that many port numbers */
};

enum ft_order { FT_HOST, FT_BIG, FT_LITTLE };

enum ft_when {
	FT_ALWAYS,
	FT_IF_SET,		/* left off the line while zero */
	FT_HIDDEN,		/* stored, but not shown at this place */
};

struct ft_field {
	const char *name;
	const struct ft_names *names;
	u16 offset;		/* of the bytes that hold it */
	u8 size;		/* 1, 2, 4 or 8; an array's length */
	u8 order;
	u8 shift;
	u8 width;
	u8 name_len;
	u8 show;
	u8 when;
};

struct ft_group {
	const char *label;	/* a word before the fields, or NULL */
	const struct ft_field *fields;
	unsigned int count;
	/* The group's text, compiled for this table; NULL to interpret it. */
	char *(*text)(char *p, const void *base);
};

struct ft_part {
	const struct ft_group *group;
	const void *base;
};

#define FT_PARTS_MAX	20

struct ft_line {
	const char *dev;	/* NULL for none; ends at a NUL or after dev_size */
	unsigned int dev_size;
	unsigned int count;
	const struct ft_name *link;	/* packets only */
	struct ft_part parts[FT_PARTS_MAX];
};

/* A field as the kernel stores it and names it in the event's format. */
struct ft_member {
	const char *name;
	u16 offset;
	u8 size;
	bool array;
	bool big;		/* left big-endian, as some stock events do */
};

/* Which struct an event's record is. Packets come first. */
enum ft_kind {
	FT_KIND_IB,		/* struct ft_ib_rec */
	FT_KIND_16B,		/* struct ft_16b_rec */
	FT_KIND_ROCE,		/* struct ft_roce_rec */
	FT_KIND_POLL_BEGIN,	/* struct ft_poll_begin_rec */
	FT_KIND_POLL_END,	/* struct ft_poll_end_rec */
	FT_KIND_POLL_OVERFLOW,	/* struct ft_poll_overflow_rec */
	FT_KIND_POLL_TOTAL,	/* struct ft_poll_total_rec */
	FT_KIND_MAD,		/* struct ft_mad_rec */
	FT_KIND_MAD_DETAIL,	/* union ft_mad_detail_rec */
	FT_KIND_OA_REPORT,	/* struct ft_oa_report_rec */
	FT_KIND_OA_LOST,	/* struct ft_oa_lost_rec */
	FT_KIND_QP_CREATE,	/* struct ft_qp_create_rec */
	FT_KIND_QP_MODIFY,	/* struct ft_qp_modify_rec */
	FT_KIND_QP_DESTROY,	/* struct ft_qp_destroy_rec */
	FT_KIND_ASYNC_EVENT,	/* struct ft_async_event_rec */
	FT_KIND_COMPLETION_ERROR, /* struct ft_completion_error_rec */
	FT_KIND_MR_FAILED,	/* struct ft_mr_failed_rec */
	FT_KIND_PORT_COUNTER,	/* struct ft_port_counter_rec */
	FT_KIND_PAUSE,		/* struct ft_pause_rec */
	FT_KIND_OTHER,		/* known only through its line */
};

struct ft_event;

struct ft_type {
	const char *system;
	const char *name;
	enum ft_kind kind;
	bool out;		/* a packet or MAD that was sent */
	unsigned int size;	/* of the record */
	const struct ft_member *members;	/* ends with a NULL name */
	const char *tail;	/* the member of variable length, or NULL */
	const struct ft_group *const *groups;	/* all that a line can hold, then NULL */
	void (*describe)(const struct ft_event *event, struct ft_line *line);
};

/* The record and the tail may hold anything: nothing trusts their content. */
struct ft_event {
	const struct ft_type *type;
	const void *rec;
	const u8 *tail;
	unsigned int tail_len;
};

static inline void ft_describe(const struct ft_event *event, struct ft_line *line)
{
	line->dev = NULL;
	line->link = NULL;
	line->count = 0;
	event->type->describe(event, line);
}

static inline void ft_line_add(struct ft_line *line, const struct ft_group *group,
			       const void *base)
{
	line->parts[line->count++] = (struct ft_part){ group, base };
}

static inline void ft_line_dev(struct ft_line *line, const void *dev, unsigned int size)
{
	line->dev = dev;
	line->dev_size = size < FT_DEV_MAX ? size : FT_DEV_MAX;
}

/* For a type that shows all its groups, and whose tail, if any, is the device's name. */
static inline void ft_describe_plain(const struct ft_event *event, struct ft_line *line)
{
	if (event->type->tail)
		ft_line_dev(line, event->tail, event->tail_len);
	for (const struct ft_group *const *group = event->type->groups; *group; group++)
		ft_line_add(line, *group, event->rec);
}

static __always_inline u64 ft_load(const u8 *p, unsigned int size, enum ft_order order)
{
	bool big = order == FT_HOST ? FT_BIG_ENDIAN : order == FT_BIG;

	switch (size) {
	case 1:
		return *p;
	case 2:
		return big ? ft_be16(p) : ft_le16(p);
	case 4:
		return big ? ft_be32(p) : ft_le32(p);
	default:
		return big ? ft_be64(p) : ft_le64(p);
	}
}

static __always_inline u64 ft_bits(u64 word, unsigned int shift, unsigned int width)
{
	return (word >> shift) & (~0ULL >> (64 - width));
}

static __always_inline bool ft_field_is_array(const struct ft_field *f)
{
	return f->show >= FT_TEXT;
}

static __always_inline const u8 *ft_field_bytes(const struct ft_field *f, const void *base)
{
	return (const u8 *)base + f->offset;
}

/* Not for arrays. */
static __always_inline u64 ft_field_value(const struct ft_field *f, const void *base)
{
	return ft_bits(ft_load(ft_field_bytes(f, base), f->size, f->order), f->shift, f->width);
}

static inline bool ft_all_zero(const u8 *bytes, unsigned int len)
{
	while (len--)
		if (*bytes++)
			return false;
	return true;
}

/* RoCE v2 gives an IPv4 address the GID ::ffff:a.b.c.d. */
static inline void ft_gid_from_ipv4(u8 *gid, const u8 *address)
{
	memset(gid, 0, 10);
	memset(gid + 10, 0xff, 2);
	memcpy(gid + 12, address, 4);
}

static inline bool ft_gid_is_ipv4(const u8 *gid)
{
	return !ft_be64(gid) && ft_be32(gid + 8) == 0xffff;
}

static __always_inline bool ft_field_shown(const struct ft_field *f, const void *base)
{
	if (f->when != FT_IF_SET)
		return f->when == FT_ALWAYS;
	if (ft_field_is_array(f))
		return !ft_all_zero(ft_field_bytes(f, base), f->size);
	return ft_field_value(f, base);
}

static __always_inline bool ft_name_matches(const struct ft_name *row, u32 key)
{
	return (key & ~row->any) == row->value && row->len;
}

/* The name of @value, or NULL. @base is needed only by names with a scope. */
static __always_inline const struct ft_name *ft_name_of(const struct ft_names *names,
							const void *base, u32 value)
{
	const struct ft_name *rows = names->rows;
	u32 key = value;

	if (names->scope)
		key |= (u32)ft_be16((const u8 *)base + names->scope) << 16;
	if (names->indexed)
		return value < names->count && ft_name_matches(&rows[value], key) ?
		       &rows[value] : NULL;
	for (unsigned int i = 0; i < names->count; i++)
		if (ft_name_matches(&rows[i], key))
			return &rows[i];
	return NULL;
}

#endif
