// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/export/trace_events.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Past every process's number, since a thread that shares one is taken for its main thread. */
#define FIRST_THREAD		1000000
#define FINDINGS_PROCESS	(FIRST_THREAD - 1)

/* Times are microseconds in a double, which keeps nanoseconds only this far. */
#define EXACT_NS	(1LL << 52)

struct process {
	u32 key;
};

static const char *const kind_names[TRACK_KINDS] = {
	[TRACK_FLOW] = "QP flows", [TRACK_MAD] = "MAD peers", [TRACK_CONTEXT] = "GPU contexts",
	[TRACK_QUEUE] = "Polled queues", [TRACK_CPU] = "Other events",
	[TRACK_QP] = "Queue pairs and ports",
};

char *trace_put_text(char *p, const char *text)
{
	return json_put_string(p, text, strlen(text));
}

char *trace_put_time(char *p, s64 ns)
{
	char *point;

	if (ns < 0)
		*p++ = '-';
	point = ft_put_dec(p, llabs(ns / 1000));
	p = ft_put_dec(point, 1000 + llabs(ns % 1000));
	*point = '.';
	return p;
}

static u32 process_of(const struct trace_writer *writer, u32 number)
{
	const struct track *track;

	if (number == FINDINGS_TRACK)
		return FINDINGS_PROCESS;
	track = tracks_at(writer->tracks, number);
	return 1 + track->source->index * TRACK_KINDS + track->kind;
}

static char *begin(struct trace_writer *writer, char phase, u32 track, const char *name)
{
	char *p = ft_put_literal(output_room(writer->out), ",\n{\"ph\":\"");

	*p++ = phase;
	p = ft_put_dec(ft_put_literal(p, "\",\"pid\":"), process_of(writer, track));
	p = ft_put_dec(ft_put_literal(p, ",\"tid\":"),
		       track == FINDINGS_TRACK ? FINDINGS_PROCESS : FIRST_THREAD + track);
	return trace_put_text(ft_put_literal(p, ",\"name\":"), name);
}

static void write_name(struct trace_writer *writer, u32 track, const char *what, const char *name)
{
	char *p = ft_put_literal(begin(writer, 'M', track, what), ",\"args\":{\"name\":");

	trace_end(writer, ft_put_literal(trace_put_text(p, name), "}"));
}

static bool is_new_process(struct trace_writer *writer, u32 track)
{
	u32 process = process_of(writer, track);
	bool added;

	table_get(&writer->processes, &process, &added);
	return added;
}

char *trace_begin(struct trace_writer *writer, char phase, u32 track, const char *name, s64 time)
{
	if (unlikely(track == FINDINGS_TRACK) && is_new_process(writer, track))
		write_name(writer, track, "process_name", "Findings");
	return trace_put_time(ft_put_literal(begin(writer, phase, track, name), ",\"ts\":"),
			      time_sub(time, writer->origin));
}

u32 trace_track(struct trace_writer *writer, const struct track_key *key)
{
	u32 number = tracks_number(writer->tracks, key);
	const struct track *track;

	if (likely(number < writer->named))
		return number;
	writer->named++;
	track = tracks_at(writer->tracks, number);
	if (is_new_process(writer, number)) {
		char *name = xasprintf("%s: %s", track->source->label, kind_names[track->kind]);

		write_name(writer, number, "process_name", name);
		free(name);
	}
	write_name(writer, number, "thread_name", track->name);
	return number;
}

void trace_open(struct trace_writer *writer, struct output *out, const struct item *first)
{
	char origin[TIME_TEXT_MAX];

	*writer = (struct trace_writer){ out, tracks_new(), TABLE_OF(struct process), 0, 0 };
	/* Perfetto drops what has a negative time, and a span or a stray stamp can be earlier. */
	if (first && (first->placed > EXACT_NS || first->placed < 0))
		writer->origin = time_sub(first->placed / NSEC_PER_SEC * NSEC_PER_SEC, 3600 * NSEC_PER_SEC);
	*time_put(origin, writer->origin) = '\0';
	output_printf(out, "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":0,\"name\":\"origin\",\"args\":{\"time\":\"%s\"}}",
		      origin);
}

void trace_close(struct trace_writer *writer)
{
	output_printf(writer->out, "\n],\"displayTimeUnit\":\"ns\"}\n");
	table_free(&writer->processes);
	tracks_free(writer->tracks);
}
