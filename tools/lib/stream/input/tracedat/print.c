// SPDX-License-Identifier: GPL-2.0
/* The text of events that are not ours: their print format, through libtraceevent. */
#include <event-parse.h>

#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/input/tracedat/guard.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

/* The library trusts a record's 16-bit offsets and lengths, so it gets a copy with room for any. */
#define RECORD_MAX	0x10000
#define COPY_BYTES	(3 * RECORD_MAX)
#define PARSE_SECONDS	3

struct printer {
	struct tep_handle *tep;
	struct trace_seq seq;
	bool has_symbols;
	struct tep_record record;
	struct format *format;	/* to be parsed, with these two if they are not NULL */
	char *symbols, *strings;
	u8 copy[COPY_BYTES];
	char text[2 * RECORD_MAX];
};

static char *section_text(struct tracedat *file, enum option_id id)
{
	struct cursor cursor;
	char *text;

	if (!file->sections[id])
		return NULL;
	cursor = section_open(file, id, file->sections[id]);
	text = cursor_text(&cursor, 4);
	cursor_close(&cursor);
	return text;
}

static struct printer *printer_new(struct tracedat *file)
{
	struct printer *printer = xcalloc(1, sizeof(*printer));

	printer->tep = allocated(tep_alloc());
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(printer->tep, file->big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(printer->tep, FT_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(printer->tep, (int)file->long_size);
	tep_set_page_size(printer->tep, (int)file->page_size);
	trace_seq_init(&printer->seq);
	printer->strings = section_text(file, SECTION_PRINTK);
	return printer;
}

static void free_library(void *context)
{
	struct printer *printer = context;

	trace_seq_destroy(&printer->seq);
	tep_free(printer->tep);
}

void printer_free(struct printer *printer)
{
	if (printer)
		guarded(free_library, printer, 0);
	free(printer);
}

static void parse(void *context)
{
	struct printer *printer = context;
	struct format *format = printer->format;
	struct tep_event *event = NULL;

	if (printer->strings)
		tep_parse_printk_formats(printer->tep, printer->strings);
	if (printer->symbols)
		tep_parse_kallsyms(printer->tep, printer->symbols);
	if (!tep_parse_format(printer->tep, &event, format->text, strlen(format->text),
			      format->type.system) && event && !(event->flags & TEP_EVENT_FL_FAILED))
		format->print = PRINT_FORMAT;
}

/* Loading the kernel's symbols takes longer than most traces do. */
static bool needs_symbols(const struct format *format)
{
	for (const char *at = format->text; (at = strstr(at, "%p")); at += 2)
		if (at[2] && strchr("sSfFB", at[2]))
			return true;
	return false;
}

static void prepare(struct printer *printer, struct format *format)
{
	format->print = PRINT_FIELDS;
	if (!printer->has_symbols && needs_symbols(format)) {
		printer->has_symbols = true;
		printer->symbols = section_text(format->file, SECTION_KALLSYMS);
	}
	printer->format = format;
	guarded(parse, printer, PARSE_SECONDS);
	free(printer->symbols);
	free(printer->strings);
	printer->symbols = NULL;
	printer->strings = NULL;
}

static void print(void *context)
{
	struct printer *printer = context;

	trace_seq_reset(&printer->seq);
	tep_print_event(printer->tep, &printer->seq, &printer->record, "%s", TEP_PRINT_INFO);
}

static bool print_by_format(struct printer *printer, const struct item *item)
{
	size_t size = item->foreign.size;

	if (size > RECORD_MAX)
		return false;
	memset(mempcpy(printer->copy, item->foreign.data, size), 0, 64);
	printer->record = (struct tep_record){
		.data = printer->copy, .size = (int)size, .cpu = item->cpu < 0 ? 0 : item->cpu,
	};
	return guarded(print, printer, 0) && printer->seq.state == TRACE_SEQ__GOOD;
}

static char *put_value(char *p, const struct value *value)
{
	size_t len = value->len < RECORD_MAX / 4 ? value->len : RECORD_MAX / 4;

	if (value->kind == VALUE_UNSIGNED)
		return ft_put_dec(p, value->number);
	if (value->kind == VALUE_SIGNED)
		return put_signed(p, (s64)value->number);
	if (value->kind == VALUE_TEXT)
		return mempcpy(p, value->bytes, len);
	return ft_put_raw(p, value->bytes, len);
}

/* For a format that calls the kernel's own functions, or is damaged. */
static size_t print_fields(char *text, const struct item *item)
{
	const struct foreign_type *type = item->foreign.type;
	struct value value = {};
	char *p = text;

	for (unsigned int i = 0; i < type->count && p < text + RECORD_MAX; i++) {
		if (!type->read(item, i, &value))
			continue;
		if (p > text)
			*p++ = ' ';
		p = put_value(stpcpy(stpcpy(p, type->fields[i].name), "="), &value);
	}
	return p - text;
}

const char *format_print(const struct item *item, size_t *len)
{
	struct format *format = (struct format *)item->foreign.type;
	struct tracedat *file = format->file;
	struct printer *printer;

	if (!file->printer)
		file->printer = printer_new(file);
	printer = file->printer;
	if (format->print == PRINT_UNTRIED)
		prepare(printer, format);
	if (format->print == PRINT_FORMAT && print_by_format(printer, item)) {
		*len = printer->seq.len;
		while (*len && printer->seq.buffer[*len - 1] == '\n')
			--*len;
		return printer->seq.buffer;
	}
	if (guard_tripped())
		source_fail(file->input->source,
			    "damaged: libtraceevent failed on '%s', so other systems' events show as bare fields",
			    format->type.name);
	*len = print_fields(printer->text, item);
	return printer->text;
}
