// SPDX-License-Identifier: GPL-2.0
#include "hfi_trace/poll/names.h"

#define POLL_TYPE(event, r, KIND, dev)						\
	FT_FAST_GROUP(event, NULL, FT_KEYS(r, FT_##KIND));			\
	FT_MEMBERS(event##_members, r, FT_##KIND);				\
	const struct ft_type ft_type_##event = {				\
		.system = "hfi_trace", .name = #event, .kind = FT_KIND_##KIND,	\
		.size = sizeof(r), .members = event##_members, .tail = (dev),	\
		.groups = FT_GROUPS(&(event)), .describe = ft_describe_plain,	\
	}

POLL_TYPE(poll_idle_begin, struct ft_poll_begin_rec, POLL_BEGIN, "dev");
POLL_TYPE(poll_idle_end, struct ft_poll_end_rec, POLL_END, "dev");
POLL_TYPE(poll_overflow, struct ft_poll_overflow_rec, POLL_OVERFLOW, NULL);
