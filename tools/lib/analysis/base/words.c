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

struct words as_time(s64 ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double value = ns;
	size_t unit = 0;

	for (; value >= 999.5 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1000;
	return words("%.*f %s", unit && value < 9.95, value, units[unit]);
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
