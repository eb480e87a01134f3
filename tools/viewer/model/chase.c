// SPDX-License-Identifier: GPL-2.0
/* Finding the events that have a value in common with the selected one. */
#include "tools/lib/stream/filter/key.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/search.h"

struct chase {
	struct key *key;
	struct value value;
	u8 *bytes;		/* the value's own copy, if it has any */
};

static bool has_bytes(const struct value *value)
{
	return value->kind == VALUE_TEXT || value->kind == VALUE_BYTES;
}

static bool same_value(const struct value *a, const struct value *b)
{
	if (has_bytes(a) || has_bytes(b))
		return a->kind == b->kind && a->len == b->len &&
		       (!a->len || !memcmp(a->bytes, b->bytes, a->len));
	return (a->kind == VALUE_REAL) == (b->kind == VALUE_REAL) && a->number == b->number;
}

static bool has_value(void *context, G_GNUC_UNUSED const struct lane *lane, const struct item *item)
{
	struct chase *chase = context;
	struct value value;

	return key_read(chase->key, item, &value) && same_value(&value, &chase->value);
}

static void release(void *context)
{
	struct chase *chase = context;

	key_close(chase->key);
	g_free(chase->bytes);
	g_free(chase);
}

struct search *search_value(const struct view *view, const char *field, char **error)
{
	static const struct quest quest = { lane_has_events, NULL, has_value, release };
	struct key *key = key_open(field, stream_foreign_types(view->timeline->stream), error);
	const struct item *item = spot_item(view->timeline, view->selected);
	struct chase chase = { .key = key };

	if (!key)
		return NULL;
	if (!item || !key_read(key, item, &chase.value)) {
		*error = xasprintf("the selected event has no %s", field);
		key_close(key);
		return NULL;
	}
	if (has_bytes(&chase.value)) {
		chase.bytes = g_memdup2(chase.value.bytes, chase.value.len);
		chase.value.bytes = chase.bytes;
	}
	return search_new(view, &quest, g_memdup2(&chase, sizeof(chase)));
}
