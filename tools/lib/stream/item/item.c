// SPDX-License-Identifier: GPL-2.0
/* An item as a line of text. */
#include "tools/lib/stream/item/item.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"

/* With these, all of a line fits in ITEM_LINE_MAX even if every byte is escaped. */
#define NAME_BYTES	255
#define TEXT_BYTES	15000

const char *item_name(const struct item *item)
{
	if (item->kind == ITEM_EVENT)
		return item->event.type->name;
	if (item->kind == ITEM_FOREIGN)
		return item->foreign.type->name;
	return item->loss.kind == LOSS_EVENTS ? "lost_events" : "dropped_packets";
}

static char *put_foreign(char *p, const struct item *item)
{
	size_t len;
	const char *text = item->foreign.type->text(item, &len);

	if (len <= TEXT_BYTES)
		return put_printable(p, text, len);
	return ft_put_literal(put_printable(p, text, TEXT_BYTES), "...");
}

char *item_put_text(char *p, const struct item *item)
{
	if (likely(item->kind == ITEM_EVENT))
		return ft_render(p, &item->event);
	if (item->kind == ITEM_FOREIGN)
		return put_foreign(p, item);
	p = ft_put_literal(p, "count:");
	return item->loss.count ? ft_put_dec(p, item->loss.count) : ft_put_literal(p, "unknown");
}

/* One word, so that the event's name is always a line's third. */
static char *put_source(char *p, const struct item *item)
{
	char *start = p;

	if (!item->source->alone)
		p = ft_put_literal(stpcpy(p, item->source->label), ":");
	if (item->instance)
		p = ft_put_literal(ft_put_text(p, item->instance, NAME_BYTES), ":");
	if (item->frame)
		return ft_put_dec(ft_put_literal(p, "#"), item->frame);
	if (item->pid >= 0) {
		p = ft_put_text(p, item->comm ?: "<...>", NAME_BYTES);
		p = ft_put_dec(ft_put_literal(p, "-"), item->pid);
	}
	if (item->cpu >= 0)
		return ft_put_literal(ft_put_dec(ft_put_literal(p, "["), item->cpu), "]");
	if (p == start)
		return stpcpy(p, item->source->label);
	return p - (p[-1] == ':');
}

char *item_put_line(char *p, const struct item *item)
{
	const char *name = item_name(item);

	p = ft_put_literal(time_put(p, item->time), " ");
	p = ft_put_literal(put_source(p, item), " ");
	p = item->kind == ITEM_FOREIGN ? ft_put_text(p, name, NAME_BYTES) : stpcpy(p, name);
	return item_put_text(ft_put_literal(p, ": "), item);
}
