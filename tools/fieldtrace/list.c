// SPDX-License-Identifier: GPL-2.0
/* The names that options take, for people and for shell completion. */
#include "tools/fieldtrace/commands.h"
#include "tools/lib/stream/filter/events.h"
#include "tools/lib/stream/filter/lookup.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/util/util.h"

enum subject { EVENTS, KEYS, VALUES };

static const char *const subjects[] = { "events", "keys", "values", NULL };

static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };

static const char help[] =
	"usage: fieldtrace list events\n"
	"       fieldtrace list keys [EVENTS]\n"
	"       fieldtrace list values KEY\n"
	"Print the names that --event and --filter know without a file, one a line.\n"
	"\n"
	"Examples:\n"
	"  fieldtrace list keys input_rocehdr\n"
	"  fieldtrace list values op\n";

struct listing {
	struct output out;
	struct table seen;
};

struct word {
	char key[64];
};

static void print_once(struct listing *listing, const char *text)
{
	struct word word = {};
	bool added;

	memcpy(word.key, text, strnlen(text, sizeof(word.key)));
	table_get(&listing->seen, &word, &added);
	if (added && *text)
		output_printf(&listing->out, "%s\n", text);
}

static void list_events(struct listing *listing)
{
	const struct ft_type *type;

	for (unsigned int i = 0; (type = known_type(i)); i++)
		print_once(listing, type->name);
	for (unsigned int i = 0; (type = known_type(i)); i++)
		print_once(listing, type->system);
}

static void list_keys(struct listing *listing, const char *patterns)
{
	char *error;
	struct events *events = events_compile(patterns, NULL, &error);
	const struct ft_type *type;

	if (!events)
		errx(EXIT_USAGE, "%s", error);
	for (enum common_key i = 0; i < COMMON_KEYS; i++)
		print_once(listing, common_keys[i].name);
	for (unsigned int i = 0; (type = known_type(i)); i++)
		if (events_match_name(events, type->system, type->name))
			for (struct field_walk walk = { .type = type }; field_walk_next(&walk);)
				print_once(listing, walk.field->name);
	events_free(events);
}

static void list_values(struct listing *listing, const char *name)
{
	char *error;
	struct key *key = key_open(name, NULL, &error);

	if (!key)
		errx(EXIT_USAGE, "%s", error);
	for (size_t i = 0; i < key->count; i++) {
		const struct ft_names *names = key->sites[i].field->names;

		for (unsigned int n = 0; names && n < names->count; n++)
			print_once(listing, names->rows[n].text);
	}
	key_close(key);
}

int list_main(int argc, char **argv)
{
	struct listing listing = { .seen = TABLE_OF(struct word) };
	enum subject subject;
	int words;

	command_getopt(argc, argv, "", options, help);
	subject = choose("list", argv[optind] ?: "", subjects);
	words = argc - optind - 1;
	if (words > (subject != EVENTS) || words < (subject == VALUES))
		usage_error("list takes 'events', 'keys [EVENTS]' or 'values KEY'");
	output_open(&listing.out, NULL);
	if (subject == EVENTS)
		list_events(&listing);
	else if (subject == KEYS)
		list_keys(&listing, argv[optind + 1] ?: "*");
	else
		list_values(&listing, argv[optind + 1]);
	output_close(&listing.out, true);
	table_free(&listing.seen);
	return EXIT_SUCCESS;
}
