/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The analysis: the one place where anything is concluded from several events.
 * Items go in, one by one. Findings, rows of tables, spans and marks come out.
 * It prints nothing and knows no output format.
 *
 *	an = analysis_new(false, NULL);
 *	while ((item = stream_next(stream)))
 *		analysis_add(an, item);
 *	analysis_finish(an);
 *	findings = analysis_findings(an, &count);
 *
 * Findings and tables may be asked for at any time, and asking changes no later
 * answer. Before analysis_finish() they leave out what still waits for evidence:
 * a packet of the last second that may be a resend or a copy, and the first few
 * of a file that may be the next part of a capture.
 */
#ifndef FIELDTRACE_ANALYSIS_H
#define FIELDTRACE_ANALYSIS_H

#include "tools/lib/analysis/base/conclusions.h"
#include "tools/lib/analysis/base/sheet.h"

struct analysis;

/*
 * @filtered: some events are kept from it, so what is absent proves nothing.
 * @listener is copied, and may be NULL.
 */
struct analysis *analysis_new(bool filtered, const struct listener *listener);
void analysis_free(struct analysis *an);

/* Takes every item, of any kind, in the stream's order. Their stream must outlive @an. */
void analysis_add(struct analysis *an, const struct item *item);

/* Packets are judged a few items late. This judges those that wait, and so gives their marks. */
void analysis_settle(struct analysis *an);

/* Drops what has had no event since @before, with its rows and findings, so that memory stays level. */
void analysis_forget(struct analysis *an, s64 before);

/* Once, after the last item: judges what waited, and gives the listener all that is still open. */
void analysis_finish(struct analysis *an);

/* The findings so far, worst first. They last until the next item is added. */
const struct finding *analysis_findings(struct analysis *an, size_t *count);

/* Gives @sheet every table so far, empty ones too, with the worst rows first. */
void analysis_tables(struct analysis *an, struct sheet *sheet);

/* How many items were events rather than losses, and the time that their files cover. */
u64 analysis_events(const struct analysis *an);
s64 analysis_duration(const struct analysis *an);

#endif
