/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inside of a key, which comparisons share. A key stands for a list of sites in
 * our own tables, a field of foreign events, a common key or a verdict.
 */
#ifndef FIELDTRACE_LOOKUP_H
#define FIELDTRACE_LOOKUP_H

#include "tools/lib/stream/filter/key.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/util/table.h"

/* A field of ours that has the key's name. */
struct site {
	const struct ft_group *group;
	const struct ft_field *field;
};

struct key {
	char *name;
	bool by_name;		/* it was written with NAME_SUFFIX */
	enum common_key common;	/* or COMMON_KEYS */
	const struct verdict_key *verdict;	/* or NULL */
	struct site *sites;
	size_t count;
	const struct site *implied;	/* every packet has it, shown or not */
	struct table foreign;
	char *text;
	u8 gid[16];
};

/* The site that a line has, and in @base its bytes; or NULL. */
const struct site *key_site(const struct key *key, const struct item *item,
			    const struct ft_line *line, const void **base);

/* For an item with no site: a foreign event's field, or a common key. */
bool key_other(struct key *key, const struct item *item, const struct ft_line *line,
	       struct value *value);

#endif
