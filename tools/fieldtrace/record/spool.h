/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording on its way to disk. libtracefs splices each CPU's pages into a
 * file of its own, in the folder FILE.fieldtrace-part. At the end the largest of
 * them becomes the trace.dat and the others are moved into it, a piece at a time,
 * so that finishing needs little room. That room is set aside at the start: when
 * the disk fills, what was recorded can still be made a whole file.
 */
#ifndef FIELDTRACE_RECORD_SPOOL_H
#define FIELDTRACE_RECORD_SPOOL_H

#include "tools/fieldtrace/session/session.h"

/* Exits with a message if the file cannot be written. It clears away what a killed run left. */
struct spool *spool_open(const char *path, struct session *session);

/* Moves full pages from the rings that are filling, or from @all. False once a write has failed. */
bool spool_drain(struct spool *spool, bool all);

enum spool_result { SPOOL_WHOLE, SPOOL_CUT_SHORT, SPOOL_FAILED };

/*
 * After session_stop(): takes the rest, gives the file its name and frees @spool.
 * With @keep_old, a file that had the name becomes FILE.old. It reports what failed.
 */
enum spool_result spool_finish(struct spool *spool, bool keep_old);

/* Frees @spool, and leaves no file. */
void spool_discard(struct spool *spool);

#endif
