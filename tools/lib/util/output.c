// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "tools/lib/util/interrupt.h"
#include "tools/lib/util/output.h"
#include "tools/lib/util/util.h"

/* A pipe holds this much, so a write need not wait for the reader halfway. */
#define FLUSH_BYTES	(60 * 1024)

/* The kernel's own limit. */
#define LINKS_MAX	40

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* The caller frees it. */
static char *folder_of(const char *path)
{
	char *copy = xasprintf("%s", path), *folder = xasprintf("%s", dirname(copy));

	free(copy);
	return folder;
}

/* A link in /proc, such as /dev/stdout leads to, stands for an open file and not for a name. */
static bool is_in_proc(const char *path)
{
	char *folder = folder_of(path);
	struct statfs system;
	bool in_proc = !statfs(folder, &system) && system.f_type == PROC_SUPER_MAGIC;

	free(folder);
	return in_proc;
}

/* The name at the end of any symbolic links, whether or not a file has it. The caller frees it. */
static char *follow_links(const char *path)
{
	char *name = xasprintf("%s", path), target[PATH_MAX];

	for (int i = 0; i < LINKS_MAX && !is_in_proc(name); i++) {
		int len = (int)readlink(name, target, sizeof(target));
		char *folder;

		if (len <= 0)
			break;
		folder = folder_of(name);
		free(name);
		name = *target == '/' ? xstrndup(target, len) : xasprintf("%s/%.*s", folder, len, target);
		free(folder);
	}
	return name;
}

/* One of our own descriptors is shared, so that writing goes on from where the shell has it. */
static int open_descriptor(const char *path)
{
	char *folder = folder_of(path), *end;
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	long fd = strtol(name, &end, 10);
	struct stat theirs, ours;
	bool own = end > name && !*end && fd <= INT_MAX && !stat(folder, &theirs) &&
		   !stat("/proc/self/fd", &ours) && theirs.st_ino == ours.st_ino;

	free(folder);
	return own ? fcntl((int)fd, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

static int open_file(struct output *out, const char *path)
{
	struct stat old;
	bool exists = !stat(path, &old);
	char *folder;
	int fd;

	if (!exists && errno != ENOENT)
		return -1;
	out->path = follow_links(path);
	if (is_in_proc(out->path))
		return open_descriptor(out->path);
	if (exists && !S_ISREG(old.st_mode))
		return open(path, O_WRONLY | O_CLOEXEC);
	if (exists && access(path, W_OK))
		return -1;

	folder = folder_of(out->path);
	out->temporary = xasprintf("%s/.fieldtrace-XXXXXX", folder);
	free(folder);
	interrupt_remove(out->temporary);
	fd = mkostemp(out->temporary, O_CLOEXEC);
	if (fd < 0)
		return -1;
	/* Only root can give a file away, and root should not take one over. */
	if (exists && fchown(fd, old.st_uid, old.st_gid))
		errno = 0;
	fchmod(fd, exists ? old.st_mode & 0777 : default_mode());
	return fd;
}

static void release(struct output *out)
{
	int error = errno;

	if (out->temporary)
		interrupt_remove(NULL);
	free(out->temporary);
	free(out->path);
	free(out->buffer);
	errno = error;
}

void output_reserve_standard(void)
{
	/* Each is opened the wrong way round, so using it fails as it did. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd ? O_RDONLY : O_WRONLY) != fd)
			exit(EXIT_FAILURE);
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
