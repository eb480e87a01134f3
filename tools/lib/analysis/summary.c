// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/families.h"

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

static void add_other(struct summary *s, const struct item *item)
{
	enum ft_kind kind = item_event_kind(item);

	if (item->kind == ITEM_LOSS || kind == FT_KIND_MAD || kind == FT_KIND_MAD_DETAIL)
		flows_drain(s);
	s->now = moment_of(s, item);
	if (item->kind == ITEM_LOSS)
		note_loss(s, item->loss.count);
	else if (kind == FT_KIND_MAD)
		mads_add(s, item);
	else if (kind == FT_KIND_MAD_DETAIL)
		mads_add_detail(s, item);
	else if (kind == FT_KIND_OA_REPORT || kind == FT_KIND_OA_LOST)
		contexts_add(s, item);
	else if (kind != FT_KIND_OTHER)
		queues_add(s, item);
}

void summary_add(struct summary *s, const struct item *item)
{
	if (likely(item->kind != ITEM_LOSS)) {
		note_time(s, item);
		s->events++;
	}
	if (item_is_packet(item))
		flows_queue(s, item);
	else
		add_other(s, item);
	s->items++;
}

void summary_watch(struct summary *s, void (*resent)(void *context, u64 item), void *context)
{
	s->resent = resent;
	s->watcher = context;
}

void summary_settle(struct summary *s)
{
	flows_drain(s);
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

static void report_loss(struct summary *s)
{
	struct words amount = s->lost ? as_count(s->lost, "event") : words("events");

	add_finding(s, SEVERITY_WARNING, "trace-loss", &s->first_loss,
		    "the trace itself lost %s%s in %s: counts are lower bounds, and verdicts that those events could change are withheld",
		    s->lost && s->lost_uncounted ? "more than " : "", amount.text,
		    as_count(s->epoch, "place").text);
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
	findings_sort(s);
	*count = s->finding_count;
	return s->findings;
}

void summary_print(struct summary *s, struct sheet *sheet)
{
	findings_print(s, sheet);
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		families[i]->print(s, sheet);
	sheet_finish(sheet);
}
