/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Buffered output. A file takes its name only when it is whole: a failed write
 * or a signal ends the program, and leaves what had the name before. A
 * symbolic link is followed; a device, a pipe or /dev/stdout is written in place.
 */
#ifndef FIELDTRACE_OUTPUT_H
#define FIELDTRACE_OUTPUT_H

#include <fieldtrace/base.h>

/* The most that output_room() can give. */
#define OUTPUT_ROOM_MAX	(512 * 1024)

struct output {
	char *at;		/* set it to the end of what was written at output_room() */
	char *full;
	char *buffer;
	char *path;
	char *temporary;
	int fd;
	/* Set it, and a failed write is kept in error for output_close(), and ends nothing. */
	bool survive;
	int error;
};

/*
 * For the start of main(). If a standard stream is closed, the next file to be
 * opened would take its number, and get the messages that were meant for it.
 */
void output_reserve_standard(void);

/* NULL or "-" is standard output. False, with errno set, if the file cannot be made. */
bool output_open(struct output *out, const char *path);

/* Puts the file in place; or, for !@keep, removes it. False, with errno set, only if survive. */
bool output_close(struct output *out, bool keep);

/* Writes out all that is buffered. */
void output_flush(struct output *out);

/* Where up to OUTPUT_ROOM_MAX bytes may be written. */
static inline char *output_room(struct output *out)
{
	if (unlikely(out->at >= out->full))
		output_flush(out);
	return out->at;
}

/* Appends any number of bytes. */
void output_write(struct output *out, const void *bytes, size_t len);

/* Appends text, which is cut at OUTPUT_ROOM_MAX. */
void output_printf(struct output *out, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
