// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/util/output.h"
#include "tools/lib/util/util.h"

/* A pipe holds this much, so a write need not wait for the reader halfway. */
#define FLUSH_BYTES	(60 * 1024)

static const char *unfinished;

static void remove_unfinished(void)
{
	const char *path = __atomic_load_n(&unfinished, __ATOMIC_RELAXED);

	if (path)
		unlink(path);
}

static void die_of(int number)
{
	remove_unfinished();
	signal(number, SIG_DFL);
	raise(number);
}

static void watch(const char *temporary)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE };
	static bool watching;

	__atomic_store_n(&unfinished, temporary, __ATOMIC_RELAXED);
	if (watching)
		return;
	watching = true;
	atexit(remove_unfinished);
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		if (signal(fatal[i], die_of) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
}

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static int open_file(struct output *out, const char *path)
{
	struct stat old;
	bool exists = !stat(path, &old);
	char *folder;
	int fd;

	/* Through a symbolic link, the file that it leads to is replaced. */
	out->path = realpath(path, NULL) ?: xasprintf("%s", path);
	if (exists && !S_ISREG(old.st_mode))
		return open(path, O_WRONLY | O_CLOEXEC);
	if (exists && access(path, W_OK))
		return -1;

	folder = xasprintf("%s", out->path);
	out->temporary = xasprintf("%s/.fieldtrace-XXXXXX", dirname(folder));
	free(folder);
	watch(out->temporary);
	fd = mkostemp(out->temporary, O_CLOEXEC);
	if (fd >= 0)
		fchmod(fd, exists ? old.st_mode & 0777 : default_mode());
	return fd;
}

static void release(struct output *out)
{
	int error = errno;

	if (out->temporary)
		watch(NULL);
	free(out->temporary);
	free(out->path);
	free(out->buffer);
	errno = error;
}

bool output_open(struct output *out, const char *path)
{
	*out = (struct output){ .fd = STDOUT_FILENO };
	/* A file size limit then fails the write, as a full disk does. */
	signal(SIGXFSZ, SIG_IGN);
	if (path && strcmp(path, "-") != 0)
		out->fd = open_file(out, path);
	if (out->fd < 0) {
		release(out);
		return false;
	}
	out->buffer = xreallocarray(NULL, FLUSH_BYTES + OUTPUT_ROOM_MAX, 1);
	out->at = out->buffer;
	out->full = out->buffer + FLUSH_BYTES;
	return true;
}

static void fail(struct output *out)
{
	if (out->survive)
		out->error = out->error ?: errno;
	else if (errno == EPIPE)
		exit(128 + SIGPIPE);
	else
		err(EXIT_FAILURE, "cannot write %s", out->path ?: "to standard output");
}

void output_flush(struct output *out)
{
	for (const char *from = out->buffer; from < out->at && !out->error;) {
		ssize_t done = write(out->fd, from, out->at - from);

		if (done >= 0)
			from += done;
		else if (errno != EINTR)
			fail(out);
	}
	out->at = out->buffer;
}

bool output_close(struct output *out, bool keep)
{
	if (keep || !out->temporary)
		output_flush(out);
	if (out->path && close(out->fd))
		fail(out);
	if (out->temporary && keep && !out->error && rename(out->temporary, out->path))
		fail(out);
	if (out->temporary && (!keep || out->error))
		unlink(out->temporary);
	release(out);
	errno = out->error;
	return !out->error;
}

void output_write(struct output *out, const void *bytes, size_t len)
{
	for (size_t done = 0, part; done < len; done += part) {
		part = len - done < OUTPUT_ROOM_MAX ? len - done : OUTPUT_ROOM_MAX;
		out->at = mempcpy(output_room(out), (const char *)bytes + done, part);
	}
}

void output_printf(struct output *out, const char *format, ...)
{
	va_list args;
	int len;

	va_start(args, format);
	len = vsnprintf(output_room(out), OUTPUT_ROOM_MAX, format, args);
	va_end(args);
	if (len > 0)
		out->at += len < OUTPUT_ROOM_MAX ? len : OUTPUT_ROOM_MAX - 1;
}
