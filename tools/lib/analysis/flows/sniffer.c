// SPDX-License-Identifier: GPL-2.0
/* Whether a sniffer copies packets, and how long after the original a copy comes. */
#include <math.h>

#include "tools/lib/analysis/flows/sniffer.h"

/* With fewer packets seen twice than this, or under half of all seen, chance can fake the signs. */
#define PROOF_COUNT	8
/* Then only a delay that is short for a round trip is taken for a copy's. */
#define UNPROVEN_LAG	(16 * 1000)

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

static u64 count_seconds(const struct sniffer *sniffer)
{
	u64 count = 0;

	for (unsigned int step = 0; step < DELAY_STEPS; step++)
		count += sniffer->seconds[step];
	return count;
}

static double share_seen(const struct sniffer *sniffer)
{
	return (double)sniffer->firsts / (double)(sniffer->firsts + sniffer->holes);
}

/*
 * If it keeps each of two copies with the chance k, it sees 1 - (1 - k)^2 of
 * the packets, and k / (2 - k) of those twice. A sender that resends as much
 * also sends many packets a third time.
 */
static bool may_double(const struct sniffer *sniffer, u64 seconds, double margin)
{
	double kept = 1 - sqrt(1 - share_seen(sniffer));
	double expected = kept / (2 - kept) * (double)(sniffer->firsts - sniffer->bystanders);

	return seconds && (double)seconds >= margin * expected - 2 * sqrt(expected * (1 - kept)) &&
	       sniffer->thirds <= seconds / 4;
}

bool sniffer_doubles(const struct sniffer *sniffer)
{
	u64 seconds = count_seconds(sniffer);

	return seconds >= PROOF_COUNT && share_seen(sniffer) >= 0.5 && may_double(sniffer, seconds, SURE);
}

/* Copies come at much the same delay: that of the median, and of the busy steps next to it. */
static s64 usual_lag(const struct sniffer *sniffer, u64 seconds)
{
	unsigned int step = 0;

	for (u64 below = sniffer->seconds[0]; 2 * below < seconds; below += sniffer->seconds[step])
		step++;
	while (step + 1 < DELAY_STEPS && sniffer->seconds[step + 1])
		step++;
	/* A few come later than all the rest. */
	return end_of(step) * 3 / 2;
}

s64 sniffer_copy_lag(const struct sniffer *sniffer)
{
	s64 proven = sniffer->proven_lag < 0 ? -1 : sniffer->proven_lag * 3 / 2, lag;
	u64 seconds = count_seconds(sniffer);

	if (!may_double(sniffer, seconds, LIKELY))
		return proven;
	lag = usual_lag(sniffer, seconds);
	if (lag > UNPROVEN_LAG && !sniffer_doubles(sniffer) &&
	    (seconds < 2 || seconds < sniffer->firsts - sniffer->bystanders))
		lag = UNPROVEN_LAG;
	return lag > proven ? lag : proven;
}
