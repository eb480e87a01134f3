// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <strings.h>

#include "tools/lib/stream/input/text/event.h"
#include "tools/lib/stream/input/text/packet.h"
#include "tools/lib/stream/input/text/stored.h"
#include "tools/lib/stream/item/catalog.h"

#define HFI1_SYSTEM	"hfi1_ibhdrs"
#define UNPARSED	"[FAILED TO PARSE]"

void event_reader_init(struct event_reader *reader)
{
	*reader = (struct event_reader){ .names = TABLE_OF(struct named) };
}

void event_reader_free(struct event_reader *reader)
{
	table_free(&reader->names);
}

static const char *foreign_text(const struct item *item, size_t *len)
{
	*len = item->foreign.size;
	return item->foreign.data;
}

struct named *event_named(struct event_reader *reader, struct word system, struct word name)
{
	char key[EVENT_NAME_BYTES] = {};
	const struct ft_type *type;
	struct named *named;
	size_t count = 0;

	if (name.len >= sizeof(key))
		return NULL;
	memcpy(key, name.at, name.len);
	named = table_find_sized(&reader->names, key, sizeof(key));
	if (named || reader->names.count == EVENT_NAMES_MAX)
		return named;
	named = table_get(&reader->names, key, NULL);
	for (unsigned int i = 0; count < NAMESAKES_MAX - 1 && (type = known_type(i)); i++) {
		if (!strcmp(type->name, key))
			named->types[count++] = type;
		/* The kernel prints the events of ib_mad and ib_umad in its own words. */
		named->ours |= !strcasecmp(type->name, key) && strncmp(type->system, "ib_", 3) != 0;
	}
	if (system.len && system.len < sizeof(named->system))
		memcpy(named->system, system.at, system.len);
	named->foreign = (struct foreign_type){ .system = named->system, .name = named->key, .text = foreign_text };
	return named;
}

bool named_goes_on(const struct named *named, const char *text)
{
	struct word key = leading_key(text);

	for (const struct ft_type *const *type = named->types; *type; type++) {
		if (key.len && type_field(*type, key))
			return true;
		for (const struct ft_group *const *group = (*type)->groups; !key.len && *group; group++)
			if ((*group)->label && !strncmp(text, (*group)->label, strlen((*group)->label)))
				return true;
	}
	return false;
}

static bool is_hfi1(const struct ft_type *type)
{
	return type->kind <= FT_KIND_ROCE && !strcmp(type->system, HFI1_SYSTEM);
}

/* hfi1's type for a 9B packet, which the one for 16B follows; or NULL. */
static const struct ft_type *hfi1_type(const struct named *named)
{
	for (const struct ft_type *const *type = named->types; *type; type++)
		if (is_hfi1(*type))
			return *type;
	return NULL;
}

/* hfi1 has an input_ibhdr too, and names its device by its PCI address. */
static bool is_from_hfi1(const struct named *named, const struct head *head, const struct body *body)
{
	char dev[FIELDTRACE_NAME_SIZE + 1] = {};

	if (head->system.len)
		return word_is(head->system, HFI1_SYSTEM);
	if (is_hfi1(named->types[0]) || same_word(body->link, WORD("16B")))
		return true;
	/* Our own report shows its packets as 9B, so there "IB" is InfiniBand. */
	if (head->ours && same_word(body->link, WORD("IB")))
		return false;
	return body->dev.len > 4 && body->dev.at[body->dev.len - 2] == '.' &&
	       read_text(body->dev, dev, sizeof(dev) - 1) > 0 && !fnmatch("????*:??:??.?", dev, 0);
}

/* Only the kernel can run hfi1's print format; from any other program, its line is our plugin's. */
static bool read_hfi1(struct event_reader *reader, const struct ft_type *type, const struct head *head,
		      const char *text, struct ft_record *record)
{
	struct body *body = &reader->body;
	bool own_words = !head->ours && !head->system.len && !head->padded;

	/* hfi1's own tag does not always tell, and a line of ours may have nothing else. */
	type += body_find(body, WORD("l4")) ||
		(same_word(body->link, WORD("16B")) && !body_find(body, WORD("lnh")));
	if (!own_words && packet_line_read(&reader->draft, record, type, body))
		return true;
	if (head->ours || !body_split(body, text, DIALECT_SPACE))
		return false;
	return (!body_find(body, WORD("defect")) && packet_line_read_hfi1(&reader->draft, record, type, body)) ||
	       (own_words && packet_line_read(&reader->draft, record, type, body));
}

static bool read_type(struct event_reader *reader, const struct ft_type *type, struct ft_record *record)
{
	bool packet = type->kind <= FT_KIND_ROCE;

	reader->draft.strangers = 0;
	if (stored_read(record, type, &reader->body, false) ||
	    (packet ? packet_line_read : draft_read)(&reader->draft, record, type, &reader->body))
		return true;
	reader->draft.strangers = 0;
	return stored_read(record, type, &reader->body, true);
}

bool event_read(struct event_reader *reader, const struct named *named, const struct head *head,
		const char *text, struct ft_record *record)
{
	const struct ft_type *hfi1 = hfi1_type(named), *best = NULL;
	unsigned int fewest = PAIRS_MAX + 1;

	if (hfi1 && !strncmp(text, UNPARSED, strlen(UNPARSED)))
		return body_split(&reader->body, text, DIALECT_EQUALS) &&
		       stored_read_hfi1(record, hfi1, &reader->body);
	if (!named->types[0] || !body_split(&reader->body, text, DIALECT_COLON))
		return false;
	if (hfi1 && is_from_hfi1(named, head, &reader->body))
		return read_hfi1(reader, hfi1, head, text, record);
	/* One type may be a longer form of another, so the one that knows most of the keys is meant. */
	for (const struct ft_type *const *type = named->types; *type; type++) {
		if (is_hfi1(*type) || !read_type(reader, *type, record))
			continue;
		if (!reader->draft.strangers)
			return true;
		if (reader->draft.strangers < fewest) {
			fewest = reader->draft.strangers;
			best = *type;
		}
	}
	return best && read_type(reader, best, record);
}
