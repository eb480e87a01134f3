/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lines of packets. Their tables say all but how long a record's tail is, and
 * the few things that it stores twice. hfi1's own lines are ours but for what
 * Documentation/differences.rst lists, and give the same records as its events
 * in a trace.dat file do.
 */
#ifndef FIELDTRACE_TEXT_PACKET_H
#define FIELDTRACE_TEXT_PACKET_H

#include "tools/lib/stream/input/text/draft.h"

/* As draft_read(), for a type of packet. */
bool packet_line_read(struct draft *draft, struct ft_record *record, const struct ft_type *type,
		      const struct body *body);

/* The same for a line that hfi1 itself printed, split as DIALECT_SPACE. */
bool packet_line_read_hfi1(struct draft *draft, struct ft_record *record, const struct ft_type *type,
			   const struct body *body);

#endif
