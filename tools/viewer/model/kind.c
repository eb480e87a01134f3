// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/util/escape.h"
#include "tools/viewer/model/kind.h"

/* Opcodes from here on depend on the link. */
#define FIRST_VENDOR_OPCODE	0xc0

struct alias {
	const char *key;	/* what item_name() gives */
	struct kind *kind;
};

static const struct {
	const char *name;
	enum style style;
} fixed[FIXED_KINDS] = {
	[KIND_NAK] = { "NAK", STYLE_NAK },
	[KIND_RNR] = { "RNR NAK", STYLE_RNR },
	[KIND_RESENT] = { "retransmission", STYLE_RESENT },
	[KIND_SEND] = { "send", STYLE_POINT },
	[KIND_WRITE] = { "RDMA write", STYLE_POINT },
	[KIND_READ] = { "read request", STYLE_POINT },
	[KIND_READ_RESPONSE] = { "read response", STYLE_POINT },
	[KIND_ATOMIC] = { "atomic", STYLE_POINT },
	[KIND_ACK] = { "ACK", STYLE_POINT },
	[KIND_CNP] = { "CNP", STYLE_POINT },
	[KIND_OTHER_PACKET] = { "other packet", STYLE_POINT },
	[KIND_IDLE] = { "idle span", STYLE_BAR },
	[KIND_ROUND_TRIP] = { "MAD round trip", STYLE_BAR },
	[KIND_CONTEXT] = { "GPU context", STYLE_BAR },
};

/* An opcode's kind is that of the first of these in its name. */
static const struct {
	const char *word;
	enum fixed_kind kind;
} opcode_words[] = {
	{ "_ACK", KIND_ACK }, { "WRITE_RESP", KIND_ACK }, { "_SEND", KIND_SEND },
	{ "READ_REQ", KIND_READ }, { "READ_RESP", KIND_READ_RESPONSE }, { "ATOMIC", KIND_ATOMIC },
	{ "SWAP", KIND_ATOMIC }, { "FETCH", KIND_ATOMIC }, { "WRITE", KIND_WRITE },
	{ "CNP", KIND_CNP },
};

static enum fixed_kind kind_of_opcode(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(opcode_words); i++)
		if (strstr(name, opcode_words[i].word))
			return opcode_words[i].kind;
	return KIND_OTHER_PACKET;
}

static void free_kind(void *data)
{
	struct kind *kind = data;

	g_free(kind->name);
	g_free(kind);
}

/* Takes @name. */
static struct kind *add_kind(struct kinds *kinds, char *name, enum style style)
{
	struct kind *kind = g_hash_table_lookup(kinds->by_name, name);

	/* A foreign event may have the name of a kind that is drawn otherwise. */
	if (kind && kind->style != style) {
		g_autofree char *taken = name;

		return add_kind(kinds, g_strconcat(taken, " event", NULL), style);
	}
	if (kind) {
		g_free(name);
		return kind;
	}
	kind = g_new(struct kind, 1);
	*kind = (struct kind){ .name = name, .style = style,
			       .number = g_hash_table_size(kinds->by_name) };
	g_hash_table_insert(kinds->by_name, name, kind);
	return kind;
}

void kinds_init(struct kinds *kinds)
{
	kinds->all = g_ptr_array_new();
	kinds->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_kind);
	kinds->by_pointer = TABLE_OF(struct alias);
	for (int i = 0; i < FIXED_KINDS; i++)
		kinds->fixed[i] = add_kind(kinds, g_strdup(fixed[i].name), fixed[i].style);
	memset(kinds->by_opcode, KIND_OTHER_PACKET, sizeof(kinds->by_opcode));
#define SET_OPCODE(op, name, headers)	kinds->by_opcode[op] = kind_of_opcode(#name);
#define SET_OPA_OPCODE(op, name, headers) SET_OPCODE(256 + (op), name, headers)
	FT_OPCODES(SET_OPCODE)
	FT_OPA_OPCODES(SET_OPA_OPCODE)
	memcpy(kinds->by_opcode + 256, kinds->by_opcode, FIRST_VENDOR_OPCODE);
}

void kinds_free(struct kinds *kinds)
{
	g_ptr_array_unref(kinds->all);
	g_hash_table_unref(kinds->by_name);
	table_free(&kinds->by_pointer);
}

static enum fixed_kind kind_of_packet(const struct kinds *kinds, const struct ft_event *event)
{
	const struct ft_packet_rec *bth = event->rec;

	if (bth->syn >> 5 == FT_SYN_NAK)
		return KIND_NAK;
	if (bth->syn >> 5 == FT_SYN_RNR)
		return KIND_RNR;
	if (bth->defect > FT_TRUNCATED_EXT || event->type->kind == FT_KIND_16B) {
		struct ft_packet_view view;

		ft_packet_view(event, &view);
		if (!view.bth)
			return KIND_OTHER_PACKET;
	}
	return kinds->by_opcode[256 * ft_link_is_opa(bth->link) + bth->op];
}

struct kind *kind_of_item(struct kinds *kinds, const struct item *item, bool resent)
{
	const char *name;
	struct alias *alias;

	if (resent)
		return kinds->fixed[KIND_RESENT];
	if (item_is_packet(item))
		return kinds->fixed[kind_of_packet(kinds, &item->event)];
	name = item_name(item);
	alias = table_get(&kinds->by_pointer, &name, NULL);
	if (!alias->kind) {
		bool loss = item->kind == ITEM_LOSS || item_event_kind(item) == FT_KIND_OA_LOST;
		char *shown = printable(name, strlen(name));

		alias->kind = add_kind(kinds, g_strdup(shown), loss ? STYLE_LOSS : STYLE_POINT);
		free(shown);
	}
	return alias->kind;
}

struct kind *kind_of_span(struct kinds *kinds, enum span_kind span)
{
	return kinds->fixed[span == SPAN_IDLE ? KIND_IDLE :
			    span == SPAN_MAD ? KIND_ROUND_TRIP : KIND_CONTEXT];
}

static int compare_kinds(const void *a, const void *b)
{
	const struct kind *x = *(struct kind *const *)a, *y = *(struct kind *const *)b;

	if (x->style != y->style && MIN(x->style, y->style) < STYLE_POINT)
		return (int)x->style - (int)y->style;
	if (x->family != y->family)
		return (int)x->family - (int)y->family;
	if (x->count != y->count)
		return x->count > y->count ? -1 : 1;
	return strcmp(x->name, y->name);
}

/* Kinds that share tracks are neighbours, so they share a colour only if there are too many. */
void kinds_sort(struct kinds *kinds)
{
	unsigned int colours = 0;
	GHashTableIter iter;
	struct kind *kind;

	g_hash_table_iter_init(&iter, kinds->by_name);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&kind))
		if (kind->count)
			g_ptr_array_add(kinds->all, kind);
	g_ptr_array_sort(kinds->all, compare_kinds);
	for (u32 i = 0; i < kinds->all->len; i++) {
		kind = kind_at(kinds, i);
		kind->number = i;
		if (kind->style == STYLE_BAR)
			kind->colour = (colours + COLOURS / 2) % COLOURS;
		else if (kind->style == STYLE_POINT)
			kind->colour = colours++ % COLOURS;
	}
}

const char *kind_heading(const struct kinds *kinds, u32 number)
{
	static const char *const families[TRACK_KINDS] = {
		[TRACK_FLOW] = "Packets", [TRACK_MAD] = "MADs", [TRACK_CONTEXT] = "GPU",
		[TRACK_QUEUE] = "Polls", [TRACK_CPU] = "Events",
	};
	const struct kind *kind = kind_at(kinds, number);
	const struct kind *before = number ? kind_at(kinds, number - 1) : NULL;

	if (kind->style < STYLE_POINT)
		return before ? NULL : "Alerts";
	if (before && before->style >= STYLE_POINT && before->family == kind->family)
		return NULL;
	return families[kind->family];
}
