// SPDX-License-Identifier: GPL-2.0
/* A file's formats are interpreted here, and never reach printf(). */
#include <ctype.h>
#include <stdio.h>

#include "tools/lib/stream/input/g2/g2.h"
#include "tools/lib/util/util.h"

#define WIDTH_MAX	64
#define NAME_LEN_MAX	64

/* VPP's syntax: %[-+=][0][width][.precision][w|l|L]letter */
struct conversion {
	bool left, zeros;
	int width, precision;
	char letter;
};

struct text {
	char bytes[4 * G2_STRING_MAX];
	size_t len;
};

static int take_number(const char **p, const char *end)
{
	int number = 0;

	for (; *p < end && isdigit((u8)**p); ++*p)
		number = number > WIDTH_MAX ? number : 10 * number + (**p - '0');
	return number > WIDTH_MAX ? WIDTH_MAX : number;
}

/* @p is after the percent sign. Returns the end of the conversion. */
static const char *take_conversion(const char *p, const char *end, struct conversion *c)
{
	*c = (struct conversion){ .precision = -1 };
	if (p < end && strchr("-+=", *p))
		c->left = *p++ == '-';
	c->zeros = p < end && *p == '0';
	c->width = take_number(&p, end);
	if (p < end && *p == '.') {
		p++;
		c->precision = take_number(&p, end);
	}
	while (p < end && strchr("wlL", *p))
		p++;
	if (p < end)
		c->letter = *p++;
	return p;
}

char g2_conversion(const char *format, unsigned int index)
{
	const char *end = format + strnlen(format, G2_STRING_MAX);
	struct conversion c;

	while ((format = memchr(format, '%', end - format))) {
		format = take_conversion(format + 1, end, &c);
		if (c.letter != '%' && !index--)
			return c.letter;
	}
	return 0;
}

static void append(struct text *text, const char *bytes, size_t len)
{
	size_t room = sizeof(text->bytes) - text->len;

	len = len < room ? len : room;
	memcpy(text->bytes + text->len, bytes, len);
	text->len += len;
}

static void put_number(char *out, size_t size, const struct conversion *c,
		       const struct value *value)
{
	int digits = c->zeros && !c->left ? c->width : 1;

	if (value->kind == VALUE_REAL && c->precision < 0)
		snprintf(out, size, "%.15g", value->real);
	else if (value->kind == VALUE_REAL)
		snprintf(out, size, c->letter == 'e' ? "%.*e" : "%.*f", c->precision, value->real);
	else if (c->letter == 'x' || c->letter == 'X' || c->letter == 'p')
		snprintf(out, size, c->letter == 'X' ? "%0*llX" : "%0*llx", digits, value->number);
	else if (c->letter == 'o')
		snprintf(out, size, "%0*llo", digits, value->number);
	else if (c->letter == 'c')
		snprintf(out, size, "%c", (u8)value->number);
	else if (value->kind == VALUE_SIGNED)
		snprintf(out, size, "%0*lld", digits, (s64)value->number);
	else
		snprintf(out, size, "%0*llu", digits, value->number);
}

static void append_value(struct text *text, const struct conversion *c, const struct value *value)
{
	char number[512];
	const char *bytes = number;
	size_t len;

	if (value->kind == VALUE_TEXT) {
		bytes = (const char *)value->bytes;
		len = value->len;
	} else {
		put_number(number, sizeof(number), c, value);
		len = strlen(number);
	}
	if (c->left)
		append(text, bytes, len);
	for (size_t i = len; i < (size_t)c->width; i++)
		append(text, " ", 1);
	if (!c->left)
		append(text, bytes, len);
}

/* A conversion with no argument stays as it is written. */
static void expand(struct text *text, const char *format, const struct value *values,
		   unsigned int count)
{
	const char *end = format + strnlen(format, G2_STRING_MAX), *percent;
	unsigned int used = 0;
	struct conversion c;

	text->len = 0;
	while ((percent = memchr(format, '%', end - format))) {
		append(text, format, percent - format);
		format = take_conversion(percent + 1, end, &c);
		if (c.letter == '%')
			append(text, "%", 1);
		else if (c.letter && used < count)
			append_value(text, &c, &values[used++]);
		else
			append(text, percent, format - percent);
	}
	append(text, format, end - format);
}

char *g2_label(const char *format, u32 number)
{
	struct value value = { .kind = VALUE_UNSIGNED, .number = number };
	struct text text;

	expand(&text, format, &value, 1);
	return xstrndup(text.bytes, text.len < G2_STRING_MAX ? text.len : G2_STRING_MAX);
}

static bool read_field(const struct item *item, unsigned int field, struct value *value)
{
	const struct g2_type *type = (const struct g2_type *)item->foreign.type;
	const char *data = item->foreign.data;
	union g2_slot slot;

	memcpy(&slot, data + field * sizeof(slot), sizeof(slot));
	*value = (struct value){ .kind = type->type.fields[field].kind, .number = slot.number };
	if (value->kind == VALUE_SIGNED && type->args[field].size == 4)
		value->number = (s32)slot.number;
	if (value->kind == VALUE_TEXT) {
		data = type->args[field].kind == G2_INLINE ? data + slot.number : slot.string;
		value->bytes = (const u8 *)data;
		value->len = strnlen(data, G2_STRING_MAX);
	}
	return true;
}

static const char *event_text(const struct item *item, size_t *len)
{
	const struct g2_type *type = (const struct g2_type *)item->foreign.type;
	struct value values[G2_ARGS_MAX];
	static struct text text;

	for (unsigned int i = 0; i < type->type.count; i++)
		read_field(item, i, &values[i]);
	expand(&text, type->format, values, type->type.count);
	*len = text.len;
	return text.bytes;
}

/* The words before any argument, as one word that --event can take. */
static char *event_name(const char *text, u32 number)
{
	char name[NAME_LEN_MAX];
	size_t len = 0;

	for (size_t i = 0; i < sizeof(name) && !strchr("%:(", text[i]); i++) {
		if (isalnum((u8)text[i]) || (len && strchr("-.", text[i])))
			name[len++] = text[i];
		else if (len && name[len - 1] != '_')
			name[len++] = '_';
	}
	while (len && !isalnum((u8)name[len - 1]))
		len--;
	return len ? xstrndup(name, len) : xasprintf("event_%u", number);
}

static enum value_kind field_kind(const struct g2_arg *arg, char letter)
{
	if (arg->kind != G2_INTEGER)
		return arg->kind == G2_REAL ? VALUE_REAL : VALUE_TEXT;
	/* Narrower integers reach VPP's formatter without their sign. */
	return letter == 'd' && arg->size >= 4 ? VALUE_SIGNED : VALUE_UNSIGNED;
}

void g2_type_init(struct g2_type *type, const char *name, u32 number, const char *format,
		  const struct g2_arg *args, unsigned int count)
{
	static const char names[G2_ARGS_MAX][6] = {
		"datum", "arg2", "arg3", "arg4", "arg5", "arg6", "arg7", "arg8", "arg9", "arg10",
		"arg11", "arg12", "arg13", "arg14", "arg15", "arg16", "arg17", "arg18", "arg19",
		"arg20",
	};
	struct foreign_field *fields = xcalloc(count + 1, sizeof(*fields));

	type->args = xcalloc(count + 1, sizeof(*args));
	for (unsigned int i = 0; i < count; i++) {
		type->args[i] = args[i];
		fields[i].name = names[i];
		fields[i].kind = field_kind(&args[i], g2_conversion(format, i));
		fields[i].bits = 8 * args[i].size;
	}
	type->format = format;
	type->type = (struct foreign_type){
		.system = "g2", .name = event_name(name, number), .fields = fields,
		.count = count, .read = read_field, .text = event_text,
	};
}

void g2_type_release(struct g2_type *type)
{
	free((void *)type->type.name);
	free((void *)type->type.fields);
	free(type->args);
}
