// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/analysis.h"
#include "tools/lib/analysis/flows/flows.h"
#include "tools/lib/analysis/gpu/contexts.h"
#include "tools/lib/analysis/mads/parts.h"
#include "tools/lib/analysis/pauses/pauses.h"
#include "tools/lib/analysis/polls/queues.h"
#include "tools/lib/analysis/ports/ports.h"
#include "tools/lib/analysis/verbs/verbs.h"

/* In the order of their tables. */
static const struct family *const families[] = {
	&flow_family,
	&pause_family,
	&verbs_family,
	&port_family,
	&connection_family,
	&disconnect_family,
	&rdma_cm_family,
	&trap_family,
	&mad_family,
	&counter_family,
	&sample_family,
	&context_family,
	&queue_family,
	NULL
};

#define for_each_family(f)	for (const struct family *const *f = families; *f; f++)

struct analysis *analysis_new(bool filtered, const struct listener *listener)
{
	struct analysis *an = xcalloc(1, sizeof(*an));

	an->filtered = filtered;
	if (listener)
		an->listener = *listener;
	names_init(an);
	for_each_family(f) {
		(*f)->init(an);
		for (enum ft_kind kind = 0; kind <= FT_KIND_OTHER; kind++)
			if ((*f)->kinds & KIND_BIT(kind))
				an->takers[kind] = *f;
	}
	return an;
}

void analysis_free(struct analysis *an)
{
	for_each_family(f)
		(*f)->free(an);
	findings_clear(an);
	names_free(an);
	free(an->files);
	free(an);
}

static __always_inline void note_time(struct analysis *an, const struct item *item)
{
	const struct source *source = item->source;

	while (unlikely(source->index >= an->file_count)) {
		an->files = xgrow(an->files, an->file_count, sizeof(*an->files));
		an->files[an->file_count++] = (struct file_times){};
	}
	if (unlikely(!an->files[source->index].capture))
		an->files[source->index].capture = source;
	extent_add(&an->files[capture_of(an, source)->index].clocks[clock_of(source, item->time)],
		   item->time);
	extent_add(&an->files[source->index].whole, item->placed);
}

static void note_loss(struct analysis *an, u64 count)
{
	if (!an->epoch++)
		an->first_loss = an->now;
	an->losses++;
	an->last_loss = an->now.item;
	an->lost += count;
	an->lost_uncounted |= !count;
}

void analysis_add(struct analysis *an, const struct item *item)
{
	const struct family *family = an->takers[item_event_kind(item)];

	if (!family || !family->places_items)
		tell_item(an, item, an->items);
	if (unlikely(item->kind == ITEM_LOSS)) {
		flows_drain(an);
		an->now = moment_of(an, item);
		if (item->loss.kind != LOSS_INPUT)
			note_loss(an, item->loss.count);
		else if (!an->unread++)
			an->first_unread = (struct moment){ item->time, 0, item->source };
	} else {
		an->now = moment_of(an, item);
		note_time(an, item);
		an->events++;
		an->examined += family && family != &rdma_cm_family;
		if (family != &flow_family)
			flows_advance(an, item->placed);
		if (family)
			family->add(an, item);
	}
	an->items++;
}

void analysis_settle(struct analysis *an)
{
	flows_drain(an);
}

static void report_loss(struct analysis *an)
{
	struct words amount = an->lost ? as_count(an->lost, "event") : words("events");

	add_finding(an, SEVERITY_WARNING, "trace-loss", &an->first_loss,
		    "the trace itself lost %s%s in %s: counts are lower bounds, and verdicts that those events could change are withheld",
		    an->lost && an->lost_uncounted ? "more than " : "", amount.text,
		    as_count(an->epoch, "place").text);
}

static void report_unread(struct analysis *an)
{
	const struct source *first = an->first_unread.source;

	add_finding(an, SEVERITY_ERROR, "unread-input", &an->first_unread,
		    "%s could not be read, or not to the end, so this is not the whole result (%s%s: %s)",
		    as_count(an->unread, "file").text, an->unread > 1 ? "first " : "", first->label,
		    first->error);
}

/* To whoever concludes, a filter is one more loss, which comes after every item. */
static void begin_concluding(struct analysis *an)
{
	flows_drain(an);
	an->epoch += an->filtered;
}

static void end_concluding(struct analysis *an)
{
	an->epoch -= an->filtered;
}

static void conclude(struct analysis *an)
{
	if (an->concluded == an->items)
		return;
	an->concluded = an->items;
	findings_clear(an);
	if (an->unread)
		report_unread(an);
	if (an->epoch)
		report_loss(an);
	begin_concluding(an);
	if (an->filtered && an->events)
		add_finding(an, SEVERITY_NOTE, "filtered", &an->now,
			    "only some events were selected, so what is merely absent is not called missing")->id = 0;
	if (an->events && !an->examined)
		add_finding(an, SEVERITY_NOTE, "nothing-to-analyse", &(struct moment){},
			    "none of the %s is of a kind that is analysed: there is no RDMA packet, MAD, QP, GPU report or poll",
			    as_count(an->events, "event").text)->unexamined = true;
	for_each_family(f)
		if ((*f)->conclude)
			(*f)->conclude(an);
	end_concluding(an);
	findings_sort(an);
}

const struct finding *analysis_findings(struct analysis *an, size_t *count)
{
	conclude(an);
	*count = an->finding_count;
	return an->findings;
}

void analysis_tables(struct analysis *an, struct sheet *sheet)
{
	conclude(an);
	begin_concluding(an);
	for_each_family(f)
		if ((*f)->table)
			(*f)->table(an, sheet);
	end_concluding(an);
}

void analysis_forget(struct analysis *an, s64 before)
{
	for_each_family(f)
		if ((*f)->forget)
			(*f)->forget(an, before);
	an->concluded = ~0ULL;
}

void analysis_finish(struct analysis *an)
{
	flows_end(an);
	an->concluded = ~0ULL;
	begin_concluding(an);
	for_each_family(f)
		if ((*f)->finish)
			(*f)->finish(an);
	end_concluding(an);
}

u64 analysis_events(const struct analysis *an)
{
	return an->events;
}

s64 analysis_duration(const struct analysis *an)
{
	return covered_time(an);
}
