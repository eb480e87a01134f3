// SPDX-License-Identifier: GPL-2.0
/* The points, peers and ports that the files name, each kept once. */
#include "tools/lib/analysis/base/state.h"

#define LID_PERMISSIVE	0xffff

/* There may be a million names, and malloc() would take more for each than its text does. */
struct name_block {
	struct name_block *older;
	size_t used;
	char text[16 * sizeof(struct words)];
};

struct point_entry {
	struct point key;
};

struct peer {
	struct endpoint key;
	const char *name;
};

struct port {
	struct {
		char dev[FT_DEV_MAX];
		u32 file, number;
	} key;
	const char *name;
};

void names_init(struct analysis *an)
{
	an->points = TABLE_OF(struct point_entry);
	an->peers = TABLE_OF(struct peer);
	an->ports = TABLE_OF(struct port);
}

void names_free(struct analysis *an)
{
	for (struct name_block *block = an->names, *older; block; block = older) {
		older = block->older;
		free(block);
	}
	table_free(&an->points);
	table_free(&an->peers);
	table_free(&an->ports);
}

static const char *keep_name(struct analysis *an, struct words name)
{
	struct name_block *block = an->names;
	size_t size = strlen(name.text) + 1;

	if (!block || block->used + size > sizeof(block->text)) {
		block = xcalloc(1, sizeof(*block));
		block->older = an->names;
		an->names = block;
	}
	block->used += size;
	return memcpy(block->text + block->used - size, name.text, size);
}

const struct point *point_get(struct analysis *an, const struct point *key)
{
	return table_get(&an->points, key, NULL);
}

const char *peer_name(struct analysis *an, const struct endpoint *end)
{
	struct peer *peer;

	if (end->lid ? end->lid == LID_PERMISSIVE : ft_all_zero(end->gid, sizeof(end->gid)))
		return NULL;
	peer = table_get(&an->peers, end, NULL);
	if (!peer->name)
		peer->name = keep_name(an, as_peer(end));
	return peer->name;
}

void copy_device(char *dev, size_t size, const struct ft_event *event)
{
	for (size_t i = 0; i < size && i < event->tail_len && event->tail[i]; i++)
		dev[i] = event->tail[i];
}

const char *port_name(struct analysis *an, const struct item *item, u32 number)
{
	struct port wanted = { .key = { .file = item->source->index, .number = number } }, *port;

	copy_device(wanted.key.dev, sizeof(wanted.key.dev), &item->event);
	port = table_get(&an->ports, &wanted.key, NULL);
	if (!port->name)
		port->name = keep_name(an, words("%s/%u", as_device(item->source, port->key.dev, FT_DEV_MAX).text,
						 number));
	return port->name;
}

struct words as_point(const struct point *point)
{
	const struct source *source = point->source;
	const char *way = !point->directed ? "" : point->out ? " output" : " input";
	const char *mirror = source_mirror(source, point->interface);
	struct words vlan = point->vlan ? words(" VLAN %u", point->vlan) : (struct words){};

	if (!source->capture)
		return words("%s%s%s%s", as_device(source, point->dev, sizeof(point->dev)).text, vlan.text,
			     point->netns ? words(" in netns %u", point->netns).text : "", way);
	if (mirror)
		return words("%s%s%s", mirror, vlan.text, source->alone ? "" : words(" in %s", source->label).text);
	if (point->interface)
		return words("%s interface %u%s%s", source->label, point->interface, vlan.text, way);
	return words("%s%s%s", source->label, vlan.text, way);
}
