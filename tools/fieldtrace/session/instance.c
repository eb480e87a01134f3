// SPDX-License-Identifier: GPL-2.0
/* Making our ftrace instance, and seeing that it goes. */
#include <errno.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <unistd.h>

#include "tools/fieldtrace/session/parts.h"
#include "tools/lib/util/util.h"

#define PREFIX	"fieldtrace."

static const char *tracefs;
static bool we_mounted;
static struct tracefs_instance *ours;

/* An instance cannot be removed while one of its files is open. */
static void close_files_under(const char *folder)
{
	struct names fds = names_in("/proc/self/fd");
	size_t len = strlen(folder);

	for (size_t i = 0; i < fds.count; i++) {
		char *link = xasprintf("/proc/self/fd/%s", fds.at[i]), path[PATH_MAX] = "";

		if (readlink(link, path, sizeof(path) - 1) > 0 && !strncmp(path, folder, len) &&
		    path[len] == '/')
			close((int)strtol(fds.at[i], NULL, 10));
		free(link);
	}
	names_free_all(&fds);
}

void instance_remove(void)
{
	if (ours) {
		char *folder = allocated(tracefs_instance_get_dir(ours));

		close_files_under(folder);
		/* Another session may have cleared it away as soon as it was closed. */
		if (rmdir(folder) && errno != ENOENT && errno != ENODEV)
			warn("cannot remove %s, which the next run will try again", folder);
		tracefs_put_tracing_file(folder);
		tracefs_instance_free(ours);
		ours = NULL;
	}
	if (we_mounted)
		umount(tracefs);
	we_mounted = false;
}

void tracefs_require(void)
{
	int mounted = tracefs_tracing_dir_is_mounted(true, &tracefs);
	char *instances;

	if (mounted < 0 && geteuid())
		errx(EXIT_FAILURE, "no permission to mount tracefs: run this with sudo");
	if (mounted < 0)
		errx(EXIT_FAILURE, "tracefs cannot be mounted: 'fieldtrace doctor' says why");
	we_mounted = !mounted;
	atexit(instance_remove);
	instances = xasprintf("%s/instances", tracefs);
	if (access(instances, W_OK))
		errx(EXIT_FAILURE, "no permission to trace (%s: %s): %s", instances, strerror(errno),
		     geteuid() ? "run this with sudo" : "'fieldtrace doctor' says why");
	free(instances);
}

void instance_set(struct tracefs_instance *instance, const char *file, const char *value)
{
	if (tracefs_instance_file_write(instance, file, value) < 0)
		err(EXIT_FAILURE, "cannot set ftrace's %s to '%s'", file, value);
}

int instance_open(struct tracefs_instance *instance, const char *file, int flags)
{
	int fd = tracefs_instance_file_open(instance, file, flags | O_CLOEXEC);

	if (fd < 0)
		err(EXIT_FAILURE, "cannot open ftrace's %s", file);
	return fd;
}

static bool is_a_session(const char *name)
{
	const char *number = name + strlen(PREFIX);

	return !strncmp(name, PREFIX, strlen(PREFIX)) && *number && !number[strspn(number, "0123456789")];
}

/* A living session holds files of its instance open, so the kernel refuses to remove that one. */
static void remove_abandoned(const char *instances, int folder)
{
	struct names names = names_in("%s", instances);

	for (size_t i = 0; i < names.count; i++)
		if (is_a_session(names.at[i]))
			unlinkat(folder, names.at[i], AT_REMOVEDIR);
	names_free_all(&names);
}

/* A session in another PID namespace may have our number. */
static char *unused_name(void)
{
	for (int number = getpid();; number++) {
		char *name = xasprintf(PREFIX "%d", number);

		if (!tracefs_instance_exists(name))
			return name;
		free(name);
	}
}

struct tracefs_instance *instance_create(void)
{
	char *instances = xasprintf("%s/instances", tracefs), *name;
	int folder = open(instances, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	/* Until we have a file of it open, ours would look abandoned to another session. */
	if (folder < 0 || flock(folder, LOCK_EX))
		err(EXIT_FAILURE, "cannot lock %s", instances);
	remove_abandoned(instances, folder);
	name = unused_name();
	ours = tracefs_instance_create(name);
	if (!ours)
		err(EXIT_FAILURE, "cannot make %s/%s", instances, name);
	/* When this file is closed, even by SIGKILL, tracing stops and the rings are freed. */
	instance_open(ours, "free_buffer", O_WRONLY);
	instance_set(ours, "options/disable_on_free", "1");
	instance_set(ours, "tracing_on", "0");
	close(folder);
	free(instances);
	free(name);
	return ours;
}
