// SPDX-License-Identifier: GPL-2.0
/* A timeline for Perfetto: events as points, and the analysis's spans, curves and findings. */
#include "tools/fieldtrace/export/export.h"
#include "tools/fieldtrace/export/trace_curves.h"
#include "tools/fieldtrace/output/rows.h"
#include "tools/lib/analysis/analysis.h"
#include "tools/lib/stream/filter/key.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* A round trip is told long after its reply. So many replies are kept, to give it their fields. */
#define REPLIES_KEPT	(1 << 17)

struct reply {
	u64 number;
	const struct ft_type *type;
	struct ft_mad_rec rec;
};

struct exporter {
	struct trace_writer writer;
	struct trace_curves curves;
	struct columns columns;
	struct rows *rows;
	const struct item *item;	/* the one that is being added, or NULL */
	struct reply *replies;	/* a ring */
	u64 reply_count;
	u64 answered;		/* the item that the next round trip ends at */
	u64 overlapping;	/* spans so far that needed a number */
};

/* Perfetto colours by name, so a packet goes by its opcode, and a NAK stands out. */
static const char *title_of(const struct item *item)
{
	const struct ft_packet_rec *packet = item->event.rec;
	const struct ft_name *name = NULL;

	if (!item_is_packet(item) || packet->defect)
		return item_name(item);
	if (packet->syn >> 5 == FT_SYN_NAK || packet->syn >> 5 == FT_SYN_RNR)
		return packet->syn >> 5 == FT_SYN_NAK ? "NAK" : "RNRNAK";
	name = ft_name_of(&ft_op_names, packet, packet->op);
	return name ? name->text : item_name(item);
}

/* Adds to the JSON object that ends at @p the keys that a filter would find in @item's verdicts. */
static char *put_verdicts(char *p, const struct item *item)
{
	for (const struct verdict_key *key = verdict_keys; key->name; key++) {
		if (!(item->verdicts & key->verdict & PERFETTO_VERDICTS))
			continue;
		p[-1] = ',';
		p = ft_put_literal(trace_put_text(p, key->name), ":");
		p = ft_put_literal(put_signed(p, key->is_time ? item->took : 1), "}");
	}
	return p;
}

static void keep_reply(struct exporter *ex, const struct item *item, u64 number)
{
	const struct ft_mad_rec *mad = item->event.rec;

	if (!ft_method_is_reply(mad->method))
		return;
	if (!ex->replies)
		ex->replies = xcalloc(REPLIES_KEPT, sizeof(*ex->replies));
	ex->replies[ex->reply_count++ % REPLIES_KEPT] = (struct reply){ number, item->event.type, *mad };
}

static const struct reply *find_reply(const struct exporter *ex, u64 number)
{
	u64 low = ex->reply_count > REPLIES_KEPT ? ex->reply_count - REPLIES_KEPT : 0, high = ex->reply_count;

	while (low < high) {
		u64 middle = low + (high - low) / 2;
		const struct reply *reply = &ex->replies[middle % REPLIES_KEPT];

		if (reply->number == number)
			return reply;
		if (reply->number < number)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

static void take_item(void *context, const struct item *item, u64 number)
{
	struct exporter *ex = context;
	struct track_key key;
	u32 track;
	char *p;

	track_key_of(item, &key);
	track = trace_track(&ex->writer, &key);
	p = trace_begin(&ex->writer, 'i', track,
			item->verdicts & VERDICT_RESENT ? "retransmission" : title_of(item), item->placed);
	p = rows_put(ex->rows, ft_put_literal(p, ",\"s\":\"t\",\"args\":"), item);
	trace_end(&ex->writer, item->verdicts ? put_verdicts(p, item) : p);
	if (item_is_packet(item))
		trace_curves_packet(&ex->curves, track, item);
	else if (item_event_kind(item) == FT_KIND_MAD)
		keep_reply(ex, item, number);
}

static void take_mark(void *context, const struct event_mark *mark)
{
	struct exporter *ex = context;

	if (mark->kind == MARK_ROUND_TRIP)
		ex->answered = mark->item;
}

static char *put_reply(struct exporter *ex, char *p, const struct span *span)
{
	const struct reply *reply = find_reply(ex, ex->answered);
	struct item item = { .time = span->end, .source = span->track.place.source, .cpu = -1, .pid = -1 };

	if (!reply)
		return ft_put_literal(p, "{}");
	item.event = (struct ft_event){ reply->type, &reply->rec, (const u8 *)"", 0 };
	return rows_put(ex->rows, p, &item);
}

/* A span has the fields of the event that ended it, or else the one number that it is about. */
static char *put_span_fields(struct exporter *ex, char *p, const struct span *span)
{
	p = ft_put_literal(p, ",\"args\":");
	switch (span->kind) {
	case SPAN_MAD:
		return put_reply(ex, p, span);
	case SPAN_IDLE:
		if (ex->item && item_event_kind(ex->item) == FT_KIND_POLL_END)
			return rows_put(ex->rows, p, ex->item);
		return ft_put_literal(ft_put_dec(ft_put_literal(p, "{\"queue\":"), span->track.place.id), "}");
	case SPAN_CONTEXT:
		return ft_put_literal(ft_put_dec(ft_put_literal(p, "{\"ctx\":"), span->track.place.id), "}");
	case SPAN_PAUSE:
		return ft_put_literal(put_signed(ft_put_literal(p, "{\"priority\":"), span->value), "}");
	case SPAN_STALL:
	case SPAN_RECOVERY:
		return ft_put_literal(put_signed(ft_put_literal(p, "{\"psn\":"), span->value), "}");
	default:
		return ft_put_literal(p, "{}");
	}
}

/* A thread's slices may not overlap, so these have a start and an end. Those of one name share a track. */
static void write_overlapping(struct exporter *ex, u32 track, const struct span *span, const char *what)
{
	const char *own = tracks_at(ex->writer.tracks, track)->name;
	char *name = span->kind == SPAN_MAD ? NULL : xasprintf("%s %s", own, what);

	ex->overlapping++;
	for (int end = 0; end < 2; end++) {
		char *p = trace_begin(&ex->writer, end ? 'e' : 'b', track, name ?: own,
				      end ? span->end : span->start);

		p = ft_put_literal(trace_put_text(ft_put_literal(p, ",\"cat\":"), what), ",\"id2\":{\"local\":\"0x");
		p = ft_put_literal(ft_put_hex(p, ex->overlapping, 1), "\"}");
		trace_end(&ex->writer, end ? p : put_span_fields(ex, p, span));
	}
	free(name);
}

static void take_span(void *context, const struct span *span)
{
	static const char *const names[] = {
		[SPAN_IDLE] = "idle", [SPAN_CONTEXT] = "running", [SPAN_MAD] = "round trip",
		[SPAN_STALL] = "stall", [SPAN_RECOVERY] = "recovery", [SPAN_SLOW] = "fall in throughput",
		[SPAN_PAUSE] = "pause",
	};
	struct exporter *ex = context;
	u32 track = trace_track(&ex->writer, &span->track);
	char *p;

	trace_curves_span(&ex->curves, track, span);
	if (span->kind == SPAN_IDLE_TOTAL)
		return;
	if (span->kind != SPAN_IDLE && span->kind != SPAN_CONTEXT) {
		write_overlapping(ex, track, span, names[span->kind]);
		return;
	}
	p = ft_put_literal(trace_begin(&ex->writer, 'X', track, names[span->kind], span->start), ",\"dur\":");
	trace_end(&ex->writer, put_span_fields(ex, trace_put_time(p, time_sub(span->end, span->start)), span));
}

static void take_reading(void *context, const struct reading *reading)
{
	struct exporter *ex = context;

	trace_curves_reading(&ex->curves, trace_track(&ex->writer, &reading->track), reading);
}

/* The phase 'I' is an instant as 'i' is, and lets a script tell a finding from an event. */
static void write_findings(struct exporter *ex, struct analysis *an)
{
	size_t count;
	const struct finding *findings = analysis_findings(an, &count);

	for (size_t i = 0; i < count; i++) {
		const struct finding *finding = &findings[i];
		s64 time = finding->at.time > ex->writer.origin ? finding->at.time : ex->writer.origin;
		char *p = trace_begin(&ex->writer, 'I', FINDINGS_TRACK, finding->kind, time);

		p = ft_put_literal(p, ",\"s\":\"p\",\"cat\":\"finding\",\"args\":{\"severity\":");
		p = ft_put_literal(trace_put_text(p, severity_name(finding->severity)), ",\"text\":");
		trace_end(&ex->writer, ft_put_literal(trace_put_text(p, finding->text), "}"));
	}
}

void export_perfetto(struct stream *stream, struct output *out)
{
	struct exporter ex = {};
	const struct listener listener = {
		.context = &ex, .item = take_item, .mark = take_mark, .span = take_span,
		.reading = take_reading,
	};
	struct analysis *an = analysis_new(stream_is_filtered(stream), &listener);

	ex.item = stream_next(stream);
	trace_open(&ex.writer, out, ex.item);
	trace_curves_open(&ex.curves, &ex.writer);
	columns_init(&ex.columns);
	ex.rows = rows_json(&ex.columns);
	for (; ex.item; ex.item = stream_next(stream))
		analysis_add(an, ex.item);
	analysis_finish(an);
	write_findings(&ex, an);
	analysis_free(an);
	trace_curves_close(&ex.curves);
	trace_close(&ex.writer);
	rows_free(ex.rows);
	columns_free(&ex.columns);
	free(ex.replies);
}
