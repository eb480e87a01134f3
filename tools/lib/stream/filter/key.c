// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/filter/lookup.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

struct foreign_site {
	const void *key;	/* a foreign type */
	unsigned int field;	/* past the last if the type lacks it */
};

/* ftrace takes these too, where an event has no field of the name. */
static const struct {
	const char *name;
	enum common_key key;
} aliases[] = { { "cpu", KEY_CPU }, { "CPU", KEY_CPU }, { "comm", KEY_COMM }, { "COMM", KEY_COMM } };

const struct verdict_key verdict_keys[] = {
	{ "resent", VERDICT_RESENT, false },
	{ "duplicate", VERDICT_DUPLICATE, false },
	{ "lost_packet", VERDICT_LOST, false },
	{ "copy", VERDICT_COPY, false },
	{ "latency", VERDICT_LATENCY, true },
	{ "rtt", VERDICT_ROUND_TRIP, true },
	{}
};

/* The link as a field, so that it takes the same names and numbers as in the kernel. */
static const struct ft_field link_field = {
	.name = "link", .names = &ft_link_names, .size = sizeof(u32), .width = 32,
};

static void add_site(struct key *key, const struct ft_group *group, const struct ft_field *field)
{
	for (size_t i = 0; i < key->count; i++)
		if (key->sites[i].field == field)
			return;
	key->sites = xgrow(key->sites, key->count, sizeof(*key->sites));
	key->sites[key->count++] = (struct site){ group, field };
}

static bool find_sites(struct key *key)
{
	const struct ft_type *type;

	if (key->common == KEY_LINK)
		add_site(key, NULL, &link_field);
	for (unsigned int i = 0; (type = known_type(i)); i++)
		for (struct field_walk walk = { .type = type }; field_walk_next(&walk);)
			if (*walk.field->name == *key->name && !strcmp(walk.field->name, key->name) &&
			    (walk.field->names || !key->by_name))
				add_site(key, walk.group, walk.field);
	/* Packets come first among the types, and leave these two off the line at their usual value. */
	if (!strcmp(key->name, "port") || !strcmp(key->name, "defect"))
		key->implied = key->sites;
	return key->count;
}

static enum common_key find_common(const char *name)
{
	enum common_key key = 0;

	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (!strcmp(name, aliases[i].name))
			return aliases[i].key;
	while (key < COMMON_KEYS && strcmp(name, common_keys[key].name) != 0)
		key++;
	return key;
}

static const struct verdict_key *find_verdict(const char *name)
{
	for (const struct verdict_key *each = verdict_keys; each->name; each++)
		if (!strcmp(name, each->name))
			return each;
	return NULL;
}

static bool read_verdict(const struct verdict_key *key, const struct item *item, struct value *value)
{
	bool holds = item->verdicts & key->verdict;

	if (key->is_time)
		return holds && value_number(value, VALUE_SIGNED, item->took);
	return value_number(value, VALUE_UNSIGNED, holds);
}

static unsigned int foreign_index(const struct foreign_type *type, const char *name)
{
	unsigned int i = 0;

	while (i < type->count && strcmp(type->fields[i].name, name) != 0)
		i++;
	return i;
}

static bool find_foreign(const char *name, struct foreign_types *known)
{
	const struct foreign_type *type;

	for (unsigned int i = 0; (type = foreign_type_at(known, i)); i++)
		if (foreign_index(type, name) < type->count)
			return true;
	return false;
}

/* One of our own keys, if any is near, is likelier meant than one of the kernel's thousands. */
static char *unknown_key(const char *name, struct foreign_types *known)
{
	struct suggestion suggestion = { .word = name };
	const struct foreign_type *foreign;
	const struct ft_type *type;

	for (unsigned int i = 0; (type = known_type(i)); i++)
		for (struct field_walk walk = { .type = type }; field_walk_next(&walk);)
			suggestion_offer(&suggestion, walk.field->name);
	for (enum common_key i = 0; i < COMMON_KEYS; i++)
		suggestion_offer(&suggestion, common_keys[i].name);
	for (const struct verdict_key *each = verdict_keys; each->name; each++)
		suggestion_offer(&suggestion, each->name);
	if (suggestion.best)
		known = NULL;
	for (unsigned int i = 0; (foreign = foreign_type_at(known, i)); i++)
		for (unsigned int n = 0; n < foreign->count; n++)
			suggestion_offer(&suggestion, foreign->fields[n].name);
	return suggestion_message(&suggestion, "no event has the key");
}

struct key *key_open(const char *name, struct foreign_types *known, char **error)
{
	struct key *key = xcalloc(1, sizeof(*key));
	size_t len = strlen(name), suffix = strlen(NAME_SUFFIX);

	key->name = xstrndup(name, len);
	key->foreign = TABLE_OF(struct foreign_site);
	key->common = find_common(name);
	key->verdict = find_verdict(name);
	if (find_sites(key) || key->common != COMMON_KEYS || key->verdict || find_foreign(name, known))
		return key;
	if (len > suffix && !strcmp(name + len - suffix, NAME_SUFFIX)) {
		key->name[len - suffix] = '\0';
		key->by_name = true;
		if (find_sites(key))
			return key;
	}
	*error = unknown_key(name, known);
	key_close(key);
	return NULL;
}

void key_close(struct key *key)
{
	if (!key)
		return;
	table_free(&key->foreign);
	free(key->sites);
	free(key->text);
	free(key->name);
	free(key);
}

const struct site *key_site(const struct key *key, const struct item *item,
			    const struct ft_line *line, const void **base)
{
	if (key->common == KEY_LINK && line->link) {
		*base = &line->link->value;
		return key->sites;
	}
	for (const struct ft_part *part = line->parts; part < line->parts + line->count; part++) {
		for (size_t i = 0; i < key->count; i++) {
			if (key->sites[i].group == part->group) {
				*base = part->base;
				return &key->sites[i];
			}
		}
	}
	if (!key->implied || !item_is_packet(item))
		return NULL;
	*base = item->event.rec;
	return key->implied;
}

bool key_other(struct key *key, const struct item *item, const struct ft_line *line,
	       struct value *value)
{
	if (item->kind == ITEM_FOREIGN) {
		const struct foreign_type *type = item->foreign.type;
		bool added;
		struct foreign_site *site = table_get(&key->foreign, &type, &added);

		if (added)
			site->field = foreign_index(type, key->name);
		if (site->field < type->count)
			return type->read(item, site->field, value);
	}
	if (key->verdict)
		return read_verdict(key->verdict, item, value);
	if (key->common != KEY_TEXT)
		return common_read(key->common, item, line, value);
	if (!key->text)
		key->text = xcalloc(ITEM_LINE_MAX, 1);
	return value_bytes(value, VALUE_TEXT, key->text, item_put_text(key->text, item) - key->text);
}

bool key_read(struct key *key, const struct item *item, struct value *value)
{
	const struct ft_field *field;
	const struct site *site;
	struct ft_line line;
	const void *base;
	const u8 *bytes;

	item_describe(item, &line);
	site = key_site(key, item, &line, &base);
	if (!site)
		return key_other(key, item, &line, value);
	field = site->field;
	bytes = ft_field_bytes(field, base);
	if (field->show == FT_TEXT)
		return value_bytes(value, VALUE_TEXT, bytes, strnlen((const char *)bytes, field->size));
	if (ft_field_is_array(field))
		return value_bytes(value, VALUE_BYTES, bytes, field->size);
	if (field->show != FT_IPV4)
		return value_number(value, VALUE_UNSIGNED, ft_field_value(field, base));
	ft_gid_from_ipv4(key->gid, (const u8 *)&(u32){ htobe32(ft_field_value(field, base)) });
	return value_bytes(value, VALUE_BYTES, key->gid, sizeof(key->gid));
}
