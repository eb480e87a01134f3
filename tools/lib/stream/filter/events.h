/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Choosing events by name, as --event does. The patterns are matched once for each
 * type of event, and the answer is remembered.
 */
#ifndef FIELDTRACE_EVENTS_H
#define FIELDTRACE_EVENTS_H

#include "tools/lib/stream/item/catalog.h"

struct events;

/* @list has patterns of NAME, SYSTEM or SYSTEM:NAME. Otherwise as filter_compile(). */
struct events *events_compile(const char *list, struct foreign_types *known, char **error);

/* Whether any pattern chooses the event of that system and name. */
bool events_match_name(const struct events *events, const char *system, const char *name);

/* The same for the type of @item. */
bool events_match(struct events *events, const struct item *item);
void events_free(struct events *events);

#endif
