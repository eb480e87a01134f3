/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of JSON and CSV. Each has one type, whichever event it comes from. */
#ifndef FIELDTRACE_COLUMNS_H
#define FIELDTRACE_COLUMNS_H

#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/util/table.h"

#define COLUMN_NAME_MAX	64
#define CHOSEN_MAX	65536

struct column {
	char key[COLUMN_NAME_MAX];
	bool string;
	bool reserved;		/* no foreign field may take it */
	int place;		/* in a CSV row, or -1 */
};

/* Where one field goes. */
struct slot {
	const struct ft_field *field;	/* NULL for a foreign one */
	struct column *value;		/* NULL after the last */
	struct column *name;		/* for the value's name, or NULL */
	bool words;			/* the value is its name or names */
	bool absence;			/* its one name, such as "none", says that there is no value */
};

struct columns {
	struct table all;
	struct table plans;
	struct column *common[COMMON_KEYS];
	struct column *time_ns, *count;
	struct column **chosen;		/* for CSV, by place */
	size_t chosen_count;
};

void columns_init(struct columns *columns);
void columns_free(struct columns *columns);

const struct slot *columns_of_group(struct columns *columns, const struct ft_group *group);
const struct slot *columns_of_foreign(struct columns *columns, const struct foreign_type *type);

/* NULL if no event met so far has such a key. */
struct column *columns_find(const struct columns *columns, const char *name);

#endif
