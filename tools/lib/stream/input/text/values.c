// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>

#include "tools/lib/stream/input/text/values.h"
#include "tools/lib/util/escape.h"

/* -1 if it is none. */
static int hex_digit(char c)
{
	static const u8 plus_one[256] = {
		['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
		['a'] = 11, 12, 13, 14, 15, 16,
		['A'] = 11, 12, 13, 14, 15, 16,
	};

	return plus_one[(u8)c] - 1;
}

bool read_decimal(struct word word, u64 *value)
{
	u64 sum = 0;

	for (size_t i = 0; i < word.len; i++)
		if (!is_digit(word.at[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, word.at[i] - '0', &sum))
			return false;
	*value = sum;
	return word.len;
}

bool read_hex(struct word word, u64 *value)
{
	u64 sum = 0;

	for (size_t i = 0; i < word.len; i++) {
		int digit = hex_digit(word.at[i]);

		if (digit < 0)
			return false;
		sum = sum << 4 | digit;
	}
	*value = sum;
	return word.len && word.len <= 16;
}

static bool read_prefixed_hex(struct word word, size_t digits, u64 *value)
{
	return word.len >= 2 + digits && word.at[0] == '0' && word.at[1] == 'x' &&
	       read_hex((struct word){ word.at + 2, word.len - 2 }, value);
}

bool read_integer(struct word word, u64 *value)
{
	return read_decimal(word, value) || read_prefixed_hex(word, 1, value);
}

/* Takes from @list what is before the first @separator, and that too. The last leaves it NULL. */
static struct word take_until(struct word *list, char separator)
{
	const char *end = list->at + list->len, *found = list->at;
	struct word first;

	while (found < end && *found != separator)
		found++;
	first = word_between(list->at, found);
	*list = found < end ? word_between(found + 1, end) : (struct word){};
	return first;
}

static bool read_ipv4(struct word word, u64 *value)
{
	u64 part;

	*value = 0;
	for (int i = 0; i < 4; i++) {
		if (!word.at || !read_decimal(take_until(&word, '.'), &part) || part > U8_MAX)
			return false;
		*value = *value << 8 | part;
	}
	return !word.at;
}

static bool read_version(struct word word, u64 *value)
{
	u64 hundredths = 0;

	if (!read_decimal(take_until(&word, '.'), value) || *value >> 32 ||
	    (word.at && (word.len != 2 || !read_decimal(word, &hundredths))))
		return false;
	*value = *value * 100 + hundredths;
	return true;
}

static bool read_name(const struct ft_names *names, struct word word, u64 *value)
{
	for (const struct ft_name *row = names->rows; row < names->rows + names->count; row++) {
		if (row->len && same_word(word, (struct word){ row->text, row->len })) {
			*value = names->scope ? row->value & 0xffff : row->value;
			return true;
		}
	}
	return false;
}

static bool read_flags(const struct ft_names *names, struct word word, u64 *value)
{
	u64 flag;

	for (*value = 0; word.at; *value |= flag) {
		struct word one = take_until(&word, '|');

		if (!read_name(names, one, &flag) && !read_prefixed_hex(one, 1, &flag))
			return false;
	}
	return true;
}

bool read_number(const struct ft_field *field, struct word word, u64 *value)
{
	const struct ft_names *names = field->names;

	/* Half of a packet's values are one digit. */
	if (word.len == 1 && field->show == FT_DEC && !names) {
		*value = *word.at - '0';
		return is_digit(*word.at);
	}
	if (names && names->style == FT_NAME_FLAGS)
		return read_flags(names, word, value);
	if (names && names->style == FT_NAME_INSTEAD && read_name(names, word, value))
		return true;
	/* The name after a number says no more, and another release may know more of them. */
	if (names)
		word = take_until(&word, ',');
	switch (field->show) {
	case FT_DEC:
		return read_decimal(word, value);
	case FT_BARE_HEX:
		return read_hex(word, value);
	case FT_VERSION:
		return read_version(word, value);
	case FT_IPV4:
		return read_ipv4(word, value);
	default:
		return read_prefixed_hex(word, field->show, value);
	}
}

int read_bytes(struct word word, u8 *bytes, size_t room)
{
	size_t count = 0;

	for (size_t i = 0; i < word.len; i++) {
		if (strchr(" ,:", word.at[i]))
			continue;
		if (count == room || i + 1 == word.len || hex_digit(word.at[i]) < 0 ||
		    hex_digit(word.at[i + 1]) < 0)
			return -1;
		bytes[count++] = hex_digit(word.at[i]) << 4 | hex_digit(word.at[i + 1]);
		i++;
	}
	return (int)count;
}

int read_text(struct word word, char *text, size_t size)
{
	char plain[4 * U8_MAX];
	size_t len;

	if (word.len > sizeof(plain))
		return -1;
	len = put_unescaped(plain, word.at, word.len) - plain;
	if (len > size)
		return -1;
	memset(mempcpy(text, plain, len), 0, size - len);
	return (int)len;
}

static bool read_gid(struct word word, u8 *gid)
{
	char text[INET6_ADDRSTRLEN];

	if (word.len >= sizeof(text))
		return false;
	*(char *)mempcpy(text, word.at, word.len) = '\0';
	return inet_pton(AF_INET6, text, gid) == 1;
}

/* "0", and then each hop. Byte 0 is their count. */
static bool read_path(struct word word, u8 *path, size_t size)
{
	u64 port;

	memset(path, 0, size);
	if (!same_word(take_until(&word, ','), WORD("0")))
		return false;
	while (word.at) {
		if (path[0] + 1U == size || !read_decimal(take_until(&word, ','), &port) || port > U8_MAX)
			return false;
		path[++path[0]] = port;
	}
	return true;
}

bool read_array(const struct ft_field *field, struct word word, u8 *bytes)
{
	if (field->show == FT_TEXT)
		return read_text(word, (char *)bytes, field->size) >= 0;
	if (field->show == FT_GID)
		return read_gid(word, bytes);
	if (field->show == FT_PATH && word.len && read_path(word, bytes, field->size))
		return true;
	/* A print format shows a path's bytes as they are. */
	return read_bytes(word, bytes, field->size) == field->size;
}
