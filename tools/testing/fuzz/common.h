/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_FUZZ_COMMON_H
#define FIELDTRACE_FUZZ_COMMON_H

#include <stdint.h>

#include "tools/lib/stream/item/item.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A path that holds these bytes until the next call. */
char *as_file(const void *data, size_t size);

/* Aborts unless the item's line fits its buffer and has no control character. */
void check_line(const struct item *item);

#endif
