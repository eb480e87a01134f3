// SPDX-License-Identifier: GPL-2.0
/* The start of the file, and the parts that both versions share. */
#include <zstd.h>

#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/util/util.h"

#define MAGIC_BYTES	10
#define OPTIONS_MAX	65536

struct comm {
	int key;		/* a PID */
	char name[28];
};

const char *tracedat_comm(const struct tracedat *file, int pid)
{
	const struct comm *comm = table_find(&file->comms, &pid);

	return comm ? comm->name : pid ? NULL : "<idle>";
}

static void read_cmdlines(struct tracedat *file, struct cursor *cursor)
{
	char *text = cursor_text(cursor, 8), *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		int pid = (int)strtol(line, &line, 10);
		struct comm *comm;

		if (pid <= 0 || *line++ != ' ')
			continue;
		comm = table_get(&file->comms, &pid, NULL);
		*(char *)mempcpy(comm->name, line, strnlen(line, sizeof(comm->name) - 1)) = '\0';
	}
	free(text);
}

static void read_headers(struct tracedat *file, struct cursor *cursor)
{
	char *page = strcmp(cursor_string(cursor), "header_page") ? NULL : cursor_text(cursor, 8);
	struct field commit, data;

	if (page && field_find(page, "commit", &commit) && field_find(page, "data", &data) &&
	    (commit.size == 4 || commit.size == 8) && commit.offset + commit.size <= data.offset &&
	    commit.offset >= 8 && !strcmp(cursor_string(cursor), "header_event")) {
		file->commit_at = commit.offset;
		file->long_size = commit.size;
		file->data_at = data.offset;
		cursor_skip(cursor, cursor_number(cursor, 8));
	} else {
		cursor_fail(cursor);
	}
	free(page);
}

static void read_ftrace_events(struct tracedat *file, struct cursor *cursor)
{
	system_read(file, cursor, SECTION_FTRACE_EVENTS, "ftrace");
}

static void read_events(struct tracedat *file, struct cursor *cursor)
{
	for (u32 left = cursor_number(cursor, 4); left && !cursor->failed; left--) {
		char *system = xasprintf("%s", cursor_string(cursor));

		system_read(file, cursor, SECTION_EVENTS, system);
		free(system);
	}
}

/* In version 6's order. Those with no function are large, and read only when needed. */
static const struct part {
	enum option_id id;
	const char *what;
	void (*read)(struct tracedat *file, struct cursor *cursor);
} parts[] = {
	{ SECTION_HEADERS, "its page format", read_headers },
	{ SECTION_FTRACE_EVENTS, "its event formats", read_ftrace_events },
	{ SECTION_EVENTS, "its event formats", read_events },
	{ SECTION_KALLSYMS, "its kernel symbols", NULL },
	{ SECTION_PRINTK, "its printk formats", NULL },
	{ SECTION_CMDLINES, "its process names", read_cmdlines },
};

static bool take_word(struct cursor *cursor, const char *word)
{
	const u8 *bytes = cursor_take(cursor, MAGIC_BYTES);

	if (bytes && memcmp(bytes, word, MAGIC_BYTES) != 0) {
		cursor->at -= MAGIC_BYTES;
		return false;
	}
	return bytes;
}

static void read_v6(struct tracedat *file, struct cursor *cursor)
{
	u32 cpus;

	for (const struct part *part = parts; part < parts + ARRAY_SIZE(parts); part++) {
		cursor->what = part->what;
		file->sections[part->id] = cursor->at;
		if (part->read)
			part->read(file, cursor);
		else
			cursor_skip(cursor, cursor_number(cursor, 4));
	}
	cursor->what = "its options";
	cpus = cursor_number(cursor, 4);
	if (take_word(cursor, "options  "))
		options_read(file, cursor, cpus);
	if (take_word(cursor, "latency  "))
		source_fail(file->input->source, LATENCY_TRACE);
	else
		extents_read_v6(file, cursor, NULL, cpus);
}

/* False if the chain breaks. trace-cmd writes the last link, which indexes the events, at the end. */
static bool read_option_chain(struct tracedat *file, u64 offset)
{
	u64 furthest = 0;

	if (!offset)
		return source_fail(file->input->source, "cut short: trace-cmd did not finish it");
	for (unsigned int count = 0; offset; count++) {
		struct cursor cursor = section_open(file, OPTION_DONE, offset);
		bool failed;

		if (offset == furthest || count == OPTIONS_MAX)
			cursor_fail(&cursor);
		furthest = offset > furthest ? offset : furthest;
		offset = options_read(file, &cursor, 0);
		failed = cursor.failed;
		cursor_close(&cursor);
		if (failed)
			return false;
	}
	sections_check_tail(file, furthest);
	return true;
}

static void read_v7(struct tracedat *file, struct cursor *cursor)
{
	const char *name = cursor_string(cursor);
	u64 options;

	file->compression = !strcmp(name, "zstd") ? ZSTD : !strcmp(name, "zlib") ? ZLIB : PLAIN;
	if (!file->compression && strcmp(name, "none") != 0) {
		source_fail(file->input->source, "its compression, '%s', is not known", name);
		return;
	}
	cursor_string(cursor);
	options = cursor_number(cursor, 8);
	if (cursor->failed)
		return;
	if (!read_option_chain(file, options) || (file->input->source->error && !file->extent_count))
		sections_salvage(file, cursor->at);

	for (const struct part *part = parts; part < parts + ARRAY_SIZE(parts); part++) {
		struct cursor section;

		if (!part->read || !file->sections[part->id])
			continue;
		section = section_open(file, part->id, file->sections[part->id]);
		section.what = part->what;
		part->read(file, &section);
		cursor_close(&section);
	}
}

bool tracedat_read_header(struct tracedat *file)
{
	struct cursor cursor = cursor_at(file->input, MAGIC_BYTES, false, "its header");
	struct source *source = file->input->source;
	u8 order;

	file->comms = TABLE_OF(struct comm);
	file->version = strtoul(cursor_string(&cursor), NULL, 10);
	order = cursor_number(&cursor, 1);
	file->big = order;
	cursor.big = order;
	cursor_skip(&cursor, 1);
	file->page_size = cursor_number(&cursor, 4);
	if (cursor.failed || order > 1)
		cursor_fail(&cursor);
	else if (file->version == 6)
		read_v6(file, &cursor);
	else if (file->version == 7)
		read_v7(file, &cursor);
	else
		source_fail(source, "trace.dat version %u is not known; 6 and 7 are", file->version);
	cursor_close(&cursor);
	if (file->clock.unitless && !file->clock.multiplier)
		source->note = "its trace clock does not count nanoseconds, so times are ticks divided by 1e9";
	return file->data_at || source_fail(source, "damaged: it has no page format");
}

void tracedat_release(struct tracedat *file)
{
	systems_release(file);
	clock_release(&file->clock);
	table_free(&file->comms);
	ZSTD_freeDCtx(file->zstd);
	for (size_t i = 0; i < file->instance_count; i++)
		free(file->instances[i]);
	free(file->instances);
	free(file->refusals);
	free(file->extents);
}
