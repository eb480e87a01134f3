// SPDX-License-Identifier: GPL-2.0
/* What people type: a filter, a list of events, a time. FIELDTRACE_SAMPLE has events to try. */
#include <stdlib.h>

#include "tools/lib/stream/filter/events.h"
#include "tools/lib/stream/filter/filter.h"
#include "tools/lib/stream/stream.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"
#include "tools/testing/fuzz/common.h"

#define SAMPLES_MAX	64

static struct stream *stream;
static struct item items[SAMPLES_MAX];
static struct ft_record records[SAMPLES_MAX];
static size_t count;

static void load_samples(void)
{
	static char *path;
	const struct item *item;

	path = getenv("FIELDTRACE_SAMPLE");
	if (!path)
		abort();
	stream = stream_open(&(struct selection){ .paths = &path, .count = 1 });
	for (; count < SAMPLES_MAX && (item = stream_next(stream)); count++) {
		items[count] = *item;
		if (item->kind == ITEM_EVENT) {
			ft_record_copy(&records[count], &item->event);
			items[count].event = records[count].event;
		} else if (item->kind == ITEM_FOREIGN) {
			items[count].foreign.data = memcpy(xcalloc(item->foreign.size, 1),
							   item->foreign.data, item->foreign.size);
		}
	}
	if (!count)
		abort();
}

static void try_filter(const char *text)
{
	char *error = NULL;
	struct filter *filter = filter_compile(text, stream_foreign_types(stream), &error);

	if (!filter == !error)
		abort();
	for (size_t i = 0; filter && i < count; i++)
		filter_match(filter, &items[i]);
	filter_free(filter);
	free(error);
}

/* A time that was read must print as text that reads as the same time. */
static void try_time(const char *text)
{
	char printed[TIME_TEXT_MAX];
	s64 time, again;

	if (time_parse(text, &time))
		return;
	*time_put(printed, time) = '\0';
	if (time_parse(printed, &again) || again != time)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = xstrndup((const char *)data, size), *error = NULL;

	if (!stream)
		load_samples();
	try_filter(text);
	try_time(text);
	if (size < 32)
		events_free(events_compile(text, stream_foreign_types(stream), &error));
	free(error);
	free(text);
	return 0;
}
