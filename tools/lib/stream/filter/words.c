// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <strings.h>

#include "tools/lib/stream/filter/words.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

static bool offer(const struct comparison *c, struct suggestion *suggestion, const char *name)
{
	const char *text = c->operand.text;
	bool any_case = c->key->common == KEY_EVENT;

	suggestion_offer(suggestion, name);
	if (c->op == OP_GLOB)
		return !fnmatch(text + (*text == '!'), name, any_case ? FNM_CASEFOLD : 0);
	return !(any_case ? strcasecmp : strcmp)(text, name);
}

static char *check_event(const struct comparison *c, struct foreign_types *known)
{
	struct suggestion suggestion = { .word = c->operand.text };
	const struct foreign_type *foreign;
	const struct ft_type *type;
	bool system = false;

	for (unsigned int i = 0; (type = known_type(i)); i++) {
		if (offer(c, &suggestion, type->name))
			return NULL;
		system |= !strcasecmp(type->system, suggestion.word);
	}
	for (enum loss_kind kind = 0; kind < LOSS_KINDS; kind++)
		if (offer(c, &suggestion, loss_names[kind]))
			return NULL;
	for (unsigned int i = 0; (foreign = foreign_type_at(known, i)); i++) {
		if (offer(c, &suggestion, foreign->name))
			return NULL;
		system |= !strcasecmp(foreign->system, suggestion.word);
	}
	if (system)
		return xasprintf("'%s' is a system; choose its events with --event", suggestion.word);
	return suggestion_message(&suggestion, "no event is named");
}

static char *check_source(const struct comparison *c, struct foreign_types *known)
{
	struct suggestion suggestion = { .word = c->operand.text };
	const struct source *source;

	for (unsigned int i = 0; (source = known->source(known, i)); i++)
		if (offer(c, &suggestion, source->label))
			return NULL;
	return suggestion_message(&suggestion, "no file has the label");
}

static const char *pattern_slip(const struct comparison *c)
{
	const char *text = c->operand.text + (*c->operand.text == '!');

	if (*text == '^' || !strncmp(text, ".*", 2) || (*text && text[strlen(text) - 1] == '$'))
		return "a pattern is the shell's and not a regular expression; * stands for any text";
	if (c->key->common == KEY_TEXT && !strpbrk(text, "*?["))
		return "a pattern must match the whole text; put * at each end";
	return NULL;
}

static const char *value_slip(const struct comparison *c)
{
	const char *text = c->operand.text;

	if (c->key->common == KEY_TEXT || !*text)
		return NULL;
	if (*text == '*' || text[strlen(text) - 1] == '*')
		return "a pattern needs ~ in place of ==";
	if (!c->operand.quoted && strpbrk(text, ",|"))
		return "join several comparisons with ||, or put one value in quotes";
	if (c->key->common == KEY_DEV && *text == '[')
		return "the brackets are not part of a device's name";
	return NULL;
}

char *words_prepare(struct comparison *c, struct foreign_types *known)
{
	const char *slip = c->op == OP_GLOB ? pattern_slip(c) : value_slip(c);
	char *text = c->operand.text;

	if (slip)
		return xasprintf("%s '%s': %s", c->key->name, text, slip);
	if (c->key->common == KEY_EVENT)
		return check_event(c, known);
	if (c->key->common == KEY_SOURCE)
		return known ? check_source(c, known) : NULL;
	/* A line shows the space in a task's name as \x20. */
	if (c->key->common != KEY_TEXT)
		*put_unescaped(text, text, strlen(text)) = '\0';
	return NULL;
}
