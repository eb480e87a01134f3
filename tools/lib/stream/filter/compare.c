// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <strings.h>

#include "tools/lib/stream/filter/compare.h"
#include "tools/lib/util/util.h"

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
static bool text_holds(const struct comparison *c, char *end, bool any_case)
{
	const char *text = c->operand.text;

	*end = '\0';
	if (c->op == OP_GLOB)
		return !fnmatch(text + (*text == '!'), c->scratch,
				any_case ? FNM_CASEFOLD : 0) != (*text == '!');
	return is_equality(c->op) && in_order(c->op, (any_case ? strcasecmp : strcmp)(c->scratch, text));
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
		return text_holds(c, mempcpy(p, bytes, strnlen(bytes, field->size)), false);
	if (field->show == FT_RAW && !strncasecmp(c->operand.text, "0x", 2))
		p = ft_put_literal(p, "0x");
	if (!names || names->style == FT_NAME_FLAGS)
		return text_holds(c, ft_put_value(p, field, base), true);
	value = ft_field_value(field, base);
	name = ft_name_of(names, base, value);
	holds = text_holds(c, ft_put_number(p, field->show, value), true);
	if (!name || holds != (*c->operand.text == '!'))
		return holds;
	return text_holds(c, ft_put_name(p, name), true);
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
		return c->op == OP_NE || (c->op == OP_GLOB && *c->operand.text == '!');
	}
}

static bool address_holds(const struct comparison *c, const u8 *address, size_t len)
{
	u8 gid[16];

	if (len == 4)
		ft_gid_from_ipv4(gid, address);
	return in_order(c->op, !in_prefix(&c->operand, len == 4 ? gid : address));
}

/* A time is equal to all that print as it does. ftrace rounds to the microsecond. */
static bool time_holds(const struct comparison *c, const struct item *item)
{
	s64 time = c->time.relative ? time_sub(item->placed, item->source->origin) : item->time;
	s64 later = time_sub(time, c->time.time);

	if (is_equality(c->op))
		return in_order(c->op, later < (c->time.step == 1000 ? -500 : 0) || later >= c->time.step);
	return in_order(c->op, (later > 0) - (later < 0));
}

static bool value_holds(struct comparison *c, const struct value *value)
{
	const struct operand *operand = &c->operand;
	size_t len = value->len < ITEM_LINE_MAX / 4 ? value->len : ITEM_LINE_MAX / 4;
	bool negative = value->kind == VALUE_SIGNED && (s64)value->number < 0;

	if (!comparison_takes(c, value->kind))
		return c->op == OP_NE;
	switch (value->kind) {
	case VALUE_TEXT:
		return text_holds(c, mempcpy(scratch(c), value->bytes, len),
				  c->key->common == KEY_EVENT);
	case VALUE_BYTES:
		if (operand->is_address && (len == 4 || len == 16))
			return address_holds(c, value->bytes, len);
		return text_holds(c, ft_put_raw(scratch(c), value->bytes, len), true);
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
	if (c->key->common == KEY_TIME)
		return time_holds(c, item);
	return key_other(c->key, item, line, &value) && value_holds(c, &value);
}
