// SPDX-License-Identifier: GPL-2.0
/* Bringing up the tracks that have something in common with the selected event. */
#include "tools/lib/stream/filter/key.h"
#include "tools/lib/util/util.h"
#include "tools/viewer/model/walk.h"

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

static bool lane_has_value(struct timeline *timeline, const struct lane *lane, struct key *key,
			   const struct value *wanted)
{
	struct value value;

	for (u32 i = 0; lane_has_items(lane) && i < lane->count; i++)
		if (key_read(key, walk_to(timeline, (struct spot){ lane, i }, false), &value) &&
		    same_value(&value, wanted))
			return true;
	return false;
}

/* With no @key, by the selected kind. */
static void chase(struct view *view, struct key *key, const struct value *value)
{
	struct timeline *timeline = view->timeline;
	bool *wanted = g_new0(bool, timeline->row_count);

	for (u32 i = 0; i < timeline->lanes.count; i++) {
		const struct lane *lane = table_at(&timeline->lanes, i);

		if (wanted[lane->key.track] || !view_shows(view, lane))
			continue;
		wanted[lane->key.track] = key ? lane_has_value(timeline, lane, key, value) :
						lane->key.kind == view->selected.lane->key.kind;
	}
	view_chase(view, wanted);
	g_free(wanted);
}

bool search_chase(struct view *view, const char *field, char **error)
{
	g_autofree void *bytes = NULL;
	const struct item *item;
	struct value value;
	struct key *key;

	if (!field) {
		chase(view, NULL, NULL);
		return true;
	}
	key = key_open(field, stream_foreign_types(view->timeline->stream), error);
	if (!key)
		return false;
	item = spot_item(view->timeline, view->selected);
	if (item && key_read(key, item, &value)) {
		if (has_bytes(&value)) {
			bytes = g_memdup2(value.bytes, value.len);
			value.bytes = bytes;
		}
		chase(view, key, &value);
	} else {
		*error = xasprintf("the selected event has no %s", field);
	}
	key_close(key);
	return !*error;
}
