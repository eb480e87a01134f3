/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Items with the same type and groups make rows of the same shape. The order
 * of its values, and the keys or commas between them, are worked out once.
 */
#ifndef FIELDTRACE_SHAPE_H
#define FIELDTRACE_SHAPE_H

#include "tools/fieldtrace/output/columns.h"

/* Short pieces of text are copied in one move of this size, so each has that much after it. */
#define STRIDE		32

enum step_kind {
	STEP_END,
	/* Numbers that are always shown, by the size of the word that holds them. */
	STEP_BYTE,
	STEP_HOST16,
	STEP_HOST32,
	STEP_FIELD,		/* any other field */
	STEP_NAME,		/* the name of a field's value */
	STEP_TIME,
	STEP_TIME_NS,
	STEP_COMMON,
	STEP_FOREIGN,
	STEP_TEXT,
	STEP_ERROR,		/* why a file was not read to its end */
	STEP_COUNT,
};

struct step {
	/* Commas in CSV. In JSON the key, which goes only if there is a value. */
	char *lead;
	u32 lead_len;
	u8 kind;
	bool string;
	u16 index;		/* of the line's part, the common key or the foreign field */
	u16 offset;
	u8 shift;
	u32 mask;
	const struct slot *slot;
	const struct column *column;
};

#define SHAPES_RECENT	256

struct shapes {
	struct columns *columns;
	bool csv;
	struct table all;
	struct shape *recent[SHAPES_RECENT];
};

struct shape {
	struct {
		const void *type;	/* or NULL for a loss */
		const struct ft_group *groups[FT_PARTS_MAX];
		size_t count;
	} key;
	struct step *steps;	/* the last is STEP_END, whose lead ends the row */
};

struct shape *shape_make(struct shapes *shapes, const struct item *item, const void *type,
			 const struct ft_line *line);
void shapes_free(struct shapes *shapes);

static inline const struct step *shape_steps(struct shapes *shapes, const struct item *item,
					     const struct ft_line *line)
{
	const void *type = item->kind == ITEM_EVENT ? (const void *)item->event.type :
			   item->kind == ITEM_FOREIGN ? item->foreign.type : NULL;
	size_t hash = (size_t)type;
	struct shape **recent;
	bool same;

	for (unsigned int i = 0; i < line->count; i++)
		hash += (size_t)line->parts[i].group;
	recent = &shapes->recent[(u32)(hash * 0x9e3779b1U) / (0x100000000ULL / SHAPES_RECENT)];
	same = *recent && (*recent)->key.type == type && (*recent)->key.count == line->count;
	for (unsigned int i = 0; same && i < line->count; i++)
		same = (*recent)->key.groups[i] == line->parts[i].group;
	if (unlikely(!same))
		*recent = shape_make(shapes, item, type, line);
	return (*recent)->steps;
}

#endif
