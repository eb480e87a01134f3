// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/reader.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

static const struct reader_kind *const readers[] = {
	&pcap_reader,
	&pcapng_reader,
	&tracedat_reader,
	&oa_reader,
	&cpel_reader,
	&elog_reader,
};

#define MAGIC(bytes)	bytes, sizeof(bytes) - 1

/* Files that people mistake for one of ours, and the command that gives one. */
static const struct {
	const char *magic;
	size_t len;
	const char *what, *command;
} others[] = {
	{ MAGIC("\3757zXZ"), "compressed with xz", "xzcat" },
	{ MAGIC("BZh"), "compressed with bzip2", "bzcat" },
	{ MAGIC("\4\"M\30"), "compressed with lz4", "lz4cat" },
	{ MAGIC("PK\3\4"), "a zip archive", "unzip -p" },
	{ MAGIC("PERFILE2"), "a perf recording", "perf script --ns --show-lost-events -i" },
	{ MAGIC("2ELIFREP"), "a perf recording", "perf script --ns --show-lost-events -i" },
	{ MAGIC("\377\376"), "text in UTF-16", "iconv -f UTF-16 -t UTF-8" },
	{ MAGIC("\376\377"), "text in UTF-16", "iconv -f UTF-16 -t UTF-8" },
};

static bool advise(struct source *source, const u8 *head)
{
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		char *path;

		if (memcmp(head, others[i].magic, others[i].len) != 0)
			continue;
		path = shell_word(source->path);
		source_fail(source, "%s; read it with: %s %s%s | fieldtrace report -", others[i].what,
			    others[i].command, *path == '-' && path[1] ? "./" : "", path);
		free(path);
		return true;
	}
	return false;
}

static struct reader *open_as(const struct reader_kind *kind, struct input *input)
{
	input->source->kinds = kind->kinds;
	return kind->open(input);
}

struct reader *reader_open(struct input *input)
{
	u8 head[READER_PROBE_BYTES] = {};
	size_t len;

	input_peek(input, sizeof(head));
	len = input_left(input) < sizeof(head) ? input_left(input) : sizeof(head);
	memcpy(head, input->at, len);
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		if (readers[i]->probe(head))
			return open_as(readers[i], input);
	if (advise(input->source, head))
		return NULL;
	/* These two have no magic number. */
	if (erf_reader.probe(head))
		return open_as(&erf_reader, input);
	if (text_reader.probe(head))
		return open_as(&text_reader, input);
	source_fail(input->source, "%s", len ? READER_UNKNOWN : "the file is empty");
	return NULL;
}
