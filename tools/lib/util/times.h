/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A time is a signed count of nanoseconds, since 1970 or since boot. These print
 * times, read the forms that people type, and add times without overflow.
 */
#ifndef FIELDTRACE_TIMES_H
#define FIELDTRACE_TIMES_H

#include <fieldtrace/base.h>

#define NSEC_PER_SEC	1000000000LL
#define TIME_TEXT_MAX	32

/* A clock that reads less than ten years counts from boot, and not from 1970. */
static inline bool time_is_date(s64 time)
{
	return time >= NSEC_PER_SEC * 86400 * 365 * 10;
}

/* Seconds with nine decimals, and no NUL. */
char *time_put(char *p, s64 time);

/* Signed seconds, or a number and a unit. These return NULL, or what is wrong with @text. */
const char *duration_parse(const char *text, s64 *time);

/* The same, or a date and time of day. */
const char *time_parse(const char *text, s64 *time);

/* A moment that someone typed, to choose events by. */
struct bound {
	bool set;
	bool relative;		/* to the first event */
	s64 time;
	s64 step;		/* what its last digit is worth */
};

/* What time_parse() takes, or +TIME. Returns NULL, or what is wrong with @text. */
const char *bound_parse(const char *text, struct bound *bound);

/* NULL, or why @bound cannot be meant for files whose times are all @dates, or all not. */
const char *bound_misfit(const struct bound *bound, bool dates);

/* A damaged file can hold any time, so sums and differences stop at the ends of the range. */
static inline s64 time_add(s64 a, s64 b)
{
	s64 sum;

	return __builtin_add_overflow(a, b, &sum) ? (b < 0 ? -1 : 1) * __LONG_LONG_MAX__ : sum;
}

static inline s64 time_of_count(u64 ns)
{
	return ns > __LONG_LONG_MAX__ ? __LONG_LONG_MAX__ : (s64)ns;
}

static inline s64 time_sub(s64 a, s64 b)
{
	s64 rest;

	return __builtin_sub_overflow(a, b, &rest) ? (b < 0 ? 1 : -1) * __LONG_LONG_MAX__ : rest;
}

#endif
