// SPDX-License-Identifier: GPL-2.0
/*
 * The writer checks for no room, so this shows that it needs none: from the
 * tables, that all of a type's groups at their widest fit a line; and from
 * records of every shape, that a line holds only those groups, and no key twice.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tools/lib/record/binding.h"

#define ESCAPED		4	/* \xNN */
#define SLACK		sizeof(struct ft_name)
#define RANDOM_RECORDS	2000

static size_t widest_number(const struct ft_field *f)
{
	char text[32];

	return ft_put_number(text, f->show, ~0ULL >> (64 - f->width)) - text;
}

static size_t widest_names(const struct ft_names *names)
{
	size_t widest = 0, all = 0;

	for (unsigned int i = 0; i < names->count; i++) {
		all += names->rows[i].len + 1;
		if (names->rows[i].len + 1U > widest)
			widest = names->rows[i].len + 1;
	}
	return names->style == FT_NAME_FLAGS ? all + strlen("0xffffffff") : widest;
}

static size_t widest_value(const struct ft_field *f)
{
	if (f->show == FT_GID)
		return 8 * strlen("ffff:");
	/* Neither text, hex nor a path takes more for a byte. */
	if (ft_field_is_array(f))
		return (size_t)f->size * (f->show == FT_RAW ? 2 : ESCAPED);
	return widest_number(f) + (f->names ? widest_names(f->names) : 0);
}

static size_t widest_group(const struct ft_group *group)
{
	size_t len = group->label ? 1 + strlen(group->label) : 0;

	for (unsigned int i = 0; i < group->count; i++)
		if (group->fields[i].when != FT_HIDDEN)
			len += strlen(" :") + group->fields[i].name_len +
			       widest_value(&group->fields[i]);
	return len;
}

static size_t widest_line(const struct ft_type *type)
{
	size_t len = strlen("[] ()") + (size_t)FT_DEV_MAX * ESCAPED + widest_names(&ft_link_names);

	for (const struct ft_group *const *group = type->groups; *group; group++)
		len += widest_group(*group);
	return len;
}

static bool declared(const struct ft_type *type, const struct ft_group *wanted)
{
	for (const struct ft_group *const *group = type->groups; *group; group++)
		if (*group == wanted)
			return true;
	return false;
}

static bool repeats_a_key(const struct ft_line *line)
{
	const char *keys[FT_LINE_MAX / 2];
	size_t count = 0;

	for (const struct ft_part *part = line->parts; part < line->parts + line->count; part++) {
		for (unsigned int i = 0; i < part->group->count; i++) {
			const struct ft_field *f = &part->group->fields[i];

			if (f->when == FT_HIDDEN)
				continue;
			for (size_t k = 0; k < count; k++)
				if (*keys[k] == *f->name && !strcmp(keys[k], f->name))
					return true;
			keys[count++] = f->name;
		}
	}
	return false;
}

static bool line_is_sound(const struct ft_event *event, size_t widest)
{
	char text[4 * FT_LINE_MAX];
	struct ft_line line;
	char *end = ft_render(text, event);
	bool sound = (size_t)(end - text) <= widest;

	ft_describe(event, &line);
	sound = sound && line.count < FT_PARTS_MAX && !repeats_a_key(&line);
	for (unsigned int i = 0; sound && i < line.count; i++)
		sound = declared(event->type, line.parts[i].group);
	if (!sound)
		printf("# %.*s\n", (int)(end - text), text);
	return sound;
}

/* Every opcode, on every link, with every next header and kind of AETH. */
static bool packets_are_sound(struct ft_record *record, size_t widest)
{
	for (unsigned int shape = 0; shape < 256 * 8 * 4 * 8; shape++) {
		unsigned int next = shape >> 11 & 3;

		memset(&record->detail, 0xff, record->event.type->size);
		memset(record->tail, (int)(shape >> 13 << 5 | 0x1f), sizeof(record->tail));
		record->packet.op = shape;
		record->packet.link = shape >> 8 & 7;
		record->packet.defect = FT_TRUNCATED_EXT;
		if (record->event.type->kind == FT_KIND_IB)
			record->ib.lrh = 0xfffc | next;
		else if (record->event.type->kind == FT_KIND_16B)
			record->bypass.l4 = FT_L4_MGMT + next;
		else
			record->roce.ipver = 2 * next;
		if (!line_is_sound(&record->event, widest))
			return false;
	}
	return true;
}

/* Mostly bytes that mean something: zero, small, or all ones. */
static void scramble(void *bytes, size_t len)
{
	static const u8 masks[] = { 0, 0x03, 0x0f, 0xff };

	for (u8 *byte = bytes; len--; byte++)
		*byte = random() % 5 ? random() & masks[random() % 4] : 0xff;
}

static bool type_is_sound(const struct ft_type *type, size_t widest)
{
	struct ft_record record;

	for (int i = 0; i < RANDOM_RECORDS; i++) {
		scramble(&record.detail, type->size);
		scramble(record.tail, sizeof(record.tail));
		ft_record_set(&record, type, random() % (sizeof(record.tail) + 1));
		if (!line_is_sound(&record.event, widest))
			return false;
	}
	ft_record_set(&record, type, sizeof(record.tail));
	return type->kind > FT_KIND_ROCE || packets_are_sound(&record, widest);
}

static void check_types(const char *whose, const struct ft_type *const *types)
{
	size_t most = 0;
	bool sound = *types;

	for (; *types; types++) {
		size_t widest = widest_line(*types);

		most = widest > most ? widest : most;
		if (!type_is_sound(*types, widest)) {
			printf("# in %s\n", (*types)->name);
			sound = false;
		}
	}
	printf("%sok - %s lines take at most %zu of %d bytes\n",
	       most + SLACK < FT_LINE_MAX ? "" : "not ", whose, most, FT_LINE_MAX);
	printf("%sok - %s lines hold only their type's keys, each once\n", sound ? "" : "not ", whose);
}

int main(void)
{
	check_types("our", ft_types);
	check_types("markers'", ft_user_types);
	check_types("repaired stock", ft_stock_types);
	return 0;
}
