/* SPDX-License-Identifier: GPL-2.0 */
/* What the drivers' calls and the tap share. */
#ifndef FIELDTRACE_OA_RECORD_H
#define FIELDTRACE_OA_RECORD_H

#include <fieldtrace/fieldtrace.h>

#include "oa_reason/decode.h"

/* The most that ft_trace_i915_record() reads. */
#define FT_I915_RECORD_PEEK	(FT_OA_RECORD_BYTES + FT_OA_HEADER_MAX)

/*
 * Records the i915 perf record at the start of a buffer of @left bytes.
 * Returns the bytes that it takes: all of them if it is damaged.
 */
size_t ft_trace_i915_record(const struct fieldtrace_oa_stream *stream, const u8 *record,
			    size_t left);

#endif
