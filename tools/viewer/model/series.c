// SPDX-License-Identifier: GPL-2.0
#include "tools/viewer/model/series.h"

static void tally_add(struct tally *tally, const struct tally *more)
{
	tally->low = MIN(tally->low, more->low);
	tally->high = MAX(tally->high, more->high);
	tally->sum += more->sum;
	tally->count += more->count;
}

static void tally_one(struct tally *tally, double value)
{
	if (!isnan(value))
		tally_add(tally, &(struct tally){ value, value, value, 1 });
}

static void clear_pending(struct series *series)
{
	for (int i = 0; i < SERIES_BLOCK; i++)
		series->pending[i] = NAN;
}

struct series *series_new(const struct lane *lane)
{
	struct series *series = g_new0(struct series, 1);

	series->lane = lane;
	series->blocks = g_new0(struct tally, lane->count / SERIES_BLOCK + 1);
	series->values = g_new(float, lane->count);
	series->pending = g_new(double, SERIES_BLOCK);
	clear_pending(series);
	return series;
}

static void close_block(struct series *series)
{
	u32 first = series->filling * SERIES_BLOCK, count = MIN(series->lane->count - first, SERIES_BLOCK);
	struct tally tally = NO_TALLY;

	for (u32 i = 0; i < count; i++)
		tally_one(&tally, series->pending[i]);
	for (u32 i = 0; i < count; i++)
		series->values[first + i] = (float)(series->pending[i] - tally.low);
	series->blocks[series->filling] = tally;
	clear_pending(series);
}

void series_put(struct series *series, u32 index, double value)
{
	if (index / SERIES_BLOCK != series->filling)
		close_block(series);
	series->filling = index / SERIES_BLOCK;
	series->pending[index % SERIES_BLOCK] = value;
}

void series_finish(struct series *series)
{
	close_block(series);
	g_clear_pointer(&series->pending, g_free);
	series->stretches = g_new(struct tally, series->lane->count / SERIES_STRETCH + 1);
	for (u32 i = 0; i < series->lane->count / SERIES_STRETCH; i++) {
		const struct tally *blocks = series->blocks + i * (SERIES_STRETCH / SERIES_BLOCK);

		series->stretches[i] = NO_TALLY;
		for (int n = 0; n < SERIES_STRETCH / SERIES_BLOCK; n++)
			if (blocks[n].count)
				tally_add(&series->stretches[i], &blocks[n]);
	}
}

void series_free(void *data)
{
	struct series *series = data;

	g_free(series->blocks);
	g_free(series->stretches);
	g_free(series->values);
	g_free(series);
}

void series_tally(const struct series *series, u32 first, u32 end, struct tally *tally)
{
	struct tally own = *tally;

	while (first < end) {
		const struct tally *block = &series->blocks[first / SERIES_BLOCK];
		u32 stop = MIN(end, (first / SERIES_BLOCK + 1) * SERIES_BLOCK);

		if (first % SERIES_STRETCH == 0 && end - first >= SERIES_STRETCH) {
			tally_add(&own, &series->stretches[first / SERIES_STRETCH]);
			stop = first + SERIES_STRETCH;
		} else if (block->count && stop - first == SERIES_BLOCK) {
			tally_add(&own, block);
		} else if (block->count) {
			for (u32 i = first; i < stop; i++)
				tally_one(&own, block->low + series->values[i]);
		}
		first = stop;
	}
	*tally = own;
}

struct spot series_last(const struct series *series, u32 first, u32 end)
{
	while (end-- > first) {
		if (!series->blocks[end / SERIES_BLOCK].count)
			end -= end % SERIES_BLOCK;
		else if (!isnan(series->values[end]))
			return (struct spot){ series->lane, end };
	}
	return (struct spot){};
}
