// SPDX-License-Identifier: GPL-2.0
/* Version 7's sections: opening one, and finding them all when the index is lost. */
#include <zlib.h>
#include <zstd.h>

#include "tools/lib/stream/input/tracedat/file.h"
#include "tools/lib/util/util.h"

#define UNPACKED_MAX	(256 << 20)

struct section {
	u16 id;
	u16 flags;
	u64 size;
};

bool tracedat_unpack(struct tracedat *file, void *to, size_t len, const void *from, size_t packed)
{
	uLongf got = len;

	if (file->compression == ZLIB)
		return uncompress(to, &got, from, packed) == Z_OK && got == len;
	if (!file->zstd)
		file->zstd = ZSTD_createDCtx();
	return file->zstd && ZSTD_decompressDCtx(file->zstd, to, len, from, packed) == len;
}

static struct section read_section_header(struct cursor *cursor)
{
	struct section section;

	section.id = cursor_number(cursor, 2);
	section.flags = cursor_number(cursor, 2);
	cursor_skip(cursor, 4);
	section.size = cursor_number(cursor, 8);
	return section;
}

static void unpack_section(struct tracedat *file, struct cursor *cursor)
{
	u32 packed = cursor_number(cursor, 4), len = cursor_number(cursor, 4);
	const u8 *from = cursor_take(cursor, packed);
	void *to = from && len <= UNPACKED_MAX ? xreallocarray(NULL, len, 1) : NULL;

	if (to && tracedat_unpack(file, to, len, from, packed)) {
		cursor_adopt(cursor, to, len);
		return;
	}
	cursor_fail(cursor);
	free(to);
}

/* In version 6 there is no header, and the content says where it ends. */
struct cursor section_open(struct tracedat *file, enum option_id id, u64 offset)
{
	struct cursor cursor = cursor_at(file->input, offset, file->big,
					 id == OPTION_DONE ? "its options" : "a section");
	struct section section;

	if (file->version == 6)
		return cursor;
	section = read_section_header(&cursor);
	if (section.id != id)
		cursor_fail(&cursor);
	if (!cursor_skip(&cursor, section.size))
		return cursor;
	cursor.end = cursor.at;
	cursor.at -= section.size;
	if (section.flags & SECTION_COMPRESSED)
		unpack_section(file, &cursor);
	return cursor;
}

char *section_text(struct tracedat *file, enum option_id id)
{
	struct cursor cursor;
	char *text;

	if (!file->sections[id])
		return NULL;
	cursor = section_open(file, id, file->sections[id]);
	text = cursor_text(&cursor, 4);
	cursor_close(&cursor);
	return text;
}

/* Nothing points to the strings that end a file, so a cut there shows only this way. */
void sections_check_tail(struct tracedat *file, u64 offset)
{
	struct cursor cursor = cursor_at(file->input, offset, file->big, "its last section");
	bool strings = false;

	while (!cursor.failed && (!strings || cursor.at < cursor.end)) {
		struct section section = read_section_header(&cursor);

		strings |= section.id == SECTION_STRINGS;
		cursor_skip(&cursor, section.size);
	}
	cursor_close(&cursor);
}

static bool align_to_page(const struct tracedat *file, struct cursor *cursor)
{
	return cursor_skip(cursor, -cursor->at & (file->page_size - 1)) && cursor->at < cursor->end;
}

/* Each CPU has a count of chunks, then the chunks. */
static void skip_chunks(struct cursor *cursor)
{
	for (u32 left = cursor_number(cursor, 4); left && !cursor->failed; left--)
		cursor_skip(cursor, cursor_number(cursor, 4) + 4);
}

/* The next CPU's pages begin where time steps back. */
static void skip_pages(const struct tracedat *file, struct cursor *cursor)
{
	for (u64 stamp, before = 0; !cursor->failed; before = stamp) {
		stamp = cursor_number(cursor, 8);
		if (!cursor->failed && stamp < before) {
			cursor->at -= 8;
			return;
		}
		cursor_skip(cursor, file->page_size - 8);
	}
}

static void salvage_buffer(struct tracedat *file, u64 offset, u64 end, bool chunked)
{
	struct cursor cursor = cursor_at(file->input, offset, file->big, "its events");
	struct extent extent = { .cpu = -1, .page_size = file->page_size, .chunked = chunked };

	cursor.end = end;
	while (file->page_size > 8 && align_to_page(file, &cursor)) {
		extent.offset = cursor.at;
		if (chunked)
			skip_chunks(&cursor);
		else
			skip_pages(file, &cursor);
		extent.size = (cursor.failed ? end : cursor.at) - extent.offset;
		if (!extent_add(file, extent))
			break;
	}
	cursor_close(&cursor);
}

/* The file has its error by now. What was not indexed has lost its CPU and its instance. */
void sections_salvage(struct tracedat *file, u64 offset)
{
	struct cursor cursor = cursor_at(file->input, offset, file->big, "a section");
	u64 indexed = 0;

	for (size_t i = 0; i < file->extent_count; i++)
		if (file->extents[i].offset > indexed)
			indexed = file->extents[i].offset;
	for (;;) {
		u64 start = cursor.at;
		struct section section = read_section_header(&cursor);

		if (cursor.failed)
			break;
		/* The size is filled in last, so a recorder that was killed leaves it zero. */
		if (!section.size || section.size > cursor.end - cursor.at)
			section.size = cursor.end - cursor.at;
		if (section.id >= SECTION_HEADERS && section.id <= SECTION_CMDLINES)
			file->sections[section.id] = start;
		if (section.id == OPTION_BUFFER && start >= indexed)
			salvage_buffer(file, cursor.at, cursor.at + section.size,
				       section.flags & SECTION_COMPRESSED);
		cursor_skip(&cursor, section.size);
	}
	cursor_close(&cursor);
}
