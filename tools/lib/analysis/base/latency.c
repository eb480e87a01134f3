// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/base/latency.h"
#include "tools/lib/util/util.h"

#define FIRST_ROOM	8

/*
 * Positive floats sort as their bits do, and the exponent with the first five
 * bits of the fraction makes a bucket number: 32 to an octave.
 */
#define BUCKET_SHIFT	18
#define BITS_OF_ONE	0x3f800000U
#define BUCKETS		(40 * 32)

static u32 to_bits(s64 ns)
{
	float value = ns;

	return ft_host32(&value);
}

static s64 from_bits(u32 bits)
{
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value < 0x1p62f ? (s64)value : __LONG_LONG_MAX__;
}

static u32 *values_of(const struct latency *latency)
{
	return latency->count <= LATENCY_FEW ? (u32 *)latency->few : latency->values;
}

static void count_in_bucket(u32 *buckets, u32 bits)
{
	u32 bucket = bits < BITS_OF_ONE ? 0 : (bits - BITS_OF_ONE) >> BUCKET_SHIFT;

	buckets[bucket < BUCKETS ? bucket : BUCKETS - 1]++;
}

void latency_add(struct latency *latency, s64 ns)
{
	u64 count = latency->count++;

	if (ns > latency->max)
		latency->max = ns;
	if (count < LATENCY_EXACT) {
		if (count == LATENCY_FEW)
			latency->values = memcpy(xcalloc(FIRST_ROOM, sizeof(u32)), latency->few,
						 sizeof(latency->few));
		else if (count >= FIRST_ROOM && !(count & (count - 1)))
			latency->values = xreallocarray(latency->values, count * 2, sizeof(u32));
		values_of(latency)[count] = to_bits(ns);
		return;
	}
	if (count == LATENCY_EXACT) {
		u32 *buckets = xcalloc(BUCKETS, sizeof(*buckets));

		for (unsigned int i = 0; i < LATENCY_EXACT; i++)
			count_in_bucket(buckets, latency->values[i]);
		free(latency->values);
		latency->values = buckets;
	}
	count_in_bucket(latency->values, to_bits(ns));
}

void latency_clear(struct latency *latency)
{
	if (latency->count > LATENCY_FEW)
		free(latency->values);
	*latency = (struct latency){};
}

struct latency latency_copy(const struct latency *latency)
{
	size_t used = latency->count > LATENCY_EXACT ? BUCKETS : latency->count;
	struct latency copy = *latency;

	if (used <= LATENCY_FEW)
		return copy;
	/* Room for twice as many is at least what latency_add() counts on. */
	copy.values = xcalloc(2 * used + FIRST_ROOM, sizeof(u32));
	memcpy(copy.values, latency->values, used * sizeof(u32));
	return copy;
}

static int ascending(const void *a, const void *b)
{
	return (ft_host32(a) > ft_host32(b)) - (ft_host32(a) < ft_host32(b));
}

/* By nearest rank. Exact values must be sorted. */
static s64 percentile(const struct latency *latency, unsigned int percent)
{
	u64 rank = (latency->count * percent + 99) / 100, below = 0;
	u32 bucket = 0;
	s64 value;

	if (rank == latency->count)
		return rank ? latency->max : -1;
	if (latency->count <= LATENCY_EXACT) {
		value = from_bits(values_of(latency)[rank - 1]);
	} else {
		while (bucket < BUCKETS - 1 && (below += latency->values[bucket]) < rank)
			bucket++;
		value = from_bits(BITS_OF_ONE + ((2 * bucket + 1) << (BUCKET_SHIFT - 1)));
	}
	return value < latency->max ? value : latency->max;
}

void latency_merge(struct latency *latency, const struct latency *more)
{
	s64 max = more->max > latency->max ? more->max : latency->max;
	struct latency fewer = *latency;

	if (more->count <= LATENCY_EXACT) {
		for (u64 i = 0; i < more->count; i++)
			latency_add(latency, from_bits(values_of(more)[i]));
	} else if (latency->count <= LATENCY_EXACT) {
		*latency = latency_copy(more);
		for (u64 i = 0; i < fewer.count; i++)
			latency_add(latency, from_bits(values_of(&fewer)[i]));
		latency_clear(&fewer);
	} else {
		for (u32 bucket = 0; bucket < BUCKETS; bucket++)
			latency->values[bucket] += more->values[bucket];
		latency->count += more->count;
	}
	latency->max = max;
}

static void sort(struct latency *latency)
{
	if (latency->count && latency->count <= LATENCY_EXACT)
		qsort(values_of(latency), latency->count, sizeof(u32), ascending);
}

s64 latency_percentile(struct latency *latency, unsigned int percent)
{
	sort(latency);
	return percentile(latency, percent);
}

void latency_cells(struct latency *latency, struct sheet *sheet)
{
	sort(latency);
	sheet_duration(sheet, "latency_p50_ns", "p50", percentile(latency, 50));
	sheet_duration(sheet, "latency_p99_ns", "p99", percentile(latency, 99));
	sheet_duration(sheet, "latency_max_ns", "max", percentile(latency, 100));
}
