// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/text/body.h"

static const char *word_end(const char *text)
{
	while ((u8)*text > ' ' || (*text && !is_space(*text)))
		text++;
	return text;
}

static const char *key_end(const char *text)
{
	while (is_key_char(*text))
		text++;
	return text;
}

struct word leading_key(const char *text)
{
	const char *end = key_end(text);

	return word_between(text, *end == ':' ? end : text);
}

/* Takes the first word of @text if it is between these brackets. Returns the rest, or NULL. */
static const char *take_bracketed(const char *text, const char *brackets, struct word *inside)
{
	const char *end = word_end(text);

	*inside = (struct word){};
	if (*text != brackets[0])
		return text;
	if (end - text < 2 || end[-1] != brackets[1])
		return NULL;
	*inside = word_between(text + 1, end - 1);
	return past_spaces(end);
}

/* Where the value after a key that ends at @end begins, or NULL if there is none. */
static const char *value_start(const char *key, const char *end, enum dialect dialect)
{
	static const struct word in_hex[] = { { "tid", 3 }, { "offset", 6 }, { "jkey", 4 } };

	if (end == key)
		return NULL;
	if (*end == (dialect == DIALECT_EQUALS ? '=' : ':'))
		return end + 1;
	if (dialect != DIALECT_SPACE || *end != ' ')
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(in_hex); i++)
		if (same_word(word_between(key, end), in_hex[i]))
			return end + 1;
	return is_digit(end[1]) ? end + 1 : NULL;
}

bool body_split(struct body *body, const char *text, enum dialect dialect)
{
	body->count = 0;
	body->dev = (struct word){};
	body->link = (struct word){};
	if (dialect != DIALECT_EQUALS) {
		text = take_bracketed(past_spaces(text), "[]", &body->dev);
		text = text ? take_bracketed(text, "()", &body->link) : NULL;
	}
	while (text && *text) {
		const char *end = key_end(text), *value = value_start(text, end, dialect);
		struct word key = word_between(text, end);

		end = word_end(value ?: end);
		if (value && dialect == DIALECT_EQUALS && !strncmp(value, "ARRAY[", 6))
			end = word_end(strchrnul(value, ']'));
		if (value && body->count == PAIRS_MAX)
			return false;
		if (value)
			body->pairs[body->count++] = (struct pair){ key, word_between(value, end) };
		text = past_spaces(end);
	}
	return text;
}

const struct pair *body_find(const struct body *body, struct word key)
{
	for (const struct pair *pair = body->pairs; pair < body->pairs + body->count; pair++)
		if (same_word(pair->key, key))
			return pair;
	return NULL;
}
