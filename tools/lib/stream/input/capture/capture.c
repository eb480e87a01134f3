// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/capture/capture.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

enum { SLL_BYTES = 16, SLL2_BYTES = 20, SLL_OUTGOING = 4 };

static bool strip(struct frame *frame, u32 len)
{
	if (frame->len < len)
		return false;
	frame->bytes += len;
	frame->len -= len;
	frame->wire_len -= len < frame->wire_len ? len : frame->wire_len;
	return true;
}

static void begin(struct ft_packet *packet, struct frame *frame, enum fieldtrace_link link)
{
	frame->port->link = link;
	frame->port->port = 1;
	ft_scan_begin(packet, frame->port,
		      frame->direction == DIRECTION_OUT ? FIELDTRACE_OUT : FIELDTRACE_IN);
}

static bool scan_link(struct ft_packet *packet, struct frame *frame, enum fieldtrace_link link)
{
	begin(packet, frame, link);
	if (link == FIELDTRACE_LINK_ETHERNET)
		frame->macs = frame->bytes;
	return ft_scan(packet, frame->bytes, frame->len);
}

static bool scan_network(struct ft_packet *packet, struct frame *frame, u16 ethertype)
{
	begin(packet, frame, FIELDTRACE_LINK_ETHERNET);
	return ft_scan_ethertype(packet, ethertype, frame->bytes, frame->len);
}

static bool scan_cooked(struct ft_packet *packet, struct frame *frame, bool second)
{
	const u8 *header = frame->bytes;

	if (!strip(frame, second ? SLL2_BYTES : SLL_BYTES))
		return false;
	frame->direction = header[second ? 10 : 1] == SLL_OUTGOING ? DIRECTION_OUT : DIRECTION_IN;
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

	if (!strip(frame, ERF_BYTES))
		return false;
	while (*type & ERF_MORE_HEADERS) {
		type = frame->bytes;
		if (!strip(frame, 8))
			return false;
	}
	/* In pcapng it only refines the frame's time, which an editor may have shifted. */
	time = erf_time(header);
	if (capture->erf_time ? time : llabs(time_sub(time, frame->time)) < 1000)
		frame->time = time;
	frame->interface ^= (header[9] & 3) << 16;

	type = header + 8;
	if ((*type & ~ERF_MORE_HEADERS) == ERF_ETHERNET && !strip(frame, 2))
		return false;
	/* A record is padded, so the wire's length says where the packet ends. */
	frame->wire_len = ft_be16(header + 14);
	if (frame->len > frame->wire_len)
		frame->len = frame->wire_len;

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
		return false;
	}
	/* Some other types of record use the loss counter's place otherwise. */
	frame->dropped += ft_be16(header + 12);
	return scan_link(packet, frame, link);
}

static bool scan(struct capture *capture, struct ft_packet *packet, struct frame *frame)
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
		return scan_network(packet, frame, frame->len && *frame->bytes >> 4 == 6 ?
						   FT_ETHERTYPE_IPV6 : FT_ETHERTYPE_IPV4);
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

void capture_frame(struct capture *capture, struct frame *frame)
{
	struct item *item = &capture->item;
	struct ft_packet packet;
	bool rdma = scan(capture, &packet, frame);
	s64 before = capture->time;
	u32 link_bytes;

	capture->frames++;
	capture->time = frame->time;
	if (unlikely(frame->dropped))
		capture_dropped(capture, frame->interface, frame->dropped,
				capture->frames > 1 && before <= frame->time ?
				time_sub(frame->time, before) : -1);
	if (!rdma) {
		capture->input->source->skipped++;
		return;
	}
	capture->next = 0;
	capture->count = ft_record_packet(capture->records, &packet, frame->bytes + frame->len);
	link_bytes = packet.head == ft_no_header ? 0 : packet.head - frame->bytes;
	item->wire_len = frame->wire_len > link_bytes ? frame->wire_len - link_bytes : 0;
	item->captured = packet.bth == ft_no_header ? NULL : &capture->captured;
	capture->captured = (struct captured){
		.macs = frame->macs,
		.headers = packet.head,
		.len = item->captured ? packet.bth - packet.head + FT_BTH_BYTES + packet.ext_len : 0,
		.frame_len = item->captured ? frame->len - link_bytes : 0,
	};
	item->frame = capture->frames;
	item->interface = frame->interface;
	item->directed = frame->direction != DIRECTION_UNKNOWN;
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

	while (capture->next == capture->count && !capture->loss_due)
		if (!capture->read(capture))
			return NULL;
	if (unlikely(capture->loss_due)) {
		capture->loss_due = false;
		return &capture->loss;
	}
	item->time = capture->time;
	item->mad = capture->next ? &capture->records[1].mad : NULL;
	item->event = capture->records[capture->next++].event;
	return item;
}

static void capture_close(struct reader *reader)
{
	free(reader);
}

void capture_init(struct capture *capture, struct input *input,
		  bool (*read)(struct capture *capture))
{
	capture->reader = (struct reader){ .next = capture_next, .close = capture_close };
	capture->input = input;
	capture->read = read;
	input->source->capture = true;
	item_init(&capture->item, input->source);
	item_init(&capture->loss, input->source);
	capture->loss.kind = ITEM_LOSS;
	capture->loss.loss.kind = LOSS_PACKETS;
}
