// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/input/tracedat/print.h"
#include "tools/lib/stream/input/tracedat/worker.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

/* A file that has killed so many workers gets no more. */
#define DEATHS_MAX	3

struct page_text {
	const u8 *record;
	u32 at, len;		/* in the bytes; len may be NOT_PRINTED */
};

void page_texts_free(struct page_texts *texts)
{
	free(texts->entries);
	free(texts->bytes);
}

/* Whether the text of a record further down the page is likely to be asked for. */
static bool worth_printing(struct tracedat *file, const struct ring *ring)
{
	const struct format *format = format_of(file, load16(ring->record, file->big));

	return format && format->print == PRINT_FORMAT && ring->size >= format->least_size;
}

/* Puts @item's record in @batch, then those that follow it on @page, which may be NULL. */
static void fill_batch(struct tracedat *file, struct batch *batch, const struct item *item,
		       const struct ring *page, const u8 **records)
{
	struct ring ahead = page ? *page : (struct ring){};
	size_t used = item->foreign.size;

	batch->cpu = item->cpu < 0 ? 0 : item->cpu;
	batch->count = 1;
	batch->sizes[0] = used;
	records[0] = item->foreign.data;
	memcpy(batch->records, records[0], used);
	while (batch->count < BATCH_RECORDS && ring_next_in_page(file->printer->rings, &ahead) &&
	       used + ahead.size <= sizeof(batch->records)) {
		if (!worth_printing(file, &ahead))
			continue;
		records[batch->count] = ahead.record;
		batch->sizes[batch->count++] = ahead.size;
		memcpy(batch->records + used, ahead.record, ahead.size);
		used += ahead.size;
	}
}

static void keep_texts(struct page_texts *texts, const struct batch *result, const u8 **records)
{
	u32 used = 0;

	texts->entries = xreallocarray(texts->entries, result->done, sizeof(*texts->entries));
	texts->count = result->done;
	texts->next = 0;
	for (u32 i = 0; i < result->done; i++) {
		texts->entries[i] = (struct page_text){ records[i], used, result->text_lens[i] };
		used += result->text_lens[i] == NOT_PRINTED ? 0 : result->text_lens[i];
	}
	texts->bytes = memcpy(xreallocarray(texts->bytes, used, 1), result->texts, used);
}

static void blame(struct tracedat *file, const u8 *record)
{
	struct format *format = format_of(file, load16(record, file->big));

	format->print = PRINT_FIELDS;
	file->printer->deaths++;
	source_fail(file->input->source,
		    "damaged: libtraceevent failed on '%s', so those events show as bare fields",
		    format->type.name);
}

static void ask_worker(struct tracedat *file, struct page_texts *texts, const struct item *item,
		       const struct ring *page)
{
	static struct batch result;
	const u8 *records[BATCH_RECORDS];
	struct batch *batch = file->printer->deaths < DEATHS_MAX ? worker_batch(file) : NULL;
	u32 count;

	texts->count = 0;
	if (!batch) {
		file->printer->deaths = DEATHS_MAX;
		return;
	}
	fill_batch(file, batch, item, page, records);
	count = batch->count;
	if (!worker_run(&result))
		blame(file, records[result.done < count ? result.done : count - 1]);
	keep_texts(texts, &result, records);
}

static const struct page_text *find_text(struct page_texts *texts, const u8 *record)
{
	while (texts->next < texts->count && texts->entries[texts->next].record < record)
		texts->next++;
	if (texts->next < texts->count && texts->entries[texts->next].record == record)
		return &texts->entries[texts->next];
	return NULL;
}

/* NULL if the library gives none. */
static const char *text_by_format(struct tracedat *file, const struct item *item, size_t *len)
{
	struct printer *printer = file->printer;
	const u8 *record = item->foreign.data;
	const struct ring *page = printer->ring && printer->ring->record == record ? printer->ring : NULL;
	struct page_texts *texts = page ? printer->texts : &printer->single;
	const struct page_text *text = NULL;

	if (page && texts->page == page->pages_opened)
		text = find_text(texts, record);
	if (!text) {
		ask_worker(file, texts, item, page);
		texts->page = page ? page->pages_opened : 0;
		text = find_text(texts, record);
	}
	if (!text || text->len == NOT_PRINTED)
		return NULL;
	*len = text->len;
	return texts->bytes + text->at;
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
	static char fields[TEXT_MAX];
	const char *text = NULL;

	if (format->print == PRINT_UNASKED)
		format->print = PRINT_FORMAT;
	if (format->print == PRINT_FORMAT && item->foreign.size <= RECORD_MAX)
		text = text_by_format(format->file, item, len);
	if (text)
		return text;
	*len = print_fields(fields, item);
	return fields;
}
