// SPDX-License-Identifier: GPL-2.0
/* Any file, through its reader and on into one of the things that take items. */
#include <stdlib.h>

#include "tools/fieldtrace/export/export.h"
#include "tools/fieldtrace/output/choice.h"
#include "tools/fieldtrace/output/rows.h"
#include "tools/fieldtrace/summary/writer.h"
#include "tools/testing/fuzz/common.h"

static void take_text(struct stream *stream)
{
	for (const struct item *item; (item = stream_next(stream));)
		check_line(item);
}

static void take_csv(struct stream *stream, const struct selection *selection, struct output *out)
{
	struct columns columns;
	struct stream *survey;
	struct rows *rows;

	columns_init(&columns);
	survey = choose_all(&columns, stream, selection);
	rows = rows_csv(&columns, out);
	for (const struct item *item; (item = stream_next(stream));)
		out->at = rows_put(rows, output_room(out), item);
	rows_free(rows);
	columns_free(&columns);
	if (survey)
		stream_close(survey);
}

static void check_item(void *tracks, const struct item *item, u64 number __attribute__((unused)))
{
	if (tracks_place(tracks, item) >= tracks_count(tracks))
		abort();
}

static void check_span(void *tracks, const struct span *span)
{
	if (tracks_number(tracks, &span->track) >= tracks_count(tracks) || span->end < span->start)
		abort();
}

static void take_analysis(struct stream *stream, struct output *out)
{
	struct listener listener = { tracks_new(), .item = check_item, .span = check_span };
	struct analysis *an = analysis_new(false, &listener);

	for (const struct item *item; (item = stream_next(stream));)
		analysis_add(an, item);
	analysis_finish(an);
	summary_write_json(an, out);
	analysis_free(an);
	tracks_free(listener.context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *path = as_file(data, size);
	const struct selection selection = { .paths = &path, .count = 1 };
	struct stream *stream = stream_open(&selection);
	static struct output out;
	unsigned int choice = 0;

	if (!out.buffer && !output_open(&out, "/dev/null"))
		abort();
	for (size_t i = 0; i < size; i += 7)
		choice += data[i];
	/* The first two are slow to start, and so come seldom. */
	if (choice % 32 == 0)
		export_perfetto(stream, &out);
	else if (choice % 32 == 1)
		take_csv(stream, &selection, &out);
	else if (choice % 32 < 8)
		export_pcapng(stream, &out);
	else if (choice % 32 < 20)
		take_analysis(stream, &out);
	else
		take_text(stream);
	foreign_type_at(stream_foreign_types(stream), 0);
	stream_finish(stream);
	stream_close(stream);
	return 0;
}
