// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "tools/fieldtrace/session/session.h"
#include "tools/fieldtrace/watch/lines.h"
#include "tools/fieldtrace/watch/metrics.h"
#include "tools/fieldtrace/watch/screen.h"
#include "tools/fieldtrace/watch/watch.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* A fault that comes back after this long is news again. Resends may be 4.3 s apart. */
#define QUIET		(10 * NSEC_PER_SEC)

/* On the wall clock. A session's metrics are also written at once when there is news. */
#define METRICS_PERIOD	(5 * NSEC_PER_SEC)
#define DRAW_PERIOD	(NSEC_PER_SEC / 10)

void watch_open(struct watch *watch, const struct watch_request *request, bool filtered)
{
	/* A counter that never stops rising still has events only once in each interval. */
	s64 two_readings = time_add(request->scope.interval, request->scope.interval);

	*watch = (struct watch){
		.request = request, .filtered = filtered, .an = analysis_new(filtered, NULL),
		.news = news_new(two_readings > QUIET ? two_readings : QUIET),
	};
	board_init(&watch->board);
	if (request->metrics_path && !metrics_write(request->metrics_path, &watch->board, watch->news))
		err(EXIT_FAILURE, "cannot write %s", request->metrics_path);
	if (request->format == WATCH_SCREEN)
		watch->screen = screen_open(&watch->board, watch->news);
	else
		output_open(&watch->out, NULL);
}

int watch_close(struct watch *watch)
{
	int status = watch->board.complaint ? EXIT_FAILURE : EXIT_SUCCESS;

	if (watch->screen)
		screen_close(watch->screen);
	else
		output_close(&watch->out, true);
	if (watch->screen && watch->board.complaint)
		warnx("%s", watch->board.complaint);
	board_free(&watch->board);
	news_free(watch->news);
	analysis_free(watch->an);
	return status;
}

/* A disk that stays full is said to be so once. */
static void complain(struct watch *watch, const char *what, const char *path)
{
	const char *why = strerror(errno);
	char *name = printable(path, strlen(path)), *text = xasprintf("%s %s: %s", what, name, why);
	char *before = watch->board.complaint;

	if (!watch->screen && (!before || strcmp(before, text) != 0))
		warnx("%s", text);
	watch->board.complaint = text;
	free(before);
	free(name);
}

/* One file serves all the errors of a round, and is named for the first. */
static void save_errors(struct watch *watch, size_t fresh)
{
	const struct story *worst = news_story(watch->news, 0);
	char *path;

	if (!fresh || worst->severity != SEVERITY_ERROR)
		return;
	path = flight_save(watch->flight, worst->kind);
	if (!path) {
		complain(watch, "cannot save in", watch->request->flight.folder);
		return;
	}
	watch->board.saved++;
	for (size_t age = 0; age < fresh; age++) {
		struct story *story = news_story(watch->news, age);

		if (story->severity == SEVERITY_ERROR)
			story->saved = xasprintf("%s", path);
	}
	free(path);
}

static void write_lines(struct watch *watch, size_t fresh)
{
	for (size_t age = 0; age < fresh; age++) {
		if (watch->request->format == WATCH_JSON)
			story_write_json(&watch->out, news_story(watch->news, age));
		else
			story_write_text(&watch->out, news_story(watch->news, age));
	}
	if (fresh)
		output_flush(&watch->out);
}

static bool is_due(s64 *next, s64 period, bool at_once)
{
	s64 now = session_now();

	if (!at_once && now < *next)
		return false;
	*next = now + period;
	return true;
}

static size_t other_bytes(const struct watch *watch)
{
	return watch->flight ? flight_bytes(watch->flight) : 0;
}

bool watch_is_over_budget(const struct watch *watch)
{
	return memory_is_over_budget(&watch->memory, other_bytes(watch));
}

static void tend_memory(struct watch *watch, s64 now)
{
	watch->spent = memory_tend(&watch->memory, watch->an, now, other_bytes(watch));
	news_take_as_known(watch->news, watch->an);
}

static void begin_anew(struct watch *watch)
{
	watch->board.earlier_events += analysis_events(watch->an);
	analysis_free(watch->an);
	watch->an = analysis_new(watch->filtered, NULL);
	watch->analyses++;
	watch->spent = false;
	news_forget_findings(watch->news);
}

void watch_round(struct watch *watch, s64 now, enum round_kind kind)
{
	const char *metrics_path = watch->request->metrics_path;
	bool is_live = !watch->request->selection.count;
	bool at_once = kind != ROUND_PLAIN;
	size_t fresh;

	if (kind == ROUND_LAST || watch->spent)
		analysis_finish(watch->an);
	fresh = news_update(watch->news, watch->an, watch->clock_step, kind == ROUND_LAST && !is_live);
	if (watch->flight)
		save_errors(watch, fresh);
	if (watch->screen || metrics_path)
		board_update(&watch->board, watch->an, now, watch->screen);
	if (metrics_path && is_due(&watch->next_metrics, METRICS_PERIOD, at_once || (fresh && is_live)) &&
	    !metrics_write(metrics_path, &watch->board, watch->news))
		complain(watch, "cannot write", metrics_path);
	if (!watch->screen)
		write_lines(watch, fresh);
	else if (is_due(&watch->next_draw, DRAW_PERIOD, at_once))
		screen_draw(watch->screen);
	if (watch->spent)
		begin_anew(watch);
	else if (kind != ROUND_LAST)
		tend_memory(watch, now);
}
