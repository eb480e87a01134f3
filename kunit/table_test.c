// SPDX-License-Identifier: GPL-2.0
/* The macros that turn a table into a record, a decoder and a line, on a made-up header. */
#include <fieldtrace/table.h>

#include "cases.h"

static const struct ft_names colour_names = { FT_ROWS(FT_NAME(5, "red"), FT_NAME_ANY(8, 3, "blue")) };

#define SAMPLE(F, P, A, r)							\
	F(r, wide,	u64,	32,	64,	HEX16)				\
	F(r, odd,	u32,	5,	19,	HEX6)				\
	F(r, colour,	u8,	0,	4,	DEC,	.names = &colour_names)	\
	F(r, packed,	u8,	24,	8,	HEX2,	.when = FT_HIDDEN)	\
	P(r, middle,	packed,	2,	3,	DEC)				\
	F(r, spare,	u8,	4,	1,	DEC,	.when = FT_IF_SET)	\
	A(r, bytes,	u8,	3,	96,	RAW)

struct sample { FT_STRUCT(SAMPLE) };
FT_DECODER(decode_sample, struct sample, SAMPLE)
FT_GROUP(interpreted, "sample", FT_KEYS(struct sample, SAMPLE));
FT_FAST_GROUP(compiled, "sample", FT_KEYS(struct sample, SAMPLE));

static const struct ft_type types[] = {
	{ .groups = FT_GROUPS(&interpreted), .describe = ft_describe_plain },
	{ .groups = FT_GROUPS(&compiled), .describe = ft_describe_plain },
};

static const struct row_case {
	const char *name, *hex, *line;
} rows[] = {
	{ "zeros", "00000000 0000000000000000 000000",
	  "sample wide:0x0000000000000000 odd:0x000000 colour:0 middle:0 bytes:000000" },
	{ "ones", "ffffffff ffffffffffffffff ffffff",
	  "sample wide:0xffffffffffffffff odd:0x07ffff colour:15 middle:7 spare:1 bytes:ffffff" },
	{ "a named value", "51234514 0102030405060708 0a0b0c",
	  "sample wide:0x0102030405060708 odd:0x012345 colour:5,red middle:5 bytes:0a0b0c" },
	{ "a named range", "a80000e3 0000000000000000 000000",
	  "sample wide:0x0000000000000000 odd:0x000000 colour:10,blue middle:0 spare:1 bytes:000000" },
};

NAMED_CASES(rows);

static void row(struct kunit *test)
{
	const struct row_case *c = test->param_value;
	struct sample rec;
	size_t len;

	decode_sample(&rec, case_bytes(test, c->hex, &len));
	KUNIT_EXPECT_EQ(test, len, FT_WIRE_BYTES(SAMPLE));
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		KUNIT_EXPECT_STREQ(test, case_line(test, &types[i], &rec, NULL, 0), c->line);
}

static void each_field_of_a_word(struct kunit *test)
{
	static const u8 wire[] = { 0xc3, 0x5a, 0x96, 0x1e, 0x7b, 0x2d, 0xe4, 0x89 };

	for (int bit = 0; bit < 64; bit++) {
		u64 expected = 0;

		for (int end = bit; end <= (bit | 31); end++) {
			expected = expected << 1 | (wire[end / 8] >> (7 - end % 8) & 1);
			KUNIT_EXPECT_EQ(test, ft_wire(wire, bit, end - bit + 1), expected);
		}
	}
}

static struct kunit_case table_cases[] = {
	KUNIT_CASE_PARAM(row, rows_gen_params),
	KUNIT_CASE(each_field_of_a_word),
	{}
};

static struct kunit_suite table_suite = { .name = "fieldtrace_table", .test_cases = table_cases };
kunit_test_suite(table_suite);
