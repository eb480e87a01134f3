/* SPDX-License-Identifier: GPL-2.0 */
/* The event formats of a trace.dat file. Each is parsed when it is first needed. */
#ifndef FIELDTRACE_TRACEDAT_FORMAT_H
#define FIELDTRACE_TRACEDAT_FORMAT_H

#include "tools/lib/stream/input/tracedat/file.h"

struct field {
	const char *name;	/* in the format's text, so with no NUL */
	unsigned int name_len;
	u32 offset, size;
	enum value_kind kind;
	/* DYNAMIC is __data_loc, RELATIVE __rel_loc, and REST runs to the end of the record. */
	enum { FIELD_FIXED, FIELD_DYNAMIC, FIELD_RELATIVE, FIELD_REST } place;
};

struct format {
	struct foreign_type type;
	struct tracedat *file;
	char *text;
	bool parsed;
	bool sound;
	struct field *fields;		/* as type.fields: without the common ones */
	u32 least_size;
	u32 pid_at;			/* 0 if there is none */
	struct ft_binding *binding;	/* if it is one of ours */
	enum { PRINT_UNTRIED, PRINT_FORMAT, PRINT_FIELDS } print;
};

/* format.c */
bool field_find(const char *text, const char *name, struct field *field);
void formats_read(struct tracedat *file, struct cursor *cursor, const char *system);
void format_parse(struct format *format);
void formats_release(struct tracedat *file);

/* print.c */
const char *format_print(const struct item *item, size_t *len);
void printer_free(struct printer *printer);

#endif
