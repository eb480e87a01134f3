/* SPDX-License-Identifier: GPL-2.0 */
/* The names of values in OA reports. render.c alone includes this, and folds it into its code. */
#ifndef FIELDTRACE_OA_NAMES_H
#define FIELDTRACE_OA_NAMES_H

#include "oa_reason/fields.h"

#define REASON_NAME(flag, name)	FT_NAME(flag, name),
const struct ft_names ft_oa_reason_names = {
	.style = FT_NAME_FLAGS,
	FT_ROWS(FT_OA_REASONS(REASON_NAME) FT_NAME(0, "unknown")),
};

static const struct ft_names version_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(0, "unknown")),
};

static const struct ft_names context_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_OA_NO_CONTEXT, "none")),
};

static const struct ft_names defect_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_OA_TRUNCATED, "truncated"), FT_NAME(FT_OA_MALFORMED, "malformed")),
};

static const struct ft_names loss_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FIELDTRACE_OA_REPORT_LOST, "report"),
		FT_NAME(FIELDTRACE_OA_BUFFER_LOST, "buffer")),
};

#endif
