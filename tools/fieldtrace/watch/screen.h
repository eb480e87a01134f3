/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The terminal: a heading, the board's panels, and the latest findings. Keys are
 * read from /dev/tty, since standard input may be the events.
 */
#ifndef FIELDTRACE_WATCH_SCREEN_H
#define FIELDTRACE_WATCH_SCREEN_H

#include "tools/fieldtrace/watch/board.h"
#include "tools/fieldtrace/watch/news.h"

/* Exits with a message if the terminal will not do. It is put right at exit(), too. */
struct screen *screen_open(const struct board *board, const struct news *news);
void screen_close(struct screen *screen);

void screen_draw(struct screen *screen);

/* Can be read while a key waits. */
int screen_fd(const struct screen *screen);

/* Takes the keys and any change of size, and never waits. False once the user has quit. */
bool screen_take_keys(struct screen *screen);

#endif
