// SPDX-License-Identifier: GPL-2.0
#include <fieldtrace/text.h>

#include "tools/lib/stream/input/text/packet.h"

static const struct ft_field link_field = { .names = &ft_link_names, .show = FT_DEC };

/* The defect comes last on a line, but says which headers there are. */
static bool read_defect(const struct ft_type *type, const struct body *body, struct ft_packet_rec *rec)
{
	const struct pair *pair = body_find(body, WORD("defect"));
	u64 defect = FT_PACKET_WHOLE;

	if (pair && !read_number(type_field(type, pair->key), pair->value, &defect))
		return false;
	rec->defect = defect;
	return true;
}

/* Returns how many bytes of addresses the tail begins with. */
static unsigned int read_addressing(const struct body *body, struct ft_record *record)
{
	const struct pair *src = body->count ? body->pairs : NULL;

	if (record->event.type->kind != FT_KIND_ROCE)
		return body_find(body, WORD("sgid")) ? FT_ADDRESS_BYTES : 0;
	if (!src || !same_word(src->key, WORD("src")))
		return 0;
	record->roce.ipver = memchr(src->value.at, ':', src->value.len) ? 6 : 4;
	return record->roce.ipver == 6 ? FT_ADDRESS_BYTES : 0;
}

/* Gives the tail room for the headers of the opcode that is known so far. */
static void size_tail(struct ft_record *record, unsigned int address_bytes)
{
	const struct ft_packet_rec *rec = &record->packet;
	bool mgmt = record->event.type->kind == FT_KIND_16B && record->bypass.l4 == FT_L4_MGMT;
	unsigned int hlen = mgmt ? FT_MGMT_BYTES : ft_opcode(rec->link, rec->op)->hlen;

	/* Of headers that are cut, none that is whole ends later; and more would pass for addresses. */
	if (rec->defect == FT_TRUNCATED_EXT && hlen >= FT_ADDRESS_BYTES)
		hlen = FT_ADDRESS_BYTES - 4;
	record->event.tail_len = address_bytes + (rec->defect < FT_TRUNCATED_BTH ? hlen : 0);
}

/* Ends the tail at @end, if that is in it. */
static bool cut_tail(struct ft_record *record, const void *end)
{
	size_t len = (size_t)end - (size_t)record->tail;

	if (len >= record->event.tail_len)
		return false;
	record->event.tail_len = len;
	return true;
}

static void fill_hidden(struct ft_record *record)
{
	struct ft_packet_view view;

	ft_packet_view(&record->event, &view);
	if (view.bth && view.opcode->aeth_at < view.ext_len && view.opcode->aeth_at < view.opcode->hlen)
		record->packet.syn = view.ext[view.opcode->aeth_at];
	if (view.mgmt)
		record->packet.qpn = ft_wire(view.mgmt, 8, 24);
	if (record->event.type->kind == FT_KIND_IB)
		record->ib.lrh |= (record->ib.sc & 0xf) << 12;
}

bool packet_line_read(struct draft *draft, struct ft_record *record, const struct ft_type *type,
		      const struct body *body)
{
	unsigned int address_bytes;
	const void *lacking;
	u64 link;

	if (!body->link.len || !read_number(&link_field, body->link, &link) ||
	    ft_packet_kind(link) != type->kind ||
	    !draft_begin(draft, record, type, body->dev) || !read_defect(type, body, &record->packet))
		return false;
	record->packet.link = link;
	record->packet.port = 1;
	address_bytes = read_addressing(body, record);
	for (unsigned int i = 0; i < body->count; i++) {
		size_tail(record, address_bytes);
		if (!draft_add(draft, &body->pairs[i]))
			return false;
	}
	size_tail(record, address_bytes);
	lacking = draft_lacks(draft);
	if (lacking && record->packet.defect == FT_TRUNCATED_EXT && cut_tail(record, lacking))
		lacking = draft_lacks(draft);
	fill_hidden(record);
	return !lacking;
}

/* What has been seen of a line of hfi1's, and room for a value as we would have printed it. */
struct translation {
	u64 hlen;		/* the bytes of extension headers that hfi1 copied */
	bool past_hlen;
	u64 pad_top;
	char value[32];
};

static void rewrite(struct translation *state, struct pair *pair, enum ft_show show, u64 value)
{
	pair->value = word_between(state->value, ft_put_number(state->value, show, value));
}

/* hfi1 shows a 16B packet's top bit of pad as its m. */
static void translate_16b(struct translation *state, struct pair *pair)
{
	u64 value;

	if (same_word(pair->key, WORD("m")) && read_decimal(pair->value, &state->pad_top))
		pair->value = WORD("unknown");
	else if (same_word(pair->key, WORD("pad")) && read_decimal(pair->value, &value))
		rewrite(state, pair, FT_DEC, state->pad_top << 2 | value);
	else if (same_word(pair->key, WORD("entropy")) && state->past_hlen)
		pair->key = WORD("deth_entropy");
}

static void translate_extension(struct translation *state, struct pair *pair, u8 op)
{
	struct word *text = &pair->value;
	u64 value;

	text->len -= text->len && text->at[text->len - 1] == ':';
	if (same_word(pair->key, WORD("imm")) && text->len && *text->at == '-' &&
	    read_decimal((struct word){ text->at + 1, text->len - 1 }, &value))
		rewrite(state, pair, FT_DEC, (u32)-value);
	else if (same_word(pair->key, WORD("rkey")) && text->len == strlen("0x12345678") &&
		 ft_opcode(FIELDTRACE_LINK_9B, op)->headers & FT_HAS(atomiceth) && read_integer(*text, &value))
		rewrite(state, pair, FT_HEX8, __builtin_bswap32(value));
	else if ((same_word(pair->key, WORD("tid")) || same_word(pair->key, WORD("offset")) ||
		  same_word(pair->key, WORD("jkey"))) && read_hex(*text, &value))
		rewrite(state, pair, FT_HEX, value);
}

/* hfi1 prints a BTH's fields even for a packet that has none. */
static bool has_transport(const struct ft_record *record)
{
	struct ft_packet_view view;

	ft_packet_view(&record->event, &view);
	return view.bth || view.mgmt;
}

bool packet_line_read_hfi1(struct draft *draft, struct ft_record *record, const struct ft_type *type,
			   const struct body *body)
{
	bool bypass = type->kind == FT_KIND_16B;
	struct ft_packet_rec *rec = &record->packet;
	struct translation state = {};
	bool truncated;

	if (!body_find(body, WORD("hlen")) || !draft_begin(draft, record, type, body->dev))
		return false;
	rec->link = bypass ? FIELDTRACE_LINK_16B : FIELDTRACE_LINK_9B;
	rec->port = 1;
	for (unsigned int i = 0; i < body->count; i++) {
		struct pair pair = body->pairs[i];

		size_tail(record, 0);
		if (same_word(pair.key, WORD("op")) && !has_transport(record))
			break;
		if (same_word(pair.key, WORD("hlen"))) {
			state.past_hlen = read_decimal(pair.value, &state.hlen);
			continue;
		}
		if (bypass)
			translate_16b(&state, &pair);
		if (state.past_hlen)
			translate_extension(&state, &pair, rec->op);
		if (!draft_add(draft, &pair))
			return false;
	}
	/* It never prints a datagram's immediate data. */
	if (ft_opcode(rec->link, rec->op)->headers == (FT_HAS(deth) | FT_HAS(immdt)) &&
	    state.hlen > FT_HLEN(FT_HAS(deth)))
		state.hlen = FT_HLEN(FT_HAS(deth));
	truncated = state.past_hlen && state.hlen < record->event.tail_len;
	if (truncated)
		record->event.tail_len = state.hlen;
	if (draft_lacks(draft) || (has_transport(record) && !state.past_hlen))
		return false;
	rec->defect = truncated ? FT_TRUNCATED_EXT : FT_PACKET_WHOLE;
	fill_hidden(record);
	return true;
}
