// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/record/marker.h"
#include "tools/lib/record/stock.h"
#include "tools/lib/stream/input/text/stored.h"

static bool store_number(const struct ft_member *member, struct ft_record *record, u64 value)
{
	const struct ft_field field = {
		.offset = member->offset, .size = member->size, .width = 8 * member->size,
	};

	field_store(&field, &record->detail, value);
	return value == ft_bits(value, 0, field.width);
}

/* A print format has numbers for most names, and hundredths for a version. */
static bool read_stored_number(const struct ft_field *field, struct word text, u64 *value)
{
	static const struct ft_field link = { .names = &ft_link_names };

	if (field && field->show == FT_VERSION)
		return read_decimal(text, value);
	if (field && field->names && read_number(field, text, value))
		return true;
	if (field && field->show != FT_DEC)
		return read_number(&(struct ft_field){ .show = field->show }, text, value);
	return read_integer(text, value) || read_number(&link, text, value);
}

static bool read_member(struct ft_record *record, const struct ft_member *member,
			const struct pair *pair, const struct pair *next)
{
	const struct ft_field *field = type_field(record->event.type, pair->key);
	struct word text = pair->value;
	u64 value;

	if (!member->array) {
		if (field && ft_field_is_array(field))
			return false;
		return read_stored_number(field, text, &value) && store_number(member, record, value);
	}
	if (!field || !ft_field_is_array(field) || field->size != member->size)
		return false;
	/* Here a space in a task's name is not escaped. */
	if (field->show == FT_TEXT && next)
		for (text = word_between(text.at, next->key.at); text.len && is_space(text.at[text.len - 1]);)
			text.len--;
	return read_array(field, text, (u8 *)&record->detail + member->offset);
}

static bool read_packet_tail(struct ft_record *record, struct word text)
{
	int len = read_bytes(text, record->tail, sizeof(record->tail));
	struct ft_packet_view view;

	if (len < 0)
		return false;
	record->event.tail_len = len;
	if (record->packet.defect)
		return true;
	/* With room to spare, the view says what the tail should hold. */
	ft_packet_view(&(struct ft_event){ record->event.type, &record->packet, record->tail,
					   sizeof(record->tail) }, &view);
	return len >= (view.addresses ? FT_ADDRESS_BYTES : 0) + (view.bth ? view.opcode->hlen : 0) +
		      (view.mgmt ? FT_MGMT_BYTES : 0);
}

static bool is_dev(const struct ft_member *member)
{
	return member->array && !strcmp(member->name, "dev");
}

/* An earlier release lacks some members. Its line is whole if no line would show those as zero. */
static bool may_lack(const struct ft_type *type, const struct ft_member *member)
{
	const struct ft_field *field = type_field(type, (struct word){ member->name, strlen(member->name) });

	return type->kind <= FT_KIND_ROCE || (field && field->when == FT_IF_SET);
}

static bool has_members(const struct ft_type *type, const struct body *body, bool older)
{
	unsigned int count = 0;

	for (const struct ft_member *member = type->members; member->name; member++) {
		if (count < body->count && word_is(body->pairs[count].key, member->name))
			count++;
		else if (!is_dev(member) && !(older && may_lack(type, member)))
			return false;
	}
	return count + (type->kind <= FT_KIND_ROCE) == body->count;
}

bool stored_read(struct ft_record *record, const struct ft_type *type, const struct body *body, bool older)
{
	const struct pair *pair = body->pairs, *end = pair + body->count;
	int len;

	if (body->link.at || !type->members->name || !has_members(type, body, older))
		return false;
	memset(&record->detail, 0, type->size);
	ft_record_set(record, type, 0);
	for (const struct ft_member *member = type->members; member->name; member++) {
		if (is_dev(member)) {
			if (!body->dev.at ||
			    read_text(body->dev, (char *)&record->detail + member->offset, member->size) < 0)
				return false;
		} else if (pair < end && word_is(pair->key, member->name)) {
			if (!read_member(record, member, pair, pair + 1 < end ? pair + 1 : NULL))
				return false;
			pair++;
		}
	}
	if (type->kind <= FT_KIND_ROCE)
		return pair < end && word_is(pair->key, type->tail) && read_packet_tail(record, pair->value);
	if (!type->tail)
		return true;
	len = body->dev.at ? read_text(body->dev, (char *)record->tail, FT_DEV_MAX - 1) : -1;
	record->event.tail_len = len + 1;
	return len >= 0;
}

bool stored_read_hfi1(struct ft_record *record, const struct ft_type *type, const struct body *body)
{
	const struct ft_layout *layout = &ft_hfi1_layout;
	const struct pair *tail = body_find(body, (struct word){ layout->tail, strlen(layout->tail) });
	u8 bytes[U8_MAX + 1];
	u64 value;
	int len = 0;

	/* It is the last field, so a line that has it was not cut before. */
	if (!tail)
		return false;
	memset(&record->detail, 0, layout->size);
	for (const struct ft_member *member = layout->members; member->name; member++) {
		const struct pair *pair = body_find(body, (struct word){ member->name, strlen(member->name) });

		if (pair && (member->array ?
			     read_text(pair->value, (char *)&record->detail + member->offset, member->size) < 0 :
			     !read_integer(pair->value, &value) || !store_number(member, record, value)))
			return false;
	}
	/* Bytes that begin with a NUL are printed as an empty string, and so are not known. */
	if (tail->value.len >= strlen("ARRAY[") && !strncmp(tail->value.at, "ARRAY[", strlen("ARRAY["))) {
		const char *end = tail->value.at + tail->value.len - 1;

		len = *end == ']' ? read_bytes(word_between(tail->value.at + strlen("ARRAY["), end), bytes,
					       sizeof(bytes)) : -1;
	}
	if (len < 0)
		return false;
	ft_record_set(record, type, (size_t)len < sizeof(record->tail) ? (size_t)len : sizeof(record->tail));
	memcpy(record->tail, bytes, record->event.tail_len);
	layout->finish(record);
	return true;
}

bool stored_read_marker(struct ft_record *record, const char *text)
{
	/* The kernel pads a marker to a whole word. */
	u8 marker[FT_MARKER_MAX + 8];
	const char *buf = strstr(text, " buf:");
	u64 id;
	int len;

	if (!buf || buf < text + 2 || strncmp(text, "# ", 2) != 0 ||
	    !read_hex(word_between(text + 2, buf), &id))
		return false;
	/* The first four bytes are printed as a number, in the byte order of a machine that we do not know. */
	for (int i = 0; i < 4; i++)
		marker[i] = id >> 8 * ((id & 0xff) == 'F' ? i : 3 - i);
	buf += strlen(" buf:");
	len = read_bytes((struct word){ buf, strlen(buf) }, marker + 4, sizeof(marker) - 4);
	return len >= 0 && ft_marker_unpack(marker, 4 + len, record);
}
