/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of thing on a timeline: the rows of the event selector and of the legend. */
#ifndef FIELDTRACE_VIEWER_KIND_H
#define FIELDTRACE_VIEWER_KIND_H

#include <glib.h>

#include "tools/lib/analysis/analysis.h"
#include "tools/lib/util/table.h"

/* In the order of the legend. Those before STYLE_LOSS are alerts. */
enum style {
	STYLE_NAK, STYLE_RNR, STYLE_RESENT, STYLE_LOST, STYLE_GAP, STYLE_DUPLICATE, STYLE_FAILURE,
	STYLE_LOSS, STYLE_POINT, STYLE_BAR,
};

#define ALERT_KINDS	STYLE_LOSS

/* Those that no event's name gives. */
enum fixed_kind {
	KIND_NAK, KIND_RNR, KIND_RESENT, KIND_LOST, KIND_GAP, KIND_DUPLICATE, KIND_FAILURE,
	KIND_SEND, KIND_WRITE, KIND_READ, KIND_ATOMIC, KIND_READ_RESPONSE, KIND_ACK, KIND_CNP,
	KIND_OTHER_PACKET, KIND_FURTHER_MESSAGE,
	KIND_IDLE, KIND_IDLE_TOTAL, KIND_ROUND_TRIP, KIND_CONTEXT,
	KIND_STALL, KIND_RECOVERY, KIND_SLOW, KIND_PAUSE,
	FIXED_KINDS
};

/* A theme has a shade of each. Points have only the first COLOURS. */
enum colour { SKY, INDIGO, SAND, GREEN, PURPLE, TEAL, WINE, OLIVE, ORANGE, BLUE, ALL_COLOURS };

#define COLOURS		(OLIVE + 1)

/* What a packet's PSN numbers: a request of its own side, or of the other that it answers. */
enum role { ROLE_NONE, ROLE_REQUEST, ROLE_REPLY };

struct kind {
	char *name;
	enum style style;
	enum colour colour;		/* of points and bars; the same in every file */
	enum role role;
	bool alias;			/* its marks are of events that have another mark too */
	bool is_share;			/* what matters of its bars is how much of the time they cover */
	bool is_total;			/* its bars cover only a part of their time: their ref, in ns */
	bool used;			/* some track has it */
	enum track_kind family;		/* of its first track */
	u32 number;			/* in order of making; once sorted, its place */
	const char *former;		/* the kind that had its events in release 0.1.0, if another */
	u64 count;			/* of its marks, less the copies among them */
};

struct kinds {
	GPtrArray *all;			/* once sorted: those that are used */
	GHashTable *by_name;
	struct table by_pointer;
	struct kind *fixed[FIXED_KINDS];
	struct kind *by_reason[256];	/* of OA reports, as they appear */
	u8 by_opcode[2 * 256];		/* a fixed kind; as in ft_opcodes */
};

void kinds_init(struct kinds *kinds);
void kinds_free(struct kinds *kinds);

struct kind *kind_of_item(struct kinds *kinds, const struct item *item);
enum role role_of_packet(const struct kinds *kinds, const struct item *item);
struct kind *kind_of_span(struct kinds *kinds, enum span_kind span);

/* After the last item. */
void kinds_sort(struct kinds *kinds);

/* The sort of track that @number and the kinds after it are on, if it is the first; else NULL. */
const char *kind_heading(const struct kinds *kinds, u32 number);

/* A further sighting of a packet is not counted or drawn again. A duplicate is, as a duplicate. */
static inline bool counts_as_one(u8 verdicts)
{
	return (verdicts & (VERDICT_COPY | VERDICT_DUPLICATE)) != VERDICT_COPY;
}

static inline struct kind *kind_at(const struct kinds *kinds, u32 number)
{
	return kinds->all->pdata[number];
}

static inline bool kind_is_alert(const struct kind *kind)
{
	return kind->style < ALERT_KINDS;
}

/* It has an end as well as a start. */
static inline bool kind_is_span(const struct kind *kind)
{
	return kind->style == STYLE_LOSS || kind->style == STYLE_BAR;
}

#endif
