/* SPDX-License-Identifier: GPL-2.0 */
/* What a mark is, in words. The caller frees each text. */
#ifndef FIELDTRACE_VIEWER_WORDS_H
#define FIELDTRACE_VIEWER_WORDS_H

#include "tools/viewer/model/timeline.h"

/* The line that "report" prints, or a bar's times. */
char *spot_text(struct timeline *timeline, struct spot spot);

/* An event's fields in up to @room bytes, those that tell it from its neighbours first. */
char *spot_details(struct timeline *timeline, struct spot spot, size_t room);

/* What the analysis has concluded of an event: "resent, latency 1.2 ms". It may be empty. */
char *spot_verdicts(struct timeline *timeline, struct spot spot);

/* Its kind, its track and those verdicts. */
char *spot_title(struct timeline *timeline, struct spot spot);

/* Is given each field of a mark. @group is the header that holds it, or NULL. */
typedef void field_taker(void *context, const char *group, const char *name, const char *value);

/* In the order of the line. */
void spot_fields(struct timeline *timeline, struct spot spot, field_taker *take, void *context);

#endif
