/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Makes a record from the pairs of its line, by the tables that wrote the line.
 *
 * A type's describe() says which fields a record shows and where they are, so
 * the record in the making is described again as its values arrive. Some fields
 * show only when another, perhaps hidden, says so; that one is found by trying
 * each bit that no value has set yet. No type needs code of its own for this.
 *
 * A line is whole if every field that its record shows has been given. One that
 * was cut short is not, and so is never read as an event with zeros in it.
 */
#ifndef FIELDTRACE_TEXT_DRAFT_H
#define FIELDTRACE_TEXT_DRAFT_H

#include "tools/lib/record/record.h"
#include "tools/lib/stream/input/text/body.h"

#define DRAFT_HINTS	64

/* Start with zero; it can then be used for one line after another. */
struct draft {
	struct ft_record *record;
	struct ft_record given;		/* has a one at each bit of record that a value has set */
	struct ft_line line;
	unsigned int part, field;	/* where the next key is expected */
	unsigned int strangers;		/* pairs whose keys the type does not have */
	/* The bits that made fields show in earlier lines, which are tried first. */
	unsigned int hints[DRAFT_HINTS];
	unsigned int hint_count;
};

/* Makes @record a zero one of @type. False unless it has a device just if @dev is one. */
bool draft_begin(struct draft *draft, struct ft_record *record, const struct ft_type *type,
		 struct word dev);

/* False if the value is not the field's, or is at odds with an earlier one. */
bool draft_add(struct draft *draft, const struct pair *pair);

/* The bytes of the first part that shows a field which was not given; NULL if it is whole. */
const void *draft_lacks(struct draft *draft);

/* All three of those, for a type with nothing more to it. */
bool draft_read(struct draft *draft, struct ft_record *record, const struct ft_type *type,
		const struct body *body);

/* Any field of @type that has @key, even a hidden one, but first one that is not; or NULL. */
const struct ft_field *type_field(const struct ft_type *type, struct word key);

/* Sets a number, in the field's place and byte order. */
void field_store(const struct ft_field *field, void *base, u64 value);

#endif
