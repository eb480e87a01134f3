/* SPDX-License-Identifier: GPL-2.0 */
/* What the families of the summary share: clocks, losses, names and findings. */
#ifndef FIELDTRACE_SUMMARY_STATE_H
#define FIELDTRACE_SUMMARY_STATE_H

#include "tools/lib/analysis/sheet.h"
#include "tools/lib/analysis/summary.h"
#include "tools/lib/analysis/words.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* With no answer after this long, a request is no longer taken to be in flight. */
#define PATIENCE	NSEC_PER_SEC

/* One place where packets or MADs were seen. What passes two of them is counted once. */
struct point {
	const struct source *source;
	const char *instance;
	char dev[FIELDTRACE_NAME_SIZE];
	u32 interface;
	u16 vlan;
	u16 port;
	u16 directed;
	u16 out;
	u32 copy;		/* 1 for the second of two points that the file does not tell apart */
};

/*
 * One capture can hold uptime on some packets and the time of day on others:
 * Linux 6.1 stamps what rxe sends and what veth delivers that way.
 */
enum { CLOCK_UPTIME, CLOCK_DATE, CLOCKS };

struct extent {
	bool seen;
	s64 first, last;
};

struct file_times {
	struct extent clocks[CLOCKS];
	struct extent whole;	/* of its items as they are placed */
};

struct summary {
	struct moment now;
	bool filtered;
	u64 items, events;

	/*
	 * Counts the losses so far. A ring reports its loss afterwards, and a
	 * capture at its end, so each one casts doubt on all that came before.
	 */
	u32 epoch;
	u64 lost;
	bool lost_uncounted;
	struct moment first_loss;

	struct file_times *files;
	unsigned int file_count;

	/* The point of the last packet, for the MAD inside it. */
	const struct point *packet_point;
	u64 packet_item;

	void (*resent)(void *context, u64 item);
	void *watcher;

	struct table points, peers, ports;
	struct finding *findings;
	size_t finding_count;

	struct flows *flows;
	struct connections *connections;
	struct mads *mads;
	struct counters *counters;
	struct samples *samples;
	struct contexts *contexts;
	struct queues *queues;
};

static inline struct moment moment_of(const struct summary *s, const struct item *item)
{
	return (struct moment){ item->time, s->items, item->source };
}

static inline void tell_resent(const struct summary *s)
{
	if (s->resent)
		s->resent(s->watcher, s->now.item);
}

static inline unsigned int clock_of(const struct source *source, s64 time)
{
	return time_is_date(time_sub(time, source->offset)) ? CLOCK_DATE : CLOCK_UPTIME;
}

static inline bool same_clock(const struct source *source, s64 a, s64 b)
{
	return clock_of(source, a) == clock_of(source, b);
}

/* What a file covers on the clock of @time, one of its own times. */
static inline const struct extent *extent_of(const struct summary *s, const struct source *source,
					     s64 time)
{
	return &s->files[source->index].clocks[clock_of(source, time)];
}

/* How long a file has gone on after @time. */
static inline s64 age_of(const struct summary *s, const struct source *source, s64 time)
{
	return time_sub(extent_of(s, source, time)->last, time);
}

/* The time that the files cover between them. */
s64 summary_duration(const struct summary *s);

/* Prints the findings and the tables, after summary_finish(). */
void summary_print(struct summary *s, struct sheet *sheet);

void add_finding(struct summary *s, enum severity level, const char *kind,
		 const struct moment *at, const char *format, ...)
	__attribute__((format(printf, 5, 6)));
void findings_sort(struct summary *s);
void findings_print(struct summary *s, struct sheet *sheet);

/* Points and names last as long as the summary, and equal ones are the same pointer. */
const struct point *point_get(struct summary *s, const struct point *key);
const char *peer_name(struct summary *s, const struct endpoint *end);	/* NULL if not known */
const char *port_name(struct summary *s, const struct item *item, u32 number);
struct words as_point(const struct point *point);

/* The device of an event whose tail is its name, into zeroed bytes. */
void copy_device(char *dev, size_t size, const struct ft_event *event);

void names_init(struct summary *s);
void names_free(struct summary *s);

/* For qsort(): positive if @a is less, which puts the greatest first. */
#define DESCENDING(a, b)	(((a) < (b)) - ((a) > (b)))

#endif
