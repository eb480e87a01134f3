/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file in Prometheus's text format, for node_exporter's textfile collector. It
 * is replaced whole, so a scrape never sees half of it. No label has a QP or a
 * process, and totals.h bounds the others.
 */
#ifndef FIELDTRACE_WATCH_METRICS_H
#define FIELDTRACE_WATCH_METRICS_H

#include "tools/fieldtrace/watch/board.h"
#include "tools/fieldtrace/watch/news.h"

/* False, with errno set, if it cannot be written. The file is then as it was. */
bool metrics_write(const char *path, const struct board *board, const struct news *news);

#endif
