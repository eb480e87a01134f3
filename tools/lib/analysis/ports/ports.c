// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/ports/meanings.h"
#include "tools/lib/analysis/ports/ports.h"

struct rise {
	struct rise_key {
		const struct source *source;
		char dev[FT_DEV_MAX];
		char counter[FT_COUNTER_NAME_SIZE];
		u64 port;
	} key;
	const struct counter_meaning *meaning;	/* or NULL */
	u64 change, value;
	struct moment first, last;
	/* The last sample, and the one in which it rose fastest. */
	u64 last_change, peak_change;
	s64 last_interval, peak_interval;
};

struct port_counters {
	struct table rises;
};

static void init(struct analysis *an)
{
	an->port_counters = xcalloc(1, sizeof(*an->port_counters));
	an->port_counters->rises = TABLE_OF(struct rise);
}

static void release(struct analysis *an)
{
	table_free(&an->port_counters->rises);
	free(an->port_counters);
}

static void name_counter(struct rise_key *key, const char *name)
{
	size_t len = strnlen(name, sizeof(key->counter) - 1);

	memset(key->counter, 0, sizeof(key->counter));
	memcpy(key->counter, name, len);
}

/* The data counters of a port count words of four bytes (IBA 16.1.3.5). */
static void tell_rate(struct analysis *an, const struct item *item, const struct rise *rise)
{
	const struct ft_port_counter_rec *rec = item->event.rec;
	const char *name = rise->key.counter;
	bool words = !strcmp(name, "port_xmit_data") || !strcmp(name, "port_rcv_data");
	bool bytes = words || strstr(name, "bytes");
	struct reading reading = {
		.name = name, .unit = bytes ? "B/s" : "/s",
		.group = bytes ? "Port data" : rise->meaning ? "Port trouble" : "Port counts",
		.start = time_sub(item->placed, time_of_count(rec->interval_ns)), .end = item->placed,
		.value = (words ? 4.0 : 1.0) * rec->change * NSEC_PER_SEC / rec->interval_ns,
	};

	track_key_of(item, &reading.track);
	an->listener.reading(an->listener.context, &reading);
}

static void add(struct analysis *an, const struct item *item)
{
	const struct ft_port_counter_rec *rec = item->event.rec;
	struct rise_key key = { .source = item->source, .port = rec->port };
	s64 interval = time_of_count(rec->interval_ns);
	struct rise *rise;
	bool added;

	copy_device(key.dev, sizeof(key.dev), &item->event);
	name_counter(&key, rec->counter);
	rise = table_get(&an->port_counters->rises, &key, &added);
	if (added) {
		rise->meaning = counter_meaning(key.counter);
		rise->first = an->now;
	}
	if (an->listener.reading && interval)
		tell_rate(an, item, rise);
	rise->last = an->now;
	rise->change += rec->change;
	rise->value = rec->value;
	rise->last_change = rec->change;
	rise->last_interval = interval;
	if ((double)rec->change * rise->peak_interval >= (double)rise->peak_change * interval) {
		rise->peak_change = rec->change;
		rise->peak_interval = interval;
	}
}

static struct words as_dev(const struct rise *rise)
{
	return as_device(rise->key.source, rise->key.dev, sizeof(rise->key.dev));
}

static struct words as_port(const struct rise *rise)
{
	return rise->key.port ? words("%s port %llu", as_dev(rise).text, rise->key.port) : as_dev(rise);
}

static struct words as_counter(const struct rise *rise)
{
	return as_text(rise->key.counter, sizeof(rise->key.counter));
}

/* How much of the rise its meaning calls no fault. */
static u64 harmless_part(const struct analysis *an, const struct rise *rise)
{
	struct rise_key key = rise->key;
	const struct rise *harmless;

	if (!rise->meaning->harmless)
		return 0;
	name_counter(&key, rise->meaning->harmless);
	harmless = table_find(&an->port_counters->rises, &key);
	return harmless ? harmless->change : 0;
}

static void judge(struct analysis *an, const struct rise *rise)
{
	const struct counter_meaning *meaning = rise->meaning;
	u64 harmless = harmless_part(an, rise);
	struct finding *finding;

	if (rise->change <= harmless)
		return;
	finding = add_finding(an, meaning->severity, meaning->kind, &rise->first, "%s: %s rose by %llu%s: %s",
			      as_port(rise).text, as_counter(rise).text, rise->change - harmless,
			      harmless ? words(" more than %s", meaning->harmless).text : "", meaning->text);
	finding->last = rise->last.time;
	finding->size = rise->change - harmless;
	/* Each count of such a counter is a QP that failed, or a fall of the link. */
	if (meaning->severity == SEVERITY_ERROR)
		finding->subjects = rise->change;
}

static void conclude(struct analysis *an)
{
	const struct rise *rise;

	for_each_entry(rise, &an->port_counters->rises)
		if (rise->meaning)
			judge(an, rise);
}

static unsigned int rank(const struct rise *rise)
{
	return rise->meaning ? rise->meaning->severity : SEVERITY_NOTE + 1;
}

static int worst_first(const void *left, const void *right)
{
	const struct rise *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(rank(b), rank(a)) ?: DESCENDING(a->change, b->change) ?:
	       DESCENDING(b->first.item, a->first.item);
}

static void put_row(struct sheet *sheet, const struct rise *rise)
{
	sheet_text(sheet, "dev", "device", as_dev(rise).text);
	sheet_count(sheet, "port", "port", rise->key.port);
	sheet_text(sheet, "counter", "counter", as_counter(rise).text);
	sheet_count(sheet, "change", "rose by", rise->change);
	sheet_rate(sheet, "peak_per_s", "peak per s", rise->peak_change, rise->peak_interval);
	sheet_rate(sheet, "last_per_s", NULL, rise->last_change, rise->last_interval);
	sheet_count(sheet, "value", "value", rise->value);
	sheet_text(sheet, "kind", NULL, rise->meaning ? rise->meaning->kind : NULL);
	sheet_moment(sheet, "first", NULL, rise->first.time);
	sheet_moment(sheet, "last", NULL, rise->last.time);
}

static void table(struct analysis *an, struct sheet *sheet)
{
	void **rows = sheet_sort(&an->port_counters->rises, worst_first);

	sheet_begin(sheet, "port_counters", "Port counters that rose");
	for (u32 i = 0; i < an->port_counters->rises.count; i++)
		if (sheet_row(sheet))
			put_row(sheet, rows[i]);
	free(rows);
}

static bool is_quiet_since(void *rise, void *before)
{
	return ((struct rise *)rise)->last.time < *(s64 *)before;
}

static void forget(struct analysis *an, s64 before)
{
	table_remove_if(&an->port_counters->rises, is_quiet_since, &before);
}

const struct family port_family = {
	.kinds = KIND_BIT(FT_KIND_PORT_COUNTER),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.table = table,
	.forget = forget,
};
