// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "tools/fieldtrace/filter/events.h"
#include "tools/fieldtrace/output/columns.h"
#include "tools/fieldtrace/util/typed.h"
#include "tools/fieldtrace/util/util.h"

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

void columns_choose(struct columns *columns, struct column *column)
{
	if (!column || column->place >= 0)
		return;
	if (columns->chosen_count == CHOSEN_MAX)
		errx(EXIT_FAILURE, "more than %u columns; choose some with --columns", CHOSEN_MAX);
	column->place = (int)columns->chosen_count;
	columns->chosen = xgrow(columns->chosen, columns->chosen_count, sizeof(void *));
	columns->chosen[columns->chosen_count++] = column;
}

static void choose_slots(struct columns *columns, const struct slot *slot)
{
	for (; slot->value; slot++) {
		columns_choose(columns, slot->value);
		columns_choose(columns, slot->name);
	}
}

void columns_choose_type(struct columns *columns, const struct ft_type *type)
{
	for (const struct ft_group *const *group = type->groups; *group; group++)
		choose_slots(columns, columns_of_group(columns, *group));
}

static void choose_common(struct columns *columns, const struct stream *stream, u32 keys)
{
	keys |= 1 << KEY_TIME | 1 << KEY_EVENT | 1 << KEY_DEV | 1 << KEY_LINK;
	if (stream_source(stream, 1))
		keys |= 1 << KEY_SOURCE;
	for (enum common_key i = 0; i < KEY_TEXT; i++)
		if (keys & 1 << i)
			columns_choose(columns, columns->common[i]);
}

void columns_survey(struct columns *columns, struct stream *stream)
{
	struct kind {
		const void *key;
		bool foreign;
	};
	struct table kinds = TABLE_OF(struct kind);
	const void *last = NULL;
	const struct item *item;
	u32 keys = 0;

	while ((item = stream_next(stream))) {
		bool foreign = item->kind == ITEM_FOREIGN;
		const void *type = foreign ? (const void *)item->foreign.type : item->event.type;

		keys |= !!item->instance << KEY_INSTANCE | !!item->frame << KEY_FRAME |
			(item->cpu >= 0) << KEY_CPU | (item->pid >= 0) * (1 << KEY_PID | 1 << KEY_COMM) |
			foreign << KEY_TEXT;
		if (item->kind == ITEM_LOSS || type == last)
			continue;
		((struct kind *)table_get(&kinds, &type, NULL))->foreign = foreign;
		last = type;
	}
	choose_common(columns, stream, keys);
	for (u32 i = 0; i < kinds.count; i++) {
		const struct kind *kind = table_at(&kinds, i);

		if (kind->foreign)
			choose_slots(columns, columns_of_foreign(columns, kind->key));
		else
			columns_choose_type(columns, kind->key);
	}
	columns_choose(columns, columns->count);
	if (keys & 1 << KEY_TEXT)
		columns_choose(columns, columns->common[KEY_TEXT]);
	table_free(&kinds);
}

bool columns_of_gpus(struct columns *columns, struct stream *stream)
{
	const struct source *source;

	for (unsigned int i = 0; (source = stream_source(stream, i)); i++)
		if (!source->gpu)
			return false;
	choose_common(columns, stream, 0);
	columns_choose_type(columns, &ft_type_oa_report);
	columns_choose_type(columns, &ft_type_oa_lost);
	columns_choose(columns, columns->count);
	return true;
}

void columns_assume(struct columns *columns, struct stream *stream, const char *list)
{
	const struct source *source;
	const struct ft_type *type;
	bool traces = false;
	char *error = NULL;
	struct events *events = list ? events_compile(list, stream, &error) : NULL;

	for (unsigned int i = 0; (source = stream_source(stream, i)); i++)
		traces |= !source->capture;
	choose_common(columns, stream, 1 << KEY_FRAME | traces * (1 << KEY_INSTANCE | 1 << KEY_CPU |
								  1 << KEY_PID | 1 << KEY_COMM));
	for (unsigned int i = 0; (type = traces ? known_type(i) : ft_types[i]); i++)
		if (!events || events_match_name(events, type->system, type->name))
			columns_choose_type(columns, type);
	columns_choose(columns, columns->count);
	if (traces)
		columns_choose(columns, columns->common[KEY_TEXT]);
	events_free(events);
	free(error);
}

static char *choose_named(struct columns *columns, struct stream *stream, const char *name)
{
	struct suggestion suggestion = { .word = name };
	const struct foreign_type *type;
	char key[COLUMN_NAME_MAX];
	struct column *column;

	make_key(key, name, "");
	if (!table_find(&columns->all, key))
		for (unsigned int i = 0; (type = stream_foreign_type(stream, i)); i++)
			columns_of_foreign(columns, type);
	column = table_find(&columns->all, key);
	columns_choose(columns, column);
	if (column)
		return NULL;
	for (u32 i = 0; i < columns->all.count; i++)
		suggestion_offer(&suggestion, table_at(&columns->all, i));
	return suggestion_message(&suggestion, "no event has the key");
}

char *columns_parse(struct columns *columns, struct stream *stream, const char *list)
{
	char *plain = typed_plain(list), *rest = plain, *error = NULL, *name;

	while (!error && (name = strsep(&rest, ",; ")))
		if (*name)
			error = choose_named(columns, stream, name);
	free(plain);
	return error || columns->chosen_count ? error : xasprintf("no key was given");
}
