// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "tools/lib/analysis/base/words.h"

struct words words(const char *format, ...)
{
	struct words result;
	va_list args;

	va_start(args, format);
	vsnprintf(result.text, sizeof(result.text), format, args);
	va_end(args);
	return result;
}

/* In the greatest of @units, each a thousand times the one before; with a decimal if below @whole. */
static struct words scaled(double value, const char *const *units, double whole)
{
	size_t unit = 0;

	for (; value >= 999.5 && units[unit + 1]; unit++)
		value /= 1000;
	return words("%.*f %s", unit && value < whole, value, units[unit]);
}

static const char *const time_units[] = { "ns", "us", "ms", "s", NULL };

struct words as_time(s64 ns)
{
	return scaled(ns, time_units, 9.95);
}

struct words as_fine_time(s64 ns)
{
	return scaled(ns, time_units, 99.95);
}

struct words as_volume(double bytes)
{
	static const char *const units[] = { "B", "kB", "MB", "GB", "TB", "PB", NULL };

	return scaled(bytes, units, 9.95);
}

struct words as_count(u64 count, const char *noun)
{
	return words("%llu %s%s", count, noun, count == 1 ? "" : "s");
}

struct words as_times(u64 count)
{
	return count == 1 ? words("once") : words("%llu times", count);
}

struct words as_text(const char *text, size_t size)
{
	char line[FT_LINE_MAX];

	return words("%.*s", (int)(ft_put_text(line, text, size) - line), line);
}

struct words as_device(const struct source *source, const char *dev, size_t size)
{
	if (source->alone)
		return as_text(dev, size);
	return words("%s:%s", source->label, as_text(dev, size).text);
}

struct words as_peer(const struct endpoint *end)
{
	struct words result;

	*endpoint_put(result.text, end) = '\0';
	return result;
}

struct words as_name(const struct ft_names *names, const void *base, u32 value)
{
	const struct ft_name *name = ft_name_of(names, base, value);

	return name ? words("%.*s", name->len, name->text) : words("0x%04x", value);
}
