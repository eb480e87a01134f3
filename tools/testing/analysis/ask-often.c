// SPDX-License-Identifier: GPL-2.0
/* "fieldtrace summary --format json", but it asks for everything time and again on the way. */
#include "tools/fieldtrace/summary/writer.h"
#include "tools/lib/stream/stream.h"
#include "tools/lib/util/util.h"

int main(int argc, char **argv)
{
	static const struct option options[] = { SELECTION_OPTIONS };
	struct selection selection = {};
	struct output nowhere, out;
	const struct item *item;
	struct stream *stream;
	struct analysis *an;

	selection_getopt(&selection, argc, argv, "", options, "usage: ask-often FILE...\n");
	stream = stream_open(&selection);
	an = analysis_new(stream_is_filtered(stream), NULL);
	if (!output_open(&nowhere, "/dev/null") || !output_open(&out, NULL))
		err(EXIT_FAILURE, "cannot write");
	/* After each of the first hundred items, and then ever less often. */
	for (u64 count = 0, next = 0; (item = stream_next(stream)); count++) {
		analysis_add(an, item);
		if (count < next)
			continue;
		summary_write_json(an, &nowhere);
		next = count + 1 + (count < 100 ? 0 : count / 8);
	}
	analysis_finish(an);
	summary_write_json(an, &out);
	output_close(&out, true);
	return EXIT_SUCCESS;
}
