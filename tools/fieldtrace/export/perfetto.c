// SPDX-License-Identifier: GPL-2.0
/*
 * The Trace Event Format, which is JSON. A file's tracks of one kind are a
 * process, and each track is a thread of it.
 */
#include "tools/fieldtrace/export/export.h"
#include "tools/fieldtrace/output/rows.h"
#include "tools/lib/analysis/analysis.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Past every process's number, since a thread that shares one is taken for its main thread. */
#define FIRST_THREAD	1000000

/* Times are microseconds in a double, which keeps nanoseconds only this far. */
#define EXACT_NS	(1LL << 52)

struct writer {
	struct output *out;
	struct tracks *tracks;
	struct columns columns;
	struct rows *rows;
	struct table processes;
	u32 named;		/* tracks */
	s64 origin;
	u64 round_trips;
};

struct process {
	u32 key;
};

static const char *const kind_names[TRACK_KINDS] = {
	[TRACK_FLOW] = "QP flows", [TRACK_MAD] = "MAD peers", [TRACK_CONTEXT] = "GPU contexts",
	[TRACK_QUEUE] = "Polled queues", [TRACK_CPU] = "Other events",
};

static u32 process_of(const struct track *track)
{
	return 1 + track->source->index * TRACK_KINDS + track->kind;
}

static char *put_text(char *p, const char *text)
{
	return json_put_string(p, text, strlen(text));
}

static char *put_microseconds(char *p, s64 ns)
{
	char *point;

	if (ns < 0)
		*p++ = '-';
	point = ft_put_dec(p, llabs(ns / 1000));
	p = ft_put_dec(point, 1000 + llabs(ns % 1000));
	*point = '.';
	return p;
}

static char *begin(struct writer *writer, char phase, u32 number, const char *name)
{
	char *p = ft_put_literal(output_room(writer->out), ",\n{\"ph\":\"");

	*p++ = phase;
	p = ft_put_dec(ft_put_literal(p, "\",\"pid\":"), process_of(tracks_at(writer->tracks, number)));
	p = ft_put_dec(ft_put_literal(p, ",\"tid\":"), FIRST_THREAD + number);
	return put_text(ft_put_literal(p, ",\"name\":"), name);
}

static char *put_time(char *p, const struct writer *writer, s64 time)
{
	return put_microseconds(ft_put_literal(p, ",\"ts\":"), time_sub(time, writer->origin));
}

static void write_name(struct writer *writer, u32 number, const char *what, const char *name)
{
	char *p = ft_put_literal(begin(writer, 'M', number, what), ",\"args\":{\"name\":");

	writer->out->at = ft_put_literal(put_text(p, name), "}}");
}

static void name_track(struct writer *writer, u32 number)
{
	const struct track *track = tracks_at(writer->tracks, number);
	u32 process = process_of(track);
	bool added;

	table_get(&writer->processes, &process, &added);
	if (added) {
		char *name = xasprintf("%s: %s", track->source->label, kind_names[track->kind]);

		write_name(writer, number, "process_name", name);
		free(name);
	}
	write_name(writer, number, "thread_name", track->name);
}

/* Returns @number, once it and the tracks before it have their names. */
static u32 named(struct writer *writer, u32 number)
{
	while (writer->named <= number)
		name_track(writer, writer->named++);
	return number;
}

/* Round trips overlap, which a thread's slices may not. Those of one name share a track. */
static void write_round_trip(struct writer *writer, u32 track, const struct span *span)
{
	const char *name = tracks_at(writer->tracks, track)->name;

	writer->round_trips++;
	for (int end = 0; end < 2; end++) {
		char *p = put_time(begin(writer, end ? 'e' : 'b', track, name), writer,
				   end ? span->end : span->start);

		p = ft_put_literal(p, ",\"cat\":\"round trip\",\"id2\":{\"local\":\"0x");
		writer->out->at = ft_put_literal(ft_put_hex(p, writer->round_trips, 1), "\"}}");
	}
}

static void write_span(void *context, const struct span *span)
{
	struct writer *writer = context;
	u32 track = named(writer, tracks_number(writer->tracks, &span->track));
	char *p;

	if (span->kind == SPAN_MAD) {
		write_round_trip(writer, track, span);
		return;
	}
	p = begin(writer, 'X', track, span->kind == SPAN_IDLE ? "idle" : "running");
	p = ft_put_literal(put_time(p, writer, span->start), ",\"dur\":");
	writer->out->at = ft_put_literal(put_microseconds(p, time_sub(span->end, span->start)), "}");
}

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

static void write_item(void *context, const struct item *item, u64 number __attribute__((unused)))
{
	struct writer *writer = context;
	u32 track = named(writer, tracks_place(writer->tracks, item));
	char *p = put_time(begin(writer, 'i', track, title_of(item)), writer, item->placed);

	p = ft_put_literal(p, ",\"s\":\"t\",\"args\":");
	writer->out->at = ft_put_literal(rows_put(writer->rows, p, item), "}");
}

void export_perfetto(struct stream *stream, struct output *out)
{
	struct writer writer = {
		.out = out, .tracks = tracks_new(), .processes = TABLE_OF(struct process),
	};
	const struct listener listener = { &writer, .item = write_item, .span = write_span };
	struct analysis *an = analysis_new(stream_is_filtered(stream), &listener);
	const struct item *item = stream_next(stream);
	char origin[TIME_TEXT_MAX];

	/* Perfetto drops what has a negative time, and a span or a stray stamp can be earlier. */
	if (item && (item->placed > EXACT_NS || item->placed < 0))
		writer.origin = time_sub(item->placed / NSEC_PER_SEC * NSEC_PER_SEC, 3600 * NSEC_PER_SEC);
	*time_put(origin, writer.origin) = '\0';
	output_printf(out, "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":0,\"name\":\"origin\",\"args\":{\"time\":\"%s\"}}",
		      origin);
	columns_init(&writer.columns);
	writer.rows = rows_json(&writer.columns);
	for (; item; item = stream_next(stream))
		analysis_add(an, item);
	analysis_finish(an);
	analysis_free(an);
	output_printf(out, "\n],\"displayTimeUnit\":\"ns\"}\n");
	rows_free(writer.rows);
	columns_free(&writer.columns);
	table_free(&writer.processes);
	tracks_free(writer.tracks);
}
