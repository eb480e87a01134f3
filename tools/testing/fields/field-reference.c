// SPDX-License-Identifier: GPL-2.0
/* Prints Documentation/fields.rst from the field tables. */
#include <ctype.h>
#include <stdio.h>

#include "tools/lib/record/record.h"

enum { KEY_WIDTH = 44, FORM_WIDTH = 20, FILTER_WIDTH = 16 };

static const char introduction[] =
	".. Generated: make test-tools && build/field-reference >Documentation/fields.rst\n\n"
	"Field reference\n"
	"===============\n\n"
	"Every key that an event's line can hold. The ``fieldtrace`` command filters on\n"
	"all of them. The **Kernel filter** column says what an ftrace filter\n"
	"(``trace-cmd record -f``) can use:\n\n"
	"yes\n"
	"  The key is a field of the record. Compare it with a number, not with a\n"
	"  value's name. Hist triggers take it too.\n"
	"an expression\n"
	"  The key is one bit of a field. The expression is true when the bit is set.\n"
	"no\n"
	"  The key is packed, is an array, or lies in the record's raw tail.\n\n"
	"A key whose form says *if set* is left off the line while it is zero. A field\n"
	"of a header that the packet lacks is zero in the record.\n";

/* The tables of value names that were referred to, in that order. */
static struct {
	const struct ft_names *names;
	const struct ft_field *field;
	const struct ft_type *type;
} used[128];
static size_t used_count;

/* The types now being printed are not the kernel's. */
static bool from_user;

static void heading(const char *text, char line)
{
	printf("\n%s\n", text);
	for (size_t i = strlen(text); i; i--)
		putchar(line);
	putchar('\n');
}

/* The length of a key less the number that ends it. */
static int stem(const char *key)
{
	int len = (int)strlen(key);

	while (isdigit((unsigned char)key[len - 1]))
		len--;
	return len;
}

static void print_names_title(size_t i)
{
	printf("%.*s in %s", stem(used[i].field->name), used[i].field->name, used[i].type->name);
}

static void print_names_link(const struct ft_type *type, const struct ft_field *f)
{
	size_t i = 0;

	while (i < used_count && used[i].names->rows != f->names->rows)
		i++;
	if (i == used_count) {
		assert(used_count < ARRAY_SIZE(used));
		used[used_count++] = (typeof(*used)){ f->names, f, type };
	}
	putchar('`');
	print_names_title(i);
	printf("`_");
}

static const char *form(const struct ft_field *f)
{
	static const char *const forms[] = {
		[FT_DEC] = "decimal", [FT_BARE_HEX] = "hex with no 0x", [FT_VERSION] = "version",
		[FT_IPV4] = "IPv4 address", [FT_TEXT] = "text", [FT_GID] = "GID or IPv6",
		[FT_RAW] = "bytes in hex", [FT_PATH] = "directed route", [FT_MAC] = "MAC address",
	};

	return forms[f->show] ?: "hex";
}

/* Returns how much it printed. */
static int print_filter(const struct ft_type *type, const struct ft_field *f)
{
	if (from_user)
		return printf("no");
	for (const struct ft_member *m = type->members; m->name; m++)
		if (!strcmp(m->name, f->name) && (!ft_field_is_array(f) || f->show == FT_TEXT))
			return printf("yes%s", f->show == FT_IPV4 ? ", as a number" :
					       f->show == FT_VERSION ? ", times 100" : "");
	for (const struct ft_member *m = type->members; m->name; m++)
		if (f->width == 1 && f->order == FT_HOST && f->offset == m->offset)
			return printf("``%s & %#x``", m->name, 1U << f->shift);
	return printf("no");
}

static void next_column(int width, int printed)
{
	assert(printed <= width);
	printf("%*s", width + 1 - printed, "");
}

static void print_rule(void)
{
	static const char rule[] = "==================================================";

	printf("%.*s %.*s %.*s =====\n", KEY_WIDTH, rule, FORM_WIDTH, rule, FILTER_WIDTH, rule);
}

/* The last of a run such as Counter0 to Counter14, or @f itself. */
static const struct ft_field *end_of_run(const struct ft_field *f, const struct ft_field *end)
{
	const struct ft_field *last = f;
	int len = stem(f->name);

	if (strcmp(f->name + len, "0"))
		return f;
	while (last + 1 < end && stem(last[1].name) == len && !strncmp(last[1].name, f->name, len))
		last++;
	return last > f + 1 ? last : f;
}

static bool printed_before(const struct ft_group *const *groups, const struct ft_group *group,
			   const struct ft_field *f)
{
	for (; *groups != group; groups++) {
		const struct ft_field *other = (*groups)->fields;

		for (unsigned int i = 0; i < (*groups)->count; i++, other++)
			if (!strcmp(other->name, f->name) && other->when != FT_HIDDEN &&
			    !strcmp(form(other), form(f)) && !group->label && !(*groups)->label)
				return true;
	}
	return false;
}

static void print_group(const struct ft_type *type, const struct ft_group *group)
{
	const struct ft_field *end = group->fields + group->count;

	for (const struct ft_field *f = group->fields; f < end; f++) {
		const struct ft_field *last = end_of_run(f, end);
		int len;

		if (f->when == FT_HIDDEN || printed_before(type->groups, group, f))
			continue;
		len = printf("``%s``", f->name);
		if (last != f)
			len += printf(" to ``%s``", last->name + stem(last->name));
		if (group->label)
			len += printf(" after ``%s``", group->label);
		next_column(KEY_WIDTH, len);
		next_column(FORM_WIDTH, printf("%s%s", form(f), f->when == FT_IF_SET ? ", if set" : ""));
		len = print_filter(type, f);
		if (f->names) {
			next_column(FILTER_WIDTH, len);
			print_names_link(type, f);
		}
		putchar('\n');
		f = last;
	}
}

static bool is_a_key(const struct ft_type *type, const char *name)
{
	for (const struct ft_group *const *group = type->groups; *group; group++)
		for (unsigned int i = 0; i < (*group)->count; i++)
			if ((*group)->fields[i].when != FT_HIDDEN &&
			    !strcmp((*group)->fields[i].name, name))
				return true;
	return false;
}

static void print_other_members(const struct ft_type *type)
{
	const char *before = "\nThe kernel can also filter on ";

	for (const struct ft_member *m = type->members; m->name; m++) {
		if (!is_a_key(type, m->name)) {
			printf("%s``%s``", before, m->name);
			before = ", ";
		}
	}
	if (type->tail && !strcmp(type->tail, "dev")) {
		printf("%s``dev``", before);
		before = ", ";
	}
	if (*before == ',')
		puts(".");
}

/* Returns the last of the events that share these keys. */
static const struct ft_type *const *print_events(const struct ft_type *const *types)
{
	const struct ft_type *type = *types;
	bool pair = types[1] && types[1]->members == type->members;
	char title[128];

	snprintf(title, sizeof(title), "%s%s%s", type->name, pair ? ", " : "",
		 pair ? types[1]->name : "");
	heading(title, '~');
	putchar('\n');
	print_rule();
	printf("%-*s %-*s %-*s Names\n", KEY_WIDTH, "Key", FORM_WIDTH, "Form", FILTER_WIDTH,
	       "Kernel filter");
	print_rule();
	for (const struct ft_group *const *group = type->groups; *group; group++)
		print_group(type, *group);
	print_rule();
	if (!from_user)
		print_other_members(type);
	return types + pair;
}

static void print_scope(const struct ft_names *names, const struct ft_name *row)
{
	const struct ft_name *class = ft_name_of(&ft_mad_class_names, NULL, row->value >> 16 & 0xff);

	if (row->value >> 16)
		printf(" (%s)", names == &ft_op_names ? "Omni-Path" : class->text);
}

static void print_names(const struct ft_names *names, const struct ft_field *f)
{
	for (const struct ft_name *row = names->rows; row < names->rows + names->count; row++) {
		u32 mask = names->scope ? 0xffff : ~0U;

		if (!row->len)
			continue;
		if (f->show == FT_DEC || f->show > FT_HEX16)
			printf("  %-10u %s", row->value & mask, row->text);
		else
			printf("  0x%.*x%*s %s", f->show, row->value & mask, 8 - f->show, "", row->text);
		if (row->any & mask)
			printf(", with any bits of %#x", row->any & mask);
		if (names->scope)
			print_scope(names, row);
		putchar('\n');
	}
}

int main(void)
{
	const char *system = "";

	/* In two pieces, or licence checkers take it for a second tag of this file. */
	printf(".. SPDX-%s: GPL-2.0\n%s", "License-Identifier", introduction);
	for (const struct ft_type *const *type = ft_types; *type; type++) {
		if (strcmp((*type)->system, system))
			heading((*type)->system, '-');
		system = (*type)->system;
		type = print_events(type);
	}

	heading("From user space", '-');
	puts("\n``fieldtrace record`` writes these through ``trace_marker_raw``. The kernel does not\n"
	     "see their fields, so it cannot filter on any.");
	from_user = true;
	for (const struct ft_type *const *type = ft_user_types; *type; type++)
		type = print_events(type);

	heading("Value names", '-');
	puts("\nA value with no name prints as a number. ``link`` is a packet's tag::\n");
	print_names(&ft_link_names, &(struct ft_field){ .show = FT_DEC });
	for (size_t i = 0; i < used_count; i++) {
		printf("\n.. _");
		print_names_title(i);
		printf(":\n\n");
		print_names_title(i);
		printf("%s::\n\n", used[i].names->style == FT_NAME_FLAGS ? ", as flags" : "");
		print_names(used[i].names, used[i].field);
	}
	return ferror(stdout);
}
