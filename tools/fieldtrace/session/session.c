// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "tools/fieldtrace/session/comms.h"
#include "tools/fieldtrace/session/datfile.h"
#include "tools/fieldtrace/session/parts.h"
#include "tools/fieldtrace/session/qps.h"
#include "tools/fieldtrace/session/sampler.h"
#include "tools/lib/record/marker.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Each CPU's ring, unless all of them would then take more than RINGS_SHARE of the memory. */
#define RING_BYTES	(16 << 20)
#define RING_BYTES_MIN	(1 << 20)
#define RINGS_BYTES_MAX	(512 << 20)
#define RINGS_SHARE	(1.0 / 64)

/* A ring ends a wait when it is this full. */
#define FILLING_PERCENT	"10"
/* Before Linux 6.1 and its backports any event ends a wait, so waits are no shorter than this. */
#define WAIT_MIN	(NSEC_PER_SEC / 500)

static s64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

s64 session_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

/* We may be preempted between two readings, so take the closest of several pairs. */
s64 session_date_offset(void)
{
	s64 offset = 0, closest = __LONG_LONG_MAX__;

	for (int i = 0; i < 8; i++) {
		s64 before = session_now(), date = read_clock(CLOCK_REALTIME);
		s64 apart = session_now() - before;

		if (apart < closest) {
			closest = apart;
			offset = date - before - apart / 2;
		}
	}
	return offset;
}

static u64 default_ring_bytes(void)
{
	double all = RINGS_SHARE * sysconf(_SC_PHYS_PAGES) * getpagesize();
	u64 each = (all < RINGS_BYTES_MAX ? all : RINGS_BYTES_MAX) / sysconf(_SC_NPROCESSORS_ONLN);

	return each > RING_BYTES ? RING_BYTES : each < RING_BYTES_MIN ? RING_BYTES_MIN : each;
}

/* A new instance has the top one's options, which are someone else's choice. */
static void configure(struct session *session)
{
	static const char *const options[] = {
		"overwrite", "markers", "record-cmd", "noblock", "nostacktrace", "nouserstacktrace",
	};

	instance_set(session->instance, "trace_clock", SESSION_CLOCK);
	instance_set(session->instance, "buffer_percent", FILLING_PERCENT);
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		instance_set(session->instance, "trace_options", options[i]);
	session->ring_bytes = session->scope->ring_bytes ?: default_ring_bytes();
	if (tracefs_instance_set_buffer_size(session->instance, session->ring_bytes >> 10, -1))
		err(EXIT_FAILURE, "cannot have a ring of %llu KB for each CPU; --buffer-size sets it",
		    session->ring_bytes >> 10);
}

static int by_cpu(const void *left, const void *right)
{
	return ((const struct cpu_ring *)left)->cpu - ((const struct cpu_ring *)right)->cpu;
}

static void open_rings(struct session *session)
{
	char *folder = allocated(tracefs_instance_get_dir(session->instance));
	struct names cpus = names_in("%s/per_cpu", folder);

	session->page_size = getpagesize();
	session->ring_count = cpus.count;
	session->rings = xcalloc(cpus.count, sizeof(*session->rings));
	session->waits = xcalloc(SESSION_WAITS + cpus.count, sizeof(*session->waits));
	for (size_t i = 0; i < cpus.count; i++)
		session->rings[i].cpu = (int)strtol(cpus.at[i] + strlen("cpu"), NULL, 10);
	qsort(session->rings, cpus.count, sizeof(*session->rings), by_cpu);
	for (size_t i = 0; i < cpus.count; i++) {
		char *file = xasprintf("per_cpu/cpu%d/trace_pipe_raw", session->rings[i].cpu);
		int fd = instance_open(session->instance, file, O_RDONLY | O_NONBLOCK);

		session->rings[i].reader = allocated(tracefs_cpu_alloc_fd(fd, session->page_size, true));
		session->waits[SESSION_WAITS + i] = (struct pollfd){ .fd = fd, .events = POLLIN };
		free(file);
	}
	names_free_all(&cpus);
	tracefs_put_tracing_file(folder);
}

struct session *session_open(struct scope *scope)
{
	struct session *session = xcalloc(1, sizeof(*session));
	struct names systems;

	prctl(PR_SET_NAME, SESSION_COMM);
	tracefs_require();
	module_require(scope);
	if (scope->devs.count)
		add_other_names(&scope->devs);
	if (scope->qpn_count)
		qps_add_peers(scope);

	session->scope = scope;
	session->instance = instance_create();
	configure(session);
	open_rings(session);
	session->marker_fd = instance_open(session->instance, "trace_marker_raw", O_WRONLY);
	session->comms = comms_new();
	systems = events_enable(session->instance, scope);
	session->head = head_make(session->instance, &systems);
	names_free_all(&systems);
	return session;
}

void session_mark(struct session *session, enum ft_recorder_phase phase)
{
	const struct ft_recorder_rec rec = { phase };

	ft_marker_write(session->marker_fd, &(struct ft_event){ &ft_type_recorder, &rec, NULL, 0 });
}

void session_start(struct session *session)
{
	if (scope_has_event(session->scope, &ft_type_port_counter))
		session->sampler = sampler_start(session->scope, session->marker_fd);
	instance_set(session->instance, "tracing_on", "1");
	session_mark(session, FT_RECORDER_START);
	qps_note(session->scope, session->marker_fd);
}

void session_stop(struct session *session)
{
	if (session->sampler)
		sampler_stop(session->sampler);
	session->sampler = NULL;
	session_mark(session, FT_RECORDER_STOP);
	tracefs_trace_off(session->instance);
}

void session_close(struct session *session)
{
	for (unsigned int i = 0; i < session->ring_count; i++)
		tracefs_cpu_close(session->rings[i].reader);
	instance_remove();
	head_free(session->head);
	comms_free(session->comms);
	free(session->rings);
	free(session->waits);
	free(session);
}

bool session_read_page(struct session *session, unsigned int ring, void *page)
{
	return tracefs_cpu_read(session->rings[ring].reader, page, true) > 0;
}

static void poll_until(struct pollfd *fds, size_t count, s64 until)
{
	s64 left = until - session_now();
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };

	ppoll(fds, count, left > 0 ? &timeout : &(struct timespec){}, NULL);
}

void session_wait(struct session *session, const int fds[SESSION_WAITS], s64 until)
{
	struct pollfd *waits = session->waits, *rings = waits + SESSION_WAITS;

	for (size_t i = 0; i < SESSION_WAITS; i++)
		waits[i] = (struct pollfd){ .fd = fds[i], .events = POLLIN };
	if (session_now() < session->woken + WAIT_MIN)
		poll_until(waits, SESSION_WAITS, session->woken + WAIT_MIN);
	poll_until(waits, SESSION_WAITS + session->ring_count, until);

	for (unsigned int i = 0; i < session->ring_count; i++) {
		session->rings[i].filling = rings[i].revents & POLLIN;
		if (session->rings[i].filling)
			session->woken = session_now();
		/* A CPU that has never been online has no ring to wait on. It is still read. */
		if (rings[i].revents & POLLERR)
			rings[i].fd = -1;
	}
}
