// SPDX-License-Identifier: GPL-2.0
/* The points, peers and ports that the files name, each kept once. */
#include <obstack.h>

#include "tools/lib/analysis/base/state.h"

#define obstack_chunk_alloc	malloc
#define obstack_chunk_free	free

#define LID_PERMISSIVE	0xffff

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
	an->names = xcalloc(1, sizeof(*an->names));
	obstack_init(an->names);
	obstack_alignment_mask(an->names) = 0;
}

void names_free(struct analysis *an)
{
	obstack_free(an->names, NULL);
	free(an->names);
	table_free(&an->points);
	table_free(&an->peers);
	table_free(&an->ports);
}

static const char *keep_name(struct analysis *an, struct words name)
{
	return obstack_copy0(an->names, name.text, strlen(name.text));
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
