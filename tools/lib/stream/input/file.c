// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/stream/input/file.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/interrupt.h"
#include "tools/lib/util/util.h"

/* Ctrl-C reaches the writer of a pipe too, and tcpdump then writes out what it holds. */
#define LAST_WORDS_MS	1000

/* All copies share a file, so that they need one descriptor. */
static struct {
	int fd;
	unsigned int users;
	u64 size;
} spool;

bool source_fail(struct source *source, const char *format, ...)
{
	/* Room for a path, quoted for the shell. */
	char message[2 * PATH_MAX];
	va_list args;

	if (source->error)
		return false;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	source->error = printable(message, strlen(message));
	return false;
}

bool source_cut(struct source *source, const char *format, ...)
{
	char message[256];
	va_list args;

	if (source->interrupted)
		return false;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	return source_fail(source, "cut short: %s", message);
}

bool file_open(struct file *file, struct source *source)
{
	bool standard = !strcmp(source->path, "-");
	struct stat status;

	*file = (struct file){ .source = source };
	file->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			      open(source->path, O_RDONLY | O_CLOEXEC);
	if (file->fd < 0 || fstat(file->fd, &status))
		return source_fail(source, "%m");
	if (standard && isatty(file->fd))
		return source_fail(source, "standard input is a terminal; pipe a file into it");
	if (S_ISDIR(status.st_mode))
		return source_fail(source, "%s", strerror(EISDIR));
	/* The files of tracefs pass for regular ones of no size, and trace_pipe never ends. */
	file->live = !S_ISREG(status.st_mode) || !status.st_size;
	if (file->live) {
		interrupt_defer(true);
		return true;
	}
	file->device = status.st_dev;
	file->inode = status.st_ino;
	file->start = lseek(file->fd, 0, SEEK_CUR);
	file->size = (u64)status.st_size > file->start ? status.st_size - file->start : 0;
	/* A new descriptor is the lowest that is free. */
	if (!standard && file->fd >= sysconf(_SC_OPEN_MAX) / 2) {
		close(file->fd);
		file->fd = -1;
	}
	return true;
}

void file_close(struct file *file)
{
	if (file->fd >= 0 && (!file->spooled || !--spool.users))
		close(file->fd);
	file->fd = -1;
}

static int reopen(struct file *file)
{
	int fd = open(file->source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0) {
		source_fail(file->source, "cannot open it again: %m");
		return -1;
	}
	if (!fstat(fd, &status) && status.st_dev == file->device && status.st_ino == file->inode)
		return fd;
	source_fail(file->source, "another file took its name while it was read");
	close(fd);
	return -1;
}

size_t file_pread(struct file *file, void *buffer, size_t len, u64 offset)
{
	int fd = file->fd >= 0 ? file->fd : reopen(file);
	ssize_t got;

	if (fd < 0)
		return 0;
	got = TEMP_FAILURE_RETRY(pread(fd, buffer, len, (off_t)(file->start + offset)));
	if (got < 0)
		got = source_fail(file->source, "cannot read it: %m");
	if (fd != file->fd)
		close(fd);
	return got;
}

bool file_is_idle(const struct file *file, int ms)
{
	return file->live && poll(&(struct pollfd){ .fd = file->fd, .events = POLLIN }, 1, ms) <= 0;
}

/* Waits for bytes or the end, and returns how many may be read: 0 once Ctrl-C has ended it. */
static size_t wait_for_bytes(struct file *file, size_t room)
{
	struct pollfd waits[] = { { file->fd, POLLIN, 0 }, { interrupt_fd(), POLLIN, 0 } };

	while (!file->closing) {
		s64 since = interrupt_age_ms();

		if (since >= LAST_WORDS_MS) {
			/* A writer may go on for ever, so only what it has written so far is read. */
			file->closing = true;
			if (ioctl(file->fd, FIONREAD, &file->left))
				file->left = 0;
		} else if (poll(waits, since < 0 ? 2 : 1, since < 0 ? -1 : (int)(LAST_WORDS_MS - since)) > 0 &&
			   waits[0].revents) {
			return room;
		}
	}
	if (file->left <= 0)
		return 0;
	return (size_t)file->left < room ? (size_t)file->left : room;
}

static size_t read_live(struct file *file, void *buffer, size_t room)
{
	ssize_t len;

	do {
		size_t most = wait_for_bytes(file, room);

		len = most ? read(file->fd, buffer, most) : 0;
	} while (len < 0 && (errno == EINTR || errno == EAGAIN));
	if (len < 0)
		return source_fail(file->source, "cannot read it: %m");
	if (file->closing)
		file->left -= (int)len;
	file->source->interrupted = !len && interrupt_age_ms() >= 0;
	return len;
}

size_t file_read(struct file *file, void *buffer, size_t room)
{
	size_t len = file->live ? read_live(file, buffer, room) : file_pread(file, buffer, room, file->at);

	file->at += len;
	return len;
}

/* /tmp is often memory, and these files are large. */
static const char *spool_folder(void)
{
	return getenv("TMPDIR") ?: "/var/tmp";
}

static bool cannot_copy(struct source *source)
{
	return source_fail(source, "cannot copy it to %s (set TMPDIR): %m", spool_folder());
}

bool file_begin_copy(struct file *copy, struct source *source)
{
	*copy = (struct file){ .source = source, .fd = -1 };
	if (!spool.users) {
		char *path = xasprintf("%s/fieldtrace-XXXXXX", spool_folder());

		spool.size = 0;
		spool.fd = mkostemp(path, O_CLOEXEC);
		if (spool.fd < 0)
			cannot_copy(source);
		else
			unlink(path);
		free(path);
		if (spool.fd < 0)
			return false;
	}
	spool.users++;
	copy->fd = spool.fd;
	copy->spooled = true;
	copy->start = spool.size;
	return true;
}

bool file_append(struct file *copy, const void *bytes, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t part = TEMP_FAILURE_RETRY(write(copy->fd, (const u8 *)bytes + done, len - done));

		if (part <= 0)
			return cannot_copy(copy->source);
		done += part;
		copy->size += part;
		spool.size += part;
	}
	return true;
}
