// SPDX-License-Identifier: GPL-2.0
/* Watching a session: its rings are read as a trace.dat would be, a batch at a time. */
#include <sys/mman.h>
#include <unistd.h>

#include "tools/fieldtrace/session/comms.h"
#include "tools/fieldtrace/session/datfile.h"
#include "tools/fieldtrace/session/process.h"
#include "tools/fieldtrace/session/qps.h"
#include "tools/fieldtrace/watch/screen.h"
#include "tools/fieldtrace/watch/watch.h"
#include "tools/lib/stream/input/tracedat/live.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* An event has its time before it can be read. Any CPU has finished writing one this old. */
#define SETTLED		(NSEC_PER_SEC / 100)

struct live {
	struct live_rings rings;
	struct session *session;
	struct watch watch;
	struct source source;
	struct input formats;
	struct reader *reader;
	s64 date_offset;	/* that the items' times have */
	bool comms_fresh;	/* in this batch */
	u64 losses_counted;
	u64 analyses_told;	/* of the QPs that exist */
};

static bool read_page(struct live_rings *rings, unsigned int ring, u8 *page)
{
	struct live *live = container_of(rings, struct live, rings);

	if (live->watch.flight)
		return flight_read_page(live->watch.flight, ring, page);
	return session_read_page(live->session, ring, page);
}

static const char *comm_of(struct live_rings *rings, int pid)
{
	struct live *live = container_of(rings, struct live, rings);

	if (!live->comms_fresh)
		comms_refresh(live->session->comms);
	live->comms_fresh = true;
	return comms_find(live->session->comms, pid);
}

/* The reader takes its formats from a trace.dat with no events. */
static void open_formats(struct live *live)
{
	struct placed_pages *none = xcalloc(live->session->ring_count, sizeof(*none));
	int fd = memfd_create("formats", MFD_CLOEXEC);
	char *path = xasprintf("/proc/self/fd/%d", fd);

	if (fd < 0 || !datfile_finish(fd, live->session, none))
		err(EXIT_FAILURE, "cannot keep the events' formats");
	live->date_offset = session_date_offset();
	live->source = (struct source){ .path = path, .label = "live", .alone = true, .kinds = ~0U };
	if (!input_open(&live->formats, &live->source, 1))
		errx(EXIT_FAILURE, "cannot read the events' formats: %s", live->source.error);
	live->source.path = live->source.label;
	close(fd);
	free(path);
	free(none);
}

static void open_reader(struct live *live)
{
	const struct session *session = live->session;
	int *cpus = xcalloc(session->ring_count, sizeof(*cpus));

	for (unsigned int i = 0; i < session->ring_count; i++)
		cpus[i] = session->rings[i].cpu;
	live->rings = (struct live_rings){ session->ring_count, session->page_size, cpus, read_page, comm_of };
	open_formats(live);
	live->reader = tracedat_open_live(&live->formats, &live->rings);
	if (!live->reader)
		errx(EXIT_FAILURE, "cannot read the events' formats: %s", live->source.error);
}

static void close_reader(struct live *live)
{
	live->reader->close(live->reader);
	input_close(&live->formats);
	free((void *)live->rings.cpus);
	free(live->source.error);
}

static void read_batch(struct live *live, s64 until)
{
	struct item *item;

	live->comms_fresh = false;
	if (live->watch.flight)
		flight_begin_batch(live->watch.flight, until);
	tracedat_resume(live->reader, until);
	while ((item = live->reader->next(live->reader))) {
		item->placed = item->time;
		if (watch_add(&live->watch, item))
			watch_round(&live->watch, item->time, ROUND_PLAIN);
	}
}

/* A page that follows a hole says how large that was only if it has room to. */
static void count_lost(struct live *live)
{
	const struct session *session = live->session;
	struct board *board = &live->watch.board;

	if (board->losses == live->losses_counted)
		return;
	live->losses_counted = board->losses;
	board->lost = 0;
	for (unsigned int i = 0; i < session->ring_count; i++)
		board->lost += ring_statistic(session, session->rings[i].cpu, "overrun");
}

/* The analysis knows the time only from events, and must see a silence grow. */
static void end_round(struct live *live, s64 until, enum round_kind kind)
{
	static const struct ft_recorder_rec running = { FT_RECORDER_RUNNING };
	struct item item;

	item_init(&item, &live->source);
	item.time = until + live->date_offset;
	item.placed = item.time;
	item.event = (struct ft_event){ &ft_type_recorder, &running, NULL, 0 };
	watch_add(&live->watch, &item);
	live->watch.board.own_events++;
	live->watch.clock_step = session_date_offset() - live->date_offset;
	count_lost(live);
	watch_round(&live->watch, item.time, kind);
	if (live->analyses_told != live->watch.analyses)
		qps_note(live->session->scope, live->session->marker_fd);
	live->analyses_told = live->watch.analyses;
}

static void keep_watching(struct live *live, int signal_fd, s64 duration)
{
	struct screen *screen = live->watch.screen;
	const int fds[SESSION_WAITS] = { signal_fd, screen ? screen_fd(screen) : -1 };
	s64 now = session_now(), end = time_add(now, duration), round = now;

	while (now < end && !process_told_to_stop(signal_fd) && (!screen || screen_take_keys(screen))) {
		read_batch(live, now - SETTLED);
		if (now >= round) {
			end_round(live, now - SETTLED, ROUND_PLAIN);
			round = now + ROUND;
		}
		session_wait(live->session, fds, round < end ? round : end);
		now = session_now();
	}
}

int watch_live(struct watch_request *request)
{
	int signal_fd = process_prepare(), status;
	struct live live = { .session = session_open(&request->scope) };
	struct flight *flight = request->flight.folder ? flight_open(&request->flight, live.session) : NULL;
	s64 now;

	open_reader(&live);
	session_start(live.session);
	watch_open(&live.watch, request, false);
	live.watch.flight = flight;
	if (!live.watch.screen)
		warnx("watching; each finding is written once");
	keep_watching(&live, signal_fd, request->duration);

	session_stop(live.session);
	now = session_now();
	read_batch(&live, now);
	end_round(&live, now, ROUND_LAST);
	status = watch_close(&live.watch);
	if (flight)
		flight_close(flight);
	close_reader(&live);
	session_close(live.session);
	return status;
}
