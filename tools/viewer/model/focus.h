/* SPDX-License-Identifier: GPL-2.0 */
/* Pointing a view at what is worth a look. */
#ifndef FIELDTRACE_VIEWER_FOCUS_H
#define FIELDTRACE_VIEWER_FOCUS_H

#include "tools/viewer/model/view.h"

/*
 * Among the rows that have one of @graphs, chooses the one with the worst
 * finding, or else the busiest. With @allowed, only rows that are set in it
 * will do, or their partners. False if there is none.
 */
bool focus_on_worst(struct view *view, unsigned int graphs, const bool *allowed);

/* Zooms to the time in which the graphs' tracks have anything. */
void focus_on_subject(struct view *view);

/* Selects @note's event, and zooms to the recovery, stall or fall that it tells of. */
void focus_on_note(struct view *view, const struct note *note, u32 rows);

#endif
