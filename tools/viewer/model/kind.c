// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/util/escape.h"
#include "tools/viewer/model/kind.h"

/* Opcodes from here on depend on the link. */
#define FIRST_VENDOR_OPCODE	0xc0

struct alias {
	const char *key;	/* what item_name() gives */
	struct kind *kind;
};

static const struct kind fixed[FIXED_KINDS] = {
	[KIND_NAK] = { "NAK", STYLE_NAK, .role = ROLE_REPLY },
	[KIND_RNR] = { "RNR NAK", STYLE_RNR, .role = ROLE_REPLY },
	[KIND_RESENT] = { "retransmission", .style = STYLE_RESENT },
	[KIND_LOST] = { "lost packet", STYLE_LOST, .alias = true },
	[KIND_GAP] = { "gap", STYLE_GAP, .alias = true },
	[KIND_DUPLICATE] = { "duplicate", STYLE_DUPLICATE, .former = "retransmission" },
	[KIND_FAILURE] = { "verbs failure", .style = STYLE_FAILURE },
	[KIND_SEND] = { "send", STYLE_POINT, INDIGO, .role = ROLE_REQUEST },
	[KIND_WRITE] = { "RDMA write", STYLE_POINT, SKY, .role = ROLE_REQUEST },
	[KIND_READ] = { "read request", STYLE_POINT, PURPLE, .role = ROLE_REQUEST },
	[KIND_ATOMIC] = { "atomic", STYLE_POINT, WINE, .role = ROLE_REQUEST },
	[KIND_READ_RESPONSE] = { "read response", STYLE_POINT, SAND, .role = ROLE_REPLY },
	[KIND_ACK] = { "ACK", STYLE_POINT, GREEN, .role = ROLE_REPLY },
	[KIND_CNP] = { "CNP", STYLE_POINT, .colour = OLIVE },
	[KIND_OTHER_PACKET] = { "other packet", STYLE_POINT, .colour = TEAL },
	[KIND_FURTHER_MESSAGE] = { "ACK of a further message", STYLE_POINT, GREEN, .alias = true },
	[KIND_IDLE] = { "idle span", STYLE_BAR, PURPLE, .is_share = true },
	[KIND_IDLE_TOTAL] = { "short idle spans", STYLE_BAR, PURPLE, .is_share = true, .is_total = true },
	[KIND_ROUND_TRIP] = { "MAD round trip", STYLE_BAR, .colour = INDIGO },
	[KIND_CONTEXT] = { "GPU context", STYLE_BAR, TEAL, .is_share = true },
	[KIND_STALL] = { "stall", STYLE_BAR, .colour = ORANGE },
	[KIND_RECOVERY] = { "recovery", STYLE_BAR, .colour = BLUE },
	[KIND_SLOW] = { "fall in throughput", STYLE_BAR, .colour = PURPLE },
	[KIND_PAUSE] = { "pause", STYLE_BAR, .colour = INDIGO },
};

/* Events that share a track, and so must not leave their colours to chance. */
static const struct {
	const char *name;
	enum colour colour;
} event_colours[] = {
	{ "mad_send", SKY }, { "mad_recv", GREEN }, { "smp_route", SAND },
	{ "cm_req", PURPLE }, { "cm_rep", TEAL }, { "cm_rtu", OLIVE }, { "cm_rej", WINE },
	{ "poll_idle_begin", SAND }, { "poll_idle_end", TEAL },
};

/* By the bits of an OA report's reason, from the timer's up. */
static const enum colour reason_colours[8] = { SKY, SAND, OLIVE, INDIGO, GREEN, PURPLE, WINE, TEAL };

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

static enum colour colour_of_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(event_colours); i++)
		if (!strcmp(name, event_colours[i].name))
			return event_colours[i].colour;
	return g_str_hash(name) % 251 % COLOURS;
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
	*kind = (struct kind){ .name = name, .style = style, .colour = colour_of_name(name),
			       .number = g_hash_table_size(kinds->by_name) };
	g_hash_table_insert(kinds->by_name, name, kind);
	return kind;
}

void kinds_init(struct kinds *kinds)
{
	kinds->all = g_ptr_array_new();
	kinds->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_kind);
	kinds->by_pointer = TABLE_OF(struct alias);
	for (int i = 0; i < FIXED_KINDS; i++) {
		struct kind *kind = g_memdup2(&fixed[i], sizeof(*kind));

		kind->name = g_strdup(kind->name);
		kind->number = i;
		kinds->fixed[i] = kind;
		g_hash_table_insert(kinds->by_name, kind->name, kind);
	}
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

enum role role_of_packet(const struct kinds *kinds, const struct item *item)
{
	return fixed[kind_of_packet(kinds, &item->event)].role;
}

/* A report with several reasons is a kind of its own, in the colour of the last. */
static struct kind *kind_of_reason(struct kinds *kinds, u8 reason)
{
	char text[256];

	if (kinds->by_reason[reason])
		return kinds->by_reason[reason];
	*ft_put_flags(stpcpy(text, "OA "), &ft_oa_reason_names, reason) = 0;
	kinds->by_reason[reason] = add_kind(kinds, g_strdup(text), STYLE_POINT);
	kinds->by_reason[reason]->colour = reason_colours[reason ? g_bit_nth_msf(reason, -1) : 7];
	kinds->by_reason[reason]->former = ft_type_oa_report.name;
	return kinds->by_reason[reason];
}

/* A flushed completion only follows from another failure. */
static bool is_verbs_failure(const struct item *item)
{
	const u32 fatal = 1 << FT_ASYNC_CQ_ERR | 1 << FT_ASYNC_QP_FATAL | 1 << FT_ASYNC_QP_REQ_ERR |
			  1 << FT_ASYNC_QP_ACCESS_ERR | 1 << FT_ASYNC_DEVICE_FATAL |
			  1 << FT_ASYNC_PORT_ERR | 1 << FT_ASYNC_SRQ_ERR | 1 << FT_ASYNC_WQ_FATAL;
	const struct ft_async_event_rec *async = item->event.rec;

	switch (item_event_kind(item)) {
	case FT_KIND_QP_CREATE:
		return ((const struct ft_qp_create_rec *)item->event.rec)->err;
	case FT_KIND_QP_MODIFY:
		return ((const struct ft_qp_modify_rec *)item->event.rec)->err;
	case FT_KIND_COMPLETION_ERROR:
		return ((const struct ft_completion_error_rec *)item->event.rec)->status != FT_WC_WR_FLUSH_ERR;
	case FT_KIND_ASYNC_EVENT:
		return async->event_type < 32 && fatal >> async->event_type & 1;
	default:
		return item_event_kind(item) == FT_KIND_MR_FAILED;
	}
}

struct kind *kind_of_item(struct kinds *kinds, const struct item *item)
{
	const char *name;
	struct alias *alias;

	if (unlikely(item->verdicts & (VERDICT_RESENT | VERDICT_DUPLICATE)))
		return kinds->fixed[item->verdicts & VERDICT_RESENT ? KIND_RESENT : KIND_DUPLICATE];
	if (item_is_packet(item))
		return kinds->fixed[kind_of_packet(kinds, &item->event)];
	if (item_event_kind(item) == FT_KIND_OA_REPORT)
		return kind_of_reason(kinds, ((const struct ft_oa_report_rec *)item->event.rec)->reason);
	if (is_verbs_failure(item))
		return kinds->fixed[KIND_FAILURE];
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
	static const enum fixed_kind of_span[] = {
		[SPAN_IDLE] = KIND_IDLE, [SPAN_IDLE_TOTAL] = KIND_IDLE_TOTAL,
		[SPAN_MAD] = KIND_ROUND_TRIP, [SPAN_CONTEXT] = KIND_CONTEXT,
		[SPAN_STALL] = KIND_STALL, [SPAN_RECOVERY] = KIND_RECOVERY,
		[SPAN_SLOW] = KIND_SLOW, [SPAN_PAUSE] = KIND_PAUSE,
	};

	return kinds->fixed[of_span[span]];
}

static int compare_kinds(const void *a, const void *b)
{
	const struct kind *x = *(struct kind *const *)a, *y = *(struct kind *const *)b;

	if (x->style != y->style && MIN(x->style, y->style) < STYLE_POINT)
		return (int)x->style - (int)y->style;
	if (x->family != y->family)
		return (int)x->family - (int)y->family;
	if (x->style != y->style)
		return (int)x->style - (int)y->style;
	if (x->count != y->count)
		return x->count > y->count ? -1 : 1;
	return strcmp(x->name, y->name);
}

void kinds_sort(struct kinds *kinds)
{
	GHashTableIter iter;
	struct kind *kind;

	g_hash_table_iter_init(&iter, kinds->by_name);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&kind))
		if (kind->used)
			g_ptr_array_add(kinds->all, kind);
	g_ptr_array_sort(kinds->all, compare_kinds);
	for (u32 i = 0; i < kinds->all->len; i++)
		kind_at(kinds, i)->number = i;
}

const char *kind_heading(const struct kinds *kinds, u32 number)
{
	static const char *const families[TRACK_KINDS] = {
		[TRACK_FLOW] = "Packets", [TRACK_MAD] = "MADs", [TRACK_CONTEXT] = "GPU",
		[TRACK_QUEUE] = "Polls", [TRACK_CPU] = "Events", [TRACK_QP] = "Host",
	};
	const struct kind *kind = kind_at(kinds, number);
	const struct kind *before = number ? kind_at(kinds, number - 1) : NULL;

	if (kind->style < STYLE_POINT)
		return before ? NULL : "Alerts";
	if (before && before->style >= STYLE_POINT && before->family == kind->family)
		return NULL;
	return families[kind->family];
}
