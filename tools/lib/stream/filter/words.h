/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Comparisons with text. Any text is a possible device or task, so these look
 * for the forms that people type and that would never match; events and files
 * have known names, and are checked against them.
 */
#ifndef FIELDTRACE_FILTER_WORDS_H
#define FIELDTRACE_FILTER_WORDS_H

#include "tools/lib/stream/filter/compare.h"

/* The last step of comparison_prepare(), with the same result. */
char *words_prepare(struct comparison *comparison, struct foreign_types *known);

#endif
