// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/track.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/lib/stream/item/endpoint.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define NO_ID		(~0U)
#define INSTANCE_BYTES	128

/* A request with no reply is forgotten once one to two times as many more are waiting. */
#define REQUESTS_KEPT	65536

struct identity {
	u16 kind;
	u16 variant;		/* a queue's kind */
	u32 source;
	u32 device;		/* a flow has none: each end of it may be seen */
	u32 id;			/* QP number, port, context, queue or CPU */
	union {
		struct endpoint ends[2];
		const char *instance;
	};
};

struct row {
	struct identity key;
	u32 number;
	enum span_kind open;
	s64 since;
	struct track track;
};

struct device {
	struct {
		char name[FT_DEV_MAX];
		u32 source;
	} key;
	u32 number;		/* from 1 */
	struct row *context;	/* the one that a GPU runs, or NULL */
};

struct request {
	struct {
		u64 tid;
		u32 track;
		u16 class;
		u16 sent;
	} key;
	s64 time;
};

struct tracks {
	struct table rows;
	struct table devices;
	struct table requests[2];	/* the newer, then the older */
	s64 *ends;			/* the time of each file's latest item */
	size_t files;
	u32 open_at;
};

struct tracks *tracks_new(void)
{
	struct tracks *tracks = xcalloc(1, sizeof(*tracks));

	tracks->rows = TABLE_OF(struct row);
	tracks->devices = TABLE_OF(struct device);
	tracks->requests[0] = TABLE_OF(struct request);
	tracks->requests[1] = TABLE_OF(struct request);
	return tracks;
}

void tracks_free(struct tracks *tracks)
{
	for (u32 i = 0; i < tracks->rows.count; i++)
		free((char *)tracks_at(tracks, i)->name);
	table_free(&tracks->rows);
	table_free(&tracks->devices);
	table_free(&tracks->requests[0]);
	table_free(&tracks->requests[1]);
	free(tracks->ends);
	free(tracks);
}

static char *put_ends(char *p, const struct identity *key, const char *arrow)
{
	return endpoint_put(stpcpy(endpoint_put(p, &key->ends[0]), arrow), &key->ends[1]);
}

static char *put_cpu(char *p, const struct identity *key)
{
	if (key->instance)
		p = put_printable(p, key->instance, strnlen(key->instance, INSTANCE_BYTES));
	if (key->id == NO_ID)
		return key->instance ? p : stpcpy(p, "file");
	return ft_put_dec(stpcpy(p, key->instance ? " cpu " : "cpu "), key->id);
}

static char *put_name(char *p, const struct identity *key, const struct device *device)
{
	const struct ft_name *kind;

	if (device)
		p = stpcpy(ft_put_text(p, device->key.name, FT_DEV_MAX), " ");
	switch (key->kind) {
	case TRACK_FLOW:
		p = put_ends(p, key, " -> ");
		return key->id == NO_ID ? p : ft_put_number(stpcpy(p, " qp "), FT_HEX6, key->id);
	case TRACK_MAD:
		if (key->id > 1)
			p = stpcpy(ft_put_dec(stpcpy(p, "port "), key->id), " ");
		p = stpcpy(p, "MAD ");
		return device ? endpoint_put(p, &key->ends[0]) : put_ends(p, key, " <-> ");
	case TRACK_CONTEXT:
		if (key->id == FT_OA_NO_CONTEXT)
			return stpcpy(p, "no context");
		return ft_put_number(stpcpy(p, "context "), FT_HEX8, key->id);
	case TRACK_QUEUE:
		kind = ft_name_of(&ft_poll_kind_names, NULL, key->variant);
		p = stpcpy(p, kind && key->variant != FT_POLL_DRIVER ? kind->text : "queue");
		return ft_put_dec(stpcpy(p, " "), key->id);
	default:
		return put_cpu(p, key);
	}
}

static __attribute__((noinline)) struct row *add_row(struct tracks *tracks, const struct item *item,
						     const struct identity *key,
						     const struct device *device)
{
	char name[ESCAPED_MAX(INSTANCE_BYTES) + 4 * ENDPOINT_TEXT_MAX];
	struct row *row = table_get(&tracks->rows, key, NULL);

	row->number = tracks->rows.count - 1;
	row->track = (struct track){ key->kind, item->source,
				     xstrndup(name, put_name(name, key, device) - name) };
	return row;
}

static struct row *row_of(struct tracks *tracks, const struct item *item, struct identity *key,
			  const struct device *device)
{
	key->source = item->source->index;
	key->device = device ? device->number : 0;
	return table_find_sized(&tracks->rows, key, sizeof(*key)) ?: add_row(tracks, item, key, device);
}

static struct device *device_of(struct tracks *tracks, const struct item *item)
{
	struct device wanted = { .key.source = item->source->index }, *device;
	struct ft_line line;
	bool added;

	ft_describe(&item->event, &line);
	if (line.dev)
		memcpy(wanted.key.name, line.dev, strnlen(line.dev, line.dev_size));
	device = table_get(&tracks->devices, &wanted.key, &added);
	if (added)
		device->number = tracks->devices.count;
	return device;
}

static struct row *place_packet(struct tracks *tracks, const struct item *item)
{
	const struct ft_packet_rec *rec = item->event.rec;
	struct identity key = { .kind = TRACK_FLOW };
	struct ft_packet_view view;

	ft_packet_view(&item->event, &view);
	packet_endpoints(&item->event, &view, key.ends);
	key.id = view.bth || view.mgmt ? rec->qpn : NO_ID;
	return row_of(tracks, item, &key, NULL);
}

static void time_mad(struct tracks *tracks, const struct item *item, u32 track, struct span *span)
{
	const struct ft_mad_rec *mad = item->event.rec;
	bool reply = ft_method_is_reply(mad->method), added;
	struct request wanted = { .key = { mad->tid, track, mad->class, 0 } }, *request;
	struct table *tables = tracks->requests;

	wanted.key.sent = item->directed && item->event.type->out != reply;
	if (reply) {
		for (int i = 1; i >= 0 && !span->kind; i--) {
			request = table_find(&tables[i], &wanted.key);
			if (request && request->time <= item->placed)
				*span = (struct span){ SPAN_MAD, track, request->time, item->placed };
			table_remove(&tables[i], &wanted.key);
		}
		return;
	}
	if (mad->method == FT_METHOD_SEND || table_find(&tables[1], &wanted.key))
		return;
	if (tables[0].count == REQUESTS_KEPT) {
		table_free(&tables[1]);
		tables[1] = tables[0];
		tables[0] = TABLE_OF(struct request);
	}
	request = table_get(&tables[0], &wanted.key, &added);
	if (added)
		request->time = item->placed;
}

/* A capture has both ends of every MAD. The kernel knows the port, and often only the far end. */
static struct row *place_mad(struct tracks *tracks, const struct item *item, struct span *span)
{
	bool header = item->event.type->kind == FT_KIND_MAD;
	const struct ft_mad_rec *mad = header ? item->event.rec : item->mad;
	const struct ft_mad_owner *owner = item->event.rec;
	struct identity key = { .kind = TRACK_MAD, .id = header ? mad->port : owner->port };
	struct endpoint ends[2] = {};
	struct row *row;
	bool swap;

	if (mad)
		mad_endpoints(mad, ends);
	if (item->source->capture)
		swap = memcmp(&ends[0], &ends[1], sizeof(*ends)) > 0;
	else
		swap = header ? item->event.type->out : owner->dir;
	key.ends[0] = ends[swap];
	if (item->source->capture)
		key.ends[1] = ends[!swap];
	row = row_of(tracks, item, &key, item->source->capture ? NULL : device_of(tracks, item));
	if (header && mad->defect != FT_MAD_TRUNCATED_HEADER)
		time_mad(tracks, item, row->number, span);
	return row;
}

static void close_span(struct row *row, s64 end, struct span *span)
{
	*span = (struct span){ row->open, row->number, row->since, end > row->since ? end : row->since };
	row->open = SPAN_NONE;
}

/* A context runs until the first report of another; after a loss, nothing is known. */
static struct row *place_oa(struct tracks *tracks, const struct item *item, struct span *span)
{
	const struct ft_oa_report_rec *report = item->event.rec;
	struct identity key = { .kind = TRACK_CONTEXT, .id = FT_OA_NO_CONTEXT };
	bool lost = item->event.type->kind == FT_KIND_OA_LOST;
	struct device *gpu = device_of(tracks, item);
	struct row *row;

	if (!lost && !report->defect)
		key.id = report->ctx;
	row = row_of(tracks, item, &key, gpu);
	if (gpu->context == row)
		return row;
	if (gpu->context)
		close_span(gpu->context, item->placed, span);
	gpu->context = key.id == FT_OA_NO_CONTEXT ? NULL : row;
	row->open = key.id == FT_OA_NO_CONTEXT ? SPAN_NONE : SPAN_CONTEXT;
	row->since = item->placed;
	return row;
}

static struct row *place_poll(struct tracks *tracks, const struct item *item, struct span *span)
{
	const struct ft_poll_begin_rec *begin = item->event.rec;
	const struct ft_poll_end_rec *end = item->event.rec;
	bool ends = item->event.type->kind == FT_KIND_POLL_END;
	struct identity key = {
		.kind = TRACK_QUEUE,
		.variant = ends ? end->kind : begin->kind,
		.id = ends ? end->queue : begin->queue,
	};
	struct row *row = row_of(tracks, item, &key, device_of(tracks, item));

	row->open = SPAN_IDLE;
	row->since = item->placed;
	if (ends) {
		s64 stop = time_sub(item->placed, time_of_count(end->lag_ns));

		row->since = time_sub(stop, time_of_count(end->duration_ns));
		close_span(row, stop, span);
	}
	return row;
}

static struct row *place(struct tracks *tracks, const struct item *item, struct span *span)
{
	struct identity key = { .kind = TRACK_CPU, .id = item->cpu };

	switch (item_event_kind(item)) {
	case FT_KIND_IB:
	case FT_KIND_16B:
	case FT_KIND_ROCE:
		return place_packet(tracks, item);
	case FT_KIND_MAD:
	case FT_KIND_MAD_DETAIL:
		return place_mad(tracks, item, span);
	case FT_KIND_OA_REPORT:
	case FT_KIND_OA_LOST:
		return place_oa(tracks, item, span);
	case FT_KIND_POLL_BEGIN:
	case FT_KIND_POLL_END:
		return place_poll(tracks, item, span);
	default:
		key.instance = item->instance;
		return row_of(tracks, item, &key, NULL);
	}
}

u32 tracks_place(struct tracks *tracks, const struct item *item, struct span *span)
{
	while (unlikely(tracks->files <= item->source->index))
		tracks->ends = xgrow(tracks->ends, tracks->files++, sizeof(*tracks->ends));
	tracks->ends[item->source->index] = item->placed;
	span->kind = SPAN_NONE;
	return place(tracks, item, span)->number;
}

bool tracks_open_span(struct tracks *tracks, struct span *span)
{
	while (tracks->open_at < tracks->rows.count) {
		struct row *row = table_at(&tracks->rows, tracks->open_at++);

		if (row->open) {
			close_span(row, tracks->ends[row->key.source], span);
			return true;
		}
	}
	return false;
}

u32 tracks_count(const struct tracks *tracks)
{
	return tracks->rows.count;
}

const struct track *tracks_at(const struct tracks *tracks, u32 number)
{
	return &((const struct row *)table_at(&tracks->rows, number))->track;
}
