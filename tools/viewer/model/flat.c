// SPDX-License-Identifier: GPL-2.0
#include "tools/viewer/model/flat.h"

#define PADDED(len)	(((size_t)(len) + 7) & ~(size_t)7)

static u8 *put_padded(u8 *p, const void *bytes, size_t len)
{
	if (!len)
		return p;
	memset(p + PADDED(len) - 8, 0, 8);
	memcpy(p, bytes, len);
	return p + PADDED(len);
}

size_t flat_room(const struct item *item)
{
	size_t size = sizeof(struct flat) + sizeof(struct ft_mad_rec) + 3 * FLAT_ALIGN;

	if (item->kind == ITEM_EVENT)
		return size + item->event.type->size + item->event.tail_len;
	return size + (item->kind == ITEM_FOREIGN ? item->foreign.size : 0);
}

void flatten(struct flat *flat, const struct item *item)
{
	u8 *p = (u8 *)flat->data;

	*flat = (struct flat){
		.kind = item->kind, .directed = item->directed, .cpu = item->cpu,
		.pid = item->pid, .interface = item->interface, .wire_len = item->wire_len,
		.source = item->source->index, .frame = item->frame,
		.skew = (u64)item->time - item->placed, .comm = item->comm,
		.instance = item->instance, .verdicts = item->verdicts, .took = item->took,
	};
	if (item->kind == ITEM_EVENT) {
		flat->type = item->event.type;
		flat->size = item->event.tail_len;
		flat->has_mad = !!item->mad;
		p = put_padded(p, item->event.rec, item->event.type->size);
		if (item->mad && item->event.type->kind != FT_KIND_MAD)
			p = put_padded(p, item->mad, sizeof(*item->mad));
		p = put_padded(p, item->event.tail, item->event.tail_len);
	} else if (item->kind == ITEM_FOREIGN) {
		flat->type = item->foreign.type;
		flat->size = item->foreign.size;
		p = put_padded(p, item->foreign.data, item->foreign.size);
	} else {
		p = put_padded(p, &item->loss, sizeof(item->loss));
	}
	memset(p, 0, 8);
	flat->words = (p + 8 - (u8 *)flat) / FLAT_ALIGN * (FLAT_ALIGN / sizeof(u32));
}

void unflatten(struct item *item, const struct flat *flat, s64 placed,
	       const struct source *const *sources)
{
	const u8 *p = (const u8 *)flat->data;

	*item = (struct item){
		.time = (s64)(placed + flat->skew), .placed = placed,
		.source = sources[flat->source], .kind = flat->kind, .directed = flat->directed,
		.cpu = flat->cpu, .pid = flat->pid, .interface = flat->interface,
		.wire_len = flat->wire_len, .frame = flat->frame, .comm = flat->comm,
		.instance = flat->instance, .verdicts = flat->verdicts, .took = flat->took,
	};
	if (item->kind == ITEM_EVENT) {
		item->event = (struct ft_event){ flat->type, p, NULL, flat->size };
		item->mad = flat->has_mad ? item->event.rec : NULL;
		p += PADDED(item->event.type->size);
		if (flat->has_mad && item->event.type->kind != FT_KIND_MAD) {
			item->mad = (const struct ft_mad_rec *)p;
			p += PADDED(sizeof(*item->mad));
		}
		item->event.tail = p;
	} else if (item->kind == ITEM_FOREIGN) {
		item->foreign.type = flat->type;
		item->foreign.data = p;
		item->foreign.size = flat->size;
	} else {
		memcpy(&item->loss, p, sizeof(item->loss));
	}
}
