// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/analysis/gpu/placer.h"

/* One line places this many events. */
#define HELD_MAX	32768

/* No GPU counts at 100 MHz. Reports that seem to were read together. */
#define TICK_NS_MIN	10.0
/* One read alone does not show how long a tick is. Most GPUs count at 19.2 MHz. */
#define TICK_NS_USUAL	(1e9 / 19.2e6)
/* After a longer pause, 32 bits of ticks may have wrapped unseen. */
#define PAUSE_MAX	((s64)(0x1p32 * TICK_NS_MIN))

struct held_event {
	struct item item;
	u64 number, ticks;
	u32 ran;
	bool whole;		/* a report with no defect */
	union {
		struct ft_oa_report_rec report;
		struct ft_oa_lost_rec lost;
	} rec;
};

struct line {
	struct gpu_instant through;
	double tick_ns;
};

static bool is_whole_report(const struct item *item)
{
	return item->event.type->kind == FT_KIND_OA_REPORT &&
	       !((const struct ft_oa_report_rec *)item->event.rec)->defect;
}

static void end_span(struct analysis *an, struct placer *placer)
{
	if (placer->running)
		tell_span(an, &placer->span);
	placer->running = false;
}

/* @item has its place. */
static void release(struct analysis *an, struct placer *placer, const struct item *item,
		    u64 number, u32 ran)
{
	struct span *span = &placer->span;

	tell_item(an, item, number);
	if (!is_whole_report(item))
		return;
	if (placer->running && span->track.place.id != ran)
		end_span(an, placer);
	if (!placer->running && ran != FT_OA_NO_CONTEXT) {
		placer->running = true;
		span->kind = SPAN_CONTEXT;
		track_key_of(item, &span->track);
		span->track.place.id = ran;
		span->start = placer->last_placed;
	}
	span->end = item->placed > span->start ? item->placed : span->start;
	placer->last_placed = item->placed;
}

static double slope(struct gpu_instant from, struct gpu_instant to)
{
	return (double)time_sub(to.time, from.time) / (double)(to.ticks - from.ticks);
}

/* The lower convex hull of the reads: no read lies below a line through two neighbours. */
static size_t earliest_reads(const struct placer *placer, struct gpu_instant *hull)
{
	size_t count = 0;

	for (size_t i = 0; i < placer->count; i++) {
		const struct held_event *e = &placer->held[i];
		struct gpu_instant read = { e->ticks, e->item.placed };

		if (!e->whole || (count && read.ticks <= hull[count - 1].ticks))
			continue;
		while (count > 1 && slope(hull[count - 2], hull[count - 1]) >=
				    slope(hull[count - 1], read))
			count--;
		hull[count++] = read;
	}
	return count;
}

/* Of the hull's edges, the one over the middle lies closest to the reads as a whole. */
static struct line first_line(const struct gpu_instant *hull, size_t count)
{
	const struct gpu_instant *last = hull + count - 1;
	u64 middle;

	while (hull < last && slope(hull[0], hull[1]) < TICK_NS_MIN)
		hull++;
	if (hull == last)
		return (struct line){ *last, TICK_NS_USUAL };
	middle = hull->ticks + (last->ticks - hull->ticks) / 2;
	while (hull + 1 < last && hull[1].ticks <= middle)
		hull++;
	return (struct line){ hull[0], slope(hull[0], hull[1]) };
}

/* The steepest line from the last report placed that passes no read. */
static struct line next_line(struct gpu_instant anchor, const struct gpu_instant *hull, size_t count)
{
	double tick_ns = INFINITY;

	for (size_t i = 0; i < count; i++)
		if (hull[i].ticks > anchor.ticks)
			tick_ns = fmin(tick_ns, slope(anchor, hull[i]));
	return (struct line){ anchor, isfinite(tick_ns) ? fmax(tick_ns, 0) : 0 };
}

static s64 time_on(const struct line *line, u64 ticks)
{
	double ns = line->tick_ns * (double)(s64)(ticks - line->through.ticks);

	return time_add(line->through.time, llround(fmax(-0x1p62, fmin(ns, 0x1p62))));
}

static void place_held(struct analysis *an, struct placer *placer)
{
	struct gpu_instant *hull = xcalloc(placer->count + 1, sizeof(*hull));
	size_t count = earliest_reads(placer, hull), next = 0;
	struct line line = {};

	if (count)
		line = placer->anchored ? next_line(placer->anchor, hull, count) :
					  first_line(hull, count);
	for (size_t i = 0; i < placer->count; i++) {
		struct held_event *event = &placer->held[i];

		/* A loss goes with the next report, and with none stays where it was read. */
		while (next < placer->count && (next < i || !placer->held[next].whole))
			next++;
		if (next < placer->count) {
			placer->anchored = true;
			placer->anchor.ticks = placer->held[next].ticks;
			placer->anchor.time = time_on(&line, placer->anchor.ticks);
			event->item.placed = placer->anchor.time;
		}
		event->item.event.rec = &event->rec;
		release(an, placer, &event->item, event->number, event->ran);
	}
	placer->count = 0;
	free(hull);
}

void placer_add(struct analysis *an, struct placer *placer, const struct item *item, u64 ticks,
		u32 ran)
{
	struct held_event *event;

	if (!item_was_read_late(item)) {
		release(an, placer, item, an->now.item, ran);
		return;
	}
	if (time_sub(item->placed, placer->last_read) > PAUSE_MAX) {
		place_held(an, placer);
		placer->anchored = false;
	} else if (placer->count == HELD_MAX) {
		place_held(an, placer);
	}
	placer->last_read = item->placed;
	placer->held = xgrow(placer->held, placer->count, sizeof(*placer->held));
	event = &placer->held[placer->count++];
	*event = (struct held_event){ *item, an->now.item, ticks, ran, .whole = is_whole_report(item) };
	memcpy(&event->rec, item->event.rec, item->event.type->size);
}

void placer_finish(struct analysis *an, struct placer *placer)
{
	place_held(an, placer);
	end_span(an, placer);
}

void placer_free(struct placer *placer)
{
	free(placer->held);
}
