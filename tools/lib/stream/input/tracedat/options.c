// SPDX-License-Identifier: GPL-2.0
/* The options, and the index of where each CPU's events are. */
#include "tools/lib/stream/input/tracedat/file.h"
#include "tools/lib/util/util.h"

#define EXTENTS_MAX	65536
#define INSTANCES_MAX	4096
#define PAGE_SIZE_MIN	256
#define PAGE_SIZE_MAX	(16 << 20)

/* Events and losses of one instance share the pointer, which is what tracks go by. */
static const char *instance_named(struct tracedat *file, const char *name, size_t len)
{
	if (!len)
		return NULL;
	for (size_t i = 0; i < file->instance_count; i++)
		if (!strncmp(file->instances[i], name, len) && !file->instances[i][len])
			return file->instances[i];
	if (file->instance_count == INSTANCES_MAX) {
		source_fail(file->input->source, "more than %u instances", INSTANCES_MAX);
		return NULL;
	}
	file->instances = xgrow(file->instances, file->instance_count, sizeof(char *));
	file->instances[file->instance_count] = xstrndup(name, len);
	return file->instances[file->instance_count++];
}

bool extent_add(struct tracedat *file, struct extent extent)
{
	struct source *source = file->input->source;
	u64 file_size = file->input->size;

	if (!extent.size)
		return true;
	if (extent.page_size < PAGE_SIZE_MIN || extent.page_size > PAGE_SIZE_MAX ||
	    extent.page_size & (extent.page_size - 1))
		return source_fail(source, "damaged: its pages cannot have %u bytes", extent.page_size);
	if (file->extent_count == EXTENTS_MAX)
		return source_fail(source, "more than %u buffers", EXTENTS_MAX);
	if (extent.offset > file_size || extent.size > file_size - extent.offset) {
		source_fail(source, "cut short: it ends at byte %llu, before the last events of CPU %d",
			    file_size, extent.cpu);
		extent.offset = extent.offset < file_size ? extent.offset : file_size;
		extent.size = file_size - extent.offset;
	}
	file->extents = xgrow(file->extents, file->extent_count, sizeof(extent));
	file->extents[file->extent_count++] = extent;
	return true;
}

void extents_read_v6(struct tracedat *file, struct cursor *cursor, const char *instance, u32 cpus)
{
	struct extent extent = { .instance = instance, .page_size = file->page_size };

	cursor->what = "its index of CPUs";
	if (strcmp(cursor_string(cursor), "flyrecord") != 0 || cpus > EXTENTS_MAX)
		cursor_fail(cursor);
	for (; extent.cpu < (int)cpus; extent.cpu++) {
		extent.offset = cursor_number(cursor, 8);
		extent.size = cursor_number(cursor, 8);
		if (cursor->failed || !extent_add(file, extent))
			return;
	}
	/* The clock follows, where the options have announced one. */
	if (!instance && file->has_clock) {
		char *name = cursor_text(cursor, 8);

		clock_name(&file->clock, name ?: "");
		free(name);
	}
}

static void extents_read_v7(struct tracedat *file, struct cursor *option, struct cursor *section,
			    const char *instance)
{
	struct extent extent = { .instance = instance };

	if (cursor_number(section, 2) != OPTION_BUFFER)
		cursor_fail(section);
	extent.chunked = cursor_number(section, 2) & SECTION_COMPRESSED;
	clock_name(&file->clock, cursor_string(option));
	extent.page_size = cursor_number(option, 4);
	for (u32 left = cursor_number(option, 4); left && !section->failed; left--) {
		extent.cpu = (int)(cursor_number(option, 4) & 0xffffff);
		extent.offset = cursor_number(option, 8);
		extent.size = cursor_number(option, 8);
		/* trace-cmd leaves the count of chunks out of the size. */
		if (extent.chunked && extent.size)
			extent.size += 4;
		if (option->failed || !extent_add(file, extent))
			return;
	}
	if (option->at != option->end)
		cursor_fail(option);
}

static void read_buffer(struct tracedat *file, struct cursor *option, u32 cpus)
{
	struct cursor section = cursor_at(file->input, cursor_number(option, 8), file->big, "its events");
	const char *name = cursor_string(option);
	const char *instance = instance_named(file, name, strlen(name));

	if (file->version == 6)
		extents_read_v6(file, &section, instance, cpus);
	else
		extents_read_v7(file, option, &section, instance);
	cursor_close(&section);
}

static u64 number_after(const char *text, const char *label)
{
	const char *at = strstr(text, label);

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

/* A line that names an instance comes before the statistics of its CPUs. */
static void read_statistics(struct tracedat *file, const char *text)
{
	const char *name = strstr(text, "Buffer: ");
	u64 count = number_after(text, "\ndropped events: ") + number_after(text, "\ncommit overrun: ");

	if (name) {
		name += strlen("Buffer: ");
		file->counted = instance_named(file, name, strcspn(name, "\n"));
	}
	if (!count)
		return;
	file->refusals = xgrow(file->refusals, file->refusal_count, sizeof(*file->refusals));
	file->refusals[file->refusal_count++] =
		(struct refusal){ file->counted, (int)(number_after(text, "CPU: ") & 0xffffff), count };
}

static void read_option(struct tracedat *file, u16 id, struct cursor *option, u32 cpus)
{
	if (id == OPTION_BUFFER)
		read_buffer(file, option, cpus);
	else if (id == OPTION_CPUSTAT)
		read_statistics(file, (const char *)option->window);
	else if (id == OPTION_BUFFER_TEXT)
		source_fail(file->input->source, LATENCY_TRACE);
	else if (id == OPTION_TRACECLOCK)
		file->has_clock = true;
	else if (id >= SECTION_HEADERS && id <= SECTION_CMDLINES && file->version > 6)
		file->sections[id] = cursor_number(option, 8);
	else
		clock_read_option(&file->clock, id, option);
}

u64 options_read(struct tracedat *file, struct cursor *cursor, u32 cpus)
{
	for (;;) {
		struct cursor option = cursor_at(file->input, 0, file->big, "an option");
		u16 id = cursor_number(cursor, 2);
		const u8 *bytes;
		u32 len;

		if (id == OPTION_DONE && file->version == 6)
			return 0;
		len = cursor_number(cursor, 4);
		if (id == OPTION_DONE)
			return len == 8 ? cursor_number(cursor, 8) : cursor_fail(cursor);
		bytes = cursor_take(cursor, len);
		if (!bytes)
			return 0;
		/* With a NUL after it, for those that are text. */
		cursor_adopt(&option, memcpy(xcalloc(len + 1, 1), bytes, len), len);
		read_option(file, id, &option, cpus);
		cursor_close(&option);
	}
}
