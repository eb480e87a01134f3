// SPDX-License-Identifier: GPL-2.0
/* The sentences that lead the summary. */
#include "tools/lib/analysis/state.h"

void add_finding(struct summary *s, enum severity level, const char *kind,
		 const struct moment *at, const char *format, ...)
{
	struct finding finding = { .severity = level, .kind = kind, .at = at->source ? *at : s->now };
	va_list args;

	va_start(args, format);
	finding.text = xvasprintf(format, args);
	va_end(args);
	s->findings = xgrow(s->findings, s->finding_count, sizeof(finding));
	s->findings[s->finding_count++] = finding;
}

static int worst_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return DESCENDING(b->severity, a->severity) ?: DESCENDING(b->at.item, a->at.item) ?:
	       strcmp(a->text, b->text);
}

void findings_sort(struct summary *s)
{
	if (s->finding_count)
		qsort(s->findings, s->finding_count, sizeof(*s->findings), worst_first);
}

const char *severity_name(enum severity severity)
{
	static const char *const names[] = { "error", "warning", "note" };

	return names[severity];
}

static void put_finding(struct sheet *sheet, const struct finding *finding)
{
	sheet_text(sheet, "severity", NULL, severity_name(finding->severity));
	sheet_text(sheet, "kind", NULL, finding->kind);
	sheet_text(sheet, "text", NULL, finding->text);
	sheet_moment(sheet, "time", NULL, finding->at.time);
	sheet_text(sheet, "file", NULL, finding->at.source->path);
	sheet_line(sheet, "%s: %s", severity_name(finding->severity), finding->text);
}

void findings_print(struct summary *s, struct sheet *sheet)
{
	if (!s->events)
		sheet_line(sheet, "No events to summarise.");
	else if (!s->finding_count || s->findings[0].severity == SEVERITY_NOTE)
		sheet_line(sheet, "No faults in %s over %s.", as_count(s->events, "event").text,
			   as_time(summary_duration(s)).text);

	sheet_begin(sheet, "findings", NULL);
	for (size_t i = 0; i < s->finding_count; i++)
		if (sheet_row(sheet))
			put_finding(sheet, &s->findings[i]);
}
