// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/session/comms.h"
#include "tools/fieldtrace/session/datfile.h"
#include "tools/fieldtrace/session/qps.h"
#include "tools/fieldtrace/watch/flight.h"
#include "tools/fieldtrace/watch/folder.h"
#include "tools/lib/util/util.h"

struct page {
	struct page *next;		/* of all, in the order of reading */
	struct page *next_unread;	/* of its ring */
	unsigned int ring;
	bool unread;			/* saving took it from the ring before watch asked for it */
	s64 batch;
	u8 bytes[];
};

struct unread {
	struct page *first, *last;
};

struct flight {
	const struct flight_limits *limits;
	struct session *session;
	struct folder *folder;
	struct page *oldest, *newest;
	size_t count, most;
	s64 batch;			/* the time when the present one began */
	struct unread *unread;		/* for each ring */
};

struct flight *flight_open(const struct flight_limits *limits, struct session *session)
{
	struct flight *flight = xcalloc(1, sizeof(*flight));
	u64 overhead = datfile_overhead(session);

	if (limits->bytes <= overhead + session->page_size)
		errx(EXIT_USAGE, "--save-size leaves no room for events: a file needs %lluK besides",
		     overhead >> 10);
	flight->limits = limits;
	flight->session = session;
	flight->folder = folder_open(limits->folder, limits->files);
	flight->most = (limits->bytes - overhead) / session->page_size;
	flight->unread = xcalloc(session->ring_count, sizeof(*flight->unread));
	return flight;
}

static void drop_oldest(struct flight *flight)
{
	struct page *page = flight->oldest;

	flight->oldest = page->next;
	flight->count--;
	free(page);
}

void flight_close(struct flight *flight)
{
	while (flight->oldest)
		drop_oldest(flight);
	folder_close(flight->folder);
	free(flight->unread);
	free(flight);
}

size_t flight_bytes(const struct flight *flight)
{
	return flight->count * (sizeof(struct page) + flight->session->page_size);
}

/* Whole batches go, so that what is left begins at the same moment on every CPU. */
static void drop_batches_before(struct flight *flight, s64 time)
{
	while (flight->oldest && flight->oldest->batch < time && !flight->oldest->unread)
		drop_oldest(flight);
}

/* A batch holds what came before it began, so this keeps at least the time that was asked for. */
void flight_begin_batch(struct flight *flight, s64 now)
{
	flight->batch = now;
	drop_batches_before(flight, now - flight->limits->time);
}

/* False if all the room is taken by pages that watch has yet to read. */
static bool make_room(struct flight *flight)
{
	if (flight->count < flight->most)
		return true;
	if (flight->oldest->unread)
		return false;
	if (flight->oldest->batch < flight->batch)
		drop_batches_before(flight, flight->oldest->batch + 1);
	else
		drop_oldest(flight);
	return true;
}

static struct page *keep(struct flight *flight, unsigned int ring, const u8 *bytes)
{
	size_t size = flight->session->page_size;
	struct page *page = xreallocarray(NULL, 1, sizeof(*page) + size);

	*page = (struct page){ .ring = ring, .batch = flight->batch };
	memcpy(page->bytes, bytes, size);
	*(flight->oldest ? &flight->newest->next : &flight->oldest) = page;
	flight->newest = page;
	flight->count++;
	return page;
}

bool flight_read_page(struct flight *flight, unsigned int ring, u8 *bytes)
{
	struct page *page = flight->unread[ring].first;

	if (page) {
		flight->unread[ring].first = page->next_unread;
		page->unread = false;
		memcpy(bytes, page->bytes, flight->session->page_size);
		return true;
	}
	if (!session_read_page(flight->session, ring, bytes))
		return false;
	/* Leaving a page out would be a hole that nothing marks, so it is kept in any case. */
	while (flight->count >= flight->most && make_room(flight))
		;
	keep(flight, ring, bytes);
	return true;
}

/* No more than a part of the room, which is for what came before. */
static void read_ahead(struct flight *flight)
{
	struct session *session = flight->session;
	u8 *bytes = xcalloc(session->page_size, 1);
	size_t allowed = flight->most / 4 + 1;

	for (bool more = true; more;) {
		more = false;
		for (unsigned int ring = 0; ring < session->ring_count && allowed; ring++) {
			struct unread *unread = &flight->unread[ring];
			struct page *page;

			if (!make_room(flight) || !session_read_page(session, ring, bytes))
				continue;
			page = keep(flight, ring, bytes);
			page->unread = true;
			*(unread->first ? &unread->last->next_unread : &unread->first) = page;
			unread->last = page;
			allowed--;
			more = true;
		}
	}
	free(bytes);
}

static bool write_file(struct flight *flight, int fd)
{
	const struct session *session = flight->session;
	struct placed_pages *places = xcalloc(session->ring_count, sizeof(*places));
	u64 offset = datfile_pages_at(session);
	const struct page *page;
	bool written = true;

	for (page = flight->oldest; page; page = page->next)
		places[page->ring].size += session->page_size;
	for (unsigned int i = 0; i < session->ring_count; i++) {
		places[i].offset = offset;
		offset += places[i].size;
		places[i].size = 0;
	}
	for (page = flight->oldest; page && written; page = page->next) {
		struct placed_pages *place = &places[page->ring];

		written = write_at(fd, page->bytes, session->page_size, place->offset + place->size);
		place->size += session->page_size;
	}
	written = written && datfile_finish(fd, session, places);
	free(places);
	return written;
}

char *flight_save(struct flight *flight, const char *kind)
{
	struct session *session = flight->session;
	int fd = folder_begin_file(flight->folder);

	if (fd < 0)
		return NULL;
	/* The file must stand alone: it needs the QPs' owners, and to show how long a silence has been. */
	qps_note(session->scope, session->marker_fd);
	session_mark(session, FT_RECORDER_RUNNING);
	read_ahead(flight);
	comms_refresh(session->comms);
	return folder_end_file(flight->folder, fd, write_file(flight, fd) ? kind : NULL);
}
