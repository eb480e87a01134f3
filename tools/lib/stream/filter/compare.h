/* SPDX-License-Identifier: GPL-2.0 */
/* One comparison of a filter: a key, an operator and a value. */
#ifndef FIELDTRACE_COMPARE_H
#define FIELDTRACE_COMPARE_H

#include "tools/lib/stream/filter/lookup.h"
#include "tools/lib/stream/filter/operand.h"
#include "tools/lib/util/times.h"

enum op { OP_EQ, OP_NE, OP_LT, OP_LE, OP_GT, OP_GE, OP_BITS, OP_GLOB };

static inline bool is_equality(enum op op)
{
	return op == OP_EQ || op == OP_NE;
}

/* What the operand means for one field. A key's fields differ: src is IPv4 or IPv6. */
struct test {
	enum { TEST_UNLIKE, TEST_NUMBER, TEST_NAME, TEST_ADDRESS, TEST_SHOWN } kind;
	u64 number;
	u64 mask;
	const struct ft_name *name;
};

struct comparison {
	struct key *key;
	enum op op;
	struct operand operand;
	struct bound time;	/* the operand, if the key is "time" */
	struct test *tests;	/* one for each of the key's sites */
	char *scratch;
};

/*
 * Works out what the operand means for the key. Returns NULL; or, if no event
 * could have such a value or it could be read in two ways, a message to free.
 */
char *comparison_prepare(struct comparison *comparison, struct foreign_types *known);

/* Whether the operator and operand make sense for a common key or foreign field of @kind. */
bool comparison_takes(const struct comparison *comparison, enum value_kind kind);

/* Of a comparison that has been prepared. @line is the item's. */
bool comparison_holds(struct comparison *comparison, const struct item *item,
		      const struct ft_line *line);
void comparison_release(struct comparison *comparison);

#endif
