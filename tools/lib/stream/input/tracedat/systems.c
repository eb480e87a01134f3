// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a format by its ID. A file often has a kernel's every format, megabytes of
 * them, and uses a few. So opening it keeps only our own systems and an index, and
 * another system is read again when one of its events comes.
 */
#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/util/util.h"

/* Each format has an ID of its own, in 16 bits. */
#define FORMATS_MAX	0x10000

struct system {
	char *name;
	enum option_id section;
	u64 at;			/* where its first format is, to a cursor on that section */
	u32 first, count;	/* among the file's formats */
	bool loaded;
};

static bool is_ours(const char *system)
{
	const struct ft_type *type;

	for (unsigned int i = 0; (type = known_type(i)); i++)
		if (!strcmp(type->system, system))
			return true;
	return false;
}

/* The next format's text, with no NUL; or NULL. It lasts until the next read. */
static const char *take_format(struct cursor *cursor, size_t *len)
{
	*len = cursor_number(cursor, 8);
	return (const char *)cursor_take(cursor, *len);
}

static void index_format(struct tracedat *file, u32 id)
{
	file->formats = xgrow(file->formats, file->format_count, sizeof(void *));
	file->formats[file->format_count++] = NULL;
	for (; file->id_count <= id; file->id_count++) {
		file->by_id = xgrow(file->by_id, file->id_count, sizeof(*file->by_id));
		file->by_id[file->id_count] = 0;
	}
	file->by_id[id] = file->format_count;
}

void system_read(struct tracedat *file, struct cursor *cursor, enum option_id section,
		 const char *name)
{
	u32 left = cursor_number(cursor, 4);
	struct system system = {
		xasprintf("%s", name), section, cursor->at, file->format_count, 0, is_ours(name),
	};

	for (; left && !cursor->failed; left--) {
		size_t len;
		const char *text = take_format(cursor, &len);
		int id = text ? format_id(text, len) : -1;

		if (text && id < 0)
			source_fail(file->input->source, "damaged: an event format of '%s' has no name or ID",
				    name);
		if (id < 0)
			continue;
		if (file->format_count == FORMATS_MAX) {
			cursor_fail(cursor);
			break;
		}
		index_format(file, id);
		if (system.loaded)
			file->formats[system.first + system.count] = format_new(file, name, text, len);
		system.count++;
	}
	if (!system.count) {
		free(system.name);
		return;
	}
	file->systems = xgrow(file->systems, file->system_count, sizeof(system));
	file->systems[file->system_count++] = system;
}

static void load(struct tracedat *file, struct system *system, struct cursor *cursor)
{
	system->loaded = true;
	cursor->at = system->at < cursor->end ? system->at : cursor->end;
	for (u32 i = 0; i < system->count && !cursor->failed;) {
		size_t len;
		const char *text = take_format(cursor, &len);

		if (text && format_id(text, len) >= 0)
			file->formats[system->first + i++] = format_new(file, system->name, text, len);
	}
}

/* Those of the systems from @first to before @end that are in @section, which is opened once. */
static void load_from(struct tracedat *file, enum option_id section, struct system *first,
		      const struct system *end)
{
	struct cursor cursor = {};

	for (struct system *system = first; system < end; system++) {
		if (system->loaded || system->section != section)
			continue;
		if (!cursor.input)
			cursor = section_open(file, section, file->sections[section]);
		load(file, system, &cursor);
	}
	cursor_close(&cursor);
}

void systems_load_all(struct tracedat *file)
{
	if (!file->system_count)
		return;
	load_from(file, SECTION_FTRACE_EVENTS, file->systems, file->systems + file->system_count);
	load_from(file, SECTION_EVENTS, file->systems, file->systems + file->system_count);
}

struct format *format_load(struct tracedat *file, u32 index)
{
	struct system *system = file->systems;

	while (index >= system->first + system->count)
		system++;
	/* Opening a section may mean unpacking it. A trace of many systems soon gets them all. */
	if (++file->systems_loaded > 4)
		systems_load_all(file);
	else
		load_from(file, system->section, system, system + 1);
	return file->formats[index];
}

void systems_release(struct tracedat *file)
{
	for (size_t i = 0; i < file->format_count; i++)
		format_free(file->formats[i]);
	for (size_t i = 0; i < file->system_count; i++)
		free(file->systems[i].name);
	free(file->systems);
	free(file->formats);
	free(file->by_id);
}
