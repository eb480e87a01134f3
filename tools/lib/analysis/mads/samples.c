// SPDX-License-Identifier: GPL-2.0
/*
 * PortSamplesControl says what a sample counts, and PortSamplesResult has the
 * counts; a tag joins the two. An agent runs one sample at a time on each of
 * its mechanisms, which the attribute modifier selects.
 */
#include "tools/lib/analysis/mads/parts.h"

#define SAMPLE_COUNTERS	15
#define STATUS_DONE	0
/* A tick is (Tick + 1) times ten bits on a lane, and the slowest lanes run at 2.5 Gb/s. */
#define TICK_NS_MAX	4

struct mechanism_key {
	const char *target;
	u64 modifier;
};

struct sample {
	struct sample_key {
		struct mechanism_key mechanism;
		u64 tag;
	} key;
	struct parties owner;	/* no requester if its Set was not seen */
	struct moment start;
	u32 epoch;
	u64 ticks;
	u16 selects[SAMPLE_COUNTERS];
	u8 port;
	bool described, running, collected;

	u64 overwrites;
	u32 overwrite_epoch;
	struct parties victim, culprit;
	struct moment overwritten;
	u16 culprit_tag;
};

/* One counter of a sample, apart for each thing that its tag has been used to count. */
struct result {
	struct result_key {
		const struct sample *sample;
		u16 index, select, port, described;
	} key;
	u64 reads;
	u32 first, last;
	bool done;
};

struct mechanism {
	struct mechanism_key key;
	struct sample *current;
	u32 tick;		/* Tick + 1, or 0 if not known */
};

struct samples {
	struct table mechanisms, samples, results;
};

static void init(struct analysis *an)
{
	an->samples = xcalloc(1, sizeof(*an->samples));
	an->samples->mechanisms = TABLE_OF(struct mechanism);
	an->samples->samples = TABLE_OF(struct sample);
	an->samples->results = TABLE_OF(struct result);
}

static void release(struct analysis *an)
{
	table_free(&an->samples->mechanisms);
	table_free(&an->samples->samples);
	table_free(&an->samples->results);
	free(an->samples);
}

static struct mechanism *mechanism_of(struct analysis *an, const char *target, const struct item *item)
{
	struct mechanism_key key = { target, item->mad->attr_mod };

	return table_get(&an->samples->mechanisms, &key, NULL);
}

static struct sample *sample_of(struct analysis *an, const struct mechanism *mechanism, u16 tag)
{
	struct sample_key key = { mechanism->key, tag };

	return table_get(&an->samples->samples, &key, NULL);
}

static_assert(offsetof(struct ft_pma_samples_control_rec, CounterSelect14) ==
	      offsetof(struct ft_pma_samples_control_rec, CounterSelect0) + 14 * sizeof(u16), "an array");
static_assert(offsetof(struct ft_pma_samples_result_rec, Counter14) ==
	      offsetof(struct ft_pma_samples_result_rec, Counter0) + 14 * sizeof(u32), "an array");

static void describe(struct sample *sample, const struct ft_pma_samples_control_rec *control)
{
	memcpy(sample->selects,
	       (const u8 *)control + offsetof(struct ft_pma_samples_control_rec, CounterSelect0),
	       sizeof(sample->selects));
	sample->port = control->PortSelect;
	sample->ticks = (u64)control->SampleStart + control->SampleInterval;
	sample->described = true;
}

static bool may_still_run(const struct analysis *an, const struct mechanism *mechanism)
{
	const struct sample *sample = mechanism->current;
	s64 longest, elapsed;

	if (!sample || !sample->running || sample->epoch != an->epoch)
		return false;
	longest = (s64)sample->ticks * (mechanism->tick ?: 256) * TICK_NS_MAX;
	elapsed = time_sub(an->now.time, sample->start.time);
	return elapsed <= longest + PATIENCE;
}

void samples_start(struct analysis *an, const struct parties *parties, const struct item *item,
		   struct sample_start *start)
{
	const struct ft_pma_samples_control_rec *control = item->event.rec;
	struct mechanism *mechanism = mechanism_of(an, parties->target, item);
	struct sample *sample = sample_of(an, mechanism, control->Tag), *old = mechanism->current;

	*start = (struct sample_start){ mechanism, sample, old, may_still_run(an, mechanism) };
	if (start->overwrote && old->overwrite_epoch != an->epoch)
		old->overwrites = 0;
	if (start->overwrote && !old->overwrites++) {
		old->overwrite_epoch = an->epoch;
		old->overwritten = an->now;
		old->victim = old->owner;
		old->culprit = *parties;
		old->culprit_tag = control->Tag;
	}
	describe(sample, control);
	sample->owner = *parties;
	sample->start = an->now;
	sample->epoch = an->epoch;
	sample->running = true;
	mechanism->current = sample;
}

void samples_refuse(const struct sample_start *start)
{
	if (!start->sample)
		return;
	if (start->overwrote && start->replaced->overwrites)
		start->replaced->overwrites--;
	if (start->mechanism->current == start->sample)
		start->mechanism->current = start->replaced;
}

static void read_control(struct analysis *an, struct mechanism *mechanism,
			 const struct ft_pma_samples_control_rec *control)
{
	struct sample *sample = sample_of(an, mechanism, control->Tag);

	mechanism->tick = control->Tick + 1;
	describe(sample, control);
	if (mechanism->current != sample) {
		mechanism->current = sample;
		sample->owner.requester = NULL;
		sample->start = an->now;
	}
	sample->epoch = an->epoch;
	sample->running = control->SampleStatus != STATUS_DONE;
}

static struct result_key key_of(const struct sample *sample, u16 i)
{
	return (struct result_key){ sample, i, sample->selects[i], sample->port, sample->described };
}

static void read_result(struct analysis *an, struct mechanism *mechanism,
			const struct ft_pma_samples_result_rec *rec)
{
	const u8 *values = (const u8 *)rec + offsetof(struct ft_pma_samples_result_rec, Counter0);
	struct sample *sample = sample_of(an, mechanism, rec->Tag);

	sample->running = rec->SampleStatus != STATUS_DONE;
	sample->collected = true;
	for (u16 i = 0; i < SAMPLE_COUNTERS; i++) {
		struct result_key key = key_of(sample, i);
		u32 value = ft_host32(values + i * sizeof(value));
		struct result *result;

		if (sample->described ? !key.select : !value)
			continue;
		result = table_get(&an->samples->results, &key, NULL);
		if (!result->reads++)
			result->first = value;
		result->last = value;
		result->done = !sample->running;
	}
}

void samples_read(struct analysis *an, const char *target, const struct item *item)
{
	if (detail_of(item) == FT_DETAIL_pma_samples_control)
		read_control(an, mechanism_of(an, target, item), item->event.rec);
	else
		read_result(an, mechanism_of(an, target, item), item->event.rec);
}

static void judge(struct analysis *an)
{
	const struct sample *sample;

	for_each_entry(sample, &an->samples->samples) {
		if (!sample->overwrites || sample->overwrite_epoch != an->epoch)
			continue;
		add_finding(an, SEVERITY_WARNING, "sample-overwritten", &sample->overwritten,
			    "%s: the sample with tag 0x%04llx%s%s was overwritten%s before it was seen to finish, by %s with tag 0x%04x",
			    sample->key.mechanism.target, sample->key.tag,
			    sample->victim.requester ? " from " : "",
			    sample->victim.requester ? as_requester(&sample->victim).text : "",
			    sample->overwrites == 1 ? "" : words(" %llu times", sample->overwrites).text,
			    as_requester(&sample->culprit).text, sample->culprit_tag);
	}
}

static struct words as_counted(const struct result_key *key)
{
	const struct ft_name *name = ft_name_of(&ft_counter_select_names, key, key->select);

	if (!key->described)
		return words("Counter%u", key->index);
	if (name && name->any)
		return words("%.*s[%u]", name->len, name->text, key->select >> 8 & 0xf);
	return as_name(&ft_counter_select_names, NULL, key->select);
}

static void put_row(struct sheet *sheet, const struct result *result)
{
	const struct sample *sample = result->key.sample;

	sheet_text(sheet, "target", "target", sample->key.mechanism.target);
	if (result->key.described)
		sheet_count(sheet, "port", "port", result->key.port);
	else
		sheet_unknown(sheet, "port", "port");
	sheet_text(sheet, "attribute", NULL, result->reads ? "PortSamplesResult" : "PortSamplesControl");
	sheet_hex(sheet, "tag", "tag", sample->key.tag, 4);
	sheet_count(sheet, "index", "index", result->key.index);
	sheet_text(sheet, "counter", "counter", as_counted(&result->key).text);
	sheet_count(sheet, "reads", "reads", result->reads);
	if (result->reads) {
		sheet_count(sheet, "first", NULL, result->first);
		sheet_count(sheet, "last", "value", result->last);
	} else {
		sheet_unknown(sheet, "first", NULL);
		sheet_unknown(sheet, "last", "value");
	}
	sheet_flag(sheet, "running", "running", !result->done);
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	const struct result *result;
	const struct sample *sample;

	sheet_begin(sheet, NULL, "Samples");
	for_each_entry(result, &an->samples->results)
		if (sheet_row(sheet))
			put_row(sheet, result);
	for_each_entry(sample, &an->samples->samples) {
		for (u16 i = 0; !sample->collected && i < SAMPLE_COUNTERS; i++) {
			struct result none = { key_of(sample, i), .done = !sample->running };

			if (sample->selects[i] && sheet_row(sheet))
				put_row(sheet, &none);
		}
	}
}

const struct family sample_family = {
	.init = init,
	.free = release,
	.conclude = judge,
	.table = put_table,
};
