// SPDX-License-Identifier: GPL-2.0
/* An item as a line of text. */
#include "tools/lib/stream/item/item.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"

/* With these, all of a line fits in ITEM_LINE_MAX even if every byte is escaped. */
#define NAME_BYTES	255
#define TEXT_BYTES	15000

const char *const loss_names[LOSS_KINDS] = {
	[LOSS_EVENTS] = "lost_events",
	[LOSS_PACKETS] = "dropped_packets",
	[LOSS_INPUT] = "unread_input",
};

const char *item_name(const struct item *item)
{
	if (item->kind == ITEM_EVENT)
		return item->event.type->name;
	if (item->kind == ITEM_FOREIGN)
		return item->foreign.type->name;
	return loss_names[item->loss.kind];
}

/* The bar keeps a further line from passing for an event's. */
static char *put_lines(char *p, const char *text, size_t len)
{
	const char *end = text + len;

	for (const char *start = text; text < end; start = ++text) {
		while (text < end && *text != '\n' && *text != '\t')
			text++;
		p = put_printable(p, start, text - start);
		if (end - text > 1)
			p = *text == '\t' ? ft_put_literal(p, " ") : ft_put_literal(p, "\n" ITEM_MORE);
	}
	return p;
}

static char *put_foreign(char *p, const struct item *item, bool lines)
{
	size_t len;
	const char *text = item->foreign.type->text(item, &len);

	p = (lines ? put_lines : put_printable)(p, text, len <= TEXT_BYTES ? len : TEXT_BYTES);
	return len <= TEXT_BYTES ? p : ft_put_literal(p, "...");
}

char *item_put_text(char *p, const struct item *item)
{
	if (likely(item->kind == ITEM_EVENT))
		return ft_render(p, &item->event);
	if (item->kind == ITEM_FOREIGN)
		return put_foreign(p, item, false);
	if (item->loss.kind == LOSS_INPUT)
		return stpcpy(p, item->source->error);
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

static char *put_lead(char *p, const struct item *item)
{
	const char *name = item_name(item);

	p = ft_put_literal(time_put(p, item->time), " ");
	p = ft_put_literal(put_source(p, item), " ");
	p = item->kind == ITEM_FOREIGN ? ft_put_text(p, name, NAME_BYTES) : stpcpy(p, name);
	return ft_put_literal(p, ": ");
}

char *item_put_line(char *p, const struct item *item)
{
	return item_put_text(put_lead(p, item), item);
}

char *item_put_lines(char *p, const struct item *item)
{
	p = put_lead(p, item);
	return item->kind == ITEM_FOREIGN ? put_foreign(p, item, true) : item_put_text(p, item);
}
