// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/output/choice.h"
#include "tools/lib/analysis/judge.h"
#include "tools/lib/stream/filter/events.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

/* These stand for many types each, of which a file holds few. */
#define VARIED_KINDS	(KIND_BIT(FT_KIND_MAD_DETAIL) | KIND_BIT(FT_KIND_OTHER))

static void choose_column(struct columns *columns, struct column *column)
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
		choose_column(columns, slot->value);
		choose_column(columns, slot->name);
	}
}

static void choose_type(struct columns *columns, const struct ft_type *type)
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
			choose_column(columns, columns->common[i]);
}

/* Reads all of @stream, and chooses every key of each type in it. */
static void survey(struct columns *columns, struct stream *stream)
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
			choose_type(columns, kind->key);
	}
	choose_column(columns, columns->count);
	if (keys & 1 << KEY_TEXT)
		choose_column(columns, columns->common[KEY_TEXT]);
	table_free(&kinds);
}

static void assume(struct columns *columns, struct stream *stream, u32 kinds, const char *list)
{
	bool foreign = kinds & KIND_BIT(FT_KIND_OTHER);
	const struct ft_type *type;
	char *error = NULL;
	struct events *events = list ? events_compile(list, stream_foreign_types(stream), &error) : NULL;
	u32 keys = kinds & KIND_BIT(FT_KIND_ROCE) ? 1 << KEY_FRAME : 0;

	if (foreign)
		keys |= 1 << KEY_INSTANCE | 1 << KEY_CPU | 1 << KEY_PID | 1 << KEY_COMM;
	choose_common(columns, stream, keys);
	for (unsigned int i = 0; (type = known_type(i)); i++)
		if (kinds & KIND_BIT(type->kind) &&
		    (!events || events_match_name(events, type->system, type->name)))
			choose_type(columns, type);
	choose_column(columns, columns->count);
	if (foreign)
		choose_column(columns, columns->common[KEY_TEXT]);
	events_free(events);
	free(error);
}

struct stream *choose_all(struct columns *columns, struct stream *stream,
			  const struct selection *selection)
{
	struct selection quick = *selection;
	const struct source *source;
	u32 kinds = 0;

	for (unsigned int i = 0; (source = stream_source(stream, i)); i++)
		kinds |= source->kinds;
	if (!stream_can_read_twice(stream) || !(kinds & VARIED_KINDS)) {
		assume(columns, stream, kinds, selection->events);
		return NULL;
	}
	/* The analysis needs items in order. */
	quick.any_order = !stream_verdicts(stream);
	stream = judged_stream_open(&quick);
	stream_show_progress(stream);
	survey(columns, stream);
	return stream;
}

static char *choose_named(struct columns *columns, struct stream *stream, const char *name)
{
	struct suggestion suggestion = { .word = name };
	const struct foreign_type *type;
	struct column *column;

	if (!columns_find(columns, name))
		for (unsigned int i = 0; (type = foreign_type_at(stream_foreign_types(stream), i)); i++)
			columns_of_foreign(columns, type);
	column = columns_find(columns, name);
	choose_column(columns, column);
	if (column)
		return NULL;
	for (u32 i = 0; i < columns->all.count; i++)
		suggestion_offer(&suggestion, table_at(&columns->all, i));
	return suggestion_message(&suggestion, "no event has the key");
}

char *choose_listed(struct columns *columns, struct stream *stream, const char *list)
{
	char *plain = typed_plain(list), *rest = plain, *error = NULL, *name;

	while (!error && (name = strsep(&rest, ",; ")))
		if (*name)
			error = choose_named(columns, stream, name);
	free(plain);
	return error || columns->chosen_count ? error : xasprintf("no key was given");
}
