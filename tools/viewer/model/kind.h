/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of thing on a timeline: the rows of the event selector and of the legend. */
#ifndef FIELDTRACE_VIEWER_KIND_H
#define FIELDTRACE_VIEWER_KIND_H

#include <glib.h>

#include "tools/lib/analysis/analysis.h"
#include "tools/lib/util/table.h"

/* In the order of the legend. */
enum style { STYLE_NAK, STYLE_RNR, STYLE_RESENT, STYLE_LOSS, STYLE_POINT, STYLE_BAR };

/* Those that no event's name gives. */
enum fixed_kind {
	KIND_NAK, KIND_RNR, KIND_RESENT,
	KIND_SEND, KIND_WRITE, KIND_READ, KIND_READ_RESPONSE, KIND_ATOMIC, KIND_ACK, KIND_CNP,
	KIND_OTHER_PACKET,
	KIND_IDLE, KIND_ROUND_TRIP, KIND_CONTEXT,
	FIXED_KINDS
};

#define ALERT_KINDS	(KIND_RESENT + 1)
#define COLOURS		8

struct kind {
	char *name;
	enum style style;
	enum track_kind family;		/* of its first track */
	unsigned int colour;		/* of points and bars: below COLOURS */
	u32 number;			/* in order of making; once sorted, its place */
	u64 count;
};

struct kinds {
	GPtrArray *all;			/* once sorted: those with a count */
	GHashTable *by_name;
	struct table by_pointer;
	struct kind *fixed[FIXED_KINDS];
	u8 by_opcode[2 * 256];		/* a fixed kind; as in ft_opcodes */
};

void kinds_init(struct kinds *kinds);
void kinds_free(struct kinds *kinds);

struct kind *kind_of_item(struct kinds *kinds, const struct item *item, bool resent);
struct kind *kind_of_span(struct kinds *kinds, enum span_kind span);

/* After the last item. Also gives each its colour. */
void kinds_sort(struct kinds *kinds);

/* The sort of track that @number and the kinds after it are on, if it is the first; else NULL. */
const char *kind_heading(const struct kinds *kinds, u32 number);

static inline struct kind *kind_at(const struct kinds *kinds, u32 number)
{
	return kinds->all->pdata[number];
}

static inline bool kind_is_alert(const struct kind *kind)
{
	return kind->style <= STYLE_RESENT;
}

/* It has an end as well as a start. */
static inline bool kind_is_span(const struct kind *kind)
{
	return kind->style == STYLE_LOSS || kind->style == STYLE_BAR;
}

#endif
