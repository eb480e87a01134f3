/* SPDX-License-Identifier: GPL-2.0 */
/* What the taps need besides the drivers' calls. */
#ifndef FIELDTRACE_MAD_RECORD_H
#define FIELDTRACE_MAD_RECORD_H

#include <fieldtrace/fieldtrace.h>

#include "mad_decode/decode.h"

/* Records that a driver has no answer to @request, a whole Get, so that none is awaited. */
void ft_trace_declined_mad(const struct fieldtrace_mad_path *path, const void *request);

#endif
