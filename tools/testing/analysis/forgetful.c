// SPDX-License-Identifier: GPL-2.0
/* "fieldtrace summary --format json", but at each item it forgets what ended a minute before. */
#include "tools/fieldtrace/summary/writer.h"
#include "tools/lib/stream/stream.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

int main(int argc, char **argv)
{
	static const struct option options[] = { SELECTION_OPTIONS };
	struct selection selection = {};
	const struct item *item;
	struct stream *stream;
	struct analysis *an;
	struct output out;
	size_t count;

	selection_getopt(&selection, argc, argv, "", options, "usage: forgetful FILE...\n");
	stream = stream_open(&selection);
	an = analysis_new(stream_is_filtered(stream), NULL);
	if (!output_open(&out, NULL))
		err(EXIT_FAILURE, "cannot write");
	while ((item = stream_next(stream))) {
		analysis_findings(an, &count);
		analysis_forget(an, time_sub(item->time, 60 * NSEC_PER_SEC));
		analysis_add(an, item);
	}
	analysis_finish(an);
	summary_write_json(an, &out);
	output_close(&out, true);
	return EXIT_SUCCESS;
}
