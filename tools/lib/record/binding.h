/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads the records of a trace through the formats in that trace: by field
 * name, at the file's offsets and in its byte order. A field that the file
 * lacks reads as zero, so recordings outlive changes to the records.
 */
#ifndef FIELDTRACE_BINDING_H
#define FIELDTRACE_BINDING_H

#include "tools/lib/record/record.h"

struct ft_binding;

/* Where a field is in the file's records. */
struct ft_place {
	unsigned int offset;
	unsigned int size;
	bool dynamic;		/* a __data_loc */
};

/* An event's format. Its reader embeds this first in what find() needs. */
struct ft_format {
	const char *system;
	const char *name;
	bool big;
	/* False if it has no such field. */
	bool (*find)(const struct ft_format *format, const char *field, struct ft_place *place);
};

/* The stock kernel's events that have a line of ours, then NULL. */
extern const struct ft_type *const ft_stock_types[];

/* NULL if @format is not one of ft_types or ft_stock_types. Release it with free(). */
struct ft_binding *ft_bind(const struct ft_format *format);

/* Fills @record from @size bytes of ring data; false if they are too few for their format. */
bool ft_unpack(const struct ft_binding *binding, const void *data, size_t size,
	       struct ft_record *record);

#endif
