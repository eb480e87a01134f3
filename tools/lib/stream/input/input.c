// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/stream/input/inflate.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

/* Small enough to stay in the processor's cache between the read and its use. */
#define BUFFER_BYTES	READ_AHEAD(128 << 10)

bool source_fail(struct source *source, const char *format, ...)
{
	char message[512];
	va_list args;

	if (source->error)
		return false;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	source->error = printable(message, strlen(message));
	return false;
}

size_t input_read_raw(struct input *input, void *buffer, size_t room)
{
	struct pollfd ready = { .fd = input->fd, .events = POLLIN };
	ssize_t len;

	if (!input->size && poll(&ready, 1, 0) <= 0) {
		if (input->idle)
			input->idle(input->idle_context);
		poll(&ready, 1, -1);
	}
	len = TEMP_FAILURE_RETRY(read(input->fd, buffer, room));
	if (len < 0)
		return source_fail(input->source, "cannot read it: %m");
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

bool input_open(struct input *input, struct source *source)
{
	bool standard = !strcmp(source->path, "-");
	struct stat file;

	*input = (struct input){ .source = source, .room = BUFFER_BYTES };
	input->fd = standard ? dup(STDIN_FILENO) : open(source->path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &file))
		return source_fail(source, "%m");
	if (standard && isatty(input->fd))
		return source_fail(source, "standard input is a terminal; pipe a file into it");
	if (S_ISREG(file.st_mode)) {
		input->start = lseek(input->fd, 0, SEEK_CUR);
		input->size = file.st_size - input->start;
	}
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
	if (input->fd >= 0)
		close(input->fd);
	inflater_close(input->inflater);
	free(input->buffer);
}

/* What there is of a cut file is still worth reading, so only a failed write counts here. */
static bool spool(struct input *input)
{
	/* /tmp is often memory, and these files are large. */
	const char *folder = getenv("TMPDIR") ?: "/var/tmp";
	char *path = xasprintf("%s/fieldtrace-XXXXXX", folder);
	int fd = mkostemp(path, O_CLOEXEC);
	bool written = fd >= 0 && !unlink(path);

	free(path);
	while (written && input_peek(input, 1)) {
		ssize_t len = write(fd, input->at, input_left(input));

		written = len > 0;
		input_skip(input, written ? len : 0);
	}
	if (!written)
		source_fail(input->source, "cannot copy it to %s (set TMPDIR): %m", folder);
	close(input->fd);
	input->fd = fd;
	input->start = 0;
	input->size = input->filled;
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
	ssize_t got = inside ? pread(input->fd, buffer, len, (off_t)(input->start + offset)) : 0;

	if (got < 0)
		return source_fail(input->source, "cannot read it: %m");
	if ((size_t)got < len)
		return source_fail(input->source, "cut short: it ends at byte %llu, without %s",
				   input->size, what);
	input->done += len;
	return true;
}
