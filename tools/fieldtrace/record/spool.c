// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/fieldtrace/record/spool.h"
#include "tools/fieldtrace/session/datfile.h"
#include "tools/lib/util/util.h"

#define SUFFIX		".fieldtrace-part"
#define RESERVE		"reserve"
#define MOVE_BYTES	(256 << 10)
/* Once the disk is full, each other CPU may still add this many: enough for a quiet one. */
#define LAST_PAGES	2

struct part {
	int fd;
	u64 size;		/* of its pages, which begin at pages_at */
	bool cut;		/* a write failed, and pages were lost with it */
};

struct spool {
	struct session *session;
	char *path, *folder;
	int folder_fd;
	u64 pages_at;
	struct part *parts;	/* one for each ring */
	u8 *buffer;		/* MOVE_BYTES */
	int error;		/* of the first write that failed */
};

struct part_name {
	char text[16];
};

static struct part_name part_name(unsigned int index)
{
	struct part_name name;

	snprintf(name.text, sizeof(name.text), "cpu%u", index);
	return name;
}

/* Only names that we give, so the folder stays if someone has put more in it. */
static void empty_folder(const struct spool *spool)
{
	for (unsigned int i = 0; i < spool->session->ring_count; i++)
		unlinkat(spool->folder_fd, part_name(i).text, 0);
	unlinkat(spool->folder_fd, RESERVE, 0);
}

static void spool_free(struct spool *spool)
{
	close(spool->folder_fd);
	free(spool->parts);
	free(spool->buffer);
	free(spool->folder);
	free(spool->path);
	free(spool);
}

/* NFS keeps a file that is open under another name, so close them first. */
static void close_parts(struct spool *spool)
{
	for (unsigned int i = 0; i < spool->session->ring_count; i++)
		if (spool->parts[i].fd >= 0)
			close(spool->parts[i].fd);
}

void spool_discard(struct spool *spool)
{
	close_parts(spool);
	empty_folder(spool);
	rmdir(spool->folder);
	spool_free(spool);
}

/* A link is followed, as a shell's redirection would; a device or a pipe cannot be replaced. */
static char *final_path(const char *path)
{
	struct stat file;

	if (stat(path, &file))
		return xasprintf("%s", path);
	if (!S_ISREG(file.st_mode))
		errx(EXIT_USAGE, "%s is not a regular file, which a trace.dat must be", path);
	return allocated(realpath(path, NULL));
}

static void open_folder(struct spool *spool)
{
	bool made = !mkdir(spool->folder, 0700);
	struct stat folder;

	if (!made && errno != EEXIST)
		err(EXIT_FAILURE, "cannot write %s", spool->path);
	spool->folder_fd = open(spool->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (spool->folder_fd < 0 || fstat(spool->folder_fd, &folder))
		err(EXIT_FAILURE, "cannot open %s", spool->folder);
	if (!made && folder.st_uid != geteuid())
		errx(EXIT_FAILURE, "%s is in the way, and is another user's", spool->folder);
	if (flock(spool->folder_fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		errx(EXIT_FAILURE, "%s is being recorded already", spool->path);
	empty_folder(spool);
}

static int create(const struct spool *spool, const char *name)
{
	return openat(spool->folder_fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* These return 0 or an errno. */
static int reserve_room(const struct spool *spool)
{
	const struct session *session = spool->session;
	int fd = create(spool, RESERVE), error;

	if (fd < 0)
		return errno;
	error = posix_fallocate(fd, 0, datfile_overhead(session) + 2 * (u64)MOVE_BYTES +
				       session->page_size * LAST_PAGES * session->ring_count);
	close(fd);
	return error;
}

static int create_parts(struct spool *spool)
{
	for (unsigned int i = 0; i < spool->session->ring_count; i++) {
		spool->parts[i].fd = create(spool, part_name(i).text);
		if (spool->parts[i].fd < 0 || lseek(spool->parts[i].fd, spool->pages_at, SEEK_SET) < 0)
			return errno;
	}
	return 0;
}

struct spool *spool_open(const char *path, struct session *session)
{
	struct spool *spool = xcalloc(1, sizeof(*spool));
	int error;

	spool->session = session;
	spool->path = final_path(path);
	spool->folder = xasprintf("%s" SUFFIX, spool->path);
	spool->pages_at = datfile_pages_at(session);
	spool->buffer = xcalloc(MOVE_BYTES, 1);
	spool->parts = xcalloc(session->ring_count, sizeof(*spool->parts));
	for (unsigned int i = 0; i < session->ring_count; i++)
		spool->parts[i].fd = -1;
	open_folder(spool);
	error = reserve_room(spool) ?: create_parts(spool);
	if (error) {
		spool_discard(spool);
		errx(EXIT_FAILURE, "cannot write %s: %s", path, strerror(error));
	}
	return spool;
}

static void fail(struct spool *spool, struct part *part, int error)
{
	part->cut = true;
	part->size -= part->size % spool->session->page_size;
	spool->error = spool->error ?: error;
	unlinkat(spool->folder_fd, RESERVE, 0);
}

/* At most one ringful, so that a CPU which is faster than the disk does not starve the others. */
static void splice_full_pages(struct spool *spool, unsigned int index)
{
	const struct session *session = spool->session;
	struct part *part = &spool->parts[index];

	for (u64 most = part->size + session->ring_bytes; !spool->error && part->size < most;) {
		int moved = tracefs_cpu_write(session->rings[index].reader, part->fd, true);

		if (!moved || (moved < 0 && errno == EAGAIN))
			return;
		if (moved > 0)
			part->size += moved;
		if (moved < 0 || moved % session->page_size)
			fail(spool, part, moved < 0 ? errno : ENOSPC);
	}
}

bool spool_drain(struct spool *spool, bool all)
{
	for (unsigned int i = 0; i < spool->session->ring_count; i++)
		if (all || spool->session->rings[i].filling)
			splice_full_pages(spool, i);
	return !spool->error;
}

/* splice() leaves the page that is being filled. */
static void read_last_pages(struct spool *spool, unsigned int index)
{
	struct part *part = &spool->parts[index];
	unsigned int allowed = LAST_PAGES;

	while (!part->cut && (!spool->error || allowed--)) {
		int len = tracefs_cpu_flush(spool->session->rings[index].reader, spool->buffer);

		if (len <= 0)
			return;
		if (write_at(part->fd, spool->buffer, len, spool->pages_at + part->size))
			part->size += len;
		else
			fail(spool, part, errno);
	}
}

/* From its end backwards, so that each piece can be freed as soon as it is copied. */
static void move_pages(struct spool *spool, struct part *from, int to, struct placed_pages *place)
{
	u64 left = from->size;

	while (left) {
		size_t len = left < MOVE_BYTES ? left : MOVE_BYTES;
		u64 at = left - len;

		if (pread(from->fd, spool->buffer, len, spool->pages_at + at) != (ssize_t)len ||
		    !write_at(to, spool->buffer, len, place->offset + at)) {
			fail(spool, from, errno);
			break;
		}
		left = at;
		if (ftruncate(from->fd, spool->pages_at + left))
			spool->error = spool->error ?: errno;
	}
	place->offset += left;
	place->size -= left;
}

/* Exact, unless a write failed: that loses pages whose events were never counted. */
static u64 events_dropped(const struct spool *spool, unsigned int index)
{
	const struct session *session = spool->session;
	int cpu = session->rings[index].cpu;

	return ring_statistic(session, cpu, "entries") + ring_statistic(session, cpu, "commit overrun") ?:
	       spool->parts[index].cut;
}

/* Returns the index of the part that now is the whole file, or -1 with errno set. */
static int assemble(struct spool *spool)
{
	unsigned int count = spool->session->ring_count, largest = 0;
	struct placed_pages *places = xcalloc(count, sizeof(*places));
	struct part *parts = spool->parts;
	bool whole;
	u64 end;

	for (unsigned int i = 0; i < count; i++)
		if (parts[i].size > parts[largest].size)
			largest = i;
	end = spool->pages_at + parts[largest].size;
	for (unsigned int i = 0; i < count; i++) {
		places[i].offset = i == largest ? spool->pages_at : end;
		places[i].size = parts[i].size;
		if (i != largest) {
			end += parts[i].size;
			move_pages(spool, &parts[i], parts[largest].fd, &places[i]);
		}
		places[i].dropped = events_dropped(spool, i);
	}
	whole = datfile_finish(parts[largest].fd, spool->session, places);
	free(places);
	return whole ? (int)largest : -1;
}

static bool put_in_place(const struct spool *spool, unsigned int index, bool keep_old)
{
	char *old = xasprintf("%s.old", spool->path);

	if (keep_old)
		rename(spool->path, old);
	free(old);
	return !renameat(spool->folder_fd, part_name(index).text, AT_FDCWD, spool->path);
}

enum spool_result spool_finish(struct spool *spool, bool keep_old)
{
	int index, error;

	spool_drain(spool, true);
	for (unsigned int i = 0; i < spool->session->ring_count; i++)
		read_last_pages(spool, i);
	unlinkat(spool->folder_fd, RESERVE, 0);
	index = assemble(spool);
	if (index < 0 || !put_in_place(spool, index, keep_old)) {
		warn("cannot write %s, so what was recorded stays in %s", spool->path, spool->folder);
		close_parts(spool);
		spool_free(spool);
		return SPOOL_FAILED;
	}
	error = spool->error;
	if (error)
		warnx("recording stopped early: %s. %s has what came before", strerror(error), spool->path);
	spool_discard(spool);
	return error ? SPOOL_CUT_SHORT : SPOOL_WHOLE;
}
