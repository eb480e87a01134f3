// SPDX-License-Identifier: GPL-2.0
/*
 * CPEL, g2's own format: big-endian sections of strings, definitions and
 * events. Definitions may follow the events that use them, so all the other
 * sections are read first.
 */
#include "tools/lib/stream/input/g2/g2.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define LITTLE_ENDIAN_FLAG	0x80
#define HEADER_SIZE		8	/* of the file, and of a section */
#define NAME_SIZE		64
#define EVENT_SIZE		20
#define TRACKS_MAX		(1 << 20)
#define BATCH			2048

enum { SECTION_STRINGS = 1, SECTION_SYMBOLS, SECTION_TYPES, SECTION_TRACKS, SECTION_EVENTS };

struct strings {
	char key[NAME_SIZE];
	char *bytes;		/* with a NUL after them */
	u32 size;
};

struct cpel_type {
	u32 key;
	struct g2_type g2;
};

struct cpel_track {
	u32 key;
	char *name;
};

/* What is left of a section of definitions or events. */
struct list {
	const struct strings *strings;
	u64 offset;
	u32 count;
	u32 hz;
};

struct cpel {
	struct reader reader;
	struct input *input;
	struct table strings, types, tracks;
	struct list *lists;	/* of events */
	unsigned int list_count, list;
	u8 batch[BATCH * EVENT_SIZE];
	const u8 *at, *end;
	union g2_slot datum;
	struct item item;
};

#define damaged(cpel, ...)	source_fail((cpel)->input->source, "damaged CPEL file: " __VA_ARGS__)

static const char *string_at(struct cpel *cpel, const struct strings *strings, u32 offset)
{
	if (offset < strings->size)
		return strings->bytes + offset;
	damaged(cpel, "string %u is outside its table of %u bytes", offset, strings->size);
	return NULL;
}

static bool read_strings(struct cpel *cpel, u64 offset, u32 size)
{
	char key[NAME_SIZE] = {}, *bytes;
	struct strings *strings;

	if (offset + size > cpel->input->size)
		return source_fail(cpel->input->source, "the file ends in a string table");
	bytes = xcalloc((size_t)size + 1, 1);
	if (!input_pread(cpel->input, bytes, size, offset, "a string table")) {
		free(bytes);
		return false;
	}
	memcpy(key, bytes, strnlen(bytes, sizeof(key)));
	strings = table_get(&cpel->strings, key, NULL);
	if (strings->bytes) {
		free(bytes);
		return damaged(cpel, "two string tables have one name");
	}
	strings->bytes = bytes;
	strings->size = size;
	return true;
}

static bool open_list(struct cpel *cpel, u64 offset, u32 size, u32 entry, struct list *list)
{
	u32 head_size = NAME_SIZE + (entry == EVENT_SIZE ? 8 : 4);
	char head[NAME_SIZE + 8] = {};
	size_t name_len;

	if (size < head_size)
		return damaged(cpel, "the section at byte %llu is too short", offset);
	if (!input_pread(cpel->input, head, head_size, offset, "a section's header"))
		return false;
	name_len = strnlen(head, NAME_SIZE);
	memset(head + name_len, 0, NAME_SIZE - name_len);
	*list = (struct list){ table_find(&cpel->strings, head), offset + head_size,
			       ft_be32(head + NAME_SIZE), ft_be32(head + NAME_SIZE + 4) };
	if (!list->strings)
		return damaged(cpel, "the section at byte %llu has no string table", offset);
	if (list->count != (size - head_size) / entry)
		return damaged(cpel, "the section at byte %llu counts %u entries and holds %u",
			       offset, list->count, (size - head_size) / entry);
	return true;
}

/* As in g2, the first definition of a code stands. */
static struct cpel_type *define_type(struct cpel *cpel, u32 code, const char *name,
				     const char *format)
{
	struct cpel_type *type = table_find(&cpel->types, &code);
	struct g2_arg datum = { .size = 4 };
	char *label;

	if (type)
		return type;
	if (cpel->types.count == G2_TYPES_MAX) {
		source_fail(cpel->input->source, "more than %d kinds of event", G2_TYPES_MAX);
		return NULL;
	}
	type = table_get(&cpel->types, &code, NULL);
	datum.kind = g2_conversion(format, 0) == 's' ? G2_STRING : G2_INTEGER;
	label = g2_label(name, code);
	g2_type_init(&type->g2, label, code, format, &datum, 1);
	free(label);
	return type;
}

static struct cpel_track *define_track(struct cpel *cpel, u32 number, const char *format)
{
	struct cpel_track *track = table_find(&cpel->tracks, &number);

	if (track)
		return track;
	if (cpel->tracks.count == TRACKS_MAX) {
		source_fail(cpel->input->source, "more than %d tracks", TRACKS_MAX);
		return NULL;
	}
	track = table_get(&cpel->tracks, &number, NULL);
	track->name = g2_label(format, number);
	return track;
}

static bool read_definitions(struct cpel *cpel, u64 offset, u32 size, bool types)
{
	u32 entry_size = types ? 12 : 8;
	const char *name, *format;
	struct list list = {};
	u8 entry[12] = {};

	if (!open_list(cpel, offset, size, entry_size, &list))
		return false;
	for (; list.count; list.count--, list.offset += entry_size) {
		if (!input_pread(cpel->input, entry, entry_size, list.offset, "the definitions"))
			return false;
		name = string_at(cpel, list.strings, ft_be32(entry + 4));
		format = string_at(cpel, list.strings, ft_be32(entry + 8));
		if (!name || !format)
			return false;
		/* Offset 0 is the table's own name, and stands for no format. */
		if (!ft_be32(entry + 8))
			format = "";
		if (types ? !define_type(cpel, ft_be32(entry), name, format) :
			    !define_track(cpel, ft_be32(entry), name))
			return false;
	}
	return true;
}

static bool note_events(struct cpel *cpel, u64 offset, u32 size)
{
	struct list list = {};

	if (!open_list(cpel, offset, size, EVENT_SIZE, &list))
		return false;
	if (!list.hz)
		return damaged(cpel, "its clock runs at 0 ticks a second");
	if (offset + size > cpel->input->size) {
		source_fail(cpel->input->source, "the file ends in its events");
		list.count = (cpel->input->size - list.offset) / EVENT_SIZE;
	}
	cpel->lists = xgrow(cpel->lists, cpel->list_count, sizeof(list));
	cpel->lists[cpel->list_count++] = list;
	return true;
}

static bool read_section(struct cpel *cpel, u32 type, u64 offset, u32 size)
{
	switch (type) {
	case SECTION_STRINGS:
		return read_strings(cpel, offset, size);
	case SECTION_TYPES:
	case SECTION_TRACKS:
		return read_definitions(cpel, offset, size, type == SECTION_TYPES);
	case SECTION_EVENTS:
		return note_events(cpel, offset, size);
	case 0:
	case SECTION_SYMBOLS:
		return true;
	default:
		return damaged(cpel, "the section at byte %llu has the unknown type %u", offset,
			       type);
	}
}

static bool read_sections(struct cpel *cpel)
{
	struct input *input = cpel->input;
	u64 offset = HEADER_SIZE;
	u8 head[HEADER_SIZE];

	if (!input_make_seekable(input) || !input_pread(input, head, sizeof(head), 0, "its header"))
		return false;
	if (head[0] & LITTLE_ENDIAN_FLAG)
		return source_fail(input->source, "little-endian CPEL is not supported");
	for (unsigned int left = ft_be16(head + 2); left; left--) {
		if (!input_pread(input, head, sizeof(head), offset, "a section's header") ||
		    !read_section(cpel, ft_be32(head), offset + sizeof(head), ft_be32(head + 4)))
			return false;
		offset += sizeof(head) + ft_be32(head + 4);
	}
	if (offset > input->size)
		return source_fail(input->source, "the file ends in its last section");
	if (offset < input->size)
		return damaged(cpel, "%llu bytes follow its last section", input->size - offset);
	return true;
}

static bool read_batch(struct cpel *cpel)
{
	struct list *list;
	size_t count;

	while (cpel->list < cpel->list_count && !cpel->lists[cpel->list].count)
		cpel->list++;
	if (cpel->list == cpel->list_count)
		return false;
	list = &cpel->lists[cpel->list];
	count = list->count < BATCH ? list->count : BATCH;
	if (!input_pread(cpel->input, cpel->batch, count * EVENT_SIZE, list->offset, "its events"))
		return false;
	list->count -= count;
	list->offset += count * EVENT_SIZE;
	cpel->at = cpel->batch;
	cpel->end = cpel->batch + count * EVENT_SIZE;
	return true;
}

static struct item *cpel_next(struct reader *reader)
{
	struct cpel *cpel = (struct cpel *)reader;
	const struct cpel_track *track;
	const struct cpel_type *type;
	const struct list *list;
	const u8 *event;
	u64 ticks;

	if (cpel->at == cpel->end && !read_batch(cpel))
		return NULL;
	event = cpel->at;
	cpel->at += EVENT_SIZE;
	list = &cpel->lists[cpel->list];
	ticks = ft_be64(event);
	if (ticks / list->hz >= __LONG_LONG_MAX__ / NSEC_PER_SEC) {
		damaged(cpel, "an event's time is out of range");
		return NULL;
	}
	track = define_track(cpel, ft_be32(event + 8), "track %u");
	type = define_type(cpel, ft_be32(event + 12), "", "%u");
	if (!track || !type)
		return NULL;
	cpel->datum.number = ft_be32(event + 16);
	if (type->g2.args[0].kind == G2_STRING) {
		cpel->datum.string = string_at(cpel, list->strings, ft_be32(event + 16));
		if (!cpel->datum.string)
			return NULL;
	}
	cpel->item.time = (s64)(ticks / list->hz * NSEC_PER_SEC +
				ticks % list->hz * NSEC_PER_SEC / list->hz);
	cpel->item.instance = track->name;
	cpel->item.foreign.type = &type->g2.type;
	return &cpel->item;
}

static const struct foreign_type *cpel_foreign_type(struct reader *reader, unsigned int index)
{
	struct cpel *cpel = (struct cpel *)reader;

	if (index >= cpel->types.count)
		return NULL;
	return &((struct cpel_type *)table_at(&cpel->types, index))->g2.type;
}

static void cpel_close(struct reader *reader)
{
	struct cpel *cpel = (struct cpel *)reader;
	struct strings *strings;
	struct cpel_track *track;
	struct cpel_type *type;

	for_each_entry(type, &cpel->types)
		g2_type_release(&type->g2);
	for_each_entry(track, &cpel->tracks)
		free(track->name);
	for_each_entry(strings, &cpel->strings)
		free(strings->bytes);
	table_free(&cpel->types);
	table_free(&cpel->tracks);
	table_free(&cpel->strings);
	free(cpel->lists);
	free(cpel);
}

static struct reader *cpel_open(struct input *input)
{
	struct cpel *cpel = xcalloc(1, sizeof(*cpel));

	cpel->reader = (struct reader){ .next = cpel_next, .close = cpel_close,
					.foreign_type = cpel_foreign_type };
	cpel->input = input;
	cpel->strings = TABLE_OF(struct strings);
	cpel->types = TABLE_OF(struct cpel_type);
	cpel->tracks = TABLE_OF(struct cpel_track);
	item_init(&cpel->item, input->source);
	cpel->item.kind = ITEM_FOREIGN;
	cpel->item.foreign.data = &cpel->datum;
	cpel->item.foreign.size = sizeof(cpel->datum);
	/* Events that come before a fault are still read. */
	if (read_sections(cpel) || cpel->list_count)
		return &cpel->reader;
	cpel_close(&cpel->reader);
	return NULL;
}

/* There is no magic number: version 1, a zero, a count of sections, and the first one's type. */
static bool cpel_probe(const u8 *head)
{
	u32 type = head[0] & LITTLE_ENDIAN_FLAG ? ft_le32(head + 8) : ft_be32(head + 8);

	return (head[0] & ~LITTLE_ENDIAN_FLAG) == 1 && !head[1] && ft_be16(head + 2) &&
	       type >= SECTION_STRINGS && type <= SECTION_EVENTS;
}

const struct reader_kind cpel_reader = { cpel_probe, cpel_open, KIND_BIT(FT_KIND_OTHER) };
