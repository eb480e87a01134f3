/* SPDX-License-Identifier: GPL-2.0 */
/* Items as JSON objects or CSV rows. */
#ifndef FIELDTRACE_ROWS_H
#define FIELDTRACE_ROWS_H

#include "tools/fieldtrace/output/columns.h"
#include "tools/lib/util/output.h"

/* No row is longer, which leaves some of output_room() for what goes around it. */
#define ROW_MAX	(OUTPUT_ROOM_MAX - 65536)

struct rows;

struct rows *rows_json(struct columns *columns);

/* Writes the header, of the columns chosen so far. */
struct rows *rows_csv(struct columns *columns, struct output *out);

/* With no newline. */
char *rows_put(struct rows *rows, char *p, const struct item *item);
void rows_free(struct rows *rows);

#endif
