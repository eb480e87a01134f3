// SPDX-License-Identifier: GPL-2.0
/* The points, peers and ports that the files name, each kept once. */
#include "tools/lib/analysis/state.h"

#define LID_PERMISSIVE	0xffff

struct point_entry {
	struct point key;
};

struct peer {
	struct endpoint key;
	char *name;
};

struct port {
	struct {
		char dev[FT_DEV_MAX];
		u32 file, number;
	} key;
	char *name;
};

void names_init(struct summary *s)
{
	s->points = TABLE_OF(struct point_entry);
	s->peers = TABLE_OF(struct peer);
	s->ports = TABLE_OF(struct port);
}

void names_free(struct summary *s)
{
	struct peer *peer;
	struct port *port;

	for_each_entry(peer, &s->peers)
		free(peer->name);
	for_each_entry(port, &s->ports)
		free(port->name);
	table_free(&s->points);
	table_free(&s->peers);
	table_free(&s->ports);
}

const struct point *point_get(struct summary *s, const struct point *key)
{
	return table_get(&s->points, key, NULL);
}

const char *peer_name(struct summary *s, const struct endpoint *end)
{
	struct peer *peer;

	if (end->lid ? end->lid == LID_PERMISSIVE : ft_all_zero(end->gid, sizeof(end->gid)))
		return NULL;
	peer = table_get(&s->peers, end, NULL);
	if (!peer->name)
		peer->name = xasprintf("%s", as_peer(end).text);
	return peer->name;
}

void copy_device(char *dev, size_t size, const struct ft_event *event)
{
	for (size_t i = 0; i < size && i < event->tail_len && event->tail[i]; i++)
		dev[i] = event->tail[i];
}

const char *port_name(struct summary *s, const struct item *item, u32 number)
{
	struct port wanted = { .key = { .file = item->source->index, .number = number } }, *port;

	copy_device(wanted.key.dev, sizeof(wanted.key.dev), &item->event);
	port = table_get(&s->ports, &wanted.key, NULL);
	if (!port->name)
		port->name = xasprintf("%s/%u", as_device(item->source, port->key.dev, FT_DEV_MAX).text,
				       number);
	return port->name;
}

struct words as_point(const struct point *point)
{
	const struct source *source = point->source;
	const char *way = !point->directed ? "" : point->out ? " output" : " input";

	if (!source->capture)
		return words("%s%s", as_device(source, point->dev, sizeof(point->dev)).text, way);
	if (!source->alone)
		return words("%s%s", source->label, way);
	return words("interface %u%s%s", point->interface, way, point->copy ? " (second copies)" : "");
}
