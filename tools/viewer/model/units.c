// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "tools/lib/util/times.h"
#include "tools/viewer/model/units.h"

s64 unit_for(s64 time)
{
	s64 unit = 1;

	while (unit < NSEC_PER_SEC && time / unit / 1000)
		unit *= 1000;
	return unit;
}

const char *unit_name(s64 unit)
{
	return unit == 1 ? "ns" : unit == 1000 ? "µs" : unit == 1000000 ? "ms" : "s";
}

s64 round_up_125(s64 least)
{
	s64 power = 1;

	least = MIN(least, 1LL << 59);
	while (least / power >= 10)
		power *= 10;
	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

double round_up_real(double least)
{
	double power = pow(10, floor(log10(least)));

	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

char *amount_text(char *text, double amount, const char *unit)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	size_t prefix = 0;

	for (; amount >= 999.5 && prefix + 1 < ARRAY_SIZE(prefixes); prefix++)
		amount /= 1000;
	snprintf(text, UNITS_TEXT_MAX, "%.3g %s%s", amount, prefixes[prefix], unit);
	return text;
}

char *scaled_text(char *text, s64 time, s64 unit)
{
	u64 size = time < 0 ? -(u64)time : (u64)time, rest = size % unit;
	char *p = text + sprintf(text, "%s%llu", time < 0 ? "-" : "", size / unit);

	if (rest)
		*p++ = '.';
	for (u64 digit = unit / 10; rest; digit /= 10) {
		*p++ = (char)('0' + rest / digit);
		rest %= digit;
	}
	*p = 0;
	return text;
}

char *duration_text(char *text, s64 time)
{
	s64 unit = unit_for(time);

	sprintf(text + strlen(scaled_text(text, time, unit)), " %s", unit_name(unit));
	return text;
}

char *seconds_text(char *text, s64 time, s64 step)
{
	char *end = time_put(text, time);

	for (s64 digit = 10; digit <= MIN(step, NSEC_PER_SEC); digit *= 10)
		end--;
	end[end[-1] == '.' ? -1 : 0] = 0;
	return text;
}

char *rough_duration_text(char *text, double time)
{
	s64 unit = unit_for(time < NSEC_PER_SEC ? (s64)time : NSEC_PER_SEC);

	time /= (double)unit;
	snprintf(text, UNITS_TEXT_MAX, time < 100 ? "%.3g %s" : "%.0f %s", time, unit_name(unit));
	return text;
}

char *count_text(char *text, u64 count)
{
	char digits[24], *p = text;
	int len = sprintf(digits, "%llu", count);

	for (int i = 0; i < len; i++) {
		if (i && (len - i) % 3 == 0)
			*p++ = ',';
		*p++ = digits[i];
	}
	*p = 0;
	return text;
}
