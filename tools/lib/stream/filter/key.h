/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading one field of any item, by its name. A key is opened once, and finds every
 * event that has a field of that name. Reading it is then a look-up by the item's
 * type.
 */
#ifndef FIELDTRACE_KEY_H
#define FIELDTRACE_KEY_H

#include "tools/lib/stream/item/catalog.h"

struct key;

/* As filter_compile(). The message for an unknown name suggests the nearest. */
struct key *key_open(const char *name, struct foreign_types *known, char **error);

/* False if @item lacks the key. An address is VALUE_BYTES: the 16 of its GID. */
bool key_read(struct key *key, const struct item *item, struct value *value);
void key_close(struct key *key);

/* A key that reads what the analysis has concluded. */
struct verdict_key {
	const char *name;
	enum item_verdict verdict;
	bool is_time;		/* it is the item's time in ns, or lacking; else 1 or 0 */
};

/* It ends with a NULL name. */
extern const struct verdict_key verdict_keys[];

#endif
