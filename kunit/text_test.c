// SPDX-License-Identifier: GPL-2.0
/* The text writer, against the kernel's printf wherever that has the same format. */
#include <linux/inet.h>

#include "cases.h"

#define EXPECT_TEXT(test, text, put, expected)					\
	do {									\
		*(put) = '\0';							\
		KUNIT_EXPECT_STREQ(test, text, expected);			\
	} while (0)

static void expect_number(struct kunit *test, u64 value)
{
	char text[32], expected[32];

	snprintf(expected, sizeof(expected), "%llu", value);
	EXPECT_TEXT(test, text, ft_put_dec(text, value), expected);
	for (int digits = 1; digits <= 16; digits++) {
		snprintf(expected, sizeof(expected), "%0*llx", digits, value);
		EXPECT_TEXT(test, text, ft_put_hex(text, value, digits), expected);
	}
}

static void numbers_around_each_new_digit(struct kunit *test)
{
	u64 power = 1;

	for (int i = 0; i < 20; i++, power *= 10) {
		expect_number(test, power - 1);
		expect_number(test, power);
	}
	for (int bit = 0; bit < 64; bit++) {
		expect_number(test, BIT_ULL(bit));
		expect_number(test, GENMASK_ULL(bit, 0));
	}
}

static void gids_with_each_pattern_of_zero_groups(struct kunit *test)
{
	char text[INET6_ADDRSTRLEN], expected[INET6_ADDRSTRLEN];
	__be16 gid[8];

	for (unsigned int present = 0; present < 256; present++) {
		for (unsigned int i = 0; i < 8; i++)
			gid[i] = htons(present & BIT(i) ? 0xfe80 >> 2 * i : 0);
		snprintf(expected, sizeof(expected), "%pI6c", gid);
		EXPECT_TEXT(test, text, ft_put_gid(text, (u8 *)gid), expected);
	}
}

static void ipv4_addresses(struct kunit *test)
{
	static const u8 mapped[16] = { [10] = 0xff, 0xff, 192, 0, 2, 10 };
	char text[INET6_ADDRSTRLEN];

	EXPECT_TEXT(test, text, ft_put_ipv4(text, 0x0009ff64), "0.9.255.100");
	EXPECT_TEXT(test, text, ft_put_gid(text, mapped), "::ffff:192.0.2.10");
}

static void versions(struct kunit *test)
{
	char text[16];

	EXPECT_TEXT(test, text, ft_put_version(text, 900), "9");
	EXPECT_TEXT(test, text, ft_put_version(text, 1255), "12.55");
	EXPECT_TEXT(test, text, ft_put_version(text, 2004), "20.04");
}

static const struct string_case {
	const char *name, *text;
	unsigned int size;
	const char *expected;
} strings[] = {
	{ "ends at a NUL", "mlx5_0\0x", 8, "mlx5_0" },
	{ "ends at its size", "mlx5_0", 4, "mlx5" },
	{ "cannot add a key", "a op:1", 7, "a\\x20op:1" },
	{ "cannot add a line", "a\nb", 4, "a\\x0ab" },
	{ "cannot drive a terminal", "\x1b[m\x9b\x7f", 6, "\\x1b[m\\x9b\\x7f" },
	{ "cannot pass for an escape", "\\x20", 5, "\\x5cx20" },
};

NAMED_CASES(strings);

static void string(struct kunit *test)
{
	const struct string_case *c = test->param_value;
	char text[64];

	EXPECT_TEXT(test, text, ft_put_text(text, c->text, c->size), c->expected);
}

static const struct ft_names names = { FT_ROWS(FT_NAME(1, "one"), FT_NAME(4, "four")) };

static void flags(struct kunit *test)
{
	char text[64];

	EXPECT_TEXT(test, text, ft_put_flags(text, &names, 0), "0x0");
	EXPECT_TEXT(test, text, ft_put_flags(text, &names, 5), "one|four");
	EXPECT_TEXT(test, text, ft_put_flags(text, &names, 0x16), "four|0x12");
}

static struct kunit_case text_cases[] = {
	KUNIT_CASE(numbers_around_each_new_digit),
	KUNIT_CASE(gids_with_each_pattern_of_zero_groups),
	KUNIT_CASE(ipv4_addresses),
	KUNIT_CASE(versions),
	KUNIT_CASE_PARAM(string, strings_gen_params),
	KUNIT_CASE(flags),
	{}
};

static struct kunit_suite text_suite = { .name = "fieldtrace_text", .test_cases = text_cases };
kunit_test_suite(text_suite);
