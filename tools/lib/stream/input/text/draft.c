// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/text/draft.h"

/* The part of a struct ft_record that holds values: its tail, and then its record. */
#define VALUES_AT	offsetof(struct ft_record, tail)
#define RECORD_AT	offsetof(struct ft_record, detail)

static bool has_key(const struct ft_field *field, struct word key)
{
	return same_word(key, (struct word){ field->name, field->name_len });
}

const struct ft_field *type_field(const struct ft_type *type, struct word key)
{
	const struct ft_field *hidden = NULL;

	for (const struct ft_group *const *group = type->groups; *group; group++) {
		for (const struct ft_field *f = (*group)->fields; f && f < (*group)->fields + (*group)->count; f++) {
			if (has_key(f, key) && f->when != FT_HIDDEN)
				return f;
			if (has_key(f, key))
				hidden = f;
		}
	}
	return hidden;
}

/* The inverse of ft_load(). */
static __always_inline void put_word(u8 *bytes, unsigned int size, enum ft_order order, u64 word)
{
	bool swap = order != FT_HOST && (order == FT_BIG) != FT_BIG_ENDIAN;

	if (size == 1)
		*bytes = word;
	else if (size == 2)
		memcpy(bytes, &(u16){ swap ? __builtin_bswap16(word) : word }, 2);
	else if (size == 4)
		memcpy(bytes, &(u32){ swap ? __builtin_bswap32(word) : word }, 4);
	else
		memcpy(bytes, &(u64){ swap ? __builtin_bswap64(word) : word }, 8);
}

static u64 mask_of(const struct ft_field *field)
{
	return ft_bits(~0ULL, 0, field->width) << field->shift;
}

void field_store(const struct ft_field *field, void *base, u64 value)
{
	u8 *bytes = (u8 *)base + field->offset;
	u64 rest = ft_load(bytes, field->size, field->order) & ~mask_of(field);

	put_word(bytes, field->size, field->order, rest | (value << field->shift & mask_of(field)));
}

/* The place in given that matches @base; NULL if that is outside the record, as an opcode's row is. */
static u8 *given_at(struct draft *draft, const void *base)
{
	size_t offset = (size_t)base - (size_t)draft->record;

	return offset < sizeof(draft->given) ? (u8 *)&draft->given + offset : NULL;
}

static void describe(struct draft *draft)
{
	ft_describe(&draft->record->event, &draft->line);
}

bool draft_begin(struct draft *draft, struct ft_record *record, const struct ft_type *type,
		 struct word dev)
{
	size_t size = RECORD_AT + type->size - VALUES_AT;
	char *name;

	memset((u8 *)record + VALUES_AT, 0, size);
	memset((u8 *)&draft->given + VALUES_AT, 0, size);
	ft_record_set(record, type, FT_DEV_MAX);
	draft->record = record;
	draft->part = 0;
	draft->field = 0;
	draft->strangers = 0;
	describe(draft);
	/* The caller may yet change what the record shows. */
	draft->line.count = 0;
	record->event.tail_len = 0;
	name = (char *)draft->line.dev;
	if (!name || !dev.at)
		return !name && !dev.at;
	if (read_text(dev, name, draft->line.dev_size) < 0)
		return false;
	memset(given_at(draft, name), 0xff, draft->line.dev_size);
	if (name == (char *)record->tail)
		record->event.tail_len = strnlen(name, FT_DEV_MAX - 1) + 1;
	return true;
}

/* Moves on to the field with @key in the present part. */
static __always_inline bool seek_in_part(struct draft *draft, struct word key)
{
	const struct ft_group *group = draft->line.parts[draft->part].group;

	for (; draft->field < group->count; draft->field++)
		if (group->fields[draft->field].when != FT_HIDDEN && has_key(&group->fields[draft->field], key))
			return true;
	return false;
}

/* The same in any part that the record now shows, beginning with the one after the present. */
static bool seek(struct draft *draft, struct word key)
{
	unsigned int first = draft->line.count ? draft->part + 1 : 0;

	describe(draft);
	for (unsigned int i = 0; i < draft->line.count; i++) {
		draft->part = (first + i) % draft->line.count;
		draft->field = 0;
		if (seek_in_part(draft, key))
			return true;
	}
	return false;
}

/* Whether a field before the present one shows a bit, which the line would then have given. */
static bool shown_earlier(const struct draft *draft, const u8 *byte, u8 mask)
{
	for (unsigned int p = 0; p <= draft->part; p++) {
		const struct ft_part *part = &draft->line.parts[p];

		for (unsigned int i = 0; i < (p < draft->part ? part->group->count : draft->field); i++) {
			const struct ft_field *field = &part->group->fields[i];
			size_t at = (size_t)byte - (size_t)ft_field_bytes(field, part->base);
			u8 alone[sizeof(u64)] = {};

			if (at >= field->size || !ft_field_shown(field, part->base))
				continue;
			if (ft_field_is_array(field))
				return true;
			alone[at] = mask;
			if (ft_bits(ft_load(alone, field->size, field->order), field->shift, field->width))
				return true;
		}
	}
	return false;
}

/* Leaves a bit set if that makes the record show @key. */
static bool try_bit(struct draft *draft, unsigned int bit, struct word key)
{
	u8 *byte = (u8 *)draft->record + bit / 8, mask = 1 << bit % 8;

	if ((*given_at(draft, byte) | *byte) & mask)
		return false;
	*byte |= mask;
	if (seek(draft, key) && !shown_earlier(draft, byte, mask))
		return true;
	*byte &= ~mask;
	return false;
}

static bool reveal(struct draft *draft, struct word key)
{
	unsigned int end = 8 * (RECORD_AT + draft->record->event.type->size);

	for (unsigned int i = 0; i < draft->hint_count && i < DRAFT_HINTS; i++)
		if (draft->hints[i] < end && try_bit(draft, draft->hints[i], key))
			return true;
	for (unsigned int bit = 8 * VALUES_AT; bit < end; bit++) {
		if (try_bit(draft, bit, key)) {
			draft->hints[draft->hint_count++ % DRAFT_HINTS] = bit;
			return true;
		}
	}
	return false;
}

static bool give_array(const struct ft_field *field, u8 *base, u8 *given, struct word text)
{
	u8 bytes[U8_MAX];

	if (!given || !read_array(field, text, bytes) ||
	    (given[field->offset] && memcmp(base + field->offset, bytes, field->size) != 0))
		return false;
	memcpy(base + field->offset, bytes, field->size);
	memset(given + field->offset, 0xff, field->size);
	return true;
}

/* Every line comes through here many times, so it is compiled once for each size of field. */
static __always_inline bool give_word(const struct ft_field *field, unsigned int size, u8 *bytes,
				      u8 *given, u64 value)
{
	u64 mask = mask_of(field), word = ft_load(bytes, size, field->order);
	u64 known = ft_load(given, size, field->order);

	if ((word ^ value << field->shift) & mask & known)
		return false;
	put_word(bytes, size, field->order, (word & ~mask) | value << field->shift);
	put_word(given, size, field->order, known | mask);
	return true;
}

static bool give_number(const struct ft_field *field, u8 *base, u8 *given, struct word text)
{
	u64 value;

	if (!read_number(field, text, &value) || value != ft_bits(value, 0, field->width))
		return false;
	if (!given)
		return value == ft_field_value(field, base);
	base += field->offset;
	given += field->offset;
	switch (field->size) {
	case 1:
		return give_word(field, 1, base, given, value);
	case 2:
		return give_word(field, 2, base, given, value);
	case 4:
		return give_word(field, 4, base, given, value);
	default:
		return give_word(field, 8, base, given, value);
	}
}

bool draft_add(struct draft *draft, const struct pair *pair)
{
	const struct ft_field *field;
	const struct ft_part *part;

	if (!(draft->part < draft->line.count && seek_in_part(draft, pair->key)) && !seek(draft, pair->key)) {
		/* Prose after the line, or a later release's field. */
		field = type_field(draft->record->event.type, pair->key);
		if (!field) {
			draft->strangers++;
			return true;
		}
		if (field->when == FT_HIDDEN || !reveal(draft, pair->key))
			return false;
	}
	part = &draft->line.parts[draft->part];
	field = &part->group->fields[draft->field++];
	if (ft_field_is_array(field))
		return give_array(field, (u8 *)part->base, given_at(draft, part->base), pair->value);
	return give_number(field, (u8 *)part->base, given_at(draft, part->base), pair->value);
}

const void *draft_lacks(struct draft *draft)
{
	describe(draft);
	for (const struct ft_part *part = draft->line.parts; part < draft->line.parts + draft->line.count; part++) {
		const u8 *given = given_at(draft, part->base);

		for (unsigned int i = 0; given && i < part->group->count; i++) {
			const struct ft_field *field = &part->group->fields[i];

			if (ft_field_shown(field, part->base) &&
			    (ft_field_is_array(field) ? !given[field->offset] :
			     ft_field_value(field, given) != ft_bits(~0ULL, 0, field->width)))
				return part->base;
		}
	}
	return NULL;
}

bool draft_read(struct draft *draft, struct ft_record *record, const struct ft_type *type,
		const struct body *body)
{
	if (!draft_begin(draft, record, type, body->dev))
		return false;
	for (unsigned int i = 0; i < body->count; i++)
		if (!draft_add(draft, &body->pairs[i]))
			return false;
	return !draft_lacks(draft);
}
