// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <strings.h>
#include <time.h>

#include <fieldtrace/text.h>

#include "tools/lib/util/times.h"

/* One line's seconds are nearly always the last line's, and a date has ten digits of them. */
static char *put_seconds(char *p, u64 seconds)
{
	static __thread struct {
		u64 seconds;
		char text[16];
		size_t len;
	} last = { 0, "0", 1 };

	if (unlikely(seconds != last.seconds)) {
		last.seconds = seconds;
		last.len = ft_put_dec(last.text, seconds) - last.text;
	}
	memcpy(p, last.text, sizeof(last.text));
	return p + last.len;
}

char *time_put(char *p, s64 time)
{
	u64 ns = time;
	char *point;

	if (time < 0) {
		*p++ = '-';
		ns = -ns;
	}
	point = put_seconds(p, ns / NSEC_PER_SEC);
	/* The leading 1 keeps the zeros, and the point takes its place. */
	p = ft_put_long_dec(point, NSEC_PER_SEC + ns % NSEC_PER_SEC);
	*point = '.';
	return p;
}

static s64 unit_of(const char *word)
{
	static const struct {
		const char *word;
		s64 ns;
	} units[] = {
		{ "", NSEC_PER_SEC }, { "s", NSEC_PER_SEC }, { "sec", NSEC_PER_SEC },
		{ "ms", 1000000 }, { "us", 1000 }, { "ns", 1 },
		{ "min", 60 * NSEC_PER_SEC }, { "h", 3600 * NSEC_PER_SEC },
		/* As trace-cmd and tracefs end a time. */
		{ ":", NSEC_PER_SEC },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(word, units[i].word))
			return units[i].ns;
	return 0;
}

/* Digits finer than a nanosecond are dropped. */
static s64 fraction_of(const char *digits, s64 unit)
{
	s64 ns = 0;

	for (size_t i = strspn(digits, "0123456789"); i--;)
		ns = (ns + (digits[i] - '0') * unit) / 10;
	return ns;
}

/* In integers throughout: a double cannot hold today's date in nanoseconds. */
const char *duration_parse(const char *text, s64 *time)
{
	const char *whole = text + (*text == '-' || *text == '+');
	const char *point = whole + strspn(whole, "0123456789");
	const char *fraction = point + (*point == '.');
	const char *end = fraction + strspn(fraction, "0123456789");
	s64 unit = unit_of(end + strspn(end, " "));

	if (*end == ',')
		return "a comma could mark decimals or thousands; write a point, or nothing";
	if (!unit || (point == whole && end == fraction))
		return "expected seconds, or a number and one of h, min, s, ms, us and ns";
	for (*time = 0; whole < point; whole++)
		if (__builtin_mul_overflow(*time, 10, time) ||
		    __builtin_add_overflow(*time, (*whole - '0') * unit, time))
			return "too large; seconds are meant unless a unit such as ns follows";
	*time = time_add(*time, fraction_of(fraction, unit));
	if (*text == '-')
		*time = -*time;
	return NULL;
}

const char *time_parse(const char *text, s64 *time)
{
	static const char *const form = "expected a date such as 2025-03-01T14:30:05.25Z";
	struct tm tm = { .tm_isdst = -1 }, zone = {}, normal;
	const char *rest = strptime(text, "%Y-%m-%d", &tm);
	s64 seconds, ns = 0;

	if (!rest)
		return strptime(text, "%H:%M", &tm) ? form : duration_parse(text, time);
	rest = strptime(rest + (toupper((u8)*rest) == 'T'), " %H:%M:%S", &tm);
	if (!rest)
		return form;
	if (*rest == '.' || *rest == ',') {
		ns = fraction_of(++rest, NSEC_PER_SEC);
		rest += strspn(rest, "0123456789");
	}
	normal = tm;
	if (*rest) {
		rest = strptime(rest, " UTC", &zone) ?: strptime(rest, " %z", &zone);
		if (!rest || *rest)
			return form;
		seconds = timegm(&normal) - zone.tm_gmtoff;
	} else {
		seconds = mktime(&normal);
	}
	/* Both calls turn 30 February into a day of March, and 60 seconds into a minute. */
	if (normal.tm_mday != tm.tm_mday || normal.tm_sec != tm.tm_sec)
		return "there is no such day or time";
	if (normal.tm_hour != tm.tm_hour || normal.tm_min != tm.tm_min)
		return "the clocks skipped that hour here; add a zone such as Z";
	if (__builtin_mul_overflow(seconds, NSEC_PER_SEC, time))
		return "the year is out of range";
	*time = time_add(*time, ns);
	return NULL;
}

static s64 step_of(const char *text)
{
	const char *number = text + strspn(text, "+-0123456789");
	const char *point = strpbrk(text, ".,");
	size_t decimals = point ? strspn(point + 1, "0123456789") : 0;
	const char *unit = point ? point + 1 + decimals : number;
	s64 step = unit_of(unit + strspn(unit, " ")) ?: NSEC_PER_SEC;

	while (decimals-- && step >= 10)
		step /= 10;
	return step;
}

const char *bound_parse(const char *text, struct bound *bound)
{
	const char *problem = time_parse(text, &bound->time);

	if (problem)
		return problem;
	if (*text == '-' && isalpha((u8)text[strlen(text) - 1]))
		return "a time cannot count back from the end; write one before zero as it is printed";
	bound->set = true;
	bound->relative = *text == '+';
	bound->step = step_of(text);
	return NULL;
}

const char *bound_misfit(const struct bound *bound, bool dates)
{
	if (!bound->set || bound->relative || bound->time <= 0 || time_is_date(bound->time) == dates)
		return NULL;
	if (!dates)
		return "that is a date, and the times here count from boot; write +TIME to count from the first event";
	/* Copied from a line: Linux stamps some packets of a capture with the time since boot. */
	if (bound->step == 1)
		return NULL;
	return "the times here are dates, and that is before them all; write +TIME to count from the first event";
}
