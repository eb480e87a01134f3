/* SPDX-License-Identifier: GPL-2.0 */
/* A finding as one line, for a pipe or a log. */
#ifndef FIELDTRACE_WATCH_LINES_H
#define FIELDTRACE_WATCH_LINES_H

#include "tools/fieldtrace/watch/news.h"
#include "tools/lib/analysis/base/words.h"
#include "tools/lib/util/output.h"

void story_write_text(struct output *out, const struct story *story);

/* With the keys of the summary's findings, and "saved" if there is a file. */
void story_write_json(struct output *out, const struct story *story);

/* A date in local time, by strftime()'s @format. A clock that is no date gives seconds. */
struct words as_clock(s64 time, const char *format);

#endif
