// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tools/fieldtrace/watch/folder.h"
#include "tools/lib/util/util.h"

#define LIST		".fieldtrace-saved"
#define UNFINISHED	".fieldtrace-saving"
#define PREFIX		"fieldtrace-"

struct folder {
	const char *path;
	int fd;
	unsigned int most;
	char **lines;		/* of the list, the oldest first, each with its newline */
	size_t count;
};

/* NULL if there is no such file. */
static char *describe(const struct folder *folder, const char *name)
{
	struct stat file;

	if (fstatat(folder->fd, name, &file, AT_SYMLINK_NOFOLLOW) || !S_ISREG(file.st_mode))
		return NULL;
	return xasprintf("%s %llu %lld %lld.%09ld\n", name, (u64)file.st_ino, (s64)file.st_size,
			 (s64)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

static char *name_in(const char *line)
{
	return xstrndup(line, strcspn(line, " /"));
}

static bool is_still_ours(const struct folder *folder, const char *line)
{
	char *name = name_in(line), *now = describe(folder, name);
	bool same = now && !strcmp(now, line) && !strncmp(name, PREFIX, strlen(PREFIX));

	free(now);
	free(name);
	return same;
}

static void add_line(struct folder *folder, char *line)
{
	folder->lines = xreallocarray(folder->lines, folder->count + 1, sizeof(line));
	folder->lines[folder->count++] = line;
}

static void read_list(struct folder *folder)
{
	int fd = openat(folder->fd, LIST, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	FILE *list = fd < 0 ? NULL : fdopen(fd, "r");
	char line[512];

	if (!list)
		return;
	while (fgets(line, sizeof(line), list))
		if (is_still_ours(folder, line))
			add_line(folder, xasprintf("%s", line));
	fclose(list);
}

static bool write_list(struct folder *folder)
{
	int fd = folder_begin_file(folder);
	bool written = fd >= 0;

	for (size_t i = 0; written && i < folder->count; i++)
		written = dprintf(fd, "%s", folder->lines[i]) >= 0;
	if (fd >= 0)
		written &= !close(fd);
	return written && !renameat(folder->fd, UNFINISHED, folder->fd, LIST);
}

struct folder *folder_open(const char *path, unsigned int most_files)
{
	struct folder *folder = xcalloc(1, sizeof(*folder));

	folder->path = path;
	folder->most = most_files;
	if (mkdir(path, 0777) && errno != EEXIST)
		err(EXIT_FAILURE, "cannot make %s", path);
	folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->fd < 0)
		err(EXIT_FAILURE, "cannot save in %s", path);
	if (flock(folder->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		errx(EXIT_FAILURE, "another watch is saving in %s", path);
	read_list(folder);
	if (!write_list(folder))
		err(EXIT_FAILURE, "cannot save in %s", path);
	return folder;
}

void folder_close(struct folder *folder)
{
	for (size_t i = 0; i < folder->count; i++)
		free(folder->lines[i]);
	free(folder->lines);
	close(folder->fd);
	free(folder);
}

int folder_begin_file(struct folder *folder)
{
	unlinkat(folder->fd, UNFINISHED, 0);
	return openat(folder->fd, UNFINISHED, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static void drop_line(struct folder *folder, size_t index)
{
	char *line = folder->lines[index];

	folder->count--;
	memmove(folder->lines + index, folder->lines + index + 1, (folder->count - index) * sizeof(line));
	free(line);
}

static void delete_oldest(struct folder *folder)
{
	unsigned int kept = 0;

	for (size_t i = folder->count; i--;) {
		char *name = name_in(folder->lines[i]);

		if (!is_still_ours(folder, folder->lines[i])) {
			drop_line(folder, i);
		} else if (++kept > folder->most) {
			unlinkat(folder->fd, name, 0);
			drop_line(folder, i);
		}
		free(name);
	}
}

static char *unused_name(const struct folder *folder, const char *kind)
{
	time_t now = time(NULL);
	char date[32], *name;
	struct stat file;

	strftime(date, sizeof(date), "%Y%m%dT%H%M%SZ", gmtime(&now));
	name = xasprintf(PREFIX "%s-%s.dat", date, kind);
	for (unsigned int number = 2; !fstatat(folder->fd, name, &file, AT_SYMLINK_NOFOLLOW); number++) {
		free(name);
		name = xasprintf(PREFIX "%s-%s-%u.dat", date, kind, number);
	}
	return name;
}

char *folder_end_file(struct folder *folder, int fd, const char *kind)
{
	int error = kind ? 0 : errno;
	char *name = kind ? unused_name(folder, kind) : NULL, *line, *path;

	if (close(fd) || (name && renameat(folder->fd, UNFINISHED, folder->fd, name)))
		error = errno;
	if (error || !name) {
		unlinkat(folder->fd, UNFINISHED, 0);
		free(name);
		errno = error;
		return NULL;
	}
	line = describe(folder, name);
	if (line)
		add_line(folder, line);
	delete_oldest(folder);
	/* If this fails, the next file's list has this one too. */
	write_list(folder);
	path = xasprintf("%s/%s", folder->path, name);
	free(name);
	return path;
}
