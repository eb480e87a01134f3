/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The analysis gives all that holds, each time that it is asked. This tells which
 * of those findings are news, so that each is said, counted and saved once. One is
 * news when it first holds, when it grows worse in severity, when it happens again
 * after a quiet time, and, if it is an error, when more QPs join it.
 */
#ifndef FIELDTRACE_WATCH_NEWS_H
#define FIELDTRACE_WATCH_NEWS_H

#include "tools/lib/analysis/analysis.h"

/* A finding that was news. */
struct story {
	enum severity severity;
	const char *kind;
	s64 time;
	char *text;		/* as the analysis last had it */
	char *saved;		/* the file that the flight recorder wrote for it, or NULL */
};

/* How many stories there have been of one kind and severity. */
struct tally {
	const char *kind;
	enum severity severity;
	u64 count;
	s64 latest;
};

/* A finding happens again if it has had no event for over @quiet. */
struct news *news_new(s64 quiet);
void news_free(struct news *news);

/*
 * Returns how many of @an's findings are news. They are then the latest stories, the worst
 * last. That there is nothing to analyse is news only if a file has @ended so.
 */
size_t news_update(struct news *news, struct analysis *an, s64 clock_step, bool ended);

/* After analysis_forget(): a finding that only forgetting has made, or changed, is no news. */
void news_take_as_known(struct news *news, struct analysis *an);

/* For a new analysis, whose IDs mean something else. The stories and tallies stay. */
void news_forget_findings(struct news *news);

/* Counting back from the latest, which is 0. NULL past the oldest that is kept. */
struct story *news_story(const struct news *news, size_t age);

/* NULL past the last. There are no more than the analysis has kinds, for each severity. */
const struct tally *news_tally(const struct news *news, size_t index);

#endif
