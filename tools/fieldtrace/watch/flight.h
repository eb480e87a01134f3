/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flight recorder. It keeps copies of the pages that watch has read lately,
 * and on request writes them out as a trace.dat. Memory and each file are bounded
 * by the same size. The folder that holds the files is folder.c's.
 */
#ifndef FIELDTRACE_WATCH_FLIGHT_H
#define FIELDTRACE_WATCH_FLIGHT_H

#include <fieldtrace/base.h>

struct session;

struct flight_limits {
	const char *folder;
	s64 time;		/* how far back a file goes */
	u64 bytes;		/* and the most that it holds */
	unsigned int files;
};

/* Exits with a message if the folder cannot be used. Both must outlive it. */
struct flight *flight_open(const struct flight_limits *limits, struct session *session);
void flight_close(struct flight *flight);

/* The memory that its pages take. */
size_t flight_bytes(const struct flight *flight);

/* The rings are about to be read, at @now on the session's clock. */
void flight_begin_batch(struct flight *flight, s64 now);

/* Fills @page with the next of a ring, and keeps a copy. False if the ring has none now. */
bool flight_read_page(struct flight *flight, unsigned int ring, u8 *page);

/*
 * Writes what is kept, up to this moment, to a file that has @kind in its name.
 * Returns its path, to be freed; or NULL, with errno set.
 */
char *flight_save(struct flight *flight, const char *kind);

#endif
