// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "tools/lib/record/binding.h"
#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/input/tracedat/print.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

#define ID_MAX		0xffff
#define OFFSET_MAX	(16 << 20)
#define FIELDS_MAX	1024
#define NAME_BYTES_MAX	255
#define NAME_LABEL	"name: "

static bool has_word(const char *start, const char *end, const char *word)
{
	return memmem(start, end - start, word, strlen(word));
}

static bool take_number(const char **at, const char *label, u32 *number)
{
	const char *digits = *at + strspn(*at, "; \t");
	unsigned long value;
	char *end;

	if (strncmp(digits, label, strlen(label)) != 0)
		return false;
	digits += strlen(label);
	value = strtoul(digits, &end, 10);
	*number = value;
	*at = end;
	return isdigit((u8)*digits) && value <= OFFSET_MAX && (*end == ';' || *end == '\n');
}

static void classify(struct field *field, const char *start, bool array, bool is_signed)
{
	const char *end = field->name;
	bool word = field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8;

	if (has_word(start, end, "__data_loc "))
		field->place = FIELD_DYNAMIC;
	else if (has_word(start, end, "__rel_loc "))
		field->place = FIELD_RELATIVE;
	else
		field->place = field->size ? FIELD_FIXED : FIELD_REST;
	if (word && !array && field->place == FIELD_FIXED)
		field->kind = is_signed ? VALUE_SIGNED : VALUE_UNSIGNED;
	else if (has_word(start, end, "char") && !has_word(start, end, "unsigned") &&
		 !has_word(start, end, "*"))
		field->kind = VALUE_TEXT;
	else
		field->kind = VALUE_BYTES;
}

/* What follows "field:", as in "char comm[16];	offset:8;	size:16;	signed:0;". */
static bool field_parse(const char *start, struct field *field)
{
	const char *at = start + strcspn(start, ";\n"), *end = at;
	bool array = end > start && end[-1] == ']';
	u32 is_signed = 0;

	if (array)
		end = memchr(start, '[', end - start) ?: start;
	for (field->name = end; field->name > start; field->name--)
		if (!isalnum((u8)field->name[-1]) && field->name[-1] != '_')
			break;
	field->name_len = end - field->name;
	if (!field->name_len || field->name_len > NAME_BYTES_MAX ||
	    !take_number(&at, "offset:", &field->offset) || !take_number(&at, "size:", &field->size))
		return false;
	take_number(&at, "signed:", &is_signed);
	classify(field, start, array, is_signed);
	return field->size == 4 || field->place == FIELD_FIXED || field->place == FIELD_REST;
}

/* What follows the next "field:" that starts a line, or NULL. */
static const char *next_field(const char *at)
{
	const char *found = strstr(at, "\tfield:");

	return found ? found + strlen("\tfield:") : NULL;
}

static bool is_named(const struct field *field, const char *name)
{
	return !strncmp(field->name, name, field->name_len) && !name[field->name_len];
}

bool field_find(const char *text, const char *name, struct field *field)
{
	while ((text = next_field(text)))
		if (field_parse(text, field) && is_named(field, name))
			return true;
	return false;
}

static bool format_read(const struct item *item, unsigned int index, struct value *value)
{
	const struct format *format = (const struct format *)item->foreign.type;
	const struct field *field = &format->fields[index];
	enum ft_order order = format->file->big ? FT_BIG : FT_LITTLE;
	size_t offset = field->offset, len = field->size, size = item->foreign.size;
	const u8 *data = item->foreign.data;

	if (offset + len > size)
		return false;
	if (field->kind == VALUE_UNSIGNED || field->kind == VALUE_SIGNED) {
		u64 sign = field->kind == VALUE_SIGNED ? 1ULL << (8 * len - 1) : 0;

		return value_number(value, field->kind, (ft_load(data + offset, len, order) ^ sign) - sign);
	}
	if (field->place == FIELD_REST) {
		len = size - offset;
	} else if (field->place != FIELD_FIXED) {
		u32 loc = ft_load(data + offset, sizeof(loc), order);

		offset = (loc & 0xffff) + (field->place == FIELD_RELATIVE ? offset + sizeof(loc) : 0);
		len = loc >> 16;
		if (offset + len > size)
			return false;
	}
	if (field->kind == VALUE_TEXT)
		len = strnlen((const char *)data + offset, len);
	return value_bytes(value, field->kind, data + offset, len);
}

static void add_field(struct format *format, const struct field *field)
{
	struct foreign_field *shown = (struct foreign_field *)format->type.fields;
	unsigned int count = format->type.count++;

	format->fields = xgrow(format->fields, count, sizeof(*field));
	format->fields[count] = *field;
	shown = xgrow(shown, count, sizeof(*shown));
	shown[count] = (struct foreign_field){
		xstrndup(field->name, field->name_len), field->kind, 8 * field->size,
	};
	format->type.fields = shown;
}

struct bindable {
	struct ft_format format;
	const struct format *parsed;
};

static bool find_place(const struct ft_format *bindable, const char *name, struct ft_place *place)
{
	const struct format *format = ((const struct bindable *)bindable)->parsed;

	for (unsigned int i = 0; i < format->type.count; i++) {
		const struct field *f = &format->fields[i];

		if (is_named(f, name)) {
			*place = (struct ft_place){ f->offset, f->size, f->place == FIELD_DYNAMIC };
			return true;
		}
	}
	return false;
}

static struct ft_binding *bind(const struct format *format)
{
	const struct bindable bindable = {
		{ format->type.system, format->type.name, format->file->big, find_place }, format,
	};

	return ft_bind(&bindable.format);
}

void format_parse(struct format *format)
{
	const char *at = format->text, *end = strstr(at, "\nprint fmt: ");
	struct field field;

	format->parsed = true;
	while (end && (at = next_field(at)) && at < end) {
		if (!field_parse(at, &field) || format->type.count == FIELDS_MAX)
			return;
		if (field.offset + field.size > format->least_size && field.kind < VALUE_TEXT)
			format->least_size = field.offset + field.size;
		if (is_named(&field, "common_pid") && field.size == 4 && field.kind < VALUE_TEXT)
			format->pid_at = field.offset;
		else if (strncmp(field.name, "common_", strlen("common_")) != 0)
			add_field(format, &field);
	}
	format->sound = end;
	if (end)
		format->binding = bind(format);
}

int format_id(const char *text, size_t len)
{
	char head[NAME_BYTES_MAX + 32];
	const char *name = head + strlen(NAME_LABEL), *at;
	size_t name_len;
	u32 id;

	*(char *)mempcpy(head, text, len < sizeof(head) ? len : sizeof(head) - 1) = '\0';
	if (strncmp(head, NAME_LABEL, strlen(NAME_LABEL)) != 0)
		return -1;
	name_len = strcspn(name, "\n");
	at = name + name_len + !!name[name_len];
	if (!name_len || name_len > NAME_BYTES_MAX || !take_number(&at, "ID: ", &id) || id > ID_MAX)
		return -1;
	return (int)id;
}

struct format *format_new(struct tracedat *file, const char *system, const char *text, size_t len)
{
	struct format *format = xcalloc(1, sizeof(*format));
	const char *name;

	format->file = file;
	format->text = xstrndup(text, len);
	name = format->text + strlen(NAME_LABEL);
	format->type = (struct foreign_type){
		.system = printable(system, strlen(system)),
		.name = printable(name, strcspn(name, "\n")),
		.read = format_read,
		.text = format_print,
	};
	return format;
}

void format_free(struct format *format)
{
	if (!format)
		return;
	for (unsigned int n = 0; n < format->type.count; n++)
		free((char *)format->type.fields[n].name);
	free((void *)format->type.fields);
	free((char *)format->type.system);
	free((char *)format->type.name);
	free(format->binding);
	free(format->fields);
	free(format->text);
	free(format);
}
