/* SPDX-License-Identifier: GPL-2.0 */
/* The summary's two formats. Each writes the findings and then the tables of an analysis. */
#ifndef FIELDTRACE_SUMMARY_WRITER_H
#define FIELDTRACE_SUMMARY_WRITER_H

#include "tools/lib/analysis/analysis.h"
#include "tools/lib/util/output.h"

/* How many findings, and rows of each table, text shows unless it is asked for all. */
#define SUMMARY_ROWS	20

/*
 * Aligned tables of at most @limit rows. A column with nothing in it is left out, and a
 * table of zeros. On a terminal, tables fit its width and severities have colours.
 */
void summary_write_text(struct analysis *an, struct output *out, size_t limit);

/* One object, with an array for the findings and for each table. */
void summary_write_json(struct analysis *an, struct output *out);

#endif
