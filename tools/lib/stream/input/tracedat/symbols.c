// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/input/tracedat/ring.h"
#include "tools/lib/stream/input/tracedat/symbols.h"
#include "tools/lib/util/util.h"

/* A trace with more bytes of records than this is not small. */
#define SMALL_TRACE	(4 << 20)

/* The number of @count entries that begin with an address below @address. They are in order. */
static size_t count_below(const void *entries, size_t count, size_t size, u64 address)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const u64 *)(entries + middle * size) < address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

static int by_address(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

/* Printing a symbol takes a pointer, which the format stores as a whole word. */
static void note_words(struct table *words, struct tracedat *file, const struct ring *ring)
{
	struct format *format = format_of(file, load16(ring->record, file->big));

	if (format && !format->parsed)
		format_parse(format);
	if (!format || format->binding)
		return;
	for (u32 at = 0; at + file->long_size <= ring->size; at += sizeof(u32)) {
		u64 word = ft_load(ring->record + at, file->long_size, file->big ? FT_BIG : FT_LITTLE);

		table_get(words, &word, NULL);
	}
}

/* Sets the words of the file's foreign records. False if the trace is not small. */
static bool gather_words(struct symbols *symbols, struct tracedat *file)
{
	struct table words = TABLE_OF(struct { u64 key; });
	struct rings rings = { .file = file };
	size_t bytes = 0;

	for (size_t i = 0; i < file->extent_count && bytes <= SMALL_TRACE; i++) {
		struct ring ring = { .left = file->extents[i] };

		for (; bytes <= SMALL_TRACE && ring_next(&rings, &ring) && ring.record; bytes += ring.size)
			note_words(&words, file, &ring);
		free(ring.pages);
	}
	symbols->word_count = words.count;
	symbols->words = xcalloc(words.count + 1, sizeof(u64));
	for (u32 i = 0; i < words.count; i++)
		symbols->words[i] = *(u64 *)table_at(&words, i);
	qsort(symbols->words, words.count, sizeof(u64), by_address);
	table_free(&words);
	free(rings.packed);
	return bytes <= SMALL_TRACE;
}

/* Takes a line such as "ffffffffc0401000 t rxe_rcv\t[rdma_rxe]". False if it is not to be used. */
static bool read_line(char *line, struct symbol *symbol)
{
	/* strtoull() would be most of the time that the whole list takes. */
	for (symbol->address = 0; *line > ' '; line++)
		symbol->address = symbol->address << 4 | (((*line & 0xf) + 9 * (*line >> 6)) & 0xf);
	symbol->name = line + 3;
	/* Absolute symbols are offsets of per-CPU variables, and "$x" only marks code on Arm. */
	return line[0] == ' ' && line[1] && line[2] == ' ' && line[1] != 'A' && line[1] != 'a' &&
	       line[3] != '$';
}

static void keep(struct symbols *symbols, const struct symbol *symbol)
{
	symbols->kept = xgrow(symbols->kept, symbols->count, sizeof(*symbol));
	symbols->kept[symbols->count++] = (struct symbol){
		symbol->address, xstrndup(symbol->name, strcspn(symbol->name, "\t ")),
	};
}

/* Of several names for one address, the last in the list is kept. */
static void read_list(struct symbols *symbols, struct tracedat *file)
{
	char *text = section_text(file, SECTION_KALLSYMS);
	/* For each word, the last symbol before it that comes after the word before. */
	struct symbol *nearest = xcalloc(symbols->word_count + 1, sizeof(*nearest));
	const u64 *words = symbols->words;
	struct symbol symbol;
	size_t at = 0;

	symbols->count = 0;
	for (char *line = text, *next; line; line = next) {
		next = strchr(line, '\n');
		if (next)
			*next++ = '\0';
		if (!read_line(line, &symbol))
			continue;
		if (symbol.address > symbols->highest)
			symbols->highest = symbol.address;
		if (symbols->state == SYMBOLS_ALL) {
			keep(symbols, &symbol);
			continue;
		}
		/* Most of the list is in order, so the place seldom changes. */
		if (words[at] < symbol.address || (at && words[at - 1] >= symbol.address))
			at = count_below(words, symbols->word_count, sizeof(u64), symbol.address);
		if (symbol.address >= nearest[at].address)
			nearest[at] = symbol;
	}
	for (size_t i = 0; i < symbols->word_count; i++)
		if (nearest[i].name)
			keep(symbols, &nearest[i]);
	if (symbols->count)
		qsort(symbols->kept, symbols->count, sizeof(symbol), by_address);
	free(nearest);
	free(text);
}

const struct symbol *symbols_find(struct symbols *symbols, struct tracedat *file, u64 address)
{
	size_t after;

	if (symbols->state == SYMBOLS_UNREAD) {
		symbols->state = gather_words(symbols, file) ? SYMBOLS_SOME : SYMBOLS_ALL;
		read_list(symbols, file);
	}
	/* A print format may work an address out. */
	if (symbols->state == SYMBOLS_SOME &&
	    !bsearch(&address, symbols->words, symbols->word_count, sizeof(u64), by_address)) {
		symbols->state = SYMBOLS_ALL;
		read_list(symbols, file);
	}
	/* Nothing says where the last symbol ends. */
	if (address > symbols->highest)
		return NULL;
	after = count_below(symbols->kept, symbols->count, sizeof(*symbols->kept), address + 1);
	return after ? &symbols->kept[after - 1] : NULL;
}
