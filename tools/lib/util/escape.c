// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

/* The bytes of the UTF-8 character at @s (RFC 3629); 0 if it is ill-formed or a control. */
static size_t wide_char_len(const u8 *s, size_t left)
{
	static const u32 least[] = { [2] = 0xa0, 0x800, 0x10000 };
	size_t len = *s >= 0xf0 ? 4 : *s >= 0xe0 ? 3 : 2;
	u32 code = *s & 0x7f >> len;

	if (*s < 0xc2 || *s > 0xf4 || len > left)
		return 0;
	for (size_t i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (s[i] & 0x3f);
	}
	if (code < least[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	/* Those that break a line or reverse its direction, and two that XML forbids. */
	if ((code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
	    code == 0xfffe || code == 0xffff)
		return 0;
	return len;
}

enum quoting { PLAIN, JSON, CSV };

static __always_inline char *put_escaped(char *p, const char *text, size_t len, enum quoting how)
{
	for (const u8 *s = (const u8 *)text, *end = s + len; s < end; s++) {
		size_t wide;

		if (likely(*s >= ' ' && *s <= '~')) {
			if (how == JSON && (*s == '"' || *s == '\\'))
				*p++ = '\\';
			else if (how == CSV && *s == '"')
				*p++ = '"';
			*p++ = (char)*s;
			continue;
		}
		wide = wide_char_len(s, end - s);
		if (wide) {
			p = ft_put_bytes(p, s, wide);
			s += wide - 1;
			continue;
		}
		if (how == JSON)
			*p++ = '\\';
		p = ft_put_hex(ft_put_literal(p, "\\x"), *s, 2);
	}
	return p;
}

char *put_printable(char *p, const char *text, size_t len)
{
	return put_escaped(p, text, len, PLAIN);
}

char *printable(const char *text, size_t len)
{
	char *copy = xcalloc(ESCAPED_MAX(len), 1);

	return xreallocarray(copy, put_printable(copy, text, len) - copy + 1, 1);
}

char *put_unescaped(char *p, const char *text, size_t len)
{
	for (const char *end = text + len; text < end;) {
		if (end - text >= 4 && text[0] == '\\' && text[1] == 'x' && isxdigit((u8)text[2]) &&
		    isxdigit((u8)text[3])) {
			*p++ = (char)strtol((char[]){ text[2], text[3], '\0' }, NULL, 16);
			text += 4;
		} else {
			*p++ = *text++;
		}
	}
	return p;
}

char *shell_word(const char *text)
{
	size_t len = strlen(text);
	char *shown = printable(text, len), *word, *p;
	/* Only $'...' can spell a control character. */
	bool dollar = strlen(shown) != len, plain = len;

	for (size_t i = 0; i < len; i++)
		plain &= (u8)text[i] < 0x80 && (isalnum((u8)text[i]) || strchr("%+,-./:=@_", text[i]));
	if (plain)
		return shown;
	free(shown);
	word = xcalloc(ESCAPED_MAX(len), 1);
	p = stpcpy(word, dollar ? "$'" : "'");
	for (const u8 *s = (const u8 *)text; *s; s++) {
		if (dollar && (*s < ' ' || *s > '~' || *s == '\\' || *s == '\''))
			p = ft_put_hex(ft_put_literal(p, "\\x"), *s, 2);
		else if (*s == '\'')
			p = ft_put_literal(p, "'\\''");
		else
			*p++ = (char)*s;
	}
	*p = '\'';
	return word;
}

char *json_put_string(char *p, const char *text, size_t len)
{
	return ft_put_literal(put_escaped(ft_put_literal(p, "\""), text, len, JSON), "\"");
}

char *csv_put_string(char *p, const char *text, size_t len)
{
	bool quoted = false;

	for (size_t i = 0; i < len; i++)
		quoted |= text[i] == ',' || text[i] == '"' || text[i] == ';';
	if (quoted)
		*p++ = '"';
	if (len && (*text == '=' || *text == '+' || *text == '-' || *text == '@'))
		*p++ = '\'';
	p = put_escaped(p, text, len, CSV);
	if (quoted)
		*p++ = '"';
	return p;
}

char *json_put_real(char *p, double value)
{
	int len;

	if (!isfinite(value))
		return ft_put_literal(p, "null");
	len = snprintf(p, 32, "%.15g", value);
	if (strtod(p, NULL) != value)
		len = snprintf(p, 32, "%.17g", value);
	/* The viewer runs in the user's locale. */
	for (int i = 0; i < len; i++)
		if (p[i] == ',')
			p[i] = '.';
	return p + len;
}

char *put_signed(char *p, s64 value)
{
	if (value < 0)
		*p++ = '-';
	return ft_put_dec(p, value < 0 ? -(u64)value : (u64)value);
}
