// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/stream/filter/filter.h"
#include "tools/viewer/model/search.h"

#define VISITS_AT_ONCE	100000
#define WORD_BITS	64

struct search *search_new(const struct view *view, const struct quest *quest, void *context)
{
	struct search *search = g_new(struct search, 1);

	*search = (struct search){ quest, context, view->timeline, view_lanes(view, quest->wants),
				   .studying = quest->study };
	search->bits = g_new(u64 *, search->lanes->len);
	for (u32 i = 0; i < search->lanes->len; i++) {
		const struct lane *lane = search->lanes->pdata[i];

		search->bits[i] = g_new0(u64, lane->count / WORD_BITS + 1);
		search->work += (quest->study ? 2ULL : 1ULL) * lane->count;
	}
	return search;
}

void search_free(struct search *search)
{
	if (!search)
		return;
	if (search->quest->release)
		search->quest->release(search->context);
	for (u32 i = 0; i < search->lanes->len; i++)
		g_free(search->bits[i]);
	g_free(search->bits);
	g_ptr_array_unref(search->lanes);
	g_free(search);
}

static void visit(struct search *search, struct spot spot)
{
	const struct quest *quest = search->quest;
	const struct item *item = spot_item(search->timeline, spot);

	if (search->studying) {
		quest->study(search->context, spot.lane, item);
	} else if (quest->test(search->context, spot.lane, item)) {
		search->bits[search->lane][spot.index / WORD_BITS] |= 1ULL << spot.index % WORD_BITS;
		search->matches++;
	}
}

bool search_advance(struct search *search)
{
	u64 stop = MIN(search->done + VISITS_AT_ONCE, search->work);

	for (; search->done < stop; search->done++) {
		struct spot spot = { search->lanes->pdata[search->lane], search->index };

		spot_prefetch(search->timeline, spot);
		visit(search, spot);
		if (++search->index < spot.lane->count)
			continue;
		search->index = 0;
		if (++search->lane == search->lanes->len) {
			search->lane = 0;
			search->studying = false;
		}
	}
	return search->done == search->work;
}

bool search_fits(const struct search *search, const struct view *view)
{
	g_autoptr(GPtrArray) lanes = view_lanes(view, search->quest->wants);

	return lanes->len == search->lanes->len &&
	       (!lanes->len || !memcmp(lanes->pdata, search->lanes->pdata, lanes->len * sizeof(void *)));
}

/* The first bit that is set from @index on, or from it back; @count or more if there is none. */
static u32 find_bit(const u64 *bits, u32 count, u32 index, bool backwards)
{
	while (index < count && !(bits[index / WORD_BITS] >> index % WORD_BITS & 1)) {
		if (!bits[index / WORD_BITS])
			index = index / WORD_BITS * WORD_BITS + (backwards ? 0 : WORD_BITS - 1);
		index += backwards ? -1 : 1;
	}
	return index;
}

static struct spot match_from(const struct search *search, struct cut cut, bool backwards)
{
	struct spot best = {};

	for (u32 i = 0; i < search->lanes->len; i++) {
		const struct lane *lane = search->lanes->pdata[i];
		struct spot spot = { lane, find_bit(search->bits[i], lane->count,
						    lane_rank(lane, cut) - backwards, backwards) };

		if (spot.index < lane->count && (!best.lane || spot_precedes(spot, best) != backwards))
			best = spot;
	}
	return best;
}

static u64 matches_before(const struct search *search, struct cut cut)
{
	u64 count = 0;

	for (u32 i = 0; i < search->lanes->len; i++) {
		u32 end = lane_rank(search->lanes->pdata[i], cut);
		const u64 *bits = search->bits[i];

		for (u32 word = 0; word < end / WORD_BITS; word++)
			count += __builtin_popcountll(bits[word]);
		count += __builtin_popcountll(bits[end / WORD_BITS] & ((1ULL << end % WORD_BITS) - 1));
	}
	return count;
}

static struct cut start_of(const struct view *view, bool backwards)
{
	if (view->selected.lane)
		return backwards ? cut_before(view->selected) : cut_after(view->selected);
	return cut_at(backwards ? view_end(view) : view->from);
}

struct match search_next(const struct search *search, const struct view *view, bool backwards)
{
	struct match match = { .spot = match_from(search, start_of(view, backwards), backwards) };

	match.wrapped = !match.spot.lane;
	if (match.wrapped)
		match.spot = match_from(search, cut_at(backwards ? INT64_MAX : -INT64_MAX), backwards);
	if (match.spot.lane)
		match.number = matches_before(search, cut_after(match.spot));
	return match;
}

bool *search_rows(const struct search *search)
{
	bool *wanted = g_new0(bool, search->timeline->row_count);

	for (u32 i = 0; i < search->lanes->len; i++) {
		const struct lane *lane = search->lanes->pdata[i];

		if (find_bit(search->bits[i], lane->count, 0, false) < lane->count)
			wanted[lane->key.track] = true;
	}
	return wanted;
}

struct spot search_neighbour(const struct view *view, bool backwards)
{
	g_autoptr(GPtrArray) lanes = view_lanes(view, lane_has_events);
	const struct lane *selected = view->selected.lane;
	struct walk walk;
	struct spot found;
	u32 kept = 0;

	for (u32 i = 0; i < lanes->len; i++)
		if (!selected || ((struct lane *)lanes->pdata[i])->key.track == selected->key.track)
			lanes->pdata[kept++] = lanes->pdata[i];
	g_ptr_array_set_size(lanes, (int)kept);
	walk_start(&walk, lanes, start_of(view, backwards), backwards);
	found = walk_next(&walk);
	walk_end(&walk);
	return found;
}

static bool is_trouble(const struct lane *lane)
{
	return lane->key.kind->style <= STYLE_LOSS;
}

static bool is_no_copy(G_GNUC_UNUSED void *context, const struct lane *lane, const struct item *item)
{
	return lane->key.kind->alias || counts_as_one(item->verdicts);
}

static bool passes(void *filter, G_GNUC_UNUSED const struct lane *lane, const struct item *item)
{
	return filter_match(filter, item);
}

static void release_filter(void *filter)
{
	filter_free(filter);
}

struct search *search_filter(const struct view *view, const char *text, char **error)
{
	static const struct quest trouble = { .wants = is_trouble, .test = is_no_copy };
	static const struct quest filtered = { lane_has_events, NULL, passes, release_filter };
	struct filter *filter;

	if (!text[strspn(text, " \t")])
		return search_new(view, &trouble, NULL);
	filter = filter_compile(text, stream_foreign_types(view->timeline->stream), error);
	return filter ? search_new(view, &filtered, filter) : NULL;
}
