// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "tools/fieldtrace/watch/lines.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

struct words as_clock(s64 time, const char *format)
{
	time_t seconds = time / NSEC_PER_SEC;
	struct words date = {};
	struct tm parts;

	if (!time_is_date(time) || !localtime_r(&seconds, &parts))
		return words("%.3f", (double)time / NSEC_PER_SEC);
	strftime(date.text, sizeof(date.text), format, &parts);
	return date;
}

void story_write_text(struct output *out, const struct story *story)
{
	output_printf(out, "%s %s: %s", as_clock(story->time, "%FT%T%z").text,
		      severity_name(story->severity), story->text);
	if (story->saved) {
		char *path = printable(story->saved, strlen(story->saved));

		output_printf(out, " [saved: %s]", path);
		free(path);
	}
	output_printf(out, "\n");
}

static void put_member(struct output *out, const char *key, const char *text)
{
	output_printf(out, ",\"%s\":", key);
	out->at = json_put_string(output_room(out), text, strnlen(text, OUTPUT_ROOM_MAX / 8));
}

void story_write_json(struct output *out, const struct story *story)
{
	output_printf(out, "{\"time\":");
	out->at = time_put(output_room(out), story->time);
	put_member(out, "severity", severity_name(story->severity));
	put_member(out, "kind", story->kind);
	put_member(out, "text", story->text);
	if (story->saved)
		put_member(out, "saved", story->saved);
	output_printf(out, "}\n");
}
