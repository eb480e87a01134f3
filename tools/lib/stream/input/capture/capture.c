// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/capture/capture.h"
#include "tools/lib/stream/item/endpoint.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define MIRRORS_MAX	65536

/* A mirror as one interface of the file received it. */
struct known_mirror {
	struct {
		struct mirror mirror;
		u32 interface;
	} key;
	u32 number;
};

enum { SLL_BYTES = 16, SLL2_BYTES = 20, SLL_OUTGOING = 4 };

static void begin(struct ft_packet *packet, struct frame *frame, enum fieldtrace_link link)
{
	frame->port->link = link;
	frame->port->port = 1;
	ft_scan_begin(packet, frame->port,
		      frame->direction == DIRECTION_OUT ? FIELDTRACE_OUT : FIELDTRACE_IN);
}

static __always_inline bool scan_link(struct ft_packet *packet, struct frame *frame,
				      enum fieldtrace_link link)
{
	begin(packet, frame, link);
	if (link == FIELDTRACE_LINK_ETHERNET) {
		frame->macs = frame->bytes;
		frame->ethertype = ETHERTYPE_ETHERNET;
	}
	return ft_scan(packet, frame->bytes, frame->len);
}

static bool scan_network(struct ft_packet *packet, struct frame *frame, u16 ethertype)
{
	begin(packet, frame, FIELDTRACE_LINK_ETHERNET);
	frame->ethertype = ethertype;
	return ft_scan_ethertype(packet, ethertype, frame->bytes, frame->len);
}

static bool scan_cooked(struct ft_packet *packet, struct frame *frame, bool second)
{
	const u8 *header = frame->bytes;

	if (!frame_strip(frame, second ? SLL2_BYTES : SLL_BYTES))
		return false;
	frame->direction = header[second ? 10 : 1] == SLL_OUTGOING ? DIRECTION_OUT : DIRECTION_IN;
	frame->sender = header + (second ? 12 : 6);
	if (second)
		frame->interface ^= ft_be32(header + 4) << 16;
	return scan_network(packet, frame, ft_be16(header + (second ? 0 : 14)));
}

/* Seconds, in fixed point with 32 bits of fraction. */
static s64 erf_time(const u8 *header)
{
	u64 fraction = (u64)ft_le32(header) * NSEC_PER_SEC;

	return ft_le32(header + 4) * NSEC_PER_SEC + (s64)((fraction + (1U << 31)) >> 32);
}

static bool scan_erf(struct capture *capture, struct ft_packet *packet, struct frame *frame)
{
	const u8 *header = frame->bytes, *type = header + 8;
	enum fieldtrace_link link;
	s64 time;

	if (!frame_strip(frame, ERF_BYTES))
		return false;
	while (*type & ERF_MORE_HEADERS) {
		type = frame->bytes;
		if (!frame_strip(frame, 8))
			return false;
	}
	/* In pcapng it only refines the frame's time, which an editor may have shifted. */
	time = erf_time(header);
	if (capture->erf_time ? time : llabs(time_sub(time, frame->time)) < 1000)
		frame->time = time;
	frame->interface ^= (header[9] & 3) << 16;

	type = header + 8;
	if (erf_is_ethernet(*type & ~ERF_MORE_HEADERS) && !frame_strip(frame, 2))
		return false;
	/* A record is padded, so the wire's length says where the packet ends. */
	frame_limit(frame, ft_be16(header + 14));

	switch (*type & ~ERF_MORE_HEADERS) {
	case ERF_ETHERNET:
		link = FIELDTRACE_LINK_ETHERNET;
		break;
	case ERF_INFINIBAND:
		link = FIELDTRACE_LINK_IB;
		break;
	case ERF_OPA_9B:
		link = FIELDTRACE_LINK_9B;
		break;
	default:
		return erf_is_ethernet(*type & ~ERF_MORE_HEADERS) &&
		       scan_link(packet, frame, FIELDTRACE_LINK_ETHERNET);
	}
	/* Some other types of record use the loss counter's place otherwise. */
	frame->dropped += ft_be16(header + 12);
	return scan_link(packet, frame, link);
}

static __always_inline bool scan(struct capture *capture, struct ft_packet *packet, struct frame *frame)
{
	switch (frame->link_type) {
	case LINKTYPE_ETHERNET:
		return scan_link(packet, frame, FIELDTRACE_LINK_ETHERNET);
	case LINKTYPE_LINUX_SLL:
	case LINKTYPE_LINUX_SLL2:
		return scan_cooked(packet, frame, frame->link_type == LINKTYPE_LINUX_SLL2);
	case LINKTYPE_ERF:
		return scan_erf(capture, packet, frame);
	case LINKTYPE_INFINIBAND:
		return scan_link(packet, frame, FIELDTRACE_LINK_IB);
	case LINKTYPE_RAW:
	case LINKTYPE_IPV4:
	case LINKTYPE_IPV6:
		return scan_network(packet, frame, frame_ip_ethertype(frame));
	case LINKTYPE_IPOIB:
		capture->input->source->note =
			"IPoIB has no InfiniBand headers; capture on the RDMA device, as in 'tcpdump -i mlx5_0'";
		return false;
	default:
		capture->input->source->note =
			"it has a link type other than Ethernet, Linux cooked, raw IP, ERF and InfiniBand";
		return false;
	}
}

void capture_dropped(struct capture *capture, u32 interface, u64 count, s64 span)
{
	struct item *item = &capture->loss;

	item->time = capture->time;
	item->frame = capture->frames;
	item->interface = interface;
	item->loss.count = count;
	item->loss.span = span;
	capture->loss_due = true;
}

static void place_item(struct capture *capture, const struct frame *frame, unsigned int records)
{
	struct item *item = &capture->item;

	capture->next = 0;
	capture->count = records;
	item->frame = capture->frames;
	item->interface = frame->interface;
	item->overlay = frame->overlay;
	item->sampling = frame->sampling;
	item->directed = frame->direction != DIRECTION_UNKNOWN;
}

static __always_inline void take_packet(struct capture *capture, const struct frame *frame,
					const struct ft_packet *packet)
{
	struct item *item = &capture->item;
	u32 link_bytes = packet->head == ft_no_header ? 0 : packet->head - frame->bytes;

	place_item(capture, frame, ft_record_packet(capture->records, packet, frame->bytes + frame->len));
	item->wire_len = frame->wire_len > link_bytes ? frame->wire_len - link_bytes : 0;
	item->captured = packet->bth == ft_no_header ? NULL : &capture->captured;
	capture->captured = (struct captured){
		.macs = frame->macs,
		.headers = packet->head,
		.len = item->captured ? packet->bth - packet->head + FT_BTH_BYTES + packet->ext_len : 0,
		.frame_len = item->captured ? frame->len - link_bytes : 0,
	};
}

static char *mirror_name(const struct mirror *mirror)
{
	struct endpoint end = {};
	char sender[ENDPOINT_TEXT_MAX];

	memcpy(end.gid, mirror->sender, sizeof(end.gid));
	*endpoint_put(sender, &end) = '\0';
	if (mirror->kind == MIRROR_ERSPAN_I)
		return xasprintf("ERSPAN from %s", sender);
	if (mirror->kind == MIRROR_ERSPAN)
		return xasprintf("ERSPAN session %u of %s", mirror->id, sender);
	return xasprintf(mirror->id ? "sFlow agent %s (%u)" : "sFlow agent %s", sender, mirror->id);
}

/* Makes @mirror the frame's point of capture. False, after an error, if there are too many. */
static bool enter_mirror(struct capture *capture, struct frame *frame, const struct mirror *mirror)
{
	struct known_mirror wanted = { .key = { *mirror, frame->interface } }, *known;
	struct source *source = capture->input->source;

	known = table_find_sized(&capture->mirrors, &wanted.key, sizeof(wanted.key));
	if (!known && source->mirror_count == MIRRORS_MAX)
		return source_fail(source, "packet %llu: more than %u mirrors", capture->frames, MIRRORS_MAX);
	if (!known) {
		known = table_get(&capture->mirrors, &wanted.key, NULL);
		known->number = source->mirror_count++;
		source->mirrors = xgrow(source->mirrors, known->number, sizeof(*source->mirrors));
		source->mirrors[known->number] = mirror_name(mirror);
	}
	frame->interface = FIRST_MIRROR + known->number;
	/* Which way the copy went says nothing of the packet, nor does an overlay that carried it. */
	frame->direction = DIRECTION_UNKNOWN;
	frame->overlay = 0;
	return true;
}

/* Takes @frame if it is RDMA itself. */
static bool take_inner(struct capture *capture, struct frame *frame)
{
	struct ft_packet packet;

	if (frame->ethertype == ETHERTYPE_ETHERNET ? !scan_link(&packet, frame, FIELDTRACE_LINK_ETHERNET) :
						     !scan_network(&packet, frame, frame->ethertype))
		return false;
	take_packet(capture, frame, &packet);
	/* A switch may cut its copy short, and a router may cut it into fragments. */
	if (capture->item.wire_len < packet.len)
		capture->item.wire_len = packet.len;
	return true;
}

static bool take_pause(struct capture *capture, const struct frame *frame)
{
	const u8 *sender = frame->macs ? frame->macs + FT_MAC_BYTES : frame->sender;
	struct ft_record *record = capture->records;
	const struct ft_type *type;

	record->pause = (struct ft_pause_rec){};
	type = ft_decode_pause(&record->pause, frame->bytes, frame->len);
	if (!type)
		return false;
	memcpy(record->pause.dev, frame->port->dev, sizeof(record->pause.dev));
	if (sender)
		memcpy(record->pause.sender, sender, FT_MAC_BYTES);
	ft_record_set(record, type, 0);
	place_item(capture, frame, 1);
	capture->item.wire_len = 0;
	capture->item.captured = NULL;
	return true;
}

/* Its samples are taken one by one, by take_sample(). */
static bool begin_samples(struct capture *capture, const struct frame *frame, struct mirror *agent,
			  unsigned int depth)
{
	struct sflow *sflow = &capture->sflow, trial;
	struct frame first;

	if (frame->sampling)
		return false;
	if (!sflow_begin(&trial, frame, agent)) {
		capture->input->source->note = "it has sFlow of a version other than 5, which is not decoded";
		return false;
	}
	*sflow = trial;
	capture->sflow_depth = depth + 1;
	if (sflow_next(&trial, &first) && enter_mirror(capture, &sflow->rest, agent))
		return true;
	sflow->count = 0;
	return false;
}

/* For a frame, in @depth wrappings, that is not RDMA itself. False if nothing in it is of use. */
static __attribute__((noinline)) bool look_inside(struct capture *capture, struct frame *frame,
						  unsigned int depth)
{
	struct source *source = capture->input->source;
	struct mirror mirror;

	for (;; depth++) {
		enum content content = unwrap(frame, &mirror);

		if (content == CONTENT_MAC_CONTROL)
			return take_pause(capture, frame);
		source->iwarp += content == CONTENT_IWARP;
		if (content != CONTENT_FRAME && content != CONTENT_SFLOW)
			return false;
		if (depth == WRAPPINGS_MAX)
			return source_fail(source, "packet %llu has more than %u wrappings, one in another",
					   capture->frames, WRAPPINGS_MAX);
		if (content == CONTENT_SFLOW)
			return begin_samples(capture, frame, &mirror, depth);
		if (mirror.kind && !enter_mirror(capture, frame, &mirror))
			return false;
		if (take_inner(capture, frame))
			return true;
	}
}

static __attribute__((noinline)) void take_sample(struct capture *capture)
{
	struct frame frame;

	if (!sflow_next(&capture->sflow, &frame))
		return;
	frame.sampling = frame.sampling ?: 1;
	if (!take_inner(capture, &frame) && !look_inside(capture, &frame, capture->sflow_depth))
		capture->input->source->skipped++;
}

void capture_frame(struct capture *capture, struct frame *frame)
{
	struct ft_packet packet;
	bool rdma = scan(capture, &packet, frame);
	s64 before = capture->time;

	capture->frames++;
	capture->time = frame->time;
	if (unlikely(frame->dropped))
		capture_dropped(capture, frame->interface, frame->dropped,
				capture->frames > 1 && before <= frame->time ?
				time_sub(frame->time, before) : -1);
	if (likely(rdma))
		take_packet(capture, frame, &packet);
	else if (!look_inside(capture, frame, 0))
		capture->input->source->skipped++;
}

bool capture_ended(struct capture *capture)
{
	struct input *input = capture->input;

	if (!input_left(input))
		return false;
	return source_cut(input->source, "it ends at byte %llu, after %llu whole packets",
			  input->filled, capture->frames);
}

static struct item *capture_next(struct reader *reader)
{
	struct capture *capture = (struct capture *)reader;
	struct item *item = &capture->item;

	while (capture->next == capture->count && !capture->loss_due) {
		if (unlikely(capture->sflow.count))
			take_sample(capture);
		else if (!capture->read(capture))
			return NULL;
	}
	if (unlikely(capture->loss_due)) {
		capture->loss_due = false;
		return &capture->loss;
	}
	item->time = capture->time;
	item->mad = capture->next ? &capture->records[1].mad : NULL;
	item->event = capture->records[capture->next++].event;
	return item;
}

void capture_close(struct reader *reader)
{
	struct capture *capture = (struct capture *)reader;
	struct source *source = capture->input->source;

	for (u32 i = 0; i < source->mirror_count; i++)
		free(source->mirrors[i]);
	free(source->mirrors);
	table_free(&capture->mirrors);
	free(reader);
}

void capture_init(struct capture *capture, struct input *input,
		  bool (*read)(struct capture *capture))
{
	capture->reader = (struct reader){ .next = capture_next, .close = capture_close };
	capture->input = input;
	capture->read = read;
	capture->mirrors = TABLE_OF(struct known_mirror);
	input->source->capture = true;
	item_init(&capture->item, input->source);
	item_init(&capture->loss, input->source);
	capture->loss.kind = ITEM_LOSS;
	capture->loss.loss.kind = LOSS_PACKETS;
}
