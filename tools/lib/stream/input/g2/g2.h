/* SPDX-License-Identifier: GPL-2.0 */
/* What the two kinds of file of VPP's g2 share: events that are a format and its arguments. */
#ifndef FIELDTRACE_G2_H
#define FIELDTRACE_G2_H

#include "tools/lib/stream/input/reader.h"

/* An elog event has 20 bytes for its arguments. */
#define G2_ARGS_MAX	20
/* g2's own limit on event definitions. */
#define G2_TYPES_MAX	100000
/* No more of a format, a name or a string argument is shown. */
#define G2_STRING_MAX	1024

enum g2_arg_kind {
	G2_INTEGER,
	G2_REAL,
	G2_STRING,		/* points into the reader's tables */
	G2_INLINE,		/* the offset of a string in the event's data */
};

/* An event's data is one of these for each argument, then its inline strings. */
union g2_slot {
	u64 number;
	double real;
	const char *string;
};

struct g2_arg {
	enum g2_arg_kind kind;
	unsigned int size;	/* in the file */
};

struct g2_type {
	struct foreign_type type;
	const char *format;
	struct g2_arg *args;
};

/* @format must outlive @type. @number stands in where @name has no word. */
void g2_type_init(struct g2_type *type, const char *name, u32 number, const char *format,
		  const struct g2_arg *args, unsigned int count);
void g2_type_release(struct g2_type *type);

/* The letter of @format's conversion number @index, or 0. */
char g2_conversion(const char *format, unsigned int index);

/* @format with @number as its argument. The caller frees it. */
char *g2_label(const char *format, u32 number);

#endif
