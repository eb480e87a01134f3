/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The raw bytes of a source. A regular file is read at any offset. Where
 * descriptors run short it is opened anew for each read, so any number can be
 * merged. Anything else is live: it is read in order, and Ctrl-C ends it.
 */
#ifndef FIELDTRACE_FILE_H
#define FIELDTRACE_FILE_H

#include <sys/types.h>

#include "tools/lib/stream/item/item.h"

struct file {
	struct source *source;
	int fd;			/* -1 between the reads of one that gave its descriptor up */
	bool live;
	bool spooled;		/* its bytes are a stretch of the one temporary file */
	dev_t device;
	ino_t inode;
	u64 start;		/* where it begins in fd */
	u64 size;		/* 0 if it is live */
	u64 at;			/* of the next file_read() */
	bool closing;		/* live: Ctrl-C came a while ago, and only left is still read */
	int left;
};

/* Keeps the first message, as the source's error. It need not name the file. Returns false. */
bool source_fail(struct source *source, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* The same for a file that ends too soon, which is no error where Ctrl-C ended it. */
bool source_cut(struct source *source, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Whatever fails in the calls below has set the source's error. Close it even then. */
bool file_open(struct file *file, struct source *source);
void file_close(struct file *file);

/* Whether file_read() would have to wait more than @ms. */
bool file_is_idle(const struct file *file, int ms);

/* At least a byte, or 0 at the end and after an error. */
size_t file_read(struct file *file, void *buffer, size_t room);

/* Not for a live file. Returns fewer than @len bytes only at the end or after an error. */
size_t file_pread(struct file *file, void *buffer, size_t len, u64 offset);

/*
 * Makes @copy an empty regular file in $TMPDIR, and adds to it. Only the copy
 * that was begun last can grow.
 */
bool file_begin_copy(struct file *copy, struct source *source);
bool file_append(struct file *copy, const void *bytes, size_t len);

#endif
