/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The figures of the latest round, for the screen and the metrics. A panel is a
 * table as the screen shows it: the weightiest lines, with their cells as text.
 */
#ifndef FIELDTRACE_WATCH_BOARD_H
#define FIELDTRACE_WATCH_BOARD_H

#include "tools/fieldtrace/watch/totals.h"
#include "tools/lib/analysis/base/words.h"

#define PANEL_LINES	128
#define PANEL_COLUMNS	12

enum { PANEL_CONNECTIONS, PANEL_COUNTERS, PANEL_QUEUES, PANELS };

struct panel_column {
	const char *heading;	/* NULL past the last */
	bool is_number;
	unsigned int luxury;	/* where the screen is narrow, the highest go first; 0 never does */
};

struct panel_line {
	double weight;
	bool troubled;		/* it is going wrong now */
	char cells[PANEL_COLUMNS][ROW_TEXT_SIZE];
};

struct panel {
	const char *title;
	const struct panel_column *columns;
	struct panel_line *lines[PANEL_LINES];
	size_t count;
	size_t total;		/* with those that have no line */
};

struct board {
	s64 now;
	s64 interval;		/* since the round before, or 0 */
	u64 events;
	u64 earlier_events;	/* those of the analyses before this one */
	u64 own_events;		/* that live.c made up, and that do not count */
	double event_rate;
	u64 losses, lost;	/* holes, and the events known to be in them */
	u64 saved;		/* files */
	bool ended;		/* the input has */
	char *complaint;	/* the latest trouble of watch's own, or NULL */
	struct totals totals;
	struct panel panels[PANELS];
};

void board_init(struct board *board);
void board_free(struct board *board);
void board_count_loss(struct board *board, const struct item *loss);

/* Brings the totals up to @now, and the panels if they are wanted. */
void board_update(struct board *board, struct analysis *an, s64 now, bool with_panels);

/* As in 950, 1.2k and 34M. */
struct words as_amount(double amount);

#endif
