// SPDX-License-Identifier: GPL-2.0
/*
 * VPP's serialised event log: lists of types, tracks, string bytes and events.
 * Integers are big-endian, but a 64-bit value has its low word first.
 */
#include <ctype.h>
#include <math.h>

#include "tools/lib/stream/input/g2/g2.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define MAGIC		"\0\0\0\7elog v0"
/* The magic, the ring's size, and two pairs of clock readings. */
#define HEADER_SIZE	(sizeof(MAGIC) - 1 + 4 + 32)
/* An event names its type and its track in 16 bits. */
#define LIST_MAX	65536
#define SECONDS_MAX	9e9

struct names {
	char **at;
	u32 count;
};

struct elog_type {
	struct g2_type g2;
	char *format;
	char letters[G2_ARGS_MAX];
	struct names enums;
};

struct elog {
	struct reader reader;
	struct input *input;
	const char *place;	/* for the message if the file ends */
	bool failed;		/* from then on, all that is read is zero */
	struct elog_type *types;
	u32 type_count;
	struct names tracks;
	char *strings;
	u32 strings_size;
	u32 events_left;
	char data[G2_ARGS_MAX * (sizeof(union g2_slot) + G2_STRING_MAX + 1)];
	struct item item;
};

static void give_up(struct elog *elog, const char *what)
{
	elog->failed = true;
	source_fail(elog->input->source, "damaged elog file: %s, at byte %llu", what,
		    input_offset(elog->input));
}

static const u8 *take(struct elog *elog, size_t len)
{
	const u8 *bytes = elog->failed ? NULL : input_peek(elog->input, len);

	if (bytes) {
		input_skip(elog->input, len);
		return bytes;
	}
	elog->failed = true;
	source_fail(elog->input->source, "the file ends in its %s", elog->place);
	return NULL;
}

static u64 take_integer(struct elog *elog, unsigned int size)
{
	const u8 *bytes = take(elog, size);

	if (!bytes)
		return 0;
	if (size == 8)
		return (u64)ft_be32(bytes + 4) << 32 | ft_be32(bytes);
	return ft_load(bytes, size, FT_BIG);
}

static double take_real(struct elog *elog, unsigned int size)
{
	union g2_slot wide = { .number = take_integer(elog, size) };
	union { u32 bits; float real; } narrow = { .bits = wide.number };

	return size == 8 ? wide.real : narrow.real;
}

/* The lowest bit that is set says how many bytes, little-endian, hold a string's length. */
static size_t take_length(struct elog *elog)
{
	u32 first = take_integer(elog, 1);

	if (first & 1)
		return first >> 1;
	if (first & 2)
		return 128 + ((first | take_integer(elog, 1) << 8) >> 2);
	give_up(elog, "a string is longer than 16 kB");
	return 0;
}

/* @to has room for G2_STRING_MAX bytes and a NUL. Returns the length. */
static size_t take_string_to(struct elog *elog, char *to)
{
	size_t len = take_length(elog);
	const u8 *bytes = len ? take(elog, len) : NULL;

	len = len < G2_STRING_MAX ? len : G2_STRING_MAX;
	if (bytes)
		memcpy(to, bytes, len);
	to[bytes ? len : 0] = 0;
	return strlen(to);
}

static char *take_string(struct elog *elog)
{
	char text[G2_STRING_MAX + 1];

	return xstrndup(text, take_string_to(elog, text));
}

static u32 take_count(struct elog *elog)
{
	u32 count = take_integer(elog, 4);

	if (count > LIST_MAX)
		give_up(elog, "a list has more than 65536 entries");
	return count;
}

static void take_names(struct elog *elog, struct names *names)
{
	for (u32 count = take_count(elog); names->count < count && !elog->failed; names->count++) {
		names->at = xgrow(names->at, names->count, sizeof(*names->at));
		names->at[names->count] = take_string(elog);
	}
}

static void free_names(struct names *names)
{
	for (u32 i = 0; i < names->count; i++)
		free(names->at[i]);
	free(names->at);
}

static bool set_arg(struct g2_arg *arg, char letter, unsigned int size)
{
	arg->size = size;
	switch (letter) {
	case 's':
		arg->kind = G2_INLINE;
		return true;
	case 'f':
		arg->kind = G2_REAL;
		return size == 4 || size == 8;
	case 'i':
	case 't':
	case 'T':
		arg->kind = letter == 'i' ? G2_INTEGER : G2_STRING;
		return size == 1 || size == 2 || size == 4 || size == 8;
	default:
		return false;
	}
}

/* Each argument is a letter and a size of up to two digits, as in "i4t1s20". */
static unsigned int take_args(struct elog *elog, char *letters, struct g2_arg *args)
{
	char text[G2_STRING_MAX + 1];
	unsigned int count = 0;

	take_string_to(elog, text);
	for (const char *p = text; *p; count++) {
		unsigned int size = 0;
		char letter = *p++;

		for (int i = 0; i < 2 && isdigit((u8)*p); i++)
			size = 10 * size + (*p++ - '0');
		if (count == G2_ARGS_MAX || !set_arg(&args[count], letter, size)) {
			give_up(elog, "a type's list of arguments is not valid");
			break;
		}
		letters[count] = letter;
	}
	return count;
}

static void take_types(struct elog *elog)
{
	for (u32 count = take_count(elog); elog->type_count < count && !elog->failed;) {
		struct g2_arg args[G2_ARGS_MAX];
		struct elog_type *type;
		unsigned int arg_count;

		elog->types = xgrow(elog->types, elog->type_count, sizeof(*type));
		type = &elog->types[elog->type_count];
		*type = (struct elog_type){ .format = take_string(elog) };
		arg_count = take_args(elog, type->letters, args);
		g2_type_init(&type->g2, type->format, elog->type_count++, type->format, args,
			     arg_count);
		take_integer(elog, 4);		/* its own index */
		take_names(elog, &type->enums);
	}
}

/* In pieces, so that a false size takes no more memory than the file has bytes. */
static void take_table(struct elog *elog)
{
	for (u32 left = take_integer(elog, 4), len; left; left -= len) {
		const u8 *bytes;

		len = left < INPUT_PEEK_MAX / 16 ? left : INPUT_PEEK_MAX / 16;
		bytes = take(elog, len);
		if (!bytes)
			return;
		elog->strings = xreallocarray(elog->strings, (size_t)elog->strings_size + len + 1,
					      1);
		memcpy(elog->strings + elog->strings_size, bytes, len);
		elog->strings_size += len;
		elog->strings[elog->strings_size] = 0;
	}
}

/* VPP logs whatever index it is given, so a wrong one is no sign of a damaged file. */
static const char *look_up(struct elog *elog, const struct elog_type *type, char letter, u64 index)
{
	if (letter == 't')
		return index < type->enums.count ? type->enums.at[index] : "(no such name)";
	return index < elog->strings_size ? elog->strings + index : "(no such string)";
}

/* Returns the size of the event's data. */
static size_t take_data(struct elog *elog, const struct elog_type *type)
{
	size_t size = type->g2.type.count * sizeof(union g2_slot);

	for (unsigned int i = 0; i < type->g2.type.count; i++) {
		const struct g2_arg *arg = &type->g2.args[i];
		union g2_slot slot = { .number = size };

		if (arg->kind == G2_INLINE)
			size += take_string_to(elog, elog->data + size) + 1;
		else if (arg->kind == G2_REAL)
			slot.real = take_real(elog, arg->size);
		else
			slot.number = take_integer(elog, arg->size);
		if (arg->kind == G2_STRING)
			slot.string = look_up(elog, type, type->letters[i], slot.number);
		memcpy(elog->data + i * sizeof(slot), &slot, sizeof(slot));
	}
	return size;
}

static struct item *elog_next(struct reader *reader)
{
	struct elog *elog = (struct elog *)reader;
	u32 type, track;
	double seconds;

	if (!elog->events_left) {
		if (input_peek(elog->input, 1))
			give_up(elog, "bytes follow the last event");
		return NULL;
	}
	elog->events_left--;
	type = take_integer(elog, 2);
	track = take_integer(elog, 2);
	seconds = take_real(elog, 8);
	if (type >= elog->type_count || track >= elog->tracks.count)
		give_up(elog, "an event's type or track is not defined");
	if (!(fabs(seconds) < SECONDS_MAX))
		give_up(elog, "an event's time is out of range");
	if (elog->failed)
		return NULL;
	elog->item.time = llround(seconds * NSEC_PER_SEC);
	elog->item.instance = elog->tracks.at[track];
	elog->item.foreign.type = &elog->types[type].g2.type;
	elog->item.foreign.size = take_data(elog, &elog->types[type]);
	return elog->failed ? NULL : &elog->item;
}

static const struct foreign_type *elog_foreign_type(struct reader *reader, unsigned int index)
{
	struct elog *elog = (struct elog *)reader;

	return index < elog->type_count ? &elog->types[index].g2.type : NULL;
}

static void elog_close(struct reader *reader)
{
	struct elog *elog = (struct elog *)reader;

	for (u32 i = 0; i < elog->type_count; i++) {
		g2_type_release(&elog->types[i].g2);
		free_names(&elog->types[i].enums);
		free(elog->types[i].format);
	}
	free(elog->types);
	free_names(&elog->tracks);
	free(elog->strings);
	free(elog);
}

static struct reader *elog_open(struct input *input)
{
	struct elog *elog = xcalloc(1, sizeof(*elog));

	elog->reader = (struct reader){ .next = elog_next, .close = elog_close,
					.foreign_type = elog_foreign_type };
	elog->input = input;
	item_init(&elog->item, input->source);
	elog->item.kind = ITEM_FOREIGN;
	elog->item.foreign.data = elog->data;

	elog->place = "header";
	take(elog, HEADER_SIZE);
	elog->place = "event types";
	take_types(elog);
	elog->place = "tracks";
	take_names(elog, &elog->tracks);
	elog->place = "string table";
	take_table(elog);
	elog->place = "events";
	elog->events_left = take_integer(elog, 4);
	if (!elog->failed)
		return &elog->reader;
	elog_close(&elog->reader);
	return NULL;
}

static bool elog_probe(const u8 *head)
{
	return !memcmp(head, MAGIC, sizeof(MAGIC) - 1);
}

const struct reader_kind elog_reader = { elog_probe, elog_open, KIND_BIT(FT_KIND_OTHER) };
