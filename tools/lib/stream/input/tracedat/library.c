// SPDX-License-Identifier: GPL-2.0
/* The worker's calls to libtraceevent. Formats and symbols are parsed when a record needs them. */
#include <event-parse.h>

#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/input/tracedat/symbols.h"
#include "tools/lib/stream/input/tracedat/worker.h"
#include "tools/lib/util/util.h"

struct library {
	struct tracedat *file;
	struct tep_handle *tep;
	struct symbols symbols;
	struct table formats;	/* those that have been tried */
};

struct tried_format {
	u32 key;		/* its ID */
	bool understood;
};

static char *name_address(void *context, unsigned long long *address,
			  char **module __attribute__((unused)))
{
	struct library *library = context;
	const struct symbol *symbol = symbols_find(&library->symbols, library->file, *address);

	if (!symbol)
		return NULL;
	*address = symbol->address;
	return symbol->name;
}

static struct library *library_new(struct tracedat *file)
{
	struct library *library = xcalloc(1, sizeof(*library));
	struct tep_handle *tep = allocated(tep_alloc());
	char *strings = section_text(file, SECTION_PRINTK);

	library->file = file;
	library->tep = tep;
	library->formats = TABLE_OF(struct tried_format);
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(tep, file->big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(tep, FT_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, (int)file->long_size);
	tep_set_page_size(tep, (int)file->page_size);
	tep_set_function_resolver(tep, name_address, library);
	if (strings)
		tep_parse_printk_formats(tep, strings);
	free(strings);
	return library;
}

static bool understands(struct library *library, u32 id)
{
	const struct format *format = format_of(library->file, id);
	struct tep_event *event = NULL;
	bool added;
	struct tried_format *tried = table_get(&library->formats, &id, &added);

	if (added && format &&
	    !tep_parse_format(library->tep, &event, format->text, strlen(format->text),
			      format->type.system))
		tried->understood = event && !(event->flags & TEP_EVENT_FL_FAILED);
	return tried->understood;
}

/* Returns the length of the text, or NOT_PRINTED. */
static u32 print(struct library *library, const u8 *data, u32 size, int cpu, char *text)
{
	/* The library trusts a record's 16-bit offsets and lengths, so there is room for any. */
	static u8 copy[3 * RECORD_MAX];
	static struct trace_seq seq;
	struct tep_record record = { .data = copy, .size = (int)size, .cpu = cpu };
	u32 len;

	if (!understands(library, load16(data, library->file->big)))
		return NOT_PRINTED;
	memset(mempcpy(copy, data, size), 0, 64);
	if (!seq.buffer)
		trace_seq_init(&seq);
	trace_seq_reset(&seq);
	tep_print_event(library->tep, &seq, &record, "%s", TEP_PRINT_INFO);
	if (seq.state != TRACE_SEQ__GOOD)
		return NOT_PRINTED;
	for (len = seq.len < TEXT_MAX ? seq.len : TEXT_MAX; len && seq.buffer[len - 1] == '\n';)
		len--;
	memcpy(text, seq.buffer, len);
	return len;
}

void library_print(struct batch *batch)
{
	struct tracedat *file = batch->file;
	const u8 *record = batch->records;
	char *text = batch->texts;

	if (!file->library)
		file->library = library_new(file);
	while (batch->done < batch->count && text + TEXT_MAX <= batch->texts + sizeof(batch->texts)) {
		u32 size = batch->sizes[batch->done];
		u32 len = print(file->library, record, size, batch->cpu, text);

		batch->text_lens[batch->done++] = len;
		record += size;
		text += len == NOT_PRINTED ? 0 : len;
	}
}
