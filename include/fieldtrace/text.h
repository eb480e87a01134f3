/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The text writer. Each function appends at @p and returns the new end. None
 * checks for room or adds a NUL, and each may write a few bytes past the end
 * that it returns: a buffer of FT_LINE_MAX holds any line and that slack.
 */
#ifndef FIELDTRACE_TEXT_H
#define FIELDTRACE_TEXT_H

#include <fieldtrace/field.h>

#define FT_LINE_MAX	2048

/* An event's field:value line, with no newline. */
char *ft_render(char *p, const struct ft_event *event);

/* Up to a NUL or @size bytes. Space, backslash and all but ASCII print as \xNN. */
char *ft_put_text(char *p, const char *text, unsigned int size);
char *ft_put_gid(char *p, const u8 *gid);
char *ft_put_ipv4(char *p, u32 address);
char *ft_put_raw(char *p, const u8 *bytes, size_t len);
char *ft_put_mac(char *p, const u8 *mac);
char *ft_put_path(char *p, const u8 *path, unsigned int size);
char *ft_put_array(char *p, const struct ft_field *f, const void *base);
char *ft_put_flags(char *p, const struct ft_names *names, u32 value);
char *ft_put_version(char *p, u32 hundredths);
char *ft_put_long_dec(char *p, u64 value);

static __always_inline char *ft_put_bytes(char *p, const void *bytes, size_t len)
{
	__builtin_memcpy(p, bytes, len);
	return p + len;
}

#define ft_put_literal(p, s)	ft_put_bytes(p, s, sizeof(s) - 1)

static __always_inline char *ft_put_dec(char *p, u64 value)
{
	if (value > 9)
		return ft_put_long_dec(p, value);
	*p = (char)('0' + value);
	return p + 1;
}

extern const char ft_hex_pairs[];

/* At least @digits lower-case digits, with no prefix. */
static __always_inline char *ft_put_hex(char *p, u64 value, unsigned int digits)
{
	if (unlikely(digits < 16 && value >> 4 * digits))
		digits = (67 - __builtin_clzll(value)) / 4;
	if (digits & 1)
		*p++ = ft_hex_pairs[2 * (value >> 4 * --digits) + 1];
	_Pragma("GCC unroll 8")
	for (; digits; digits -= 2)
		p = ft_put_bytes(p, &ft_hex_pairs[2 * (value >> 4 * (digits - 2) & 0xff)], 2);
	return p;
}

static __always_inline char *ft_put_name(char *p, const struct ft_name *name)
{
	ft_put_bytes(p, name->text, 16);
	if (name->len > 16)
		ft_put_bytes(p + 16, name->text + 16, sizeof(name->text) - 16);
	return p + name->len;
}

static __always_inline char *ft_put_number(char *p, enum ft_show show, u64 value)
{
	switch (show) {
	case FT_DEC:
		return ft_put_dec(p, value);
	case FT_BARE_HEX:
		return ft_put_hex(p, value, 1);
	case FT_VERSION:
		return ft_put_version(p, value);
	case FT_IPV4:
		return ft_put_ipv4(p, value);
	default:
		return ft_put_hex(ft_put_literal(p, "0x"), value, show);
	}
}

/* What follows the colon. */
static __always_inline char *ft_put_value(char *p, const struct ft_field *f, const void *base)
{
	const struct ft_names *names = f->names;
	const struct ft_name *name;
	u64 value;

	if (ft_field_is_array(f))
		return ft_put_array(p, f, base);
	value = ft_field_value(f, base);
	if (!names)
		return ft_put_number(p, f->show, value);
	if (names->style == FT_NAME_FLAGS)
		return ft_put_flags(p, names, value);

	name = ft_name_of(names, base, value);
	if (name && names->style == FT_NAME_INSTEAD)
		return ft_put_name(p, name);
	p = ft_put_number(p, f->show, value);
	if (!name)
		return p;
	*p++ = names->style == FT_NAME_WORD ? ' ' : ',';
	return ft_put_name(p, name);
}

/* " key:value", or nothing if the field is not shown. */
static __always_inline char *ft_put_field(char *p, const struct ft_field *f, const void *base)
{
	if (!ft_field_shown(f, base))
		return p;
	*p++ = ' ';
	p = ft_put_bytes(p, f->name, f->name_len);
	*p++ = ':';
	return ft_put_value(p, f, base);
}

static __always_inline char *ft_put_label(char *p, const char *label)
{
	if (!label)
		return p;
	*p++ = ' ';
	return ft_put_bytes(p, label, __builtin_strlen(label));
}

#endif
