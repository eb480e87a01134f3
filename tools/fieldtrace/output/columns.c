// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "tools/fieldtrace/output/columns.h"
#include "tools/lib/util/util.h"

/* What a double, and so jq, holds exactly. */
#define EXACT_BITS	53
#define SUFFIX_MAX	12

struct plan {
	const void *key;	/* a group or a foreign type */
	struct slot *slots;
};

static void make_key(char *key, const char *name, const char *suffix)
{
	memset(key, 0, COLUMN_NAME_MAX);
	stpcpy(mempcpy(key, name, strnlen(name, COLUMN_NAME_MAX - SUFFIX_MAX)), suffix);
	for (; *key; key++)
		if (!isalnum((u8)*key) || !isascii(*key))
			*key = '_';
}

/* A key that is a string in one event is a string in all. */
static struct column *column_get(struct columns *columns, const char *name, const char *suffix,
				 bool string)
{
	char key[COLUMN_NAME_MAX];
	struct column *column;
	bool added;

	make_key(key, name, suffix);
	column = table_get(&columns->all, key, &added);
	if (added)
		column->place = -1;
	column->string |= string;
	return column;
}

static struct slot slot_of(struct columns *columns, const struct ft_field *field)
{
	const struct ft_names *names = field->names;
	struct slot slot = { .field = field };

	slot.absence = names && names->style == FT_NAME_INSTEAD && names->count == 1;
	slot.words = names && !slot.absence &&
		     (names->style == FT_NAME_FLAGS || names->style == FT_NAME_INSTEAD);
	slot.value = column_get(columns, field->name, "", slot.words || ft_field_is_array(field) ||
				field->show == FT_IPV4 || field->width > EXACT_BITS);
	if (names && !slot.words)
		slot.name = column_get(columns, field->name, NAME_SUFFIX, true);
	return slot;
}

const struct slot *columns_of_group(struct columns *columns, const struct ft_group *group)
{
	struct plan *plan = table_get(&columns->plans, &group, NULL);
	size_t count = 0;

	if (likely(plan->slots))
		return plan->slots;
	plan->slots = xcalloc(group->count + 1, sizeof(*plan->slots));
	for (unsigned int i = 0; i < group->count; i++)
		if (group->fields[i].when != FT_HIDDEN)
			plan->slots[count++] = slot_of(columns, &group->fields[i]);
	return plan->slots;
}

/* Takes one more underscore for as long as its name is another's, or cannot hold it. */
static struct column *foreign_column(struct columns *columns, const struct foreign_field *field,
				     const struct slot *earlier)
{
	bool string = field->kind >= VALUE_TEXT || (field->kind != VALUE_REAL && field->bits > EXACT_BITS);
	char key[COLUMN_NAME_MAX], suffix[SUFFIX_MAX] = "";

	for (size_t len = 0; len < sizeof(suffix) - 1; suffix[len++] = '_') {
		const struct column *column;
		const struct slot *slot = earlier;

		make_key(key, field->name, suffix);
		column = table_find(&columns->all, key);
		while (slot->value && slot->value != column)
			slot++;
		if (!column || (!column->reserved && column->string >= string && !slot->value))
			break;
	}
	return column_get(columns, field->name, suffix, string);
}

const struct slot *columns_of_foreign(struct columns *columns, const struct foreign_type *type)
{
	struct plan *plan = table_get(&columns->plans, &type, NULL);

	if (likely(plan->slots))
		return plan->slots;
	plan->slots = xcalloc(type->count + 1, sizeof(*plan->slots));
	for (unsigned int i = 0; i < type->count; i++)
		plan->slots[i].value = foreign_column(columns, &type->fields[i], plan->slots);
	return plan->slots;
}

struct column *columns_find(const struct columns *columns, const char *name)
{
	char key[COLUMN_NAME_MAX];

	make_key(key, name, "");
	return table_find(&columns->all, key);
}

void columns_init(struct columns *columns)
{
	const struct ft_type *type;

	*columns = (struct columns){ .all = TABLE_OF(struct column), .plans = TABLE_OF(struct plan) };
	for (enum common_key i = 0; i < COMMON_KEYS; i++) {
		columns->common[i] = column_get(columns, common_keys[i].name, "",
						common_keys[i].kind == VALUE_TEXT);
		columns->common[i]->reserved = i != KEY_DEV && i != KEY_LINK;
	}
	columns->time_ns = column_get(columns, "time_ns", "", true);
	columns->time_ns->reserved = true;
	columns->count = column_get(columns, "count", "", false);
	for (unsigned int i = 0; (type = known_type(i)); i++)
		for (const struct ft_group *const *group = type->groups; *group; group++)
			columns_of_group(columns, *group);
}

void columns_free(struct columns *columns)
{
	struct plan *plan;

	for_each_entry(plan, &columns->plans)
		free(plan->slots);
	table_free(&columns->plans);
	table_free(&columns->all);
	free(columns->chosen);
}
