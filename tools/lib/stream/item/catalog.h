/* SPDX-License-Identifier: GPL-2.0 */
/* The events and keys that are known before any file is read. */
#ifndef FIELDTRACE_CATALOG_H
#define FIELDTRACE_CATALOG_H

#include "tools/lib/stream/item/item.h"

/* The module's events, those of markers and captures, the stock ones that have a line of ours, then NULL. */
const struct ft_type *known_type(unsigned int index);

/* The open files, and the kinds of foreign event that they describe. A stream provides it. */
struct foreign_types {
	const struct foreign_type *(*at)(struct foreign_types *known, unsigned int index);
	const struct source *(*source)(struct foreign_types *known, unsigned int index);
};

/* NULL past the last, or if @known is NULL. The first call may be slow. */
static inline const struct foreign_type *foreign_type_at(struct foreign_types *known,
							 unsigned int index)
{
	return known ? known->at(known, index) : NULL;
}

/* Steps through the fields that a type's lines can show. Start with { type }. */
struct field_walk {
	const struct ft_type *type;
	const struct ft_group *group;
	const struct ft_field *field;
	unsigned int group_at, field_at;
};

/* Sets group and field to the next. False after the last. */
bool field_walk_next(struct field_walk *walk);

/* The keys that are not among an event's fields, in the order of JSON and CSV. */
enum common_key {
	KEY_TIME,
	KEY_SOURCE,
	KEY_INSTANCE,
	KEY_FRAME,
	KEY_CPU,
	KEY_PID,
	KEY_COMM,
	KEY_EVENT,
	KEY_DEV,
	KEY_LINK,
	KEY_TEXT,
	/* Only where they are asked for, so that a wrapped packet prints as the plain one does. */
	KEY_MIRROR,
	KEY_OVERLAY,
	COMMON_KEYS
};

extern const struct foreign_field common_keys[COMMON_KEYS];

/* What JSON and CSV add to a key for the name of its value. */
#define NAME_SUFFIX	"_name"

static inline bool value_number(struct value *value, enum value_kind kind, u64 number)
{
	value->kind = kind;
	value->number = number;
	return true;
}

static inline bool value_bytes(struct value *value, enum value_kind kind, const void *bytes,
			       size_t len)
{
	value->kind = kind;
	value->bytes = bytes;
	value->len = len;
	return true;
}

static inline bool value_string(struct value *value, const char *text)
{
	return text && value_bytes(value, VALUE_TEXT, text, strlen(text));
}

/* False if @item lacks the key. @line is the item's, or empty. KEY_TEXT is the caller's to make. */
static __always_inline bool common_read(enum common_key key, const struct item *item,
					const struct ft_line *line, struct value *value)
{
	switch (key) {
	case KEY_TIME:
		return value_number(value, VALUE_SIGNED, item->time);
	case KEY_SOURCE:
		return value_string(value, item->source->label);
	case KEY_INSTANCE:
		return value_string(value, item->instance);
	case KEY_FRAME:
		return item->frame && value_number(value, VALUE_UNSIGNED, item->frame);
	case KEY_CPU:
		return item->cpu >= 0 && value_number(value, VALUE_UNSIGNED, item->cpu);
	case KEY_PID:
		return item->pid >= 0 && value_number(value, VALUE_UNSIGNED, item->pid);
	case KEY_COMM:
		return value_string(value, item->comm);
	case KEY_EVENT:
		return value_string(value, item_name(item));
	case KEY_DEV:
		return line->dev && value_bytes(value, VALUE_TEXT, line->dev,
						strnlen(line->dev, line->dev_size));
	case KEY_LINK:
		return line->link && value_bytes(value, VALUE_TEXT, line->link->text, line->link->len);
	case KEY_MIRROR:
		return value_string(value, source_mirror(item->source, item->interface));
	case KEY_OVERLAY:
		return item->overlay && value_number(value, VALUE_UNSIGNED, item->overlay - 1);
	default:
		return false;
	}
}

/* An item that is not ITEM_EVENT has an empty line. */
static inline void item_describe(const struct item *item, struct ft_line *line)
{
	if (likely(item->kind == ITEM_EVENT)) {
		ft_describe(&item->event, line);
		return;
	}
	line->dev = NULL;
	line->link = NULL;
	line->count = 0;
}

#endif
