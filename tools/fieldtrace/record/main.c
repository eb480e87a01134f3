// SPDX-License-Identifier: GPL-2.0
/* "fieldtrace record": a session, spooled to a file, and then that file's summary. */
#include <signal.h>
#include <unistd.h>

#include "tools/fieldtrace/commands.h"
#include "tools/fieldtrace/record/command.h"
#include "tools/fieldtrace/record/program.h"
#include "tools/fieldtrace/record/spool.h"
#include "tools/fieldtrace/session/comms.h"
#include "tools/fieldtrace/session/process.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define DEFAULT_FILE	"trace.dat"
/* How often quiet CPUs are drained too, and the names of tasks taken. */
#define ROUND		NSEC_PER_SEC

struct request {
	struct scope scope;
	char *path;		/* or NULL */
	s64 duration;
	char *format;
	bool quiet;
	char **command;		/* or NULL */
};

enum ending { COMMAND_ENDED, TOLD_TO_STOP, WRITE_FAILED };

static const char help[] =
	"usage: fieldtrace record [OPTION]... [-- COMMAND...]\n"
	"\n"
	"Record this machine's RDMA and GPU events and its ports' counters, until COMMAND\n"
	"ends or Ctrl-C, and then print the summary. It needs root.\n"
	"\n"
	"  -o, --output FILE     the trace.dat to write (" DEFAULT_FILE ")\n"
	"  -d, --duration TIME   stop after that long, and end COMMAND\n"
	"  -e, --event NAMES     only these events or systems; * matches anything\n"
	SCOPE_HELP("1s")
	"  -F, --format FORMAT   of the summary: text (the default) or json\n"
	"  -q, --quiet           print no summary\n"
	"  -h, --help            print this help\n"
	"\n"
	"Examples:\n"
	"  sudo fieldtrace record\n"
	"  sudo fieldtrace record -o bw.dat -- ib_write_bw 192.0.2.2\n"
	"  sudo fieldtrace record --polls -- dpdk-testpmd -l 0-1\n"
	"  sudo fieldtrace record --dev mlx5_0 --duration 30s\n";

static void parse(int argc, char **argv, struct request *request)
{
	static const char *const formats[] = { "text", "json", NULL };
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "duration", required_argument, NULL, 'd' },
		{ "event", required_argument, NULL, 'e' },
		{ "format", required_argument, NULL, 'F' },
		{ "quiet", no_argument, NULL, 'q' },
		{ "help", no_argument, NULL, 'h' },
		SCOPE_OPTIONS,
		{}
	};
	int opt;

	while ((opt = command_getopt(argc, argv, "+o:d:e:F:q", options, help)) != -1) {
		if (opt == 'o')
			request->path = optarg;
		else if (opt == 'd')
			request->duration = option_duration("--duration", optarg);
		else if (opt == 'e')
			scope_add_events(&request->scope, optarg);
		else if (opt == 'F')
			request->format = (char *)formats[choose("--format", optarg, formats)];
		else if (opt == 'q')
			request->quiet = true;
		else
			scope_option(&request->scope, opt);
	}
	if (request->path && (!*request->path || !strcmp(request->path, "-")))
		usage_error("--output needs a file's name: a trace.dat cannot be written to a pipe");
	if (optind < argc)
		request->command = argv + optind;
}

static enum ending keep_recording(struct session *session, struct spool *spool, struct child *child,
				  int signal_fd, s64 duration)
{
	s64 now = session_now(), end = time_add(now, duration), round = now + ROUND;
	const int fds[SESSION_WAITS] = { signal_fd, -1 };

	for (;;) {
		session_wait(session, fds, round < end ? round : end);
		now = session_now();
		if (!spool_drain(spool, now >= round))
			return WRITE_FAILED;
		if (now >= round) {
			comms_refresh(session->comms);
			round = now + ROUND;
		}
		if (process_told_to_stop(signal_fd) || now >= end)
			return TOLD_TO_STOP;
		if (child_ended(child))
			return COMMAND_ENDED;
	}
}

/* Returns the exit status, and whether there is a file to summarise. */
static int record(struct request *request, const char *path, int signal_fd, bool *written)
{
	struct session *session = session_open(&request->scope);
	struct spool *spool = spool_open(path, session);
	struct collector *collector;
	enum spool_result result;
	struct child child = {};
	enum ending ending;

	session_start(session);
	collector = request->command ? program_collector(session) : NULL;
	if (!request->command) {
		warnx("recording to %s; Ctrl-C ends it", path);
	} else if (!child_start(&child, request->command, collector)) {
		collector_stop(collector);
		session_stop(session);
		spool_discard(spool);
		session_close(session);
		return child.status;
	}
	ending = keep_recording(session, spool, &child, signal_fd, request->duration);
	collector_stop(collector);
	session_stop(session);
	/* A full disk is our trouble, and no reason to end the command. */
	if (ending == TOLD_TO_STOP && child.pid)
		kill(child.pid, SIGTERM);
	comms_refresh(session->comms);
	result = spool_finish(spool, !request->path);
	session_close(session);
	child_wait(&child, signal_fd);

	*written = result != SPOOL_FAILED;
	if (result != SPOOL_WHOLE)
		return EXIT_FAILURE;
	return ending == COMMAND_ENDED ? child.status : EXIT_SUCCESS;
}

static int summarise(char *path, char *format)
{
	optind = 0;
	return summary_main(5, (char *[]){ "summary", "--format", format, "--", path, NULL });
}

int record_main(int argc, char **argv)
{
	struct request request = {
		.scope.interval = NSEC_PER_SEC, .duration = __LONG_LONG_MAX__, .format = "text",
	};
	bool written = false;
	int status, signal_fd;
	char *path;

	parse(argc, argv, &request);
	path = request.path ?: DEFAULT_FILE;
	signal_fd = process_prepare();
	status = record(&request, path, signal_fd, &written);
	process_told_to_stop(signal_fd);
	close(signal_fd);
	process_restore();
	scope_free(&request.scope);
	if (written && !request.quiet)
		return summarise(path, request.format) ?: status;
	return status;
}
