// SPDX-License-Identifier: GPL-2.0
#include "hfi_trace/poll/names.h"
#include "hfi_trace/poll/user.h"

#define POLL_TYPE(id, event, r, TABLE, KIND, dev)				\
	FT_FAST_GROUP(id##_group, NULL, FT_KEYS(r, TABLE));			\
	FT_MEMBERS(id##_members, r, TABLE);					\
	const struct ft_type id = {						\
		.system = "hfi_trace", .name = (event), .kind = (KIND),		\
		.size = sizeof(r), .members = id##_members, .tail = (dev),	\
		.groups = FT_GROUPS(&id##_group), .describe = ft_describe_plain,	\
	}

POLL_TYPE(ft_type_poll_idle_begin, "poll_idle_begin", struct ft_poll_begin_rec,
	  FT_POLL_BEGIN, FT_KIND_POLL_BEGIN, "dev");
POLL_TYPE(ft_type_poll_idle_end, "poll_idle_end", struct ft_poll_end_rec,
	  FT_POLL_END, FT_KIND_POLL_END, "dev");
POLL_TYPE(ft_type_poll_overflow, "poll_overflow", struct ft_poll_overflow_rec,
	  FT_POLL_OVERFLOW, FT_KIND_POLL_OVERFLOW, NULL);

#ifndef __KERNEL__
POLL_TYPE(ft_user_poll_idle_begin, "poll_idle_begin", struct ft_user_poll_begin_rec,
	  FT_USER_POLL_BEGIN, FT_KIND_POLL_BEGIN, "dev");
POLL_TYPE(ft_user_poll_idle_end, "poll_idle_end", struct ft_user_poll_end_rec,
	  FT_USER_POLL_END, FT_KIND_POLL_END, "dev");
POLL_TYPE(ft_user_poll_idle_total, "poll_idle_total", struct ft_poll_total_rec,
	  FT_USER_POLL_TOTAL, FT_KIND_POLL_TOTAL, "dev");
#endif
