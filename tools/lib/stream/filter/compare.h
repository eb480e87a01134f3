/* SPDX-License-Identifier: GPL-2.0 */
/* One comparison of a filter: a key, an operator and a value. */
#ifndef FIELDTRACE_COMPARE_H
#define FIELDTRACE_COMPARE_H

#include "tools/lib/stream/filter/lookup.h"
#include "tools/lib/stream/filter/operand.h"

enum op { OP_EQ, OP_NE, OP_LT, OP_LE, OP_GT, OP_GE, OP_BITS, OP_GLOB };

struct comparison {
	struct key *key;
	enum op op;
	struct operand operand;
	struct test *tests;	/* one for each of the key's sites */
	char *scratch;
};

/* Returns NULL, or a message that the caller frees if no event could have such a value. */
char *comparison_prepare(struct comparison *comparison, struct foreign_types *known);
bool comparison_holds(struct comparison *comparison, const struct item *item,
		      const struct ft_line *line);
void comparison_release(struct comparison *comparison);

#endif
