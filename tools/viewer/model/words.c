// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/filter/key.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/model/words.h"

/* A foreign field's bytes past these are left out. */
#define VALUE_BYTES_MAX	256

static char line[ITEM_LINE_MAX + 1];

struct teller {
	field_taker *take;
	void *context;
};

static char *time_text(char *text, s64 time)
{
	*time_put(text, time) = 0;
	return text;
}

char *spot_text(struct timeline *timeline, struct spot spot)
{
	const struct item *item = spot_item(timeline, spot);
	char start[TIME_TEXT_MAX], end[TIME_TEXT_MAX], length[UNITS_TEXT_MAX];

	if (item)
		return g_strndup(line, item_put_line(line, item) - line);
	return g_strdup_printf("%s to %s %s: %s", time_text(start, spot_time(spot)),
			       time_text(end, spot_end(spot)), spot.lane->key.kind->name,
			       duration_text(length, time_sub(spot_end(spot), spot_time(spot))));
}

char *spot_verdicts(struct timeline *timeline, struct spot spot)
{
	static const struct {
		enum item_verdict verdict;
		const char *words;
	} verdicts[] = {
		{ VERDICT_LOST, "lost" }, { VERDICT_RESENT, "resent" }, { VERDICT_DUPLICATE, "duplicate" },
		{ VERDICT_GAP, "after a gap" }, { VERDICT_LATENCY, "latency" },
		{ VERDICT_ROUND_TRIP, "rtt" }, { VERDICT_COPY, "copy" },
	};
	const struct item *item = spot_item(timeline, spot);
	GString *text = g_string_new(NULL);
	char time[UNITS_TEXT_MAX];

	for (size_t i = 0; item && i < ARRAY_SIZE(verdicts); i++) {
		if (!(item->verdicts & verdicts[i].verdict))
			continue;
		g_string_append_printf(text, "%s%s", text->len ? ", " : "", verdicts[i].words);
		if (verdicts[i].verdict & (VERDICT_LATENCY | VERDICT_ROUND_TRIP))
			g_string_append_printf(text, " %s", rough_duration_text(time, (double)item->took));
	}
	return g_string_free(text, false);
}

char *spot_title(struct timeline *timeline, struct spot spot)
{
	g_autofree char *verdicts = spot_verdicts(timeline, spot);

	return g_strdup_printf("%s on %s%s%s%s", spot.lane->key.kind->name,
			       timeline->rows[spot.lane->key.track].name, *verdicts ? " (" : "",
			       verdicts, *verdicts ? ")" : "");
}

/* A packet's line starts with its addresses, which its track has already. */
static void put_packet_details(GString *text, const struct item *item)
{
	const struct ft_packet_rec *bth = item->event.rec;
	const struct ft_name *op = ft_name_of(&ft_op_names, bth, bth->op);
	const char *extensions = strstr(line, " hlen:");

	if (!op || !extensions) {
		g_string_append(text, line);
		return;
	}
	g_string_append_printf(text, "%s  psn:0x%06x  %u bytes", op->text, bth->psn,
			       ft_packet_bytes(item->event.type->kind, bth));
	if (item->directed)
		g_string_append_printf(text, " %s %.*s", item->event.type->out ? "out of" : "into",
				       (int)sizeof(bth->dev), bth->dev);
	g_string_append_printf(text, " %s", strchrnul(extensions + 1, ' '));
}

char *spot_details(struct timeline *timeline, struct spot spot, size_t room)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const struct item *item = spot_item(timeline, spot);
	const char *method;

	*item_put_text(line, item) = 0;
	method = item_event_kind(item) == FT_KIND_MAD ? strstr(line, " method:") : NULL;
	if (spot.lane->key.kind->style == STYLE_FAILURE)
		g_string_printf(text, "%s: ", item_name(item));
	if (item_is_packet(item))
		put_packet_details(text, item);
	else if (method)
		g_string_printf(text, "%s %.*s", method + 1, (int)(method - line), line);
	else
		g_string_append(text, line);
	return g_utf8_make_valid(text->str, (gssize)MIN(text->len, room));
}

static void tell_value(const struct teller *to, const char *name, const struct value *value)
{
	g_autofree char *shown = printable(name, strlen(name));
	size_t len = MIN(value->len, VALUE_BYTES_MAX);
	char *p = line;

	if (value->kind == VALUE_TEXT)
		p = put_printable(p, (const char *)value->bytes, len);
	else if (value->kind == VALUE_BYTES)
		for (size_t i = 0; i < len; i++)
			p = ft_put_hex(p, value->bytes[i], 2);
	else if (value->kind == VALUE_REAL)
		p = json_put_real(p, value->real);
	else if (value->kind == VALUE_SIGNED)
		p = put_signed(p, (s64)value->number);
	else
		p = ft_put_dec(p, value->number);
	*p = 0;
	to->take(to->context, NULL, shown, line);
}

static void tell_part(const struct teller *to, const struct ft_part *part)
{
	for (unsigned int i = 0; i < part->group->count; i++) {
		const struct ft_field *field = &part->group->fields[i];

		if (!ft_field_shown(field, part->base))
			continue;
		*ft_put_value(line, field, part->base) = 0;
		to->take(to->context, part->group->label, field->name, line);
	}
}

static void tell_verdicts(const struct teller *to, const struct item *item)
{
	char time[UNITS_TEXT_MAX];

	for (const struct verdict_key *key = verdict_keys; key->name; key++)
		if (item->verdicts & key->verdict)
			to->take(to->context, "analysis", key->name,
				 key->is_time ? duration_text(time, item->took) : "1");
}

static void tell_item(const struct teller *to, const struct item *item)
{
	char time[TIME_TEXT_MAX];
	struct ft_line parts;
	struct value value = {};

	item_describe(item, &parts);
	to->take(to->context, NULL, "time", time_text(time, item->time));
	for (enum common_key key = KEY_EVENT; key <= KEY_LINK; key++)
		if (common_read(key, item, &parts, &value))
			tell_value(to, common_keys[key].name, &value);
	tell_verdicts(to, item);
	for (unsigned int i = 0; i < parts.count; i++)
		tell_part(to, &parts.parts[i]);
	for (unsigned int i = 0; item->kind == ITEM_FOREIGN && i < item->foreign.type->count; i++)
		if (item->foreign.type->read(item, i, &value))
			tell_value(to, item->foreign.type->fields[i].name, &value);
	if (item->kind == ITEM_LOSS && item->loss.count)
		tell_value(to, "count", &(struct value){ .number = item->loss.count });
	for (enum common_key key = KEY_SOURCE; key < KEY_EVENT; key++)
		if (common_read(key, item, &parts, &value))
			tell_value(to, common_keys[key].name, &value);
}

void spot_fields(struct timeline *timeline, struct spot spot, field_taker *take, void *context)
{
	const struct item *item = spot_item(timeline, spot);
	const struct kind *kind = spot.lane->key.kind;
	struct kind *const *fixed = timeline->kinds.fixed;
	u32 value = spot.lane->marks[spot.index].ref;
	char text[UNITS_TEXT_MAX];

	if (item) {
		tell_item(&(struct teller){ take, context }, item);
		return;
	}
	take(context, NULL, "span", kind->name);
	take(context, NULL, "start", time_text(text, spot_time(spot)));
	take(context, NULL, "end", time_text(text, spot_end(spot)));
	take(context, NULL, "length", duration_text(text, time_sub(spot_end(spot), spot_time(spot))));
	if (kind->is_total)
		take(context, NULL, "wasted", duration_text(text, value));
	if (kind == fixed[KIND_STALL] || kind == fixed[KIND_RECOVERY]) {
		*ft_put_number(text, FT_HEX6, value) = 0;
		take(context, NULL, "psn", text);
	}
}
