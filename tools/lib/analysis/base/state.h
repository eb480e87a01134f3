/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the families of the analysis share: the moment of the item in hand, the
 * time that each file covers, the losses so far, and the findings. Each family
 * keeps the rest of its state behind a pointer of its own.
 */
#ifndef FIELDTRACE_ANALYSIS_STATE_H
#define FIELDTRACE_ANALYSIS_STATE_H

#include "tools/lib/analysis/base/conclusions.h"
#include "tools/lib/analysis/base/sheet.h"
#include "tools/lib/analysis/base/words.h"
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
	u32 netns;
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
	/* The first part of its capture, which also has the times of all the parts. */
	const struct source *capture;
	struct extent clocks[CLOCKS];
	struct extent whole;	/* of its items as they are placed */
};

struct analysis {
	struct moment now;
	bool filtered;
	u64 items, events;
	u64 examined;		/* the events that some family took */

	/*
	 * Counts the losses so far. A ring reports its loss afterwards, and a
	 * capture at its end, so each one casts doubt on all that came before.
	 */
	u32 epoch;
	u32 losses;		/* the same, but never counting a filter as one */
	u64 lost;
	bool lost_uncounted;
	struct moment first_loss;
	u64 last_loss;		/* its item */
	/* The files that could not be read to their ends. */
	u64 unread;
	struct moment first_unread;

	bool pausing;		/* a pause frame has come, so flows' priorities matter */
	bool tenants;		/* flows differ in their overlay, so findings name it */
	u32 last_overlay;

	struct file_times *files;
	unsigned int file_count;

	/* The point of the last packet, for the MAD inside it. */
	const struct point *packet_point;
	u64 packet_item;
	u32 packet_psn;
	bool replies_seen;	/* to MADs, so a filter lets those through */

	struct listener listener;
	const struct family *takers[FT_KIND_OTHER + 1];		/* NULL where there is none */

	struct table points, peers, ports;
	struct name_block *names;	/* the text of those peers and ports, the latest first */
	struct finding *findings;
	size_t finding_count;
	u64 concluded;		/* the number of items that the findings are about */

	struct flows *flows;
	struct verbs *verbs;
	struct connections *connections;
	struct disconnects *disconnects;
	struct rdma_cm *rdma_cm;
	struct traps *traps;
	struct mads *mads;
	struct counters *counters;
	struct samples *samples;
	struct contexts *contexts;
	struct queues *queues;
	struct pauses *pauses;
	struct port_counters *port_counters;
};

static inline struct moment moment_of(const struct analysis *an, const struct item *item)
{
	return (struct moment){ item->time, an->items, item->source };
}

/* These three pass a conclusion to the listener, if it wants that sort. */

static inline void tell_item(const struct analysis *an, const struct item *item, u64 number)
{
	if (an->listener.item)
		an->listener.item(an->listener.context, item, number);
}

static inline void tell_mark(const struct analysis *an, enum mark_kind kind, u64 item, s64 value)
{
	if (an->listener.mark)
		an->listener.mark(an->listener.context, &(struct event_mark){ kind, item, value });
}

static inline void tell_span(const struct analysis *an, const struct span *span)
{
	if (an->listener.span)
		an->listener.span(an->listener.context, span);
}

static inline unsigned int clock_of(const struct source *source, s64 time)
{
	return time_is_date(time_sub(time, source->offset)) ? CLOCK_DATE : CLOCK_UPTIME;
}

static inline bool same_clock(const struct source *source, s64 a, s64 b)
{
	return clock_of(source, a) == clock_of(source, b);
}

/* The first part of the capture that @source is a part of; for most files, the file itself. */
static inline const struct source *capture_of(const struct analysis *an, const struct source *source)
{
	return an->files[source->index].capture;
}

/* Makes @part, whose first items have come, the next part after @earlier. */
void capture_join(struct analysis *an, const struct source *earlier, const struct source *part);

static inline void extent_add(struct extent *extent, s64 time)
{
	if (!extent->seen || time < extent->first)
		extent->first = time;
	if (!extent->seen || time > extent->last)
		extent->last = time;
	extent->seen = true;
}

/* What a file's capture covers on the clock of @time, one of its own times. */
static inline const struct extent *extent_of(const struct analysis *an, const struct source *source,
					     s64 time)
{
	return &an->files[capture_of(an, source)->index].clocks[clock_of(source, time)];
}

/* How long a file's capture has gone on after @time. */
static inline s64 age_of(const struct analysis *an, const struct source *source, s64 time)
{
	return time_sub(extent_of(an, source, time)->last, time);
}

/* The time that the files cover between them. */
s64 covered_time(const struct analysis *an);

/*
 * From a family's conclude. @kind is a constant. If @at is zeroed, the last item stands in.
 * The caller may fill in more of the finding, until it adds another.
 */
struct finding *add_finding(struct analysis *an, enum severity level, const char *kind,
			    const struct moment *at, const char *format, ...)
	__attribute__((format(printf, 5, 6)));
void findings_sort(struct analysis *an);
void findings_clear(struct analysis *an);

/* Points and names last as long as the analysis, and equal ones are the same pointer. */
const struct point *point_get(struct analysis *an, const struct point *key);
const char *peer_name(struct analysis *an, const struct endpoint *end);	/* NULL if not known */
const char *port_name(struct analysis *an, const struct item *item, u32 number);
struct words as_point(const struct point *point);

/* The device of an event whose tail is its name, into zeroed bytes. */
void copy_device(char *dev, size_t size, const struct ft_event *event);

/* The tables behind those points and names. */
void names_init(struct analysis *an);
void names_free(struct analysis *an);

/* For qsort(): positive if @a is less, which puts the greatest first. */
#define DESCENDING(a, b)	(((a) < (b)) - ((a) > (b)))

#endif
