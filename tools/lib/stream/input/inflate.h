/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the gzip or zstd off a whole file, a piece at a time. */
#ifndef FIELDTRACE_INFLATE_H
#define FIELDTRACE_INFLATE_H

#include "tools/lib/stream/input/input.h"

/* Takes over what @input has read so far. NULL unless that begins a compressed file. */
struct inflater *inflater_open(struct input *input);
void inflater_close(struct inflater *inflater);

/* These give at least a byte, or 0 at the end and after an error. */
size_t inflater_read(struct input *input, void *buffer, size_t room);
size_t input_read_raw(struct input *input, void *buffer, size_t room);

#endif
