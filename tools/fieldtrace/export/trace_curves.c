// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/export/trace_curves.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"

#define NAME_MAX_BYTES	2048
#define PSN_MASK	0xffffff
#define MS		1000000

enum meter_kind { NEW_BYTES, RESENT_BYTES, IDLE_TIME, SHORT_IDLE_TIME };

static const struct {
	const char *curve, *series;
	s64 step;
	double scale;		/* from an amount for each nanosecond */
} meter_kinds[] = {
	[NEW_BYTES] = { "throughput", "new B/s", MS, NSEC_PER_SEC },
	[RESENT_BYTES] = { "throughput", "resent B/s", MS, NSEC_PER_SEC },
	[IDLE_TIME] = { "wasted", "%", 10 * MS, 100 },
	[SHORT_IDLE_TIME] = { "wasted", "% in short spans", 10 * MS, 100 },
};

/* Sums up one curve's amounts in the step that is open. */
struct meter {
	struct meter_key {
		u32 track, kind;
	} key;
	s64 start;
	double amount;
};

/* Only a counter's rises are recorded, so it is zero from its last reading until its next. */
struct counter {
	struct counter_key {
		u32 track;
		char name[64];
	} key;
	const char *unit;
	s64 end;
};

/* Perfetto calls the counter "TRACK CURVE SERIES". */
static void write_value(struct trace_curves *curves, u32 track, const char *curve, const char *series,
			s64 time, double value)
{
	const char *own = tracks_at(curves->writer->tracks, track)->name;
	char name[2 * NAME_MAX_BYTES + 2], *p;

	p = ft_put_literal((char *)mempcpy(name, own, strnlen(own, NAME_MAX_BYTES)), " ");
	*(char *)mempcpy(p, curve, strnlen(curve, NAME_MAX_BYTES)) = '\0';
	p = ft_put_literal(trace_begin(curves->writer, 'C', track, name, time), ",\"args\":{");
	p = ft_put_literal(trace_put_text(p, series), ":");
	/* Most are whole numbers, which are many times quicker to write. */
	p = value >= 0 && value < 0x1p53 && value == (double)(u64)value ? ft_put_dec(p, (u64)value) :
									  json_put_real(p, value);
	trace_end(curves->writer, ft_put_literal(p, "}"));
}

static void write_step(struct trace_curves *curves, const struct meter *meter, s64 start, double amount)
{
	const typeof(*meter_kinds) *kind = &meter_kinds[meter->key.kind];

	write_value(curves, meter->key.track, kind->curve, kind->series, start,
		    amount * kind->scale / (double)kind->step);
}

/* Closes the open step, and opens the one that holds @time. Those between have @between each. */
static void advance(struct trace_curves *curves, struct meter *meter, s64 time, double between)
{
	s64 step = meter_kinds[meter->key.kind].step, next = time_add(meter->start, step);

	if (time < next || next == __LONG_LONG_MAX__)
		return;
	write_step(curves, meter, meter->start, meter->amount);
	meter->start = time - time_sub(time, next) % step;
	meter->amount = 0;
	if (meter->start > next)
		write_step(curves, meter, next, between);
}

/* Spreads @amount evenly from @start to @end. What is before the open step is counted in that. */
static void add(struct trace_curves *curves, struct meter_key key, s64 start, s64 end, double amount)
{
	double each_ns = end > start ? amount / (double)time_sub(end, start) : 0;
	s64 step = meter_kinds[key.kind].step, next;
	bool added;
	struct meter *meter = table_get(&curves->meters, &key, &added);

	if (added)
		meter->start = time_sub(start, (start % step + step) % step);
	advance(curves, meter, start, 0);
	next = time_add(meter->start, step);
	if (end <= next) {
		meter->amount += amount;
		return;
	}
	meter->amount += each_ns * (double)time_sub(next, start);
	advance(curves, meter, end, each_ns * (double)step);
	meter->amount = each_ns * (double)time_sub(end, meter->start);
}

static void end_counter(struct trace_curves *curves, const struct counter *counter)
{
	write_value(curves, counter->key.track, counter->key.name, counter->unit, counter->end, 0);
}

void trace_curves_open(struct trace_curves *curves, struct trace_writer *writer)
{
	*curves = (struct trace_curves){ writer, TABLE_OF(struct meter), TABLE_OF(struct counter) };
}

void trace_curves_close(struct trace_curves *curves)
{
	const struct counter *counter;
	struct meter *meter;

	for_each_entry(meter, &curves->meters)
		advance(curves, meter, time_add(meter->start, 2 * meter_kinds[meter->key.kind].step), 0);
	for_each_entry(counter, &curves->counters)
		end_counter(curves, counter);
	table_free(&curves->counters);
	table_free(&curves->meters);
}

/* Replies carry an AETH, but for RDMA READ Response Middle (IBA 9.7.5.1). */
static void write_psn(struct trace_curves *curves, u32 track, const struct item *item)
{
	const struct ft_packet_rec *bth = item->event.rec;
	enum { READ_RESPONSE_MIDDLE = 0x0e, OPERATION_MASK = 0x1f };
	bool refuses = bth->syn >> 5 == FT_SYN_NAK || bth->syn >> 5 == FT_SYN_RNR;
	struct ft_packet_view view;

	ft_packet_view(&item->event, &view);
	if (!view.bth)
		return;
	if (view.opcode->headers & FT_HAS(aeth) || (bth->op & OPERATION_MASK) == READ_RESPONSE_MIDDLE)
		write_value(curves, track, "PSN", "acknowledged", item->placed, (bth->psn - refuses) & PSN_MASK);
	else
		write_value(curves, track, "PSN", "sent", item->placed, bth->psn);
}

void trace_curves_packet(struct trace_curves *curves, u32 track, const struct item *item)
{
	struct meter_key key = { track, item->verdicts & VERDICT_RESENT ? RESENT_BYTES : NEW_BYTES };

	if (item->verdicts & VERDICT_LATENCY)
		write_value(curves, track, "latency", "ns", item->placed, (double)item->took);
	if (item->verdicts & VERDICT_COPY)
		return;
	add(curves, key, item->placed, item->placed, ft_packet_bytes(item->event.type->kind, item->event.rec));
	write_psn(curves, track, item);
}

void trace_curves_span(struct trace_curves *curves, u32 track, const struct span *span)
{
	double length = (double)time_sub(span->end, span->start);

	if (span->kind == SPAN_MAD)
		write_value(curves, track, "round trip", "ns", span->end, length);
	else if (span->kind == SPAN_IDLE)
		add(curves, (struct meter_key){ track, IDLE_TIME }, span->start, span->end, length);
	else if (span->kind == SPAN_IDLE_TOTAL)
		add(curves, (struct meter_key){ track, SHORT_IDLE_TIME }, span->start, span->end,
		    (double)span->value);
}

void trace_curves_reading(struct trace_curves *curves, u32 track, const struct reading *reading)
{
	struct counter_key key = { .track = track };
	struct counter *counter;
	bool added;

	memcpy(key.name, reading->name, strnlen(reading->name, sizeof(key.name) - 1));
	counter = table_get(&curves->counters, &key, &added);
	if (!added && time_sub(reading->start, counter->end) > time_sub(reading->end, reading->start) / 2)
		end_counter(curves, counter);
	counter->unit = reading->unit;
	counter->end = reading->end;
	write_value(curves, track, reading->name, reading->unit,
		    reading->start > curves->writer->origin ? reading->start : curves->writer->origin,
		    reading->value);
}
