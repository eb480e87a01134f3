/* SPDX-License-Identifier: GPL-2.0 */
/* Words of a line, and the values in them: the inverse of include/fieldtrace/text.h. */
#ifndef FIELDTRACE_TEXT_VALUES_H
#define FIELDTRACE_TEXT_VALUES_H

#include <fieldtrace/field.h>

/* A piece of a line. It has no NUL. */
struct word {
	const char *at;
	size_t len;
};

#define WORD(literal)	((struct word){ literal, sizeof(literal) - 1 })

static inline struct word word_between(const char *start, const char *end)
{
	return (struct word){ start, end - start };
}

static inline bool same_word(struct word a, struct word b)
{
	size_t same = 0;

	/* Keys are short, and a call of memcmp() would be most of the work. */
	if (a.len != b.len)
		return false;
	while (same < a.len && a.at[same] == b.at[same])
		same++;
	return same == a.len;
}

static inline bool word_is(struct word word, const char *text)
{
	return same_word(word, (struct word){ text, strlen(text) });
}

/* The viewer runs in the user's locale, so these are not <ctype.h>'s. */

static inline bool is_space(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_key_char(char c)
{
	static const bool key_chars[256] = {
		['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true, ['_'] = true,
	};

	return key_chars[(u8)c];
}

static inline const char *past_spaces(const char *text)
{
	while (is_space(*text))
		text++;
	return text;
}

/* Each of these is false unless all of @word is such a value, and it fits. */
bool read_decimal(struct word word, u64 *value);
bool read_hex(struct word word, u64 *value);		/* with no 0x */
bool read_integer(struct word word, u64 *value);	/* decimal, or hex with 0x */

/* A number of @field as its line shows it. One with too few hex digits was cut, and is refused. */
bool read_number(const struct ft_field *field, struct word word, u64 *value);

/* Fills all field->size of @bytes. */
bool read_array(const struct ft_field *field, struct word word, u8 *bytes);

/* Pairs of hex digits, with anything else between them. Returns how many, or -1. */
int read_bytes(struct word word, u8 *bytes, size_t room);

/* Text with \xNN escapes, and then NULs up to @size. Returns its length, or -1. */
int read_text(struct word word, char *text, size_t size);

#endif
