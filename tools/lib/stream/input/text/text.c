// SPDX-License-Identifier: GPL-2.0
/*
 * Text that holds events, as it comes out of a bug report. Each line belongs to an
 * event, says that events were lost, or is something else, which is counted.
 */
#include <stdio.h>
#include <strings.h>

#include "tools/lib/stream/input/reader.h"
#include "tools/lib/stream/input/text/entry.h"
#include "tools/lib/util/times.h"

/* A file with so many NULs before any event is not text, and is not read to its end to find that out. */
#define BINARY_LINES	16

struct text {
	struct reader reader;
	struct lines lines;
	struct entries entries;
	struct item loss;
	bool item_due, loss_due;
	bool gap;		/* a loss, if an event follows */
	bool any_event, any_header, surveyed;
	s64 time;		/* of the item, before the stream adds its offset */
	bool any_given;
	s64 given_time;		/* of the item before it */
	u64 others, broken, first_broken;
	char note[160];
};

static struct source *source_of(const struct text *text)
{
	return text->lines.input->source;
}

static void note_loss(struct text *text, u64 count, int cpu)
{
	struct item *loss = &text->loss;

	if (!text->loss_due) {
		item_init(loss, source_of(text));
		loss->kind = ITEM_LOSS;
		loss->loss.kind = LOSS_EVENTS;
		loss->cpu = cpu;
	}
	loss->loss.count += count;
	text->loss_due = true;
}

static void note_broken(struct text *text, u64 line)
{
	text->first_broken = text->broken++ ? text->first_broken : line;
	text->gap = text->any_event;
}

/* What people put where they have left lines out. */
static bool is_ellipsis(const char *line)
{
	line += strspn(line, "[(<- ");
	if (strncmp(line, "...", 3) != 0 && strncmp(line, "\u2026", 3) != 0 && strncasecmp(line, "snip", 4) != 0)
		return false;
	line += strspn(line, ".\u2026 ");
	line += strncasecmp(line, "snip", 4) ? 0 : 4;
	return !line[strspn(line, "])>-. ")];
}

static void take_other(struct text *text, const char *line)
{
	bool header;
	u64 count;
	int cpu;

	line = past_quoting(line);
	header = !strncmp(line, "# tracer:", 9) || !strncmp(line, "cpus=", 5);
	text->any_header |= header;
	if (head_read_loss(line, &count, &cpu))
		note_loss(text, count, cpu);
	else if (!header && !(*line == '#' && text->any_header))
		text->others++;
	text->gap |= text->any_event && is_ellipsis(line);
}

/* A mail program has broken such a line before the event's name. */
static bool ends_in_time(const struct lines *lines)
{
	const char *point = lines->text[lines->len - 1] == ':' ? strrchr(lines->text, '.') : NULL;
	size_t decimals = point ? strspn(point + 1, "0123456789") : 0;

	return decimals >= 6 && point + decimals + 2 == lines->text + lines->len;
}

/* Reads on to the next item. False at the end. */
static bool advance(struct text *text)
{
	struct lines *lines = &text->lines;
	struct head head;

	while ((text->any_event || lines->binary < BINARY_LINES) && lines_look(lines, true)) {
		u64 line = lines->number;

		lines_take(lines);
		if (ends_in_time(lines))
			lines_join(lines);
		if (!head_read(lines->text, &head)) {
			take_other(text, lines->text);
			continue;
		}
		switch (entries_take(&text->entries, &head)) {
		case ENTRY_PROSE:
			text->others++;
			break;
		case ENTRY_BROKEN:
			note_broken(text, line);
			text->others += text->entries.pieces - 1;
			break;
		case ENTRY_ITEM:
			if (text->gap)
				note_loss(text, 0, -1);
			text->gap = false;
			text->any_event = true;
			text->time = head.time;
			return true;
		}
	}
	return false;
}

static void write_note(struct text *text)
{
	char *p = text->note;

	if (text->others)
		p += sprintf(p, "skipped %llu line%s of other text", text->others, text->others == 1 ? "" : "s");
	if (text->broken)
		sprintf(p, "%s %llu event%s cut short or damaged, %sat line %llu", text->others ? ", and" : "skipped",
			text->broken, text->broken == 1 ? " that is" : "s that are",
			text->broken == 1 ? "" : "the first ", text->first_broken);
	source_of(text)->note = *text->note ? text->note : NULL;
}

/* A notice of loss has no time, so it waits for the event after it and takes that one's. */
static struct item *text_next(struct reader *reader)
{
	struct text *text = (struct text *)reader;

	if (!text->item_due)
		text->item_due = advance(text);
	if (unlikely(text->loss_due)) {
		text->loss_due = false;
		text->loss.time = text->time;
		text->loss.loss.span = text->any_given && text->item_due && text->given_time <= text->time ?
				       time_sub(text->time, text->given_time) : -1;
		return &text->loss;
	}
	if (!text->item_due) {
		write_note(text);
		return NULL;
	}
	text->item_due = false;
	text->any_given = true;
	text->given_time = text->time;
	return &text->entries.item;
}

/* Text does not list its events' names, so a file is read once more for them. A pipe cannot be. */
static void survey(struct text *text)
{
	struct source source = { .path = source_of(text)->path };
	struct input input;
	struct lines lines = { .input = &input };
	struct head head;

	text->surveyed = true;
	if (text->lines.input->file.live || !strcmp(source.path, "-"))
		return;
	for (bool open = input_open(&input, &source, 1); open && lines_look(&lines, true); lines_take(&lines))
		if (head_read(lines.text, &head))
			event_named(&text->entries.events, head.system, head.name);
	free(lines.text);
	input_close(&input);
	free(source.error);
}

static const struct foreign_type *text_foreign_type(struct reader *reader, unsigned int index)
{
	struct text *text = (struct text *)reader;
	const struct table *names = &text->entries.events.names;

	if (!text->surveyed)
		survey(text);
	return index < names->count ? &((struct named *)table_at(names, index))->foreign : NULL;
}

static void text_close(struct reader *reader)
{
	struct text *text = (struct text *)reader;

	entries_free(&text->entries);
	free(text->lines.text);
	free(text);
}

static bool text_probe(const u8 *head)
{
	size_t len = strnlen((const char *)head, READER_PROBE_BYTES);

	return len && ft_all_zero(head + len, READER_PROBE_BYTES - len);
}

static struct reader *text_open(struct input *input)
{
	struct text *text = xcalloc(1, sizeof(*text));

	text->reader = (struct reader){ text_next, text_close, text_foreign_type };
	text->lines.input = input;
	entries_init(&text->entries, &text->lines);
	text->item_due = advance(text);
	input->source->capture = text->item_due && text->entries.item.frame;
	if (text->item_due || (text->any_header && !text->broken))
		return &text->reader;
	if (text->broken)
		source_fail(input->source, "none of its events is whole; the first is at line %llu",
			    text->first_broken);
	source_fail(input->source, READER_UNKNOWN);
	text_close(&text->reader);
	return NULL;
}

const struct reader_kind text_reader = { text_probe, text_open, ~0U };
