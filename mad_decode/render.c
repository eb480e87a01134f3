// SPDX-License-Identifier: GPL-2.0
#include "mad_decode/names.h"

FT_FAST_GROUP(header, NULL, FT_KEYS(struct ft_mad_rec, FT_MAD_HEADER));
FT_GROUP(rmpp, NULL, FT_KEYS(struct ft_mad_rec, FT_MAD_RMPP));
FT_FAST_GROUP(context, NULL, FT_KEYS(struct ft_mad_rec, FT_MAD_CONTEXT));
FT_GROUP(port, NULL, FT_ROW_BITS_KEY(struct ft_mad_rec, port, port, 0, 32, DEC));
FT_MEMBERS(mad_members, struct ft_mad_rec, FT_MAD_REC);

static void describe(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_mad_rec *rec = event->rec;

	ft_line_dev(line, event->tail, event->tail_len);
	ft_line_add(line, rec->defect == FT_MAD_TRUNCATED_HEADER ? &port : &header, rec);
	if (rec->rmpp_flags)
		ft_line_add(line, &rmpp, rec);
	ft_line_add(line, &context, rec);
}

#define MAD_TYPE(event, sent)							\
	const struct ft_type ft_type_##event = {				\
		.system = "mad_decode", .name = #event, .kind = FT_KIND_MAD, .out = (sent), \
		.size = sizeof(struct ft_mad_rec), .members = mad_members, .tail = "dev", \
		.groups = FT_GROUPS(&header, &rmpp, &context, &port), .describe = describe, \
	}

MAD_TYPE(mad_send, true);
MAD_TYPE(mad_recv, false);

FT_FAST_GROUP(owner, NULL, FT_KEYS(struct ft_mad_owner, FT_MAD_OWNER));

#define DETAIL_TABLES(event, class, attr, name, TABLE)				\
	FT_GROUP(event, NULL, FT_KEYS(struct ft_##event##_rec, TABLE));		\
	static const struct ft_member event##_members[] = {			\
		FT_MEMBER_ROWS(struct ft_##event##_rec, FT_MAD_OWNER)		\
		FT_MEMBER_ROWS(struct ft_##event##_rec, TABLE) {}		\
	};
FT_MAD_DETAILS(DETAIL_TABLES)

#define DETAIL_TYPE(event, ...)							\
	{									\
		.system = "mad_decode", .name = #event, .kind = FT_KIND_MAD_DETAIL,	\
		.size = sizeof(struct ft_##event##_rec), .members = event##_members,	\
		.tail = "dev", .groups = FT_GROUPS(&owner, &(event)),		\
		.describe = ft_describe_plain,					\
	},
const struct ft_type ft_mad_detail_types[FT_DETAIL_NONE] = { FT_MAD_DETAILS(DETAIL_TYPE) };
