// SPDX-License-Identifier: GPL-2.0
/*
 *	any:	all { "||" all }
 *	all:	term { "&&" term }
 *	term:	{ "!" } ( "(" any ")" | KEY OPERATOR VALUE )
 */
#include <ctype.h>
#include <strings.h>

#include "tools/lib/stream/filter/compare.h"
#include "tools/lib/stream/filter/filter.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

#define DEPTH_MAX	100
#define TEXT_MAX	65536

/* A comparison, or a list of which any or all must hold. */
struct filter {
	enum { NODE_COMPARISON, NODE_ANY, NODE_ALL } kind;
	bool negated;
	struct filter *first;
	struct filter *next;
	struct comparison comparison;
};

struct parser {
	const char *at;
	struct foreign_types *known;
	unsigned int depth;
	char *error;
};

/* Longer ones first. "=" and a line's own ":" can only mean equality. */
static const struct {
	const char *text;
	enum op op;
} operators[] = {
	{ "==", OP_EQ }, { "!=", OP_NE }, { "<=", OP_LE }, { ">=", OP_GE }, { "=~", OP_GLOB },
	{ "<", OP_LT }, { ">", OP_GT }, { "&", OP_BITS }, { "~", OP_GLOB }, { "=", OP_EQ },
	{ ":", OP_EQ },
};

static bool is_key_char(char c)
{
	return isalnum((u8)c) || c == '_';
}

static bool looking_at(struct parser *parser, const char *token)
{
	size_t len = strlen(token);

	parser->at += strspn(parser->at, " ");
	return !strncasecmp(parser->at, token, len) &&
	       !(is_key_char(*token) && is_key_char(parser->at[len]));
}

static bool accept(struct parser *parser, const char *token)
{
	if (!looking_at(parser, token))
		return false;
	parser->at += strlen(token);
	return true;
}

static bool want(struct parser *parser, const char *what)
{
	if (*parser->at)
		parser->error = xasprintf("expected %s at '%.40s'", what, parser->at);
	else
		parser->error = xasprintf("expected %s at the end", what);
	return false;
}

static bool parse_key(struct parser *parser, struct comparison *comparison)
{
	size_t len = 0;
	char *name;

	while (is_key_char(parser->at[len]))
		len++;
	if (!len || isdigit((u8)*parser->at))
		return want(parser, "a key");
	name = xstrndup(parser->at, len);
	parser->at += len;
	comparison->key = key_open(name, parser->known, &parser->error);
	free(name);
	return comparison->key;
}

static bool parse_operator(struct parser *parser, struct comparison *comparison)
{
	for (size_t i = 0; i < ARRAY_SIZE(operators) && !looking_at(parser, "&&"); i++) {
		comparison->op = operators[i].op;
		if (accept(parser, operators[i].text))
			return true;
	}
	return want(parser, "one of == != < <= > >= & ~");
}

static bool parse_operand(struct parser *parser, struct comparison *comparison)
{
	bool quoted = looking_at(parser, "\"") || looking_at(parser, "'");
	const char *start = parser->at + quoted, *end = start;

	if (quoted) {
		end = strchrnul(start, *parser->at);
		if (!*end)
			return want(parser, "a closing quote for the one");
	} else {
		/* A single | joins flags. */
		while (*end && !strchr(" ()&=<>~\"'", *end) && strncmp(end, "||", 2) != 0)
			end++;
		if (end == start)
			return want(parser, "a value");
	}
	parser->at = end + quoted;
	operand_parse(&comparison->operand, xstrndup(start, end - start), quoted);
	parser->error = comparison_prepare(comparison, parser->known);
	return !parser->error;
}

static bool parse_list(struct parser *parser, struct filter *node, bool any);

/* NOLINTBEGIN(misc-no-recursion): DEPTH_MAX bounds it. */
static bool parse_term(struct parser *parser, struct filter *node)
{
	struct comparison *comparison = &node->comparison;

	while (accept(parser, "!") || accept(parser, "not"))
		node->negated = !node->negated;
	if (!accept(parser, "("))
		return parse_key(parser, comparison) && parse_operator(parser, comparison) &&
		       parse_operand(parser, comparison);
	if (++parser->depth > DEPTH_MAX)
		return want(parser, "no more than 100 levels of parentheses");
	if (!parse_list(parser, node, true))
		return false;
	parser->depth--;
	return accept(parser, ")") || want(parser, "&&, || or )");
}

/* Each node joins the tree before it is parsed, so freeing the root frees all. */
static bool parse_list(struct parser *parser, struct filter *node, bool any)
{
	struct filter **link = &node->first;

	node->kind = any ? NODE_ANY : NODE_ALL;
	do {
		*link = xcalloc(1, sizeof(**link));
		if (!(any ? parse_list(parser, *link, false) : parse_term(parser, *link)))
			return false;
		link = &(*link)->next;
	} while (accept(parser, any ? "||" : "&&") || accept(parser, any ? "or" : "and"));
	return true;
}

void filter_free(struct filter *filter)
{
	for (struct filter *next; filter; filter = next) {
		next = filter->next;
		filter_free(filter->first);
		comparison_release(&filter->comparison);
		free(filter);
	}
}

u8 filter_verdicts(const struct filter *filter)
{
	u8 verdicts = 0;

	for (; filter; filter = filter->next) {
		const struct key *key = filter->comparison.key;

		verdicts |= key && key->verdict ? key->verdict->verdict : filter_verdicts(filter->first);
	}
	return verdicts;
}

static bool holds(struct filter *node, const struct item *item, const struct ft_line *line)
{
	bool decisive = node->kind == NODE_ANY;

	if (node->kind == NODE_COMPARISON)
		return comparison_holds(&node->comparison, item, line) != node->negated;
	for (struct filter *part = node->first; part; part = part->next)
		if (holds(part, item, line) == decisive)
			return decisive != node->negated;
	return decisive == node->negated;
}

const char *filter_misfit(const struct filter *filter, bool dates)
{
	const char *problem = NULL;

	for (; filter && !problem; filter = filter->next)
		problem = bound_misfit(&filter->comparison.time, dates) ?:
			  filter_misfit(filter->first, dates);
	return problem;
}

/* NOLINTEND(misc-no-recursion) */

struct filter *filter_compile(const char *text, struct foreign_types *known, char **error)
{
	struct filter *filter = xcalloc(1, sizeof(*filter));
	char *plain = typed_plain(text);
	struct parser parser = { .at = plain, .known = known };

	if (strlen(plain) > TEXT_MAX)
		parser.error = xasprintf("longer than %u bytes", TEXT_MAX);
	else if (parse_list(&parser, filter, true) && *parser.at)
		want(&parser, "&& or ||");
	free(plain);
	if (!parser.error)
		return filter;
	*error = printable(parser.error, strlen(parser.error));
	free(parser.error);
	filter_free(filter);
	return NULL;
}

bool filter_match(struct filter *filter, const struct item *item)
{
	struct ft_line line;

	item_describe(item, &line);
	return holds(filter, item, &line);
}
