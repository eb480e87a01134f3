// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/record/pause.h"

enum { OPCODE_PAUSE = 0x0001, OPCODE_PFC = 0x0101, FRAME_BYTES = 60 };

#define EACH_PRIORITY(X)	X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

#define PRIORITY_NAME(n)	FT_NAME(1 << (n), "p" #n),
static const struct ft_names priority_names = {
	.style = FT_NAME_FLAGS,
	FT_ROWS(EACH_PRIORITY(PRIORITY_NAME) FT_NAME(0, "none")),
};

#define QUANTA_KEY(key, n)	FT_KEY(key, FT_DEC, offsetof(struct ft_pause_rec, quanta[n]), 2, .width = 16)

FT_GROUP(sender, NULL, FT_ROW_ARRAY_KEY(struct ft_pause_rec, sender, u8, FT_MAC_BYTES, 0, MAC));
FT_GROUP(priorities, NULL,
	 FT_ROW_BITS_KEY(struct ft_pause_rec, priorities, priorities, 0, FT_PRIORITIES, HEX2,
			 .names = &priority_names));
FT_GROUP(quanta, NULL, QUANTA_KEY("quanta", 0));

#define PRIORITY_GROUP(n)	FT_GROUP(quanta##n, NULL, QUANTA_KEY("quanta" #n, n));
EACH_PRIORITY(PRIORITY_GROUP)

#define PRIORITY_GROUP_ADDRESS(n)	&quanta##n,
static const struct ft_group *const pfc_groups[] = {
	&sender, &priorities, EACH_PRIORITY(PRIORITY_GROUP_ADDRESS) NULL
};

static void describe(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_group *const *groups = event->type->groups;
	const struct ft_pause_rec *rec = event->rec;

	ft_line_dev(line, rec->dev, sizeof(rec->dev));
	ft_line_add(line, groups[0], rec);
	ft_line_add(line, groups[1], rec);
	for (unsigned int i = 0; groups == pfc_groups && i < FT_PRIORITIES; i++)
		if (rec->priorities & 1 << i)
			ft_line_add(line, groups[2 + i], rec);
}

/* No kernel stores these. */
static const struct ft_member no_members[] = { {} };

#define PAUSE_TYPE(event, its_groups)						\
	const struct ft_type ft_type_##event = {				\
		.system = "ethernet", .name = #event, .kind = FT_KIND_PAUSE,	\
		.size = sizeof(struct ft_pause_rec), .members = no_members,	\
		.groups = (its_groups), .describe = describe,			\
	}

PAUSE_TYPE(link_pause, FT_GROUPS(&sender, &quanta));
PAUSE_TYPE(pfc_pause, pfc_groups);

const struct ft_type *const ft_capture_types[] = { &ft_type_link_pause, &ft_type_pfc_pause, NULL };

const struct ft_type *ft_decode_pause(struct ft_pause_rec *rec, const u8 *control, size_t len)
{
	if (len >= 4 && ft_be16(control) == OPCODE_PAUSE) {
		rec->quanta[0] = ft_be16(control + 2);
		return &ft_type_link_pause;
	}
	if (len < 4 + sizeof(rec->quanta) || ft_be16(control) != OPCODE_PFC)
		return NULL;
	rec->priorities = control[3];
	for (size_t i = 0; i < FT_PRIORITIES; i++)
		rec->quanta[i] = ft_be16(control + 4 + 2 * i);
	return &ft_type_pfc_pause;
}

static u8 *put_word(u8 *p, u16 word)
{
	p[0] = word >> 8;
	p[1] = word;
	return p + 2;
}

size_t ft_encode_pause(u8 *frame, const struct ft_event *event)
{
	static const u8 neighbour[FT_MAC_BYTES] = { 0x01, 0x80, 0xc2, 0x00, 0x00, 0x01 };
	const struct ft_pause_rec *rec = event->rec;
	bool pfc = event->type == &ft_type_pfc_pause;
	u8 *p = frame + sizeof(neighbour) + sizeof(rec->sender);

	memset(frame, 0, FRAME_BYTES);
	memcpy(frame, neighbour, sizeof(neighbour));
	memcpy(frame + sizeof(neighbour), rec->sender, sizeof(rec->sender));
	p = put_word(put_word(p, FT_ETHERTYPE_MAC_CONTROL), pfc ? OPCODE_PFC : OPCODE_PAUSE);
	if (pfc)
		p = put_word(p, rec->priorities);
	for (size_t i = 0; i < (pfc ? FT_PRIORITIES : 1); i++)
		p = put_word(p, rec->quanta[i]);
	return FRAME_BYTES;
}
