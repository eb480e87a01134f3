/* SPDX-License-Identifier: GPL-2.0 */
/*
 * "fieldtrace watch" is the summary's analysis, asked again and again. Items come
 * from a session (live.c) or from files (files.c). Once a second of their time
 * there is a round:
 *
 *	the findings that are new		news.c
 *	an error saves what led up to it	flight.c
 *	tables become rates and totals		rows.c, board.c, totals.c
 *	these are shown				screen.c or lines.c, and metrics.c
 *	the analysis forgets what has ended	memory.c
 */
#ifndef FIELDTRACE_WATCH_H
#define FIELDTRACE_WATCH_H

#include "tools/fieldtrace/session/scope.h"
#include "tools/fieldtrace/watch/board.h"
#include "tools/fieldtrace/watch/flight.h"
#include "tools/fieldtrace/watch/memory.h"
#include "tools/fieldtrace/watch/news.h"
#include "tools/lib/stream/selection.h"
#include "tools/lib/util/output.h"

#define ROUND	NSEC_PER_SEC

enum watch_format { WATCH_SCREEN, WATCH_TEXT, WATCH_JSON };

struct watch_request {
	struct scope scope;		/* of a session */
	struct selection selection;	/* of files; with none, it is a session */
	enum watch_format format;
	s64 duration;
	struct flight_limits flight;	/* its folder is NULL without --save */
	const char *metrics_path;	/* or NULL */
};

struct watch {
	const struct watch_request *request;
	bool filtered;
	struct analysis *an;
	u64 analyses;			/* that came before this one */
	bool spent;			/* the next round finishes it, and begins another */
	struct news *news;
	struct board board;
	struct screen *screen;		/* or NULL, and then findings go to out */
	struct output out;
	struct flight *flight;		/* or NULL; live.c sets it */
	s64 clock_step;			/* how far the date has been set since the items' clock began */
	struct memory memory;
	u64 items;
	s64 next_metrics, next_draw;	/* on the wall clock */
};

/* round.c */

/* Opens the outputs, or exits. @filtered is as for analysis_new(). */
void watch_open(struct watch *watch, const struct watch_request *request, bool filtered);
/* Closes the screen, and returns the exit status. */
int watch_close(struct watch *watch);

/* How often the memory is looked at between two rounds. */
#define MEMORY_CHECK_ITEMS	32768

bool watch_is_over_budget(const struct watch *watch);

/* True if a round is due at once, for the memory's sake. */
static inline bool watch_add(struct watch *watch, const struct item *item)
{
	if (unlikely(item->kind == ITEM_LOSS))
		board_count_loss(&watch->board, item);
	analysis_add(watch->an, item);
	return unlikely(!(++watch->items % MEMORY_CHECK_ITEMS)) && watch_is_over_budget(watch);
}

enum round_kind {
	ROUND_PLAIN,
	ROUND_IDLE,	/* the next may be a long way off, so no output is left for it */
	ROUND_LAST,
};

/* @now is on the items' clock. */
void watch_round(struct watch *watch, s64 now, enum round_kind kind);

/* These run until the user, the duration or the input ends them, and return the exit status. */
int watch_live(struct watch_request *request);
int watch_files(struct watch_request *request);

#endif
