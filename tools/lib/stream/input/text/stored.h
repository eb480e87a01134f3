/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What trace-cmd and perf print where they lack our plugin: not an event's line,
 * but each member of its record. tracefs likewise prints a raw marker's bytes.
 * Each call is false unless the text is all of that.
 */
#ifndef FIELDTRACE_TEXT_STORED_H
#define FIELDTRACE_TEXT_STORED_H

#include "tools/lib/stream/input/text/draft.h"

/* By one of our print formats (core/trace.h); if @older, as an earlier release had it. */
bool stored_read(struct ft_record *record, const struct ft_type *type, const struct body *body, bool older);

/* After "[FAILED TO PARSE]", split as DIALECT_EQUALS. @type is the 9B one of hfi1's event. */
bool stored_read_hfi1(struct ft_record *record, const struct ft_type *type, const struct body *body);

/* "# 76455446 buf: 70 6f ...". */
bool stored_read_marker(struct ft_record *record, const char *text);

#endif
