/* SPDX-License-Identifier: GPL-2.0 */
/* The names of values in spans. render.c alone includes this, and folds it into its code. */
#ifndef FIELDTRACE_POLL_NAMES_H
#define FIELDTRACE_POLL_NAMES_H

#include "hfi_trace/poll/fields.h"

const struct ft_names ft_poll_kind_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_POLL_DRIVER, "driver"), FT_NAME(FT_POLL_NAPI, "napi"), FT_NAME(FT_POLL_CQ, "cq"),
		FT_NAME(FT_POLL_USER, "user"), FT_NAME(FT_POLL_DPDK, "dpdk"), FT_NAME(FT_POLL_VERBS, "verbs")),
};

static const struct ft_names cause_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_POLL_WORK, "work"), FT_NAME(FT_POLL_STOP, "stop"), FT_NAME(FT_POLL_GAP, "gap")),
};

#endif
