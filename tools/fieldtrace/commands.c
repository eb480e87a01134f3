// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>
#include <unistd.h>

#include "tools/fieldtrace/commands.h"
#include "tools/lib/util/util.h"

static bool is_input(const char *path, const struct selection *selection)
{
	struct stat to, from;

	if ((path ? stat(path, &to) : fstat(STDOUT_FILENO, &to)) || !S_ISREG(to.st_mode))
		return false;
	for (unsigned int i = 0; i < selection->count; i++) {
		const char *input = selection->paths[i];

		if (!(strcmp(input, "-") ? stat(input, &from) : fstat(STDIN_FILENO, &from)) &&
		    from.st_dev == to.st_dev && from.st_ino == to.st_ino)
			return true;
	}
	return false;
}

void command_output_open(struct output *out, const char *path, const struct selection *selection)
{
	if (path && !strcmp(path, "-"))
		path = NULL;
	if (is_input(path, selection))
		errx(EXIT_USAGE, "%s is one of the files to be read, and would be lost",
		     path ?: "standard output");
	if (!output_open(out, path))
		err(EXIT_FAILURE, "cannot write %s", path);
}

static void flush(void *out)
{
	output_flush(out);
}

void command_follow(struct stream *stream, struct output *out)
{
	struct stat file;

	stream_tell_failures(stream);
	stream_on_idle(stream, flush, out);
	/* What goes down a pipe may come out on the same terminal. */
	if (!fstat(out->fd, &file) && S_ISREG(file.st_mode))
		stream_show_progress(stream);
}

int command_finish(struct output *out, struct stream *stream, struct selection *selection)
{
	int status;

	output_flush(out);
	status = stream_finish(stream);
	if (status && out->temporary)
		warnx("%s was not written; '-o -' gives what could be read", out->path);
	output_close(out, !status);
	stream_close(stream);
	selection_free(selection);
	return status;
}
