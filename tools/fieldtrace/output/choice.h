/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing the columns of CSV, which must be known before its first row. */
#ifndef FIELDTRACE_CHOICE_H
#define FIELDTRACE_CHOICE_H

#include "tools/fieldtrace/output/columns.h"
#include "tools/lib/stream/stream.h"

/* The keys in @list. Returns NULL, or a message that the caller frees. */
char *choose_listed(struct columns *columns, struct stream *stream, const char *list);

/*
 * Every key that the files can give, narrowed by a first pass where one is
 * possible and useful. Returns that pass's stream, which must outlive @columns,
 * or NULL.
 */
struct stream *choose_all(struct columns *columns, struct stream *stream,
			  const struct selection *selection);

#endif
