// SPDX-License-Identifier: GPL-2.0
/* The list of findings, which each conclusion makes anew. */
#include "tools/lib/analysis/base/state.h"

struct finding *add_finding(struct analysis *an, enum severity level, const char *kind,
			    const struct moment *at, const char *format, ...)
{
	struct finding finding = { .severity = level, .kind = kind, .at = at->source ? *at : an->now };
	va_list args;

	finding.id = at->source ? at->item : 0;
	finding.last = finding.at.time;
	finding.subjects = 1;
	va_start(args, format);
	finding.text = xvasprintf(format, args);
	va_end(args);
	an->findings = xgrow(an->findings, an->finding_count, sizeof(finding));
	an->findings[an->finding_count] = finding;
	return &an->findings[an->finding_count++];
}

/* It casts doubt on all the others, so no limit on their number may hide it. */
static bool is_unread(const struct finding *finding)
{
	return !strcmp(finding->kind, "unread-input");
}

static int worst_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return DESCENDING(is_unread(a), is_unread(b)) ?: DESCENDING(b->severity, a->severity) ?:
	       DESCENDING(a->unexamined, b->unexamined) ?:
	       DESCENDING(a->size, b->size) ?: DESCENDING(b->at.item, a->at.item) ?:
	       strcmp(a->text, b->text);
}

void findings_sort(struct analysis *an)
{
	if (an->finding_count)
		qsort(an->findings, an->finding_count, sizeof(*an->findings), worst_first);
}

const char *severity_name(enum severity severity)
{
	static const char *const names[] = { "error", "warning", "note" };

	return names[severity];
}

void findings_clear(struct analysis *an)
{
	for (size_t i = 0; i < an->finding_count; i++)
		free(an->findings[i].text);
	free(an->findings);
	an->findings = NULL;
	an->finding_count = 0;
}
