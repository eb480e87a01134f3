/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ftrace's filter language, on the keys that lines show. A filter is compiled once,
 * against every key that the files can hold, so one that could never match is refused
 * before any event is read.
 */
#ifndef FIELDTRACE_FILTER_H
#define FIELDTRACE_FILTER_H

#include "tools/lib/stream/item/catalog.h"

struct filter;

/*
 * @known, which may be NULL, adds the keys of the files' foreign events. On failure,
 * returns NULL and sets @error to a message, which the caller frees.
 */
struct filter *filter_compile(const char *text, struct foreign_types *known, char **error);

/* bound_misfit() of each time in @filter, which may be NULL. */
const char *filter_misfit(const struct filter *filter, bool dates);

/* A comparison with a key that the item lacks is false. Not for two threads at once. */
bool filter_match(struct filter *filter, const struct item *item);

/* The verdicts that its keys read. @filter may be NULL. */
u8 filter_verdicts(const struct filter *filter);
void filter_free(struct filter *filter);

#endif
