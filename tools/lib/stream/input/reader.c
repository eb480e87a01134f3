// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/reader.h"

static const struct reader_kind *const readers[] = {
	&pcap_reader,
	&pcapng_reader,
	&tracedat_reader,
	&oa_reader,
	&cpel_reader,
	&elog_reader,
	&erf_reader,
};

#define MAGIC(bytes)	bytes, sizeof(bytes) - 1

/* Files that people mistake for one of ours. */
static const struct {
	const char *magic;
	size_t len;
	const char *advice;
} others[] = {
	{ MAGIC("\3757zXZ"), "compressed with xz; pipe it through xzcat" },
	{ MAGIC("BZh"), "compressed with bzip2; pipe it through bzcat" },
	{ MAGIC("\4\"M\30"), "compressed with lz4; pipe it through lz4cat" },
	{ MAGIC("PK\3\4"), "a zip archive; unpack it first" },
	{ MAGIC("PERFILE2"), "a perf recording, which 'perf script' reads" },
	{ MAGIC("# tracer:"), "ftrace's text; record with trace-cmd, or run 'trace-cmd extract'" },
	{ MAGIC("cpus="), "trace-cmd's text; give the trace.dat file that it came from" },
};

struct reader *reader_open(struct input *input)
{
	const char *problem = "not a trace.dat file, a pcap, pcapng or ERF capture, an OA recording or a g2 log";
	u8 head[READER_PROBE_BYTES] = {};
	size_t len;

	input_peek(input, sizeof(head));
	len = input_left(input) < sizeof(head) ? input_left(input) : sizeof(head);
	memcpy(head, input->at, len);
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		if (readers[i]->probe(head)) {
			input->source->kinds = readers[i]->kinds;
			return readers[i]->open(input);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (!memcmp(head, others[i].magic, others[i].len))
			problem = others[i].advice;
	source_fail(input->source, "%s", len ? problem : "the file is empty");
	return NULL;
}
