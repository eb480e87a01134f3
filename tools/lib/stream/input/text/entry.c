// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/record/marker.h"
#include "tools/lib/stream/input/reader.h"
#include "tools/lib/stream/input/text/entry.h"
#include "tools/lib/stream/input/text/stored.h"
#include "tools/lib/util/times.h"

/* Our longest line, broken at 40 columns. */
#define PIECES_MAX	(FT_LINE_MAX / 40)
/* The names of tasks and instances. Past this many, an event goes without. */
#define WORDS_MAX	(1 << 18)

struct kept_word {
	char key[128];
};

void entries_init(struct entries *entries, struct lines *lines)
{
	entries->lines = lines;
	entries->words = TABLE_OF(struct kept_word);
	event_reader_init(&entries->events);
	item_init(&entries->item, lines->input->source);
}

void entries_free(struct entries *entries)
{
	for (size_t i = 0; i < CPUS_PAIRED; i++)
		mad_pairs_free(&entries->mads[i]);
	event_reader_free(&entries->events);
	table_free(&entries->words);
	free(entries->spaced.text);
	free(entries->glued.text);
	free(entries->system.text);
}

static void append_bytes(struct buffer *buffer, const char *separator, const char *more, size_t len)
{
	size_t needed = buffer->len + strlen(separator) + len + 1;
	char *end;

	if (needed > buffer->room) {
		buffer->room = 2 * needed;
		buffer->text = xreallocarray(buffer->text, buffer->room, 1);
	}
	end = mempcpy(stpcpy(buffer->text + buffer->len, separator), more, len);
	*end = '\0';
	buffer->len = end - buffer->text;
}

static void append(struct buffer *buffer, const char *separator, const char *more)
{
	append_bytes(buffer, separator, more, strlen(more));
}

/* A copy that lasts, or NULL. */
static const char *keep_word(struct entries *entries, struct word word, const char *last)
{
	struct kept_word wanted = {};

	if (!word.len || same_word(word, WORD("<...>")))
		return NULL;
	if (last && word_is(word, last))
		return last;
	if (read_text(word, wanted.key, sizeof(wanted.key) - 1) < 0)
		memcpy(wanted.key, word.at + word.len - (sizeof(wanted.key) - 1), sizeof(wanted.key) - 1);
	return entries->words.count < WORDS_MAX ? table_get(&entries->words, wanted.key, NULL) :
					       table_find(&entries->words, wanted.key);
}

/*
 * Whether the text was cut inside its first time, which then lacks its leading
 * digits: the next line's has more of them, and without those is no earlier.
 */
static bool first_time_is_cut(struct entries *entries, const struct head *head, size_t digits)
{
	struct head next;
	s64 unit = NSEC_PER_SEC;

	if (!lines_look(entries->lines, false) || !head_read(entries->lines->text, &next) || digits > 9)
		return false;
	while (digits--)
		unit *= 10;
	return next.time >= unit && next.time % unit >= head->time &&
	       next.time % unit - head->time < unit / 10;
}

static void set_head(struct entries *entries, const struct head *head)
{
	struct item *item = &entries->item;

	item->time = head->time;
	item->cpu = head->cpu;
	item->pid = head->pid;
	item->frame = head->frame;
	item->comm = keep_word(entries, head->comm, item->comm);
	item->instance = keep_word(entries, head->instance, item->instance);
}

static void set_event(struct entries *entries, bool marker)
{
	struct item *item = &entries->item;
	char comm[FT_COMM_SIZE];
	u32 task = marker ? ft_marker_task(&entries->record.event, comm) : 0;

	item->kind = ITEM_EVENT;
	item->event = entries->record.event;
	item->captured = NULL;
	item->mad = mad_pair(&entries->mads[(unsigned int)item->cpu % CPUS_PAIRED], &entries->record);
	/* A capture's packets are called input unless they are known to be output. */
	item->directed = !item->frame || item->event.type->out;
	if ((int)task > 0) {
		item->pid = (int)task;
		item->comm = keep_word(entries, (struct word){ comm, strnlen(comm, sizeof(comm)) }, NULL);
	}
}

/* Its further lines are those that "report" marks as such, and those of a stack. */
static void set_foreign(struct entries *entries, struct named *named)
{
	struct lines *lines = entries->lines;
	struct item *item = &entries->item;

	while (entries->spaced.len < LINE_BYTES_MAX && lines_look(lines, false)) {
		const char *more = strstr(lines->text, ITEM_MORE), *frame = past_quoting(lines->text);

		if (more && more < frame)
			append(&entries->spaced, "\n", more + strlen(ITEM_MORE));
		else if (!strncmp(frame, "=> ", 3))
			append(&entries->spaced, "\n", frame);
		else
			break;
		lines_take(lines);
	}
	item->kind = ITEM_FOREIGN;
	item->directed = true;
	item->foreign.type = &named->foreign;
	item->foreign.data = entries->spaced.text;
	item->foreign.size = entries->spaced.len;
}

/* Adds the next line to the event's text, if that goes on there. */
static bool join_next(struct entries *entries, const struct named *named, bool whole)
{
	struct lines *lines = entries->lines;
	struct head head;
	const char *more;
	u64 count;
	int cpu;

	/* A live input is not waited for while the event that it gave may be whole. */
	if (entries->pieces == PIECES_MAX || entries->spaced.len > 2UL * FT_LINE_MAX ||
	    !lines_look(lines, !whole))
		return false;
	more = past_quoting(lines->text);
	if ((whole && !named_goes_on(named, more)) || head_read(lines->text, &head) ||
	    head_read_loss(more, &count, &cpu))
		return false;
	if (entries->pieces++ == 1) {
		entries->glued.len = 0;
		append(&entries->glued, "", entries->spaced.text);
	}
	append(&entries->spaced, " ", more);
	append(&entries->glued, "", more);
	lines_take(lines);
	return true;
}

/* Reads one of our events, from as many lines as it takes. */
static bool read_ours(struct entries *entries, const struct named *named, const struct head *head)
{
	bool whole = event_read(&entries->events, named, head, entries->spaced.text, &entries->record);

	while (named->ours && join_next(entries, named, whole))
		whole = event_read(&entries->events, named, head, entries->spaced.text, &entries->record) ||
			event_read(&entries->events, named, head, entries->glued.text, &entries->record);
	return whole;
}

/*
 * A last line with no newline may be whole, or cut where what is left still reads.
 * It is taken to be cut if it has less than every line of its name before it.
 */
static bool ends_too_soon(struct entries *entries, struct named *named)
{
	bool unended = entries->lines->unended && !entries->lines->pending;
	const struct body *body = &entries->events.body;
	const struct pair *last = &body->pairs[body->count - !!body->count];
	size_t extent = body->count * FT_LINE_MAX + (body->count ? last->value.len : 0);

	if (unended && entries->lines->input->source->interrupted)
		return true;
	/* A packet's opcode says how much it has. */
	if (entries->record.event.type->kind <= FT_KIND_ROCE)
		return false;
	if (unended && extent < named->least_extent)
		return true;
	if (!named->least_extent || extent < named->least_extent)
		named->least_extent = extent;
	return false;
}

static bool take_own_loss(struct entries *entries, const struct head *head)
{
	enum loss_kind kind = 0;
	u64 count = 0;

	while (kind < LOSS_KINDS && !word_is(head->name, loss_names[kind]))
		kind++;
	if (kind == LOSS_KINDS)
		return false;
	if (!strncmp(head->body, "count:", 6))
		count = strtoull(head->body + 6, NULL, 10);
	entries->item.kind = ITEM_LOSS;
	entries->item.loss.kind = kind == LOSS_PACKETS ? kind : LOSS_EVENTS;
	entries->item.loss.count = count;
	entries->item.loss.span = -1;
	return true;
}

/* The plugin prints a marker as "raw_data: name: text". Returns what its name is. */
static struct named *name_marker(struct entries *entries, struct named *named, struct head *head)
{
	struct word name = leading_key(head->body);
	struct named *inner = name.len ? event_named(&entries->events, WORD(""), name) : NULL;

	if (!inner || !inner->types[0])
		return named;
	head->body = past_spaces(head->body + name.len + 1);
	return inner;
}

/* The line does not outlive a look at the next, so this copies what is still needed of it. */
static void keep_line(struct entries *entries, struct head *head)
{
	struct buffer *spaced = &entries->spaced;

	entries->system.len = 0;
	append_bytes(&entries->system, "", head->system.at ?: "", head->system.len);
	head->system.at = entries->system.text;
	spaced->len = 0;
	append(spaced, "", head->body);
	/* Markdown's quotes for code. */
	if (*past_spaces(entries->lines->text) == '`')
		while (spaced->len && spaced->text[spaced->len - 1] == '`')
			spaced->text[--spaced->len] = '\0';
}

static enum entry take_event(struct entries *entries, struct head *head)
{
	struct named *named = event_named(&entries->events, head->system, head->name);
	bool marker = word_is(head->name, FT_MARKER_EVENT);

	if (named && marker)
		named = name_marker(entries, named, head);
	/* With no task and no CPU, only a name of ours tells an event from prose. */
	if (!named || (!named->types[0] && !head->ours && head->cpu < 0 && head->pid < 0))
		return ENTRY_PROSE;
	keep_line(entries, head);
	if ((marker && stored_read_marker(&entries->record, entries->spaced.text)) ||
	    (named->types[0] && read_ours(entries, named, head) && !ends_too_soon(entries, named)))
		set_event(entries, marker);
	else if (!named->ours)
		set_foreign(entries, named);
	else
		return ENTRY_BROKEN;
	return ENTRY_ITEM;
}

enum entry entries_take(struct entries *entries, struct head *head)
{
	const struct lines *lines = entries->lines;
	bool time_first = lines->number == 1 && head->time_text.at == lines->text;
	size_t digits = time_first ? strcspn(lines->text, ".") : 0;
	enum entry entry;

	entries->pieces = 1;
	set_head(entries, head);
	entry = head->ours && take_own_loss(entries, head) ? ENTRY_ITEM : take_event(entries, head);
	return entry == ENTRY_ITEM && digits && first_time_is_cut(entries, head, digits) ? ENTRY_BROKEN : entry;
}
