// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/inflate.h"
#include "tools/lib/util/interrupt.h"
#include "tools/lib/util/util.h"

/* Small enough to stay in the processor's cache between the read and its use. */
#define BUFFER_BYTES	(128 << 10)
/* With so many files or more, each has a sixteenth of that. */
#define MANY_FILES	256
#define IDLE_MS		200

size_t input_read_raw(struct input *input, void *buffer, size_t room)
{
	size_t len;

	for (int ms = 0; input->idle && file_is_idle(&input->file, ms); ms = IDLE_MS) {
		input->idle(input->idle_context);
		if (interrupt_age_ms() >= 0)
			break;
	}
	len = file_read(&input->file, buffer, room);
	input->done += len;
	return len;
}

const u8 *input_fill(struct input *input, size_t len)
{
	size_t have = input_left(input);

	if (input->ended)
		return NULL;
	memmove(input->buffer, input->at, have);
	if (len > input->room) {
		input->room = len;
		input->buffer = xreallocarray(input->buffer, len, 1);
	}
	while (have < len && !input->ended) {
		size_t more = (input->inflater ? inflater_read : input_read_raw)
			      (input, input->buffer + have, input->room - have);

		input->ended = !more;
		input->filled += more;
		have += more;
	}
	input->at = input->buffer;
	input->end = input->buffer + have;
	return have < len ? NULL : input->at;
}

bool input_peek_more(struct input *input)
{
	size_t have = input_left(input);

	if (have == input->room) {
		input->room *= 2;
		input->buffer = xreallocarray(input->buffer, input->room, 1);
		input->at = input->buffer;
		input->end = input->buffer + have;
	}
	return input_fill(input, have + 1);
}

bool input_open(struct input *input, struct source *source, unsigned int files)
{
	*input = (struct input){
		.source = source,
		.room = READ_AHEAD(files < MANY_FILES ? BUFFER_BYTES : BUFFER_BYTES / 16),
	};
	if (!file_open(&input->file, source))
		return false;
	input->size = input->file.size;
	input->buffer = xreallocarray(NULL, input->room, 1);
	input->at = input->buffer;
	input->end = input->buffer;
	input->inflater = inflater_open(input);
	if (input->inflater) {
		input->end = input->at;
		input->filled = 0;
	}
	return !source->error;
}

void input_close(struct input *input)
{
	file_close(&input->file);
	inflater_close(input->inflater);
	free(input->buffer);
}

/* What there is of a cut file is still worth reading, so only a failed write counts here. */
static bool spool(struct input *input)
{
	struct file copy;
	bool written = file_begin_copy(&copy, input->source);

	while (written && input_peek(input, 1)) {
		written = file_append(&copy, input->at, input_left(input));
		input_skip(input, input_left(input));
	}
	file_close(&input->file);
	input->file = copy;
	input->size = copy.size;
	inflater_close(input->inflater);
	input->inflater = NULL;
	return written;
}

bool input_make_seekable(struct input *input)
{
	bool seekable = (input->size && !input->inflater) || spool(input);

	input->done = 0;
	return seekable;
}

bool input_pread(struct input *input, void *buffer, size_t len, u64 offset, const char *what)
{
	bool inside = offset <= input->size && len <= input->size - offset;

	if (!inside || file_pread(&input->file, buffer, len, offset) < len)
		return source_cut(input->source, "it ends at byte %llu, without %s", input->size, what);
	input->done += len;
	return true;
}
