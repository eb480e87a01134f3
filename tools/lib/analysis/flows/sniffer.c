// SPDX-License-Identifier: GPL-2.0
/* Whether a sniffer copies packets, and how long after the original a copy comes. */
#include <math.h>

#include "tools/lib/analysis/flows/sniffer.h"

/*
 * With fewer packets seen twice than this, or under half of all seen, chance can fake
 * the signs. Then only a delay up to COPY_LAG_SHORT is taken for a copy's.
 */
#define PROOF_COUNT	8

/* The part of the expected copies that must be there. A capture's start and end cut some off. */
#define SURE		0.75
#define LIKELY		0.4

static unsigned int step_of(s64 delay)
{
	unsigned int octave = 63 - __builtin_clzll(delay | 2);

	return 2 * octave + (delay >> (octave - 1) & 1);
}

/* The least delay that is past @step. */
static s64 end_of(unsigned int step)
{
	return (3LL + step % 2) << (step / 2) >> 1;
}

void sniffer_note_second(struct sniffer *sniffer, s64 delay)
{
	static_assert(COPY_LAG_MAX < 1 << DELAY_STEPS / 2, "every delay has a step");

	sniffer->seconds[step_of(delay)]++;
}

/* How many packets were seen again after a delay in the steps @first to @last. */
static u64 count_seconds(const struct sniffer *sniffer, int first, int last)
{
	u64 count = 0;

	for (int step = first < 0 ? 0 : first; step <= last && step < DELAY_STEPS; step++)
		count += sniffer->seconds[step];
	return count;
}

static int median_step(const struct sniffer *sniffer)
{
	u64 all = count_seconds(sniffer, 0, DELAY_STEPS);
	int step = 0;

	for (u64 below = sniffer->seconds[0]; 2 * below < all; below += sniffer->seconds[step])
		step++;
	return step;
}

/*
 * Whether @seconds are enough for a sniffer that copies, and that misses @missed packets by
 * chance. If it keeps each of two copies with the chance k, it sees 1 - (1 - k)^2 of
 * the packets, and k / (2 - k) of those twice. A sender that resends as much
 * also sends many packets a third time.
 */
static bool may_double(const struct sniffer *sniffer, u64 seconds, u64 missed, double margin)
{
	double kept = 1 - sqrt((double)missed / (double)(sniffer->firsts + missed));
	double expected = kept / (2 - kept) * (double)(sniffer->firsts - sniffer->bystanders);

	return seconds && (double)seconds >= margin * expected - 2 * sqrt(expected * (1 - kept)) &&
	       sniffer->thirds <= seconds / 4;
}

/*
 * Resends can pass for copies that come late, so those must show more: nearly all come
 * at one delay, and a long stretch that was missed excuses no more than one packet does.
 */
bool sniffer_doubles(const struct sniffer *sniffer)
{
	u64 seconds = count_seconds(sniffer, 0, DELAY_STEPS);
	u64 gaps = sniffer->gaps < sniffer->holes ? sniffer->gaps : sniffer->holes;
	int median = median_step(sniffer);

	if (seconds < PROOF_COUNT || sniffer->holes > sniffer->firsts)
		return false;
	if (end_of(median) <= COPY_LAG_SHORT)
		return may_double(sniffer, seconds, sniffer->holes, SURE);
	return count_seconds(sniffer, median - 1, median + 1) >= seconds * 9 / 10 &&
	       may_double(sniffer, seconds, gaps, SURE);
}

/* Copies come at much the same delay: that of the median, and of the busy steps next to it. */
static s64 usual_lag(const struct sniffer *sniffer)
{
	int step = median_step(sniffer);

	while (step + 1 < DELAY_STEPS && sniffer->seconds[step + 1])
		step++;
	/* A few come later than all the rest. */
	return end_of(step) * 3 / 2;
}

s64 sniffer_copy_lag(const struct sniffer *sniffer)
{
	s64 proven = sniffer->proven_lag < 0 ? -1 : sniffer->proven_lag * 3 / 2;
	u64 seconds = count_seconds(sniffer, 0, DELAY_STEPS);
	u64 soon = count_seconds(sniffer, 0, step_of(COPY_LAG_SHORT));
	s64 lag = usual_lag(sniffer);

	/* In a capture that is too short for proof, it is enough that every packet came twice. */
	if (!sniffer_doubles(sniffer) &&
	    (seconds < 2 || seconds < sniffer->firsts - sniffer->bystanders ||
	     !may_double(sniffer, seconds, sniffer->holes, SURE))) {
		if (!may_double(sniffer, soon, sniffer->holes, LIKELY))
			return proven;
		if (lag > COPY_LAG_SHORT)
			lag = COPY_LAG_SHORT;
	}
	return lag > proven ? lag : proven;
}
