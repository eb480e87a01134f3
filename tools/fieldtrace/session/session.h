/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A session is one run of live tracing, for "record" or "watch". It owns an
 * ftrace instance, and changes nothing outside it: events are narrowed by the
 * instance's filters and never by the module's parameters, which every tracer
 * shares. Counters and existing QPs go into the same rings, as markers.
 *
 * The instance is removed at exit(), whoever calls it. If the process is killed,
 * the kernel stops the instance and frees its rings, and the next session removes it.
 * All that fails here before session_start() returns exits with a message.
 */
#ifndef FIELDTRACE_SESSION_H
#define FIELDTRACE_SESSION_H

#include <poll.h>
#include <tracefs.h>

#include "tools/fieldtrace/session/scope.h"

/* The name that a session's threads take, by which their reads of counters are told. */
#define SESSION_COMM	"fieldtrace"
/* NTP steers it with the date, so one offset turns its stamps into dates. */
#define SESSION_CLOCK	"mono"

struct cpu_ring {
	int cpu;
	struct tracefs_cpu *reader;	/* never blocks */
	bool filling;			/* as of the last session_wait(): it should be read now */
};

struct session {
	struct scope *scope;
	struct tracefs_instance *instance;
	int marker_fd;			/* its trace_marker_raw */
	struct cpu_ring *rings;		/* one for each possible CPU */
	unsigned int ring_count;
	size_t page_size;
	u64 ring_bytes;
	struct comms *comms;
	struct head *head;

	struct sampler *sampler;
	struct pollfd *waits;		/* the caller's, then the rings' */
	s64 woken;			/* when a ring last ended a wait */
};

/* Loads the module and sets the instance up, with tracing off. @scope must outlive it. */
struct session *session_open(struct scope *scope);

/* Turns tracing on, notes the QPs that exist, and starts to sample counters. */
void session_start(struct session *session);

/* Takes a last sample and turns tracing off. The rings keep what they hold. */
void session_stop(struct session *session);
void session_close(struct session *session);

/* Writes a recorder event. */
void session_mark(struct session *session, enum ft_recorder_phase phase);

/* Fills @page with the next that a ring has, full or not. False if it has none. */
bool session_read_page(struct session *session, unsigned int ring, void *page);

#define SESSION_WAITS	2

/* Sleeps until a ring is filling, one of @fds can be read, or @until. An fd may be -1. */
void session_wait(struct session *session, const int fds[SESSION_WAITS], s64 until);

/* The time on SESSION_CLOCK, and what to add to it for the date. */
s64 session_now(void);
s64 session_date_offset(void);

#endif
