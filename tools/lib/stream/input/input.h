/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file's or a pipe's bytes, with any gzip or zstd around them taken off. A reader
 * peeks at as many bytes as it needs, which are then in one piece, and skips those
 * that it has used.
 */
#ifndef FIELDTRACE_INPUT_H
#define FIELDTRACE_INPUT_H

#include "tools/lib/stream/input/file.h"

/* The most that one peek may ask for. */
#define INPUT_PEEK_MAX	(16 << 20)

/* A fuzzer sees a read past a record only if the buffer ends there. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define READ_AHEAD(bytes)	((void)(bytes), 4)
#else
#define READ_AHEAD(bytes)	(bytes)
#endif

struct input {
	struct source *source;
	const u8 *at, *end;	/* read, and not yet skipped */
	u64 size;		/* of a regular or seekable file; else 0 */
	u64 done;		/* how much of size is behind us; input_pread() adds to it */
	void (*idle)(void *context);
	void *idle_context;

	struct file file;
	bool ended;
	u64 filled;		/* the offset of end */
	u8 *buffer;
	size_t room;
	struct inflater *inflater;
};

/*
 * Whatever fails here and in the calls below has set the source's error.
 * @files is how many are read together, and so share the memory for buffers.
 */
bool input_open(struct input *input, struct source *source, unsigned int files);
void input_close(struct input *input);

/* The slow part of input_peek(). */
const u8 *input_fill(struct input *input, size_t len);

/* The next @len bytes, until the next peek. NULL, with no error set, if the file ends first. */
static inline const u8 *input_peek(struct input *input, size_t len)
{
	return likely((size_t)(input->end - input->at) >= len) ? input->at : input_fill(input, len);
}

/* Reads once more, after all that input_left() counts. False at the end. */
bool input_peek_more(struct input *input);

/* No more than the last peek gave. */
static inline void input_skip(struct input *input, size_t len)
{
	input->at += len;
}

/* After a peek has failed, what the file still had. */
static inline size_t input_left(const struct input *input)
{
	return input->end - input->at;
}

static inline u64 input_offset(const struct input *input)
{
	return input->filled - input_left(input);
}

/* Before any skip: sets size and allows input_pread(). A pipe goes to a temporary file. */
bool input_make_seekable(struct input *input);

/* @what, such as "the event table", is for the message if the file ends first. */
bool input_pread(struct input *input, void *buffer, size_t len, u64 offset, const char *what);

#endif
