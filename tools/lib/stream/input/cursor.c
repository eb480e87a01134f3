// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/cursor.h"
#include "tools/lib/util/util.h"

#define WINDOW_BYTES	READ_AHEAD(64 << 10)
#define TAKE_MAX	(256 << 20)
#define STRING_MAX	256

struct cursor cursor_at(struct input *input, u64 offset, bool big, const char *what)
{
	return (struct cursor){
		.input = input, .what = what, .big = big,
		.at = offset < input->size ? offset : input->size, .end = input->size,
	};
}

void cursor_adopt(struct cursor *cursor, void *bytes, size_t len)
{
	free(cursor->window);
	cursor->in_memory = true;
	cursor->window = bytes;
	cursor->window_at = 0;
	cursor->window_len = len;
	cursor->at = 0;
	cursor->end = len;
}

void cursor_close(struct cursor *cursor)
{
	free(cursor->window);
	cursor->window = NULL;
	cursor->failed = true;
}

bool cursor_fail(struct cursor *cursor)
{
	cursor->failed = true;
	return source_fail(cursor->input->source, "damaged: cannot make sense of %s", cursor->what);
}

bool cursor_skip(struct cursor *cursor, u64 len)
{
	if (unlikely(cursor->failed))
		return false;
	if (likely(len <= cursor->end - cursor->at)) {
		cursor->at += len;
		return true;
	}
	if (!cursor->in_memory && cursor->end == cursor->input->size)
		source_cut(cursor->input->source, "it ends at byte %llu, before the end of %s",
			   cursor->end, cursor->what);
	return cursor_fail(cursor);
}

static const u8 *slide(struct cursor *cursor, u64 at, u64 len)
{
	if (len > TAKE_MAX) {
		cursor_fail(cursor);
		return NULL;
	}
	if (len < WINDOW_BYTES)
		len = cursor->end - at < WINDOW_BYTES ? cursor->end - at : WINDOW_BYTES;
	cursor->window = xreallocarray(cursor->window, len, 1);
	cursor->window_at = at;
	cursor->window_len = len;
	cursor->failed = !input_pread(cursor->input, cursor->window, len, at, cursor->what);
	return cursor->failed ? NULL : cursor->window;
}

const u8 *cursor_take(struct cursor *cursor, u64 len)
{
	u64 at = cursor->at;

	if (!cursor_skip(cursor, len))
		return NULL;
	if (likely(cursor->window && at >= cursor->window_at &&
		   at + len <= cursor->window_at + cursor->window_len))
		return cursor->window + (at - cursor->window_at);
	return slide(cursor, at, len);
}

const char *cursor_string(struct cursor *cursor)
{
	size_t room = cursor->end - cursor->at < STRING_MAX ? cursor->end - cursor->at : STRING_MAX;
	const char *text = (const char *)cursor_take(cursor, room);
	size_t len = text ? strnlen(text, room) : 0;

	if (!text || len == STRING_MAX) {
		cursor_fail(cursor);
		return "";
	}
	cursor->at -= room;
	return cursor_skip(cursor, len + 1) ? text : "";
}

u64 cursor_number(struct cursor *cursor, unsigned int size)
{
	const u8 *bytes = cursor_take(cursor, size);

	return bytes ? ft_load(bytes, size, cursor->big ? FT_BIG : FT_LITTLE) : 0;
}

char *cursor_text(struct cursor *cursor, unsigned int size)
{
	u64 len = cursor_number(cursor, size);
	const u8 *bytes = cursor_take(cursor, len);

	return bytes ? xstrndup((const char *)bytes, len) : NULL;
}
