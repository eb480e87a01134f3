// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/output/rows.h"
#include "tools/fieldtrace/output/shape.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/*
 * A foreign event's value is cut at the first, and its fields are left out past
 * the second. That leaves room for two more values escaped, and all the commas.
 */
#define VALUE_BYTES_MAX	16384
#define FIELDS_ROOM	(ROW_MAX - 2 * ESCAPED_MAX(VALUE_BYTES_MAX) - CHOSEN_MAX)

struct rows {
	struct shapes shapes;
};

/* Names and addresses seldom need escaping, and this finds that out as it copies them. */
static __always_inline char *put_string(char *p, bool csv, const char *text, size_t len)
{
	static const bool plain[256] = {
		['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['.' ... ':'] = true, ['_'] = true,
	};
	size_t done = 0;

	if (len > VALUE_BYTES_MAX)
		len = VALUE_BYTES_MAX;
	for (; done < len && plain[(u8)text[done]]; done++)
		p[done] = text[done];
	if (likely(done == len || !text[done]))
		return p + done;
	len = strnlen(text, len);
	/* A JSON key's lead has the opening quote, and the caller adds the other. */
	return csv ? csv_put_string(p, text, len) : json_put_string(p - 1, text, len) - 1;
}

static __always_inline char *put_value(char *p, bool csv, const struct value *value)
{
	switch (value->kind) {
	case VALUE_UNSIGNED:
		return ft_put_dec(p, value->number);
	case VALUE_SIGNED:
		return put_signed(p, (s64)value->number);
	case VALUE_REAL:
		return json_put_real(p, value->real);
	case VALUE_TEXT:
		return put_string(p, csv, (const char *)value->bytes, value->len);
	default:
		return ft_put_raw(p, value->bytes,
				  value->len < VALUE_BYTES_MAX ? value->len : VALUE_BYTES_MAX);
	}
}

static __always_inline const struct ft_name *name_of(const struct ft_field *field, const void *base)
{
	return ft_name_of(field->names, base, ft_field_value(field, base));
}

/* Strings are as the line shows them, but that hex always has its 0x. */
static __always_inline char *put_field(char *p, bool csv, const struct step *step, const void *base)
{
	const struct slot *slot = step->slot;
	const struct ft_field *field = slot->field;
	u64 value;

	if (!ft_field_shown(field, base) || (slot->absence && name_of(field, base)))
		return NULL;
	if (field->show == FT_TEXT)
		return put_string(p, csv, (const char *)ft_field_bytes(field, base), field->size);
	if (field->show == FT_PATH && csv)
		return ft_put_literal(ft_put_array(ft_put_literal(p, "\""), field, base), "\"");
	if (slot->words || ft_field_is_array(field))
		return ft_put_value(p, field, base);
	value = ft_field_value(field, base);
	if (!step->string && field->show != FT_VERSION)
		return ft_put_dec(p, value);
	return ft_put_number(p, field->show == FT_BARE_HEX ? FT_HEX : field->show, value);
}

static __always_inline char *put_name(char *p, const struct ft_field *field, const void *base)
{
	const struct ft_name *name = ft_field_shown(field, base) ? name_of(field, base) : NULL;

	return name ? ft_put_name(p, name) : NULL;
}

static __always_inline char *put_common(char *p, bool csv, enum common_key key,
					const struct item *item, const struct ft_line *line)
{
	struct value value;

	if (key == KEY_EVENT && item->kind == ITEM_EVENT)
		return stpcpy(p, item->event.type->name);
	if (key == KEY_LINK)
		return line->link ? ft_put_name(p, line->link) : NULL;
	if (key == KEY_DEV)
		return line->dev ? put_string(p, csv, line->dev, line->dev_size) : NULL;
	return common_read(key, item, line, &value) ? put_value(p, csv, &value) : NULL;
}

static char *put_foreign(char *p, bool csv, const struct step *step, const struct item *item)
{
	const struct foreign_type *type = item->foreign.type;
	struct value value;
	const char *text;
	size_t len;

	if (step->kind == STEP_FOREIGN)
		return type->read(item, step->index, &value) ? put_value(p, csv, &value) : NULL;
	text = type->text(item, &len);
	return put_string(p, csv, text, len);
}

/* The value alone, or NULL if the item has none. */
static __always_inline char *put_step(char *p, bool csv, const struct step *step,
				      const struct item *item, const struct ft_line *line)
{
	switch (step->kind) {
	case STEP_FIELD:
		return put_field(p, csv, step, line->parts[step->index].base);
	case STEP_NAME:
		return put_name(p, step->slot->field, line->parts[step->index].base);
	case STEP_TIME:
		return time_put(p, item->time);
	case STEP_TIME_NS:
		return put_signed(p, item->time);
	case STEP_COMMON:
		return put_common(p, csv, step->index, item, line);
	case STEP_COUNT:
		return item->loss.count ? ft_put_dec(p, item->loss.count) : NULL;
	case STEP_ERROR:
		if (item->loss.kind != LOSS_INPUT)
			return NULL;
		return put_string(p, csv, item->source->error, strlen(item->source->error));
	default:
		return put_foreign(p, csv, step, item);
	}
}

static __always_inline u32 load_word(const struct step *step, const struct ft_line *line)
{
	const u8 *at = (const u8 *)line->parts[step->index].base + step->offset;

	return step->kind == STEP_BYTE ? *at : step->kind == STEP_HOST16 ? ft_host16(at) : ft_host32(at);
}

static __always_inline char *put_row(struct rows *rows, char *p, bool csv, const struct item *item)
{
	const char *limit = p + FIELDS_ROOM;
	struct ft_line line;

	item_describe(item, &line);
	for (const struct step *step = shape_steps(&rows->shapes, item, &line);; step++) {
		char *start = p + step->lead_len, *end;

		memcpy(p, step->lead, STRIDE);
		if (unlikely(step->lead_len > STRIDE))
			memcpy(p, step->lead, step->lead_len);
		if (step->kind == STEP_END)
			return start;
		if (step->kind <= STEP_HOST32) {
			p = ft_put_dec(start, load_word(step, &line) >> step->shift & step->mask);
			continue;
		}
		end = step->kind == STEP_FOREIGN && p > limit ? NULL :
		      put_step(start, csv, step, item, &line);
		if (csv) {
			p = end ?: start;
		} else if (end) {
			*end = '"';
			p = end + step->string;
		}
	}
}

char *rows_put(struct rows *rows, char *p, const struct item *item)
{
	return rows->shapes.csv ? put_row(rows, p, true, item) : put_row(rows, p, false, item);
}

struct rows *rows_json(struct columns *columns)
{
	struct rows *rows = xcalloc(1, sizeof(*rows));

	rows->shapes.columns = columns;
	rows->shapes.all = TABLE_OF(struct shape);
	return rows;
}

struct rows *rows_csv(struct columns *columns, struct output *out)
{
	struct rows *rows = rows_json(columns);

	rows->shapes.csv = true;
	for (size_t i = 0; i < columns->chosen_count; i++)
		output_printf(out, "%s%c", columns->chosen[i]->key,
			      i + 1 < columns->chosen_count ? ',' : '\n');
	return rows;
}

void rows_free(struct rows *rows)
{
	shapes_free(&rows->shapes);
	free(rows);
}
