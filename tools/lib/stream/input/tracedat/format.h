/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The event formats of a trace.dat file. Each is read and parsed when it is first
 * needed. Its fields are parsed here; its print format only by libtraceevent.
 */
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
	enum { PRINT_UNASKED, PRINT_FORMAT, PRINT_FIELDS } print;
};

/* format.c */

/* Finds one field in a format's @text, which ends in a NUL. */
bool field_find(const char *text, const char *name, struct field *field);

/* The ID in the @len bytes of a format, or -1 if it has no name or ID. */
int format_id(const char *text, size_t len);

/* From a text that has an ID, which is copied. Only its system and name are set. */
struct format *format_new(struct tracedat *file, const char *system, const char *text, size_t len);
void format_free(struct format *format);

/* Sets the rest, and binds it if it is one of ours. */
void format_parse(struct format *format);

/* systems.c */

/* Indexes a count of formats and then the formats, at @cursor in @section. */
void system_read(struct tracedat *file, struct cursor *cursor, enum option_id section,
		 const char *name);

/* Fills in file->formats: all of them, or at least the one at @index, which it returns. */
void systems_load_all(struct tracedat *file);
struct format *format_load(struct tracedat *file, u32 index);
void systems_release(struct tracedat *file);

/* NULL if the file has no format with that ID. It may not be parsed yet. */
static inline struct format *format_of(struct tracedat *file, u16 id)
{
	u32 number = id < file->id_count ? file->by_id[id] : 0;

	return number ? file->formats[number - 1] ?: format_load(file, number - 1) : NULL;
}

#endif
