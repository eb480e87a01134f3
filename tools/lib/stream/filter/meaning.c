// SPDX-License-Identifier: GPL-2.0
/*
 * What a comparison's operand means for its key. A comparison that could never
 * hold, or that could mean two things, is refused here: its result would look
 * like an answer.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "tools/lib/stream/filter/compare.h"
#include "tools/lib/stream/filter/words.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

static const struct ft_name *find_name(const struct ft_names *names, const char *text, size_t len)
{
	for (const struct ft_name *row = names->rows; row < names->rows + names->count; row++)
		if (len && row->len == len && !strncasecmp(row->text, text, len))
			return row;
	return NULL;
}

/* The bits of a name's value that are the field's, and not its scope's. */
static u32 own_bits(const struct ft_names *names)
{
	return names->scope ? 0xffff : ~0U;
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
	if (!row || c->op == OP_BITS)
		return (struct test){};
	if (is_equality(c->op))
		return (struct test){ .kind = TEST_NAME, .name = row };
	/* Every ACK is neither above nor below "ACK", whatever its credits. */
	return (struct test){ .kind = TEST_NUMBER, .mask = ~(u64)(row->any & own_bits(names)),
			      .number = row->value & own_bits(names) };
}

/* In "0x11,RC_ACKNOWLEDGE" the name must be the number's, or the two are meant as a list. */
static bool label_fits(const struct operand *operand, const struct ft_names *names)
{
	for (unsigned int i = 0; names && i < names->count; i++) {
		const struct ft_name *row = &names->rows[i];

		if (row->len && !strcasecmp(row->text, operand->label) &&
		    (operand->number & ~(u64)row->any) == (row->value & own_bits(names)))
			return true;
	}
	return false;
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

/* Where the flags are p0 to p7, a 3 may well mean p3, and not p0|p1. */
static bool is_numbered_flag(const struct operand *operand, const struct ft_names *names)
{
	for (unsigned int i = 0; names && names->style == FT_NAME_FLAGS && i < names->count; i++)
		if (names->rows[i].len && !strcmp(names->rows[i].text + 1, operand->text))
			return true;
	return false;
}

static struct test plain_test(const struct operand *operand, const struct ft_field *field)
{
	if (operand->label && !label_fits(operand, field->names))
		return (struct test){};
	if (field->show == FT_BARE_HEX)
		return operand->is_hex ? number_test(operand->hex) : (struct test){};
	if (field->show == FT_IPV4 && operand->is_address)
		return ipv4_test(operand);
	/* 12.55 as it is shown, or 1255 as the kernel has it. */
	if (field->show == FT_VERSION && operand->is_real && operand->real >= 0 && operand->real < 100)
		return number_test((u64)(operand->real * 100 + 0.5));
	if (operand->is_number && !operand->is_negative && !operand->leading_zero)
		return number_test(operand->number);
	return (struct test){};
}

/* Whether a pattern can match one of a field's names, or a number as the field shows it. */
static bool pattern_fits(const char *pattern, const struct ft_field *field)
{
	const struct ft_names *names = field->names;
	const char *letters = field->show == FT_DEC ? "" : "xXabcdefABCDEF";
	char shown[32];

	/* These are shown joined, so no list of their values is short. */
	if (ft_field_is_array(field) || (names && names->style == FT_NAME_FLAGS && strchr(pattern, '|')))
		return true;
	for (unsigned int i = 0; names && i < names->count; i++)
		if (names->rows[i].len && !fnmatch(pattern, names->rows[i].text, FNM_CASEFOLD))
			return true;
	if (field->width > 8) {
		while (*pattern && (strchr("0123456789.*?[]!^-", *pattern) || strchr(letters, *pattern)))
			pattern++;
		return !*pattern;
	}
	for (u32 value = 0; value < 1U << field->width; value++) {
		*ft_put_number(shown, field->show, value) = '\0';
		if (!fnmatch(pattern, shown, FNM_CASEFOLD))
			return true;
	}
	return false;
}

static struct test test_for(const struct comparison *c, const struct ft_field *field)
{
	const struct operand *operand = &c->operand;
	struct test named, plain;
	bool too_wide;

	if (c->op == OP_GLOB && pattern_fits(operand->text + (*operand->text == '!'), field))
		return (struct test){ .kind = TEST_SHOWN };
	if (c->op == OP_GLOB)
		return (struct test){};
	if (ft_field_is_array(field) && !is_equality(c->op))
		return (struct test){};
	if (field->show == FT_GID)
		return (struct test){ .kind = operand->is_address ? TEST_ADDRESS : TEST_UNLIKE };
	if (field->show == FT_MAC && fnmatch("??:??:??:??:??:??", operand->text, 0))
		return (struct test){};
	if (ft_field_is_array(field))
		return (struct test){ .kind = TEST_SHOWN };
	if (is_numbered_flag(operand, field->names))
		return (struct test){};

	plain = plain_test(operand, field);
	named = field->names ? name_test(c, field->names) : (struct test){};
	too_wide = plain.number != ft_bits(plain.number, 0, field->width);
	/* An MTU's name is a number too, though not one that the field can hold. */
	if (named.kind && (!plain.kind || operand->quoted || c->key->by_name || too_wide))
		return named;
	return too_wide && is_equality(c->op) ? (struct test){} : plain;
}

bool comparison_takes(const struct comparison *c, enum value_kind kind)
{
	const struct operand *operand = &c->operand;

	if (kind == VALUE_TEXT || kind == VALUE_BYTES)
		return is_equality(c->op) || c->op == OP_GLOB;
	if (c->op == OP_GLOB || operand->label)
		return false;
	if (kind == VALUE_REAL)
		return operand->is_real;
	return operand->is_number && !operand->leading_zero;
}

static bool foreign_has(const struct key *key, struct foreign_types *known, enum value_kind kind)
{
	const struct foreign_type *type;

	for (unsigned int i = 0; (type = foreign_type_at(known, i)); i++)
		for (unsigned int n = 0; n < type->count; n++)
			if (type->fields[n].kind == kind && !strcmp(type->fields[n].name, key->name))
				return true;
	return false;
}

static char *misfit(const struct comparison *c)
{
	struct suggestion suggestion = { .word = c->operand.text };
	const struct key *key = c->key;
	const struct operand *operand = &c->operand;
	char *problem, *message;

	if (operand->leading_zero && !operand->label)
		return xasprintf("'%s' could be decimal, octal or hex; write %llu, or hex with 0x",
				 operand->text, operand->number);
	if (c->op == OP_GLOB)
		return xasprintf("no value of '%s' matches '%s'; * stands for any text, and ? for a character",
				 key->name, operand->text);
	if (operand->label && is_equality(c->op))
		return xasprintf("'%s' cannot have the value '%s'; join several comparisons with ||",
				 key->name, operand->text);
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

static char *prepare_time(struct comparison *c)
{
	const char *problem = bound_parse(c->operand.text, &c->time);

	if (c->op == OP_GLOB || c->op == OP_BITS)
		problem = "compare a time with one of == != < <= > >=";
	return problem ? xasprintf("time '%s': %s", c->operand.text, problem) : NULL;
}

/* A bare number is in ns, as the key's value is, and as a foreign field of its name would be read. */
static char *prepare_took(struct comparison *c)
{
	const char *problem = NULL;
	s64 ns;

	if (c->op == OP_GLOB || c->op == OP_BITS)
		return xasprintf("compare '%s' with one of == != < <= > >=", c->key->name);
	if (comparison_takes(c, VALUE_SIGNED))
		return NULL;
	if (c->operand.is_real)
		problem = "add a unit: s, ms, us or ns";
	problem = problem ?: duration_parse(c->operand.text, &ns);
	if (problem)
		return xasprintf("%s '%s': %s", c->key->name, c->operand.text, problem);
	free(c->operand.text);
	operand_parse(&c->operand, xasprintf("%lld", ns), false);
	return NULL;
}

static char *prepare_flag(struct comparison *c)
{
	static const char *const words[] = { "0", "1", "false", "true", "no", "yes" };

	for (size_t i = 0; i < ARRAY_SIZE(words) && c->op != OP_GLOB; i++) {
		if (strcasecmp(c->operand.text, words[i]) != 0)
			continue;
		free(c->operand.text);
		operand_parse(&c->operand, xasprintf("%zu", i % 2), false);
		return NULL;
	}
	return xasprintf("'%s' is 1 or 0", c->key->name);
}

/* With no wildcard, 'qpn ~ "0x11"' means the number, however many zeros its line shows. */
static void simplify_pattern(struct comparison *c)
{
	char *text = c->operand.text;
	bool negated = *text == '!';

	if (c->op != OP_GLOB || strpbrk(text, "*?[\\") || !c->key->count)
		return;
	c->op = negated ? OP_NE : OP_EQ;
	operand_parse(&c->operand, memmove(text, text + negated, strlen(text + negated) + 1),
		      c->operand.quoted);
}

/* Whether some event's value for the key is text. */
static bool key_has_text(const struct key *key, struct foreign_types *known)
{
	for (size_t i = 0; i < key->count; i++)
		if (key->sites[i].field->show == FT_TEXT)
			return true;
	if (key->count)
		return false;
	if (key->common != COMMON_KEYS)
		return common_keys[key->common].kind == VALUE_TEXT;
	return foreign_has(key, known, VALUE_TEXT);
}

char *comparison_prepare(struct comparison *c, struct foreign_types *known)
{
	const struct key *key = c->key;
	bool fits;

	if (key->common == KEY_TIME)
		return prepare_time(c);
	if (key->verdict && key->verdict->is_time)
		return prepare_took(c);
	if (key->verdict && !(comparison_takes(c, VALUE_UNSIGNED) && c->operand.number > 1 &&
			      foreign_has(key, known, VALUE_UNSIGNED)))
		return prepare_flag(c);
	simplify_pattern(c);
	fits = key->common != COMMON_KEYS && !key->count && !c->operand.is_negative &&
	       comparison_takes(c, common_keys[key->common].kind);
	c->tests = xcalloc(key->count, sizeof(*c->tests));
	for (size_t i = 0; i < key->count; i++) {
		c->tests[i] = test_for(c, key->sites[i].field);
		fits |= c->tests[i].kind != TEST_UNLIKE;
	}
	/* A bare word after one of our keys is a misspelt name, whatever else has such a key. */
	if (!fits && (!key->count || c->operand.quoted || c->operand.is_number))
		for (enum value_kind kind = 0; kind <= VALUE_BYTES; kind++)
			fits |= comparison_takes(c, kind) && foreign_has(key, known, kind);
	if (!fits)
		return misfit(c);
	return key_has_text(key, known) ? words_prepare(c, known) : NULL;
}
