/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Makes a trace.dat of the pages that libtracefs has moved into a file.
 *
 * trace-cmd writes the head, with the formats, once for each session. Its own
 * way of adding the pages, "trace-cmd restore", needs room for a second copy of
 * them and cannot set the date. So the pages stay where they are, and the index
 * that points to them is added here, as trace-cmd.dat.v7(5) describes it:
 *
 *	head | one section with every CPU's pages | names of tasks | options | strings
 *
 * They are indexed as the top buffer's, which is the one that every reader shows.
 */
#ifndef FIELDTRACE_SESSION_DATFILE_H
#define FIELDTRACE_SESSION_DATFILE_H

#include "tools/fieldtrace/session/session.h"

/* The head for the events of @systems and for markers. Exits if trace-cmd fails. */
struct head *head_make(struct tracefs_instance *instance, const struct names *systems);
void head_free(struct head *head);

/* Where one ring's pages are in the file. */
struct placed_pages {
	u64 offset, size;
	u64 dropped;	/* events that came after them, and could not be kept */
};

/* The first offset that pages may have. */
u64 datfile_pages_at(const struct session *session);

/* The most that a file holds besides its pages. */
u64 datfile_overhead(const struct session *session);

/*
 * Writes the head and the index around the pages in @fd. @pages has one entry
 * for each of the session's rings. False, with errno set, if a write fails.
 */
bool datfile_finish(int fd, const struct session *session, const struct placed_pages *pages);

/* pwrite(), until all is written. False, with errno set, if it cannot be. */
bool write_at(int fd, const void *bytes, size_t len, u64 offset);

/* One of the numbers in a CPU's stats file, such as "entries"; 0 if it is not there. */
u64 ring_statistic(const struct session *session, int cpu, const char *name);

#endif
