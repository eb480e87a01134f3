// SPDX-License-Identifier: GPL-2.0
/* The libtraceevent plugin: trace-cmd, KernelShark and perf print the lines that tracefs does. */
#include <stdlib.h>

#include <event-parse.h>
#include <trace-seq.h>

#include "tools/lib/record/binding.h"
#include "tools/lib/record/marker.h"

#define ENTRY_POINT	__attribute__((visibility("default")))

/* One for each event of each open trace, since two files may lay an event out differently. */
struct handler {
	struct handler *next;
	struct tep_handle *tep;
	const struct ft_type *type;
	struct ft_binding *binding;
};

static struct handler *handlers;

struct format {
	struct ft_format format;
	const struct tep_event *event;
};

/* It walks the list itself, because perf exports only part of libtraceevent to plugins. */
static bool find_field(const struct ft_format *format, const char *name, struct ft_place *place)
{
	const struct tep_format_field *field = ((const struct format *)format)->event->format.fields;

	while (field && (!field->name || strcmp(field->name, name)))
		field = field->next;
	if (field)
		*place = (struct ft_place){ field->offset, field->size,
					    field->flags & TEP_FIELD_IS_DYNAMIC };
	return field;
}

static struct ft_binding *bind_event(const struct ft_type *type, const struct tep_event *event)
{
	const struct format format = {
		{ type->system, type->name, tep_is_file_bigendian(event->tep), find_field }, event,
	};

	return ft_bind(&format.format);
}

/* A nonzero result falls back to the event's own print format. */
static int print_event(struct trace_seq *seq, struct tep_record *raw, struct tep_event *format,
		       void *context)
{
	struct handler *handler = context;
	struct ft_record record;
	char line[FT_LINE_MAX];

	/* Plugins load before formats are parsed, so this is the first sight of it. */
	if (!handler->binding)
		handler->binding = bind_event(handler->type, format);
	if (!handler->binding || raw->size < 0 ||
	    !ft_unpack(handler->binding, raw->data, raw->size, &record))
		return 1;
	*ft_render(line, &record.event) = '\0';
	trace_seq_puts(seq, line);
	return 0;
}

/* The host has already called it raw_data, so the line begins with the event's real name. */
static int print_marker(struct trace_seq *seq, struct tep_record *raw, struct tep_event *event,
			void *unused __attribute__((unused)))
{
	const struct format format = { .event = event };
	struct ft_record record;
	char line[FT_LINE_MAX];
	struct ft_place start;

	if (!find_field(&format.format, FT_MARKER_FIELD, &start) || raw->size < 0 ||
	    start.offset > (size_t)raw->size ||
	    !ft_marker_unpack((u8 *)raw->data + start.offset, raw->size - start.offset, &record))
		return 1;
	*ft_render(line, &record.event) = '\0';
	trace_seq_puts(seq, record.event.type->name);
	trace_seq_puts(seq, ": ");
	trace_seq_puts(seq, line);
	return 0;
}

static int add_handlers(struct tep_handle *tep, const struct ft_type *const *types)
{
	for (const char *last = ""; *types; last = (*types++)->name) {
		struct handler *handler;

		/* An event with two kinds of record is listed twice. */
		if (!strcmp(last, (*types)->name))
			continue;
		handler = malloc(sizeof(*handler));
		if (!handler)
			return -1;
		*handler = (struct handler){ .next = handlers, .tep = tep, .type = *types };
		handlers = handler;
		if (tep_register_event_handler(tep, -1, (*types)->system, (*types)->name,
					       print_event, handler) < 0)
			return -1;
	}
	return 0;
}

ENTRY_POINT int TEP_PLUGIN_LOADER(struct tep_handle *tep)
{
	if (tep_register_event_handler(tep, -1, FT_MARKER_SYSTEM, FT_MARKER_EVENT, print_marker, NULL) < 0)
		return -1;
	return add_handlers(tep, ft_types) ?: add_handlers(tep, ft_stock_types);
}

ENTRY_POINT void TEP_PLUGIN_UNLOADER(struct tep_handle *tep)
{
	struct handler **link = &handlers;

	tep_unregister_event_handler(tep, -1, FT_MARKER_SYSTEM, FT_MARKER_EVENT, print_marker, NULL);
	while (*link) {
		struct handler *handler = *link;

		if (handler->tep != tep) {
			link = &handler->next;
			continue;
		}
		*link = handler->next;
		tep_unregister_event_handler(tep, -1, handler->type->system, handler->type->name,
					     print_event, handler);
		free(handler->binding);
		free(handler);
	}
}
