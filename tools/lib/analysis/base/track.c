// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/base/poll_note.h"
#include "tools/lib/analysis/base/track.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/util.h"

#define NO_ID		(~0U)
#define INSTANCE_BYTES	128

/* A device's name is long, and most items have none, so rows are found by its number. */
struct device {
	char key[FT_DEV_MAX];
	u64 number;		/* from 1 */
};

struct row {
	struct row_key {
		struct track_place place;
		u64 device;	/* or 0 */
	} key;
	u32 number;
	struct track track;
};

struct tracks {
	struct table rows;
	struct table devices;
};

static void key_of_packet(const struct item *item, struct track_place *place)
{
	const struct ft_packet_rec *rec = item->event.rec;
	struct ft_packet_view view;

	ft_packet_view(&item->event, &view);
	packet_endpoints(&item->event, &view, place->ends);
	place->kind = TRACK_FLOW;
	place->within = ft_packet_netns(&item->event);
	place->id = view.bth || view.mgmt ? rec->qpn : NO_ID;
}

/* A capture has both ends of every MAD. The kernel knows the port, and often only the far end. */
static void key_of_mad(const struct item *item, struct track_place *place)
{
	bool header = item->event.type->kind == FT_KIND_MAD;
	const struct ft_mad_rec *mad = header ? item->event.rec : item->mad;
	const struct ft_mad_owner *owner = item->event.rec;
	struct endpoint ends[2] = {};
	bool swap;

	if (header || mad)
		mad_endpoints(mad, ends);
	if (item->source->capture)
		swap = memcmp(&ends[0], &ends[1], sizeof(*ends)) > 0;
	else
		swap = header ? item->event.type->out : owner->dir;
	place->kind = TRACK_MAD;
	place->id = header ? mad->port : owner->port;
	place->ends[0] = ends[swap];
	if (item->source->capture)
		place->ends[1] = ends[!swap];
}

static void key_of_oa(const struct item *item, struct track_place *place)
{
	const struct ft_oa_report_rec *report = item->event.rec;
	bool whole = item->event.type->kind == FT_KIND_OA_REPORT && !report->defect;

	place->kind = TRACK_CONTEXT;
	place->within = ft_oa_stream_of(&item->event);
	place->id = whole ? report->ctx : FT_OA_NO_CONTEXT;
}

static void key_of_poll(const struct item *item, struct track_place *place)
{
	struct poll_note note = poll_note_of(&item->event);

	place->kind = TRACK_QUEUE;
	place->variant = note.kind;
	place->id = note.queue;
	place->within = note.thread.id;
	memcpy(place->comm, note.thread.comm, sizeof(place->comm));
}

static void key_of_pause(const struct item *item, struct track_place *place)
{
	const struct ft_pause_rec *rec = item->event.rec;

	place->kind = TRACK_CPU;
	place->variant = FT_KIND_PAUSE;
	place->id = NO_ID;
	memcpy(&place->within, rec->sender, sizeof(rec->sender));
}

/* The QP or the port that a verbs event or a counter is about. Both are 0 if it is about its device. */
static struct ft_qp_id subject_of(const struct ft_event *event)
{
	const struct ft_qp_create_rec *creation = event->rec;

	switch (event->type->kind) {
	case FT_KIND_QP_CREATE:
		return creation->err ? (struct ft_qp_id){} : *FT_QP_OF(creation);
	case FT_KIND_QP_MODIFY:
		return *FT_QP_OF((const struct ft_qp_modify_rec *)event->rec);
	case FT_KIND_QP_DESTROY:
		return *FT_QP_OF((const struct ft_qp_destroy_rec *)event->rec);
	case FT_KIND_ASYNC_EVENT:
		return *FT_QP_OF((const struct ft_async_event_rec *)event->rec);
	case FT_KIND_COMPLETION_ERROR:
		return *FT_QP_OF((const struct ft_completion_error_rec *)event->rec);
	case FT_KIND_PORT_COUNTER:
		return (struct ft_qp_id){ .port = ((const struct ft_port_counter_rec *)event->rec)->port };
	default:
		return (struct ft_qp_id){};
	}
}

/* Every port has a QP 0 and a QP 1, which are shown with the port's own events. */
static void key_of_verbs(const struct item *item, struct track_place *place)
{
	struct ft_qp_id subject = subject_of(&item->event);

	place->kind = TRACK_QP;
	place->id = subject.qpn > 1 ? subject.qpn : NO_ID;
	place->variant = subject.qpn > 1 ? 0 : subject.port;
}

static bool has_device(const struct track_place *place)
{
	if (place->kind == TRACK_MAD)
		return !place->source->capture;
	return place->kind != TRACK_FLOW && place->kind != TRACK_CPU;
}

void track_key_of(const struct item *item, struct track_key *key)
{
	struct track_place *place = &key->place;
	struct ft_line line;

	memset(place, 0, sizeof(*place));
	place->source = item->source;
	switch (item_event_kind(item)) {
	case FT_KIND_IB:
	case FT_KIND_16B:
	case FT_KIND_ROCE:
		key_of_packet(item, place);
		break;
	case FT_KIND_MAD:
	case FT_KIND_MAD_DETAIL:
		key_of_mad(item, place);
		break;
	case FT_KIND_OA_REPORT:
	case FT_KIND_OA_LOST:
		key_of_oa(item, place);
		break;
	case FT_KIND_POLL_BEGIN:
	case FT_KIND_POLL_END:
	case FT_KIND_POLL_TOTAL:
		key_of_poll(item, place);
		break;
	case FT_KIND_PAUSE:
		key_of_pause(item, place);
		break;
	case FT_KIND_QP_CREATE:
	case FT_KIND_QP_MODIFY:
	case FT_KIND_QP_DESTROY:
	case FT_KIND_ASYNC_EVENT:
	case FT_KIND_COMPLETION_ERROR:
	case FT_KIND_MR_FAILED:
	case FT_KIND_PORT_COUNTER:
		key_of_verbs(item, place);
		break;
	default:
		place->kind = TRACK_CPU;
		place->id = item->cpu;
		place->instance = item->instance;
	}
	if (!has_device(place))
		return;
	ft_describe(&item->event, &line);
	memset(key->dev, 0, sizeof(key->dev));
	if (line.dev)
		memcpy(key->dev, line.dev, strnlen(line.dev, line.dev_size));
}

static char *put_ends(char *p, const struct track_place *place, const char *arrow)
{
	return endpoint_put(stpcpy(endpoint_put(p, &place->ends[0]), arrow), &place->ends[1]);
}

static char *put_cpu(char *p, const struct track_place *place)
{
	if (place->variant == FT_KIND_PAUSE)
		return ft_put_mac(stpcpy(p, "pauses from "), (const u8 *)&place->within);
	if (place->instance)
		p = put_printable(p, place->instance, strnlen(place->instance, INSTANCE_BYTES));
	if (place->id == NO_ID)
		return place->instance ? p : stpcpy(p, "file");
	return ft_put_dec(stpcpy(p, place->instance ? " cpu " : "cpu "), place->id);
}

static char *put_queue(char *p, const struct track_place *place)
{
	const struct ft_name *kind = ft_name_of(&ft_poll_kind_names, place, place->variant);

	p = stpcpy(p, kind && place->variant != FT_POLL_DRIVER ? kind->text : "queue");
	p = ft_put_dec(stpcpy(p, " "), place->id);
	if (!place->within)
		return p;
	p = ft_put_text(stpcpy(p, " "), place->comm, sizeof(place->comm));
	return stpcpy(ft_put_dec(stpcpy(p, "["), place->within), "]");
}

static char *put_name(char *p, const struct track_key *key)
{
	const struct track_place *place = &key->place;

	if (has_device(place))
		p = stpcpy(ft_put_text(p, key->dev, FT_DEV_MAX), " ");
	if (place->within && (place->kind == TRACK_FLOW || place->kind == TRACK_CONTEXT)) {
		p = stpcpy(p, place->kind == TRACK_FLOW ? "netns " : "stream ");
		p = stpcpy(ft_put_dec(p, place->within), " ");
	}
	switch (place->kind) {
	case TRACK_FLOW:
		p = put_ends(p, place, " -> ");
		return place->id == NO_ID ? p : ft_put_number(stpcpy(p, " qp "), FT_HEX6, place->id);
	case TRACK_QP:
		if (place->id != NO_ID)
			return ft_put_number(stpcpy(p, "qp "), FT_HEX6, place->id);
		return place->variant ? ft_put_dec(stpcpy(p, "port "), place->variant) :
					stpcpy(p, "device");
	case TRACK_MAD:
		if (place->id > 1)
			p = stpcpy(ft_put_dec(stpcpy(p, "port "), place->id), " ");
		p = stpcpy(p, "MAD ");
		return has_device(place) ? endpoint_put(p, &place->ends[0]) :
					   put_ends(p, place, " <-> ");
	case TRACK_CONTEXT:
		if (place->id == FT_OA_NO_CONTEXT)
			return stpcpy(p, "no context");
		return ft_put_number(stpcpy(p, "context "), FT_HEX8, place->id);
	case TRACK_QUEUE:
		return put_queue(p, place);
	default:
		return put_cpu(p, place);
	}
}

struct tracks *tracks_new(void)
{
	struct tracks *tracks = xcalloc(1, sizeof(*tracks));

	tracks->rows = TABLE_OF(struct row);
	tracks->devices = TABLE_OF(struct device);
	return tracks;
}

void tracks_free(struct tracks *tracks)
{
	for (u32 i = 0; i < tracks->rows.count; i++)
		free((char *)tracks_at(tracks, i)->name);
	table_free(&tracks->rows);
	table_free(&tracks->devices);
	free(tracks);
}

static __attribute__((noinline)) struct row *add_row(struct tracks *tracks,
						     const struct row_key *wanted,
						     const struct track_key *key)
{
	char name[ESCAPED_MAX(INSTANCE_BYTES) + 4 * ENDPOINT_TEXT_MAX];
	struct row *row = table_get(&tracks->rows, wanted, NULL);

	row->number = tracks->rows.count - 1;
	row->track = (struct track){ key->place.kind, key->place.source,
				     xstrndup(name, put_name(name, key) - name) };
	return row;
}

u32 tracks_number(struct tracks *tracks, const struct track_key *key)
{
	struct row_key wanted = { .place = key->place };
	struct row *row;

	if (has_device(&key->place)) {
		struct device *device = table_get(&tracks->devices, key->dev, NULL);

		device->number = device->number ?: tracks->devices.count;
		wanted.device = device->number;
	}
	row = table_find_sized(&tracks->rows, &wanted, sizeof(wanted));
	return (row ?: add_row(tracks, &wanted, key))->number;
}

u32 tracks_place(struct tracks *tracks, const struct item *item)
{
	struct track_key key;

	track_key_of(item, &key);
	return tracks_number(tracks, &key);
}

u32 tracks_count(const struct tracks *tracks)
{
	return tracks->rows.count;
}

const struct track *tracks_at(const struct tracks *tracks, u32 number)
{
	return &((const struct row *)table_at(&tracks->rows, number))->track;
}
