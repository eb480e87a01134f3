/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The selected items of several files, merged by time. A capture keeps the
 * order in which it was written, so time steps back where its stamps do.
 * Losses pass --filter and --event.
 *
 * From stream_open() to stream_finish(), if a file is a pipe, the first Ctrl-C
 * only ends that file, so that its reader finishes with what has come.
 */
#ifndef FIELDTRACE_STREAM_H
#define FIELDTRACE_STREAM_H

#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/stream/selection.h"

struct stream;

/*
 * Exits with a message if the filter or an event's name is wrong. A file that
 * cannot be read is a source with an error and no items.
 */
struct stream *stream_open(const struct selection *selection);

/* False if no file could be read at all. */
bool stream_any_opened(const struct stream *stream);

/*
 * For output that must not pass for the whole: after all else, stream_next()
 * gives a loss of the kind LOSS_INPUT for each file that has an error.
 */
void stream_tell_failures(struct stream *stream);

/* Gives items their verdicts, for a filter that asks for those. analysis/judge.h makes one. */
struct judge {
	/* Is shown every item, selected or not. Returns a copy, which lasts until the next call. */
	const struct item *(*judge)(struct judge *judge, const struct item *item);
	void (*release)(struct judge *judge);
};

/* Those that its filter reads. With any, and no judge, stream_next() exits with a message. */
u8 stream_verdicts(const struct stream *stream);
void stream_set_judge(struct stream *stream, struct judge *judge);

/* False if one of its files is a pipe or the like. */
bool stream_can_read_twice(const struct stream *stream);

/* NULL at the end. The first call exits if a time in the selection is on the wrong clock. */
const struct item *stream_next(struct stream *stream);

/* After the last item: prints each file's notes and error, and returns the exit status. */
int stream_finish(struct stream *stream);
void stream_close(struct stream *stream);

/* Whether --filter or --event keeps some events back. */
bool stream_is_filtered(const struct stream *stream);

/* NULL past the last. */
const struct source *stream_source(const struct stream *stream, unsigned int index);

/* From 0 to 1; negative if a file's size is not known. */
double stream_progress(const struct stream *stream);

/* Lets stream_next() show that on standard error, if it is a terminal and reading is slow. */
void stream_show_progress(struct stream *stream);

/* @idle is called whenever a pipe has no more to read yet, and every 200 ms while that lasts. */
void stream_on_idle(struct stream *stream, void (*idle)(void *context), void *context);

/* What filters need to know of the files' foreign events. It lasts as long as @stream. */
struct foreign_types *stream_foreign_types(struct stream *stream);

#endif
