/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that user space puts into a trace, through trace_marker_raw.
 *
 * The kernel stores each as an ftrace:raw_data event, whose format says nothing
 * about the bytes. So a marker describes itself, and can be read even when the
 * ring has overwritten all that came before it:
 *
 *	"FTev"			in the place of raw_data's id
 *	name NUL		the event's
 *	name NUL length value	for each field that is not zero, and for the tail
 *	NUL
 *
 * length is one byte. Numbers are little-endian on every machine, and the zeros
 * that end a value are left out. As with the module's events, a field that a
 * marker lacks reads as zero, and one that the reader does not know is ignored.
 */
#ifndef FIELDTRACE_MARKER_H
#define FIELDTRACE_MARKER_H

#include "tools/lib/record/record.h"

/* The event that holds markers, and its field at which they begin. */
#define FT_MARKER_SYSTEM	"ftrace"
#define FT_MARKER_EVENT		"raw_data"
#define FT_MARKER_FIELD		"id"

/* Linux 6.1 cuts a longer write short (TRACE_BUF_SIZE). */
#define FT_MARKER_MAX		1024

/*
 * Puts @event, of a type in ft_user_types or ft_types, into the FT_MARKER_MAX
 * bytes at @marker. Returns its length, or 0 if it does not fit.
 */
size_t ft_marker_pack(u8 *marker, const struct ft_event *event);

/* Writes @event to @fd, which is a trace_marker_raw. False, with errno set, if it was refused. */
bool ft_marker_write(int fd, const struct ft_event *event);

/*
 * Fills @record from the @size bytes at @marker, which may hold anything. False
 * if they are another program's, are damaged, or name an event that we do not know.
 */
bool ft_marker_unpack(const void *marker, size_t size, struct ft_record *record);

/*
 * ftrace notes who wrote a marker, which is the recorder. If @event is about
 * another task, this returns that task's ID and copies its name; else 0.
 */
u32 ft_marker_task(const struct ft_event *event, char comm[FT_COMM_SIZE]);

#endif
