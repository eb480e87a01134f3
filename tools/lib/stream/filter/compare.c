// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "tools/lib/stream/filter/compare.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

/* What the operand means for one field. A key's fields differ: src is IPv4 or IPv6. */
struct test {
	enum { TEST_UNLIKE, TEST_NUMBER, TEST_NAME, TEST_ADDRESS, TEST_SHOWN } kind;
	u64 number;
	u64 mask;
	const struct ft_name *name;
};

static bool is_equality(enum op op)
{
	return op == OP_EQ || op == OP_NE;
}

static const struct ft_name *find_name(const struct ft_names *names, const char *text, size_t len)
{
	for (const struct ft_name *row = names->rows; row < names->rows + names->count; row++)
		if (len && row->len == len && !strncasecmp(row->text, text, len))
			return row;
	return NULL;
}

static struct test number_test(u64 number)
{
	return (struct test){ .kind = TEST_NUMBER, .number = number, .mask = ~0ULL };
}

static struct test flags_test(const struct ft_names *names, const char *text)
{
	u64 flags = 0;

	for (size_t len;; text += len + 1) {
		const struct ft_name *row;
		char *end = NULL;

		len = strcspn(text, "|");
		row = find_name(names, text, len);
		/* A line shows the bits that have no name as a number. */
		flags |= row ? row->value : strtoull(text, &end, 0);
		if (!row && (!isdigit((u8)*text) || end != text + len))
			return (struct test){};
		if (!text[len])
			return number_test(flags);
	}
}

/* A name can stand for several numbers, or hold only in one MAD class, so equality goes by name. */
static struct test name_test(const struct comparison *c, const struct ft_names *names)
{
	const char *text = c->operand.text;
	const struct ft_name *row;

	if (names->style == FT_NAME_FLAGS)
		return flags_test(names, text);
	row = find_name(names, text, strlen(text));
	if (!row)
		return (struct test){};
	if (is_equality(c->op))
		return (struct test){ .kind = TEST_NAME, .name = row };
	return number_test(names->scope ? row->value & 0xffff : row->value);
}

static struct test ipv4_test(const struct operand *operand)
{
	u64 mask;

	if (operand->prefix < 96 || !ft_gid_is_ipv4(operand->gid))
		return (struct test){};
	mask = ~0ULL << (128 - operand->prefix);
	return (struct test){ .kind = TEST_NUMBER, .number = ft_be32(operand->gid + 12) & mask,
			      .mask = mask };
}

static struct test plain_test(const struct operand *operand, const struct ft_field *field)
{
	if (field->show == FT_BARE_HEX)
		return operand->is_hex ? number_test(operand->hex) : (struct test){};
	if (field->show == FT_IPV4 && operand->is_address)
		return ipv4_test(operand);
	/* 12.55 as it is shown, or 1255 as the kernel has it. */
	if (field->show == FT_VERSION && operand->is_real && operand->real >= 0 && operand->real < 100)
		return number_test((u64)(operand->real * 100 + 0.5));
	if (operand->is_number && !operand->is_negative)
		return number_test(operand->number);
	return (struct test){};
}

static struct test test_for(const struct comparison *c, const struct ft_field *field)
{
	const struct operand *operand = &c->operand;
	struct test named, plain;

	if (c->op == OP_GLOB)
		return (struct test){ .kind = TEST_SHOWN };
	if (ft_field_is_array(field) && !is_equality(c->op))
		return (struct test){};
	if (field->show == FT_GID)
		return (struct test){ .kind = operand->is_address ? TEST_ADDRESS : TEST_UNLIKE };
	if (ft_field_is_array(field))
		return (struct test){ .kind = TEST_SHOWN };

	plain = plain_test(operand, field);
	named = field->names ? name_test(c, field->names) : (struct test){};
	/* An MTU's name is a number too, though not one that the field can hold. */
	if (named.kind && (!plain.kind || operand->quoted || c->key->by_name ||
			   plain.number != ft_bits(plain.number, 0, field->width)))
		return named;
	return plain;
}

static bool kind_takes(const struct comparison *c, enum value_kind kind)
{
	if (kind == VALUE_TEXT || kind == VALUE_BYTES)
		return is_equality(c->op) || c->op == OP_GLOB;
	return c->op != OP_GLOB && (c->operand.is_number || (kind == VALUE_REAL && c->operand.is_real));
}

static bool foreign_takes(const struct comparison *c, struct foreign_types *known)
{
	const struct foreign_type *type;

	for (unsigned int i = 0; (type = foreign_type_at(known, i)); i++)
		for (unsigned int n = 0; n < type->count; n++)
			if (!strcmp(type->fields[n].name, c->key->name) &&
			    kind_takes(c, type->fields[n].kind))
				return true;
	return false;
}

static char *misfit(const struct comparison *c)
{
	struct suggestion suggestion = { .word = c->operand.text };
	const struct key *key = c->key;
	char *problem, *message;

	for (size_t i = 0; i < key->count; i++) {
		const struct ft_names *names = key->sites[i].field->names;

		for (unsigned int n = 0; names && n < names->count; n++)
			if (names->rows[n].len)
				suggestion_offer(&suggestion, names->rows[n].text);
	}
	problem = xasprintf(is_equality(c->op) ? "'%s' cannot have the value" :
						 "'%s' cannot be compared in that way with", key->name);
	message = suggestion_message(&suggestion, problem);
	free(problem);
	return message;
}

static char *prepare_time(struct operand *operand)
{
	s64 time;
	const char *problem = time_parse(operand->text, &time);

	if (problem)
		return xasprintf("time '%s': %s", operand->text, problem);
	operand->is_number = true;
	operand->is_negative = time < 0;
	operand->number = time;
	return NULL;
}

char *comparison_prepare(struct comparison *c, struct foreign_types *known)
{
	const struct key *key = c->key;
	char *error = key->common == KEY_TIME ? prepare_time(&c->operand) : NULL;
	bool fits = key->common != COMMON_KEYS && !key->count &&
		    kind_takes(c, common_keys[key->common].kind);

	c->tests = xcalloc(key->count, sizeof(*c->tests));
	for (size_t i = 0; i < key->count; i++) {
		c->tests[i] = test_for(c, key->sites[i].field);
		fits |= c->tests[i].kind != TEST_UNLIKE;
	}
	if (error || fits)
		return error;
	/* A bare word after one of our keys is a misspelt name, whatever else has such a key. */
	if ((!key->count || c->operand.quoted || c->operand.is_number) && foreign_takes(c, known))
		return NULL;
	return misfit(c);
}

void comparison_release(struct comparison *c)
{
	key_close(c->key);
	free(c->operand.text);
	free(c->tests);
	free(c->scratch);
}

/* @order is the sign of the item's value less the operand. */
static bool in_order(enum op op, int order)
{
	switch (op) {
	case OP_EQ:
		return !order;
	case OP_NE:
		return order;
	case OP_LT:
		return order < 0;
	case OP_LE:
		return order <= 0;
	case OP_GT:
		return order > 0;
	case OP_GE:
		return order >= 0;
	default:
		return false;
	}
}

static bool numbers_hold(enum op op, u64 value, u64 operand)
{
	return op == OP_BITS ? value & operand : in_order(op, (value > operand) - (value < operand));
}

static char *scratch(struct comparison *c)
{
	if (!c->scratch)
		c->scratch = xcalloc(ITEM_LINE_MAX, 1);
	return c->scratch;
}

/* Of the text in scratch, which stops at @end. ftrace lets a leading ! turn a pattern round. */
static bool text_holds(const struct comparison *c, char *end)
{
	const char *text = c->operand.text;

	*end = '\0';
	if (c->op == OP_GLOB)
		return !fnmatch(text + (*text == '!'), c->scratch, 0) != (*text == '!');
	return is_equality(c->op) && in_order(c->op, strcmp(c->scratch, text));
}

/* A pattern may match the name or the number; one that is turned round must hold for both. */
static bool shown_holds(struct comparison *c, const struct ft_field *field, const void *base)
{
	const struct ft_names *names = field->names;
	const char *bytes = (const char *)ft_field_bytes(field, base);
	const struct ft_name *name;
	char *p = scratch(c);
	bool holds;
	u64 value;

	if (field->show == FT_TEXT)
		return text_holds(c, mempcpy(p, bytes, strnlen(bytes, field->size)));
	if (!names || names->style == FT_NAME_FLAGS)
		return text_holds(c, ft_put_value(p, field, base));
	value = ft_field_value(field, base);
	name = ft_name_of(names, base, value);
	holds = text_holds(c, ft_put_number(p, field->show, value));
	if (!name || holds != (*c->operand.text == '!'))
		return holds;
	return text_holds(c, ft_put_name(p, name));
}

static bool in_prefix(const struct operand *operand, const u8 *gid)
{
	unsigned int bytes = operand->prefix / 8, bits = operand->prefix % 8;

	return !memcmp(gid, operand->gid, bytes) &&
	       (!bits || !((gid[bytes] ^ operand->gid[bytes]) >> (8 - bits)));
}

static bool site_holds(struct comparison *c, const struct site *site, const void *base)
{
	const struct test *test = &c->tests[site - c->key->sites];
	const struct ft_field *field = site->field;
	const struct ft_name *name;

	switch (test->kind) {
	case TEST_NUMBER:
		return numbers_hold(c->op, ft_field_value(field, base) & test->mask, test->number);
	case TEST_NAME:
		name = ft_name_of(field->names, base, ft_field_value(field, base));
		return in_order(c->op, !name || name->len != test->name->len ||
				       strcmp(name->text, test->name->text) != 0);
	case TEST_ADDRESS:
		return in_order(c->op, !in_prefix(&c->operand, ft_field_bytes(field, base)));
	case TEST_SHOWN:
		return shown_holds(c, field, base);
	default:
		return c->op == OP_NE;
	}
}

static bool value_holds(struct comparison *c, const struct value *value)
{
	const struct operand *operand = &c->operand;
	size_t len = value->len < ITEM_LINE_MAX / 4 ? value->len : ITEM_LINE_MAX / 4;
	bool negative = value->kind == VALUE_SIGNED && (s64)value->number < 0;

	if (!kind_takes(c, value->kind))
		return c->op == OP_NE;
	switch (value->kind) {
	case VALUE_TEXT:
		return text_holds(c, mempcpy(scratch(c), value->bytes, len));
	case VALUE_BYTES:
		if (operand->is_address && (len == 4 || len == 16))
			return in_order(c->op, memcmp(value->bytes, operand->gid + 16 - len, len));
		return text_holds(c, ft_put_raw(scratch(c), value->bytes, len));
	case VALUE_REAL:
		return in_order(c->op, (value->real > operand->real) - (value->real < operand->real));
	default:
		if (negative != operand->is_negative && c->op != OP_BITS)
			return in_order(c->op, negative ? -1 : 1);
		return numbers_hold(c->op, value->number, operand->number);
	}
}

bool comparison_holds(struct comparison *c, const struct item *item, const struct ft_line *line)
{
	const void *base;
	const struct site *site = key_site(c->key, item, line, &base);
	struct value value = {};

	if (site)
		return site_holds(c, site, base);
	return key_other(c->key, item, line, &value) && value_holds(c, &value);
}
