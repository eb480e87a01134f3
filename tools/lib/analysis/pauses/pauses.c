// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/flows.h"
#include "tools/lib/analysis/pauses/held.h"
#include "tools/lib/analysis/pauses/pauses.h"

/* A lossless fabric pauses now and then by design. Either of these is more than that. */
#define SHARE_WARNED	0.01
#define STRETCH_WARNED	(10 * 1000 * 1000)

/* Each flow is tried against each pause, so flows are sought only for so many of the longest. */
#define PAUSES_SEARCHED	64

enum speed { ASSUMED, SLOWER, FASTER, SPEEDS };

static const u32 speeds_mbps[SPEEDS] = { [ASSUMED] = 100000, [SLOWER] = 25000, [FASTER] = 400000 };

/* The slowest link that RoCE is run on. */
#define SLOWEST_MBPS	10000

/* A priority's pauses, as they would be at one speed. */
struct timer {
	bool running;
	s64 start, until;	/* of the last stretch */
	s64 total, longest;	/* of those before it */
	u64 stretches;
};

struct pause {
	struct pause_key {
		const struct source *source;
		const char *instance;
		char dev[FIELDTRACE_NAME_SIZE];
		u32 interface;
		u8 sender[FT_MAC_BYTES];
		u16 priority;
		u32 unused;
	} key;
	struct track_key track;
	struct moment first;
	u64 frames;		/* that paused, and not those that let it go on */
	s64 begun;		/* when the first of them came */
	s64 last;		/* when the last frame of either sort came */
	u16 last_quanta;
	struct timer timers[SPEEDS];
	/* As of the last conclusion, with the stretch that was still running. */
	struct timer result;
	double shares[SPEEDS];
	struct held held;
};

struct pauses {
	struct table table;
};

static void init(struct analysis *an)
{
	an->pauses = xcalloc(1, sizeof(*an->pauses));
	an->pauses->table = TABLE_OF(struct pause);
}

static void release(struct analysis *an)
{
	table_free(&an->pauses->table);
	free(an->pauses);
}

static u32 mbps_of(const struct pause *pause, enum speed speed)
{
	return pause->key.source->link_mbps ?: speeds_mbps[speed];
}

static s64 quanta_ns(u16 quanta, u32 mbps)
{
	return quanta * (FT_QUANTUM_BITS * 1000LL) / mbps;
}

static void end_stretch(struct timer *timer, s64 end)
{
	s64 length = end > timer->start ? time_sub(end, timer->start) : 0;

	timer->running = false;
	timer->until = time_add(timer->start, length);
	timer->total = time_add(timer->total, length);
	timer->longest = length > timer->longest ? length : timer->longest;
	timer->stretches++;
}

/*
 * A port lets traffic go on only while it holds it back. So where such a frame
 * comes after the pause should have run out, the link is slower than was assumed.
 */
static bool lasted_until(const struct pause *pause, const struct timer *timer, s64 now, u16 quanta)
{
	if (now <= timer->until)
		return true;
	return !quanta && !pause->key.source->link_mbps &&
	       time_sub(now, pause->last) <= quanta_ns(pause->last_quanta, SLOWEST_MBPS);
}

/* Of a @timer whose stretch has just ended. */
static void tell_stretch(const struct analysis *an, const struct pause *pause, const struct timer *timer)
{
	tell_span(an, &(struct span){ .kind = SPAN_PAUSE, .track = pause->track, .start = timer->start,
				      .end = timer->until, .value = pause->key.priority });
}

static void run_timer(const struct analysis *an, struct pause *pause, enum speed speed, s64 now, u16 quanta)
{
	struct timer *timer = &pause->timers[speed];
	bool lasted = timer->running && lasted_until(pause, timer, now, quanta);

	if (timer->running && !(lasted && quanta)) {
		end_stretch(timer, lasted ? now : timer->until);
		if (speed == ASSUMED)
			tell_stretch(an, pause, timer);
	}
	if (!quanta)
		return;
	if (!timer->running)
		timer->start = now;
	timer->running = true;
	timer->until = time_add(now, quanta_ns(quanta, mbps_of(pause, speed)));
}

static void add_priority(struct analysis *an, const struct item *item, u16 priority, u16 quanta)
{
	const struct ft_pause_rec *rec = item->event.rec;
	struct pause_key key = { item->source, item->instance, .interface = item->interface, .priority = priority };
	struct pause *pause;
	s64 now;

	memcpy(key.dev, rec->dev, strnlen(rec->dev, sizeof(key.dev)));
	memcpy(key.sender, rec->sender, sizeof(key.sender));
	pause = quanta ? table_get(&an->pauses->table, &key, NULL) : table_find(&an->pauses->table, &key);
	if (!pause)
		return;
	if (!pause->frames) {
		track_key_of(item, &pause->track);
		pause->first = an->now;
		pause->begun = item->placed;
		pause->last = item->placed;
	}
	now = item->placed > pause->last ? item->placed : pause->last;
	for (enum speed speed = 0; speed < SPEEDS; speed++)
		run_timer(an, pause, speed, now, quanta);
	pause->frames += !!quanta;
	pause->last = now;
	pause->last_quanta = quanta;
}

static void add(struct analysis *an, const struct item *item)
{
	const struct ft_pause_rec *rec = item->event.rec;

	/* The packets that wait to be judged came before it. */
	flows_drain(an);
	an->pausing = true;
	if (item->event.type == &ft_type_link_pause)
		add_priority(an, item, WHOLE_LINK, rec->quanta[0]);
	for (unsigned int i = 0; item->event.type == &ft_type_pfc_pause && i < FT_PRIORITIES; i++)
		if (rec->priorities & 1 << i)
			add_priority(an, item, i, rec->quanta[i]);
}

static const struct extent *file_extent(const struct analysis *an, const struct pause *pause)
{
	return &an->files[pause->key.source->index].whole;
}

/* A stretch that is still running counts as far as its file goes. */
static struct timer final_timer(const struct analysis *an, const struct pause *pause, enum speed speed)
{
	struct timer timer = pause->timers[speed];
	s64 end = file_extent(an, pause)->last;

	if (timer.running)
		end_stretch(&timer, timer.until < end ? timer.until : end);
	return timer;
}

static void finish(struct analysis *an)
{
	const struct pause *pause;

	for_each_entry(pause, &an->pauses->table) {
		struct timer last = final_timer(an, pause, ASSUMED);

		if (pause->timers[ASSUMED].running)
			tell_stretch(an, pause, &last);
	}
}

static struct words as_sender(const struct pause *pause)
{
	struct words sender = {};

	ft_put_mac(sender.text, pause->key.sender)[0] = '\0';
	return sender;
}

static struct words as_share(double share)
{
	return share < 0.001 ? words("under 0.1%%") : words(share < 0.1 ? "%.1f%%" : "%.0f%%", 100 * share);
}

/* Nothing, if the speed was given or makes no difference that shows. */
static struct words as_assumption(const struct pause *pause)
{
	struct words slower = as_share(pause->shares[SLOWER]), faster = as_share(pause->shares[FASTER]);

	if (!strcmp(slower.text, faster.text))
		return (struct words){};
	return words("; the share is for %u Gb/s, and would be %s at %u and %s at %u: give --link-speed",
		     speeds_mbps[ASSUMED] / 1000, slower.text, speeds_mbps[SLOWER] / 1000, faster.text,
		     speeds_mbps[FASTER] / 1000);
}

static void measure(const struct analysis *an, struct pause *pause)
{
	const struct extent *extent = file_extent(an, pause);
	s64 whole = time_sub(extent->last, extent->first);

	for (enum speed speed = 0; speed < SPEEDS; speed++)
		pause->shares[speed] = whole > 0 ? (double)final_timer(an, pause, speed).total / (double)whole : 0;
	pause->result = final_timer(an, pause, ASSUMED);
	pause->held = (struct held){ .sender = pause->key.sender, .priority = pause->key.priority,
				     .start = pause->begun, .end = pause->result.until };
}

static void judge(struct analysis *an, const struct pause *pause)
{
	const struct source *source = pause->key.source;
	const struct timer *result = &pause->result;
	bool much = pause->shares[ASSUMED] >= SHARE_WARNED || result->longest >= STRETCH_WARNED;
	struct words what = pause->key.priority == WHOLE_LINK ? words("the whole link") :
								words("priority %u", pause->key.priority);
	struct finding *finding;

	finding = add_finding(an, much ? SEVERITY_WARNING : SEVERITY_NOTE, "pause", &pause->first,
			      "%s%s%s paused %s for %s of the time (%s in %s, at most %s on end)%s%s",
			      source->alone ? "" : source->label, source->alone ? "" : ": ",
			      as_sender(pause).text, what.text, as_share(pause->shares[ASSUMED]).text,
			      as_time(result->total).text, as_count(pause->frames, "frame").text,
			      as_time(result->longest).text, as_held(&pause->held).text,
			      as_assumption(pause).text);
	/* One frame can begin the pauses of several priorities. */
	finding->id = pause->first.item * (WHOLE_LINK + 1) + pause->key.priority;
	finding->size = pause->frames;
	finding->last = pause->last;
}

static int worst_first(const void *left, const void *right)
{
	const struct pause *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(a->result.total, b->result.total) ?: DESCENDING(b->first.item, a->first.item) ?:
	       DESCENDING(b->key.priority, a->key.priority);
}

static void conclude(struct analysis *an)
{
	const struct table *table = &an->pauses->table;
	struct held *searched[PAUSES_SEARCHED];
	struct pause *pause;
	size_t count = 0;
	void **sorted;

	for_each_entry(pause, table)
		measure(an, pause);
	sorted = sheet_sort(table, worst_first);
	for (; count < table->count && count < PAUSES_SEARCHED; count++)
		searched[count] = &((struct pause *)sorted[count])->held;
	free(sorted);
	held_find(an, searched, count);
	for_each_entry(pause, table)
		judge(an, pause);
}

static void put_row(struct sheet *sheet, const struct pause *pause)
{
	const struct source *source = pause->key.source;

	sheet_text(sheet, "sender", "sender", as_sender(pause).text);
	sheet_text(sheet, "dev", "seen at", source_mirror(source, pause->key.interface) ?:
					    as_device(source, pause->key.dev, sizeof(pause->key.dev)).text);
	if (pause->key.priority == WHOLE_LINK) {
		sheet_unknown(sheet, "priority", NULL);
		sheet_text(sheet, NULL, "priority", "all");
	} else {
		sheet_count(sheet, "priority", NULL, pause->key.priority);
		sheet_text(sheet, NULL, "priority", words("%u", pause->key.priority).text);
	}
	sheet_share(sheet, "share", "share", pause->shares[ASSUMED]);
	sheet_duration(sheet, "paused_ns", "paused", pause->result.total);
	sheet_duration(sheet, "longest_ns", "longest", pause->result.longest);
	sheet_count(sheet, "stretches", "stretches", pause->result.stretches);
	sheet_count(sheet, "frames", "frames", pause->frames);
	sheet_count(sheet, "link_mbps", NULL, mbps_of(pause, ASSUMED));
	sheet_flag(sheet, "speed_assumed", NULL, !source->link_mbps);
	sheet_text(sheet, NULL, "link", words("%g Gb/s%s", mbps_of(pause, ASSUMED) / 1000.0,
					      source->link_mbps ? "" : ", assumed").text);
	held_put(sheet, &pause->held);
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	void **rows = sheet_sort(&an->pauses->table, worst_first);

	sheet_begin(sheet, "pauses", "Pauses");
	for (u32 i = 0; i < an->pauses->table.count; i++)
		if (sheet_row(sheet))
			put_row(sheet, rows[i]);
	free(rows);
}

static void forget(struct analysis *an, s64 before)
{
	struct table *table = &an->pauses->table;

	for (u32 i = table->count; i--;) {
		const struct pause *pause = table_at(table, i);

		if (pause->last < before && pause->timers[ASSUMED].until < before)
			table_remove(table, &(struct pause_key[]){ pause->key });
	}
}

const struct family pause_family = {
	.kinds = KIND_BIT(FT_KIND_PAUSE),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.finish = finish,
	.table = put_table,
	.forget = forget,
};
