// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdio.h>

#include "tools/lib/stream/filter/events.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

struct verdict {
	const void *key;	/* a type */
	bool wanted;
};

struct events {
	char *list;
	char **patterns;
	size_t count;
	struct table verdicts;
};

static bool matches(const char *pattern, const char *system, const char *name)
{
	char both[256];

	snprintf(both, sizeof(both), "%s%c%s", system, strchr(pattern, '/') ? '/' : ':', name);
	return !fnmatch(pattern, name, FNM_CASEFOLD) || !fnmatch(pattern, system, FNM_CASEFOLD) ||
	       (strpbrk(pattern, ":/") && !fnmatch(pattern, both, FNM_CASEFOLD));
}

static bool offer(struct suggestion *suggestion, const char *system, const char *name)
{
	suggestion_offer(suggestion, name);
	suggestion_offer(suggestion, system);
	return matches(suggestion->word, system, name);
}

static char *check(const char *pattern, struct foreign_types *known)
{
	struct suggestion suggestion = { .word = pattern };
	const struct foreign_type *foreign;
	const struct ft_type *type;

	for (unsigned int i = 0; (type = known_type(i)); i++)
		if (offer(&suggestion, type->system, type->name))
			return NULL;
	for (enum loss_kind kind = 0; kind < LOSS_KINDS; kind++)
		if (offer(&suggestion, loss_names[kind], loss_names[kind]))
			return NULL;
	for (unsigned int i = 0; (foreign = foreign_type_at(known, i)); i++)
		if (offer(&suggestion, foreign->system, foreign->name))
			return NULL;
	return suggestion_message(&suggestion, "no event is named");
}

struct events *events_compile(const char *list, struct foreign_types *known, char **error)
{
	struct events *events = xcalloc(1, sizeof(*events));
	char *rest, *pattern;

	events->verdicts = TABLE_OF(struct verdict);
	events->list = typed_plain(list);
	*error = NULL;
	for (rest = events->list; !*error && (pattern = strsep(&rest, ",; "));) {
		if (!*pattern)
			continue;
		events->patterns = xgrow(events->patterns, events->count, sizeof(pattern));
		events->patterns[events->count++] = pattern;
		*error = check(pattern, known);
	}
	if (!events->count)
		*error = xasprintf("no name was given");
	if (!*error)
		return events;
	events_free(events);
	return NULL;
}

bool events_match_name(const struct events *events, const char *system, const char *name)
{
	for (size_t i = 0; i < events->count; i++)
		if (matches(events->patterns[i], system, name))
			return true;
	return false;
}

bool events_match(struct events *events, const struct item *item)
{
	bool own = item->kind == ITEM_EVENT, added;
	const void *type = own ? (const void *)item->event.type : item->foreign.type;
	struct verdict *verdict = table_get(&events->verdicts, &type, &added);

	if (added)
		verdict->wanted = events_match_name(events, own ? item->event.type->system :
						    item->foreign.type->system, item_name(item));
	return verdict->wanted;
}

void events_free(struct events *events)
{
	if (!events)
		return;
	table_free(&events->verdicts);
	free(events->patterns);
	free(events->list);
	free(events);
}
