// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "tools/fieldtrace/summary/families.h"

static const struct family *const families[] = {
	&flow_family, &connection_family, &mad_family, &counter_family, &sample_family,
	&context_family, &queue_family,
};

struct summary *summary_new(bool filtered)
{
	struct summary *s = xcalloc(1, sizeof(*s));

	s->filtered = filtered;
	names_init(s);
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		families[i]->init(s);
	return s;
}

void summary_free(struct summary *s)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		families[i]->free(s);
	for (size_t i = 0; i < s->finding_count; i++)
		free(s->findings[i].text);
	names_free(s);
	free(s->findings);
	free(s->files);
	free(s);
}

static void extend(struct extent *extent, s64 time)
{
	if (!extent->seen || time < extent->first)
		extent->first = time;
	if (!extent->seen || time > extent->last)
		extent->last = time;
	extent->seen = true;
}

static __always_inline void note_time(struct summary *s, const struct item *item)
{
	const struct source *source = item->source;

	while (unlikely(source->index >= s->file_count)) {
		s->files = xgrow(s->files, s->file_count, sizeof(*s->files));
		s->files[s->file_count++] = (struct file_times){};
	}
	extend(&s->files[source->index].clocks[clock_of(source, item->time)], item->time);
	extend(&s->files[source->index].whole, item->placed);
}

static void note_loss(struct summary *s, u64 count)
{
	if (!s->epoch++)
		s->first_loss = s->now;
	s->lost += count;
	s->lost_uncounted |= !count;
}

static enum sighting add_other(struct summary *s, const struct item *item)
{
	enum ft_kind kind = item_event_kind(item);

	if (item->kind == ITEM_LOSS || kind == FT_KIND_MAD || kind == FT_KIND_MAD_DETAIL)
		flows_drain(s);
	s->now = moment_of(s, item);
	if (item->kind == ITEM_LOSS)
		note_loss(s, item->loss.count);
	else if (kind == FT_KIND_MAD)
		return mads_add(s, item);
	else if (kind == FT_KIND_MAD_DETAIL)
		mads_add_detail(s, item);
	else if (kind == FT_KIND_OA_REPORT || kind == FT_KIND_OA_LOST)
		contexts_add(s, item);
	else if (kind != FT_KIND_OTHER)
		queues_add(s, item);
	return SIGHTING_NEW;
}

static __always_inline enum sighting add(struct summary *s, const struct item *item)
{
	enum sighting sighting = SIGHTING_NEW;

	if (likely(item->kind != ITEM_LOSS)) {
		note_time(s, item);
		s->events++;
	}
	if (item_is_packet(item))
		flows_queue(s, item);
	else
		sighting = add_other(s, item);
	s->items++;
	return sighting;
}

void summary_feed(struct summary *s, const struct item *item)
{
	add(s, item);
}

enum sighting summary_add(struct summary *s, const struct item *item)
{
	enum sighting sighting = add(s, item);

	return item_is_packet(item) ? flows_drain(s) : sighting;
}

static int by_start(const void *a, const void *b)
{
	return DESCENDING(((const struct extent *)b)->first, ((const struct extent *)a)->first);
}

s64 summary_duration(const struct summary *s)
{
	struct extent *extents = xcalloc(s->file_count + 1, sizeof(*extents));
	s64 longest = 0;

	for (unsigned int clock = 0; clock < CLOCKS; clock++) {
		s64 sum = 0, end = -__LONG_LONG_MAX__;

		for (unsigned int i = 0; i < s->file_count; i++)
			extents[i] = s->files[i].clocks[clock];
		qsort(extents, s->file_count, sizeof(*extents), by_start);
		for (const struct extent *e = extents; e < extents + s->file_count; e++) {
			if (!e->seen || e->last <= end)
				continue;
			sum = time_add(sum, time_sub(e->last, e->first > end ? e->first : end));
			end = e->last;
		}
		if (sum > longest)
			longest = sum;
	}
	free(extents);
	return longest;
}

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

static void report_loss(struct summary *s)
{
	struct words amount = s->lost ? as_count(s->lost, "event") : words("events");

	add_finding(s, SEVERITY_WARNING, "trace-loss", &s->first_loss,
		    "the trace itself lost %s%s in %s: counts are lower bounds, and verdicts that those events could change are withheld",
		    s->lost && s->lost_uncounted ? "more than " : "", amount.text,
		    as_count(s->epoch, "place").text);
}

static int worst_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return DESCENDING(b->severity, a->severity) ?: DESCENDING(b->at.item, a->at.item) ?:
	       strcmp(a->text, b->text);
}

const struct finding *summary_finish(struct summary *s, size_t *count)
{
	flows_drain(s);
	if (s->epoch)
		report_loss(s);
	if (s->filtered && s->events) {
		s->epoch++;
		add_finding(s, SEVERITY_NOTE, "filtered", &s->now,
			    "only some events were selected, so nothing is called missing or unanswered");
	}
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		families[i]->finish(s);
	if (s->finding_count)
		qsort(s->findings, s->finding_count, sizeof(*s->findings), worst_first);
	*count = s->finding_count;
	return s->findings;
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

void summary_print(struct summary *s, struct sheet *sheet)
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
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		families[i]->print(s, sheet);
	sheet_finish(sheet);
}
