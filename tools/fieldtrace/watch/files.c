// SPDX-License-Identifier: GPL-2.0
/* Watching files or a pipe. Their own times, and not the wall clock, say when a round is due. */
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>

#include "tools/fieldtrace/session/session.h"
#include "tools/fieldtrace/watch/screen.h"
#include "tools/fieldtrace/watch/watch.h"
#include "tools/lib/stream/stream.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Where time stands still or events are very dense, a round still comes after this many. */
#define ROUND_ITEMS	(1U << 21)
/* How often a round is held for a pipe that has fallen silent, on the wall clock. */
#define IDLE_ROUND	(NSEC_PER_SEC / 5)

struct player {
	struct watch watch;
	s64 now;		/* the latest time of an item */
	s64 round;		/* when the next is due */
	u32 items;		/* since the last */
	s64 idle_round;
};

/* With a screen, which must be put away first. Without one the stream takes Ctrl-C. */
static atomic_int signalled;

static void note_signal(int number)
{
	signalled = number;
}

static bool wants_to_go_on(const struct player *player)
{
	const struct watch *watch = &player->watch;

	return !signalled && (!watch->screen || screen_take_keys(watch->screen));
}

static void end_round(struct player *player, enum round_kind kind)
{
	watch_round(&player->watch, player->now, kind);
	player->round = time_add(player->now, ROUND);
	player->items = 0;
}

/* It is called from inside the stream, which has no way to be told to stop. */
static void on_idle(void *context)
{
	struct player *player = context;

	if (!wants_to_go_on(player)) {
		end_round(player, ROUND_LAST);
		exit(watch_close(&player->watch));
	}
	if (player->items && session_now() >= player->idle_round) {
		end_round(player, ROUND_IDLE);
		player->idle_round = session_now() + IDLE_ROUND;
	}
}

/* True if the input ended, and false if the user ended it. */
static bool play(struct player *player, struct stream *stream, s64 duration)
{
	const struct item *item = stream_next(stream);
	s64 end = time_add(item ? item->placed : 0, duration);

	player->now = item ? item->placed : 0;
	player->round = player->now;
	for (; item && item->placed <= end; item = stream_next(stream)) {
		bool due = watch_add(&player->watch, item);

		if (item->placed > player->now)
			player->now = item->placed;
		if (likely(++player->items < ROUND_ITEMS && player->now < player->round && !due))
			continue;
		end_round(player, ROUND_PLAIN);
		if (!wants_to_go_on(player))
			return false;
	}
	return true;
}

static void linger(struct player *player)
{
	while (wants_to_go_on(player))
		poll(&(struct pollfd){ .fd = screen_fd(player->watch.screen), .events = POLLIN }, 1, 1000);
}

int watch_files(struct watch_request *request)
{
	struct player player = {};
	struct stream *stream;
	int status = 0;

	if (request->format == WATCH_SCREEN) {
		signal(SIGINT, note_signal);
		signal(SIGTERM, note_signal);
	}
	stream = stream_open(&request->selection);
	if (stream_any_opened(stream)) {
		stream_tell_failures(stream);
		watch_open(&player.watch, request, stream_is_filtered(stream));
		stream_on_idle(stream, on_idle, &player);
		player.watch.board.ended = play(&player, stream, request->duration);
		end_round(&player, ROUND_LAST);
		if (player.watch.screen && player.watch.board.ended)
			linger(&player);
		status = watch_close(&player.watch);
	}
	status = stream_finish(stream) ?: status;
	stream_close(stream);
	return status;
}
