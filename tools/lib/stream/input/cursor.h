/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads along a stretch of a seekable file, or of memory. The first failure
 * sets the source's error, and every read after it gives zero or NULL, so a
 * parser need only look at failed where it would loop or act.
 */
#ifndef FIELDTRACE_CURSOR_H
#define FIELDTRACE_CURSOR_H

#include "tools/lib/stream/input/input.h"

struct cursor {
	struct input *input;
	const char *what;	/* the stretch, for messages */
	u64 at, end;
	bool big;
	bool failed;
	bool in_memory;
	u8 *window;
	u64 window_at;
	size_t window_len;
};

/* To the end of the file. */
struct cursor cursor_at(struct input *input, u64 offset, bool big, const char *what);

/* Makes @cursor read @len bytes that came from malloc(), and are now its own. */
void cursor_adopt(struct cursor *cursor, void *bytes, size_t len);
void cursor_close(struct cursor *cursor);

/* Says that the stretch is damaged. Returns false. */
bool cursor_fail(struct cursor *cursor);
bool cursor_skip(struct cursor *cursor, u64 len);

/* What these two return lasts until the next read. */
const u8 *cursor_take(struct cursor *cursor, u64 len);
const char *cursor_string(struct cursor *cursor);
u64 cursor_number(struct cursor *cursor, unsigned int size);

/* A length of @size bytes and then that much text, as a copy that ends in a NUL; or NULL. */
char *cursor_text(struct cursor *cursor, unsigned int size);

#endif
