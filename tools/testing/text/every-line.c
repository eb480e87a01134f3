// SPDX-License-Identifier: GPL-2.0
/*
 * usage: every-line COUNT
 *
 * Prints COUNT lines of each type of event, as "fieldtrace report" would, from
 * random records. A type that is added later is covered with no change here.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tools/lib/stream/item/catalog.h"

/* Zeros and small numbers choose among a line's forms, so each record has its own share of them. */
static void fill(u8 *bytes, size_t len)
{
	int zeros = rand() % 8;

	while (len--)
		*bytes++ = rand() % 8 < zeros ? 0 : rand() % 2 ? rand() % 8 : rand();
}

/* A decoder gives a packet a link of its kind, and a tail that is as long as its headers. */
static void shape_packet(struct ft_record *record)
{
	static const u8 links[][2] = {
		[FT_KIND_IB] = { FIELDTRACE_LINK_IB, FIELDTRACE_LINK_9B },
		[FT_KIND_16B] = { FIELDTRACE_LINK_16B, FIELDTRACE_LINK_16B },
		[FT_KIND_ROCE] = { FIELDTRACE_LINK_ROCE_V1, FIELDTRACE_LINK_ROCE_V2 },
	};
	const struct ft_type *type = record->event.type;
	bool hfi1 = strcmp(type->system, "hfi_trace") != 0;
	struct ft_packet_rec *rec = &record->packet;

	rec->link = links[type->kind][hfi1 || rand() % 2];
	rec->op = rand() % 2 ? rand() % 0x20 : rand();
	rec->defect = rand() % 4 ? FT_PACKET_WHOLE : rand() % (FT_MALFORMED + 1);
	if (hfi1)
		strcpy(rec->dev, "0000:05:00.0");
	if (type->kind == FT_KIND_16B)
		record->bypass.l4 = FT_L4_MGMT + (rec->defect ? 1 + rand() % 3 : rand() % 4);
	if (type->kind == FT_KIND_ROCE)
		record->roce.ipver = rand() % 2 ? 4 : 6;
	record->event.tail_len = sizeof(record->tail);
	if (rec->defect == FT_TRUNCATED_EXT)
		record->event.tail_len = 4 * (rand() % (FT_PACKET_TAIL_MAX / 4));
	else if (rec->defect == FT_TRUNCATED_BTH)
		record->event.tail_len = FT_ADDRESS_BYTES;
	else if (rec->defect)
		record->event.tail_len = 0;
}

/* An empty name has nothing after its NUL. */
static void shape_names(struct ft_record *record)
{
	struct ft_line line;

	ft_describe(&record->event, &line);
	for (const struct ft_part *part = line.parts; part < line.parts + line.count; part++) {
		for (unsigned int i = 0; i < part->group->count; i++) {
			const struct ft_field *field = &part->group->fields[i];
			u8 *bytes = (u8 *)ft_field_bytes(field, part->base);

			if (field->show == FT_TEXT && !*bytes)
				memset(bytes, 0, field->size);
		}
	}
}

int main(int argc, char **argv)
{
	static const struct source source = { .label = "file", .alone = true };
	static char line[ITEM_LINE_MAX];
	struct item item = { .source = &source, .comm = "my task", .pid = 7 };
	const struct ft_type *type;
	struct ft_record record;

	for (unsigned int i = 0; argc > 1 && (type = known_type(i)); i++) {
		for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
			fill((u8 *)&record, sizeof(record));
			ft_record_set(&record, type, 1 + rand() % (FT_DEV_MAX - 1));
			if (type->kind <= FT_KIND_ROCE)
				shape_packet(&record);
			shape_names(&record);
			item.event = record.event;
			item.time += 1000;
			printf("%.*s\n", (int)(item_put_line(line, &item) - line), line);
		}
	}
	return argc < 2;
}
