// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/record/recorder.h"

static const struct ft_names phase_names = {
	FT_ROWS(FT_NAME(FT_RECORDER_START, "start"),
		FT_NAME(FT_RECORDER_RUNNING, "running"),
		FT_NAME(FT_RECORDER_STOP, "stop")),
	.style = FT_NAME_INSTEAD,
};

#define RECORDER_TYPE(event, TABLE, its_kind, dev)				\
	FT_GROUP(event, NULL, FT_KEYS(struct ft_##event##_rec, TABLE));		\
	FT_MEMBERS(event##_members, struct ft_##event##_rec, TABLE);		\
	const struct ft_type ft_type_##event = {				\
		.system = "fieldtrace", .name = #event, .kind = (its_kind),	\
		.size = sizeof(struct ft_##event##_rec),			\
		.members = event##_members, .tail = (dev),			\
		.groups = FT_GROUPS(&(event)), .describe = ft_describe_plain,	\
	}

RECORDER_TYPE(port_counter, FT_PORT_COUNTER, FT_KIND_PORT_COUNTER, "dev");
RECORDER_TYPE(recorder, FT_RECORDER, FT_KIND_OTHER, NULL);
