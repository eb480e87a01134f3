/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libtraceevent trusts a trace's print formats and records: a damaged one can
 * crash it, or keep it in a loop. So it runs in a child process, the worker,
 * which prints records a batch at a time, in memory that the two share. If the
 * worker dies, the reader loses nothing but that record's text.
 *
 * One worker serves every file. It is a fork, and so has its own copy of each
 * file that was open when it began; a file opened later gets a new worker.
 * Only one thread may print foreign events, but any may open and read files.
 */
#ifndef FIELDTRACE_TRACEDAT_WORKER_H
#define FIELDTRACE_TRACEDAT_WORKER_H

#include "tools/lib/stream/input/tracedat/file.h"

#define BATCH_RECORDS	1024
#define RECORD_MAX	0x10000
/* A longer text is cut. */
#define TEXT_MAX	(2 * RECORD_MAX)

/* The text_len of a record whose print format the library does not understand. */
#define NOT_PRINTED	(~0U)

struct batch {
	/* The reader's part. Records lie one after another. */
	struct tracedat *file;
	int cpu;
	u32 count;
	u32 sizes[BATCH_RECORDS];
	u8 records[RECORD_MAX];

	/* The worker's part. It stops early when its texts are nearly full. */
	u32 done;
	u32 text_lens[BATCH_RECORDS];
	char texts[2 * TEXT_MAX];
	char error[256];	/* damage that it found in the file, or empty */
};

/* worker.c */

/* Once a file is ready to be read. */
void worker_note_file(struct tracedat *file);

/* The batch, to be filled. NULL, with the file's error set, if no worker can be started. */
struct batch *worker_batch(struct tracedat *file);

/* Has that batch printed, and copies it to @result. False if the worker died at result->done. */
bool worker_run(struct batch *result);

/* library.c: the worker's part. Nothing that it keeps is ever freed. */
void library_print(struct batch *batch);

#endif
