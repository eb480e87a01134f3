/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An event's own text, split into its device, its link and its key:value pairs.
 * Other words, such as "reth" and "ACK", follow from the pairs and are dropped.
 */
#ifndef FIELDTRACE_TEXT_BODY_H
#define FIELDTRACE_TEXT_BODY_H

#include "tools/lib/stream/input/text/values.h"

#define PAIRS_MAX	256

struct pair {
	struct word key, value;
};

struct body {
	struct word dev;	/* at is NULL if there is none */
	struct word link;
	unsigned int count;
	struct pair pairs[PAIRS_MAX];
};

enum dialect {
	DIALECT_COLON,		/* key:value */
	DIALECT_SPACE,		/* that, or "key value" before a digit, as hfi1 prints TID RDMA */
	DIALECT_EQUALS,		/* key=value, as libtraceevent prints what it cannot parse */
};

/* False if @text has too many pairs, or ends inside its device. */
bool body_split(struct body *body, const char *text, enum dialect dialect);

/* The first with @key, or NULL. */
const struct pair *body_find(const struct body *body, struct word key);

/* The key of the pair that @text begins with; empty if it does not begin with one. */
struct word leading_key(const char *text);

#endif
