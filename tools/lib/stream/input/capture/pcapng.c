// SPDX-License-Identifier: GPL-2.0
/* pcapng files. libpcap refuses those whose interfaces differ, as merged ones do. */
#include "tools/lib/stream/input/capture/capture.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

enum { FRAMING_BYTES = 12, INTERFACES_MAX = 65536 };

struct interface {
	struct fieldtrace_port port;
	u32 link_type;
	u32 snap;
	u64 ticks;		/* in a second */
	u64 tick_ns;		/* 0 unless that is a whole number */
	s64 offset;
	u64 dropped;		/* already shown */
};

struct pcapng {
	struct capture capture;
	struct interface *interfaces;	/* of this section */
	u32 count;
	u32 earlier;			/* in the sections before it */
	u64 block_at;
};

/* A block's body, or what is left of it. */
struct body {
	const u8 *at;
	u32 len;
};

static bool pcapng_probe(const u8 *head)
{
	return ft_le32(head) == BLOCK_SECTION;
}

static bool reject(struct pcapng *file, const char *what)
{
	return source_fail(file->capture.input->source, "damaged at byte %llu, after %llu packets: %s",
			   file->block_at, file->capture.frames, what);
}

static const u8 *take(struct body *body, u64 len)
{
	const u8 *at = body->at;

	len = (len + 3) & ~3ULL;
	if (len > body->len)
		return NULL;
	body->at += len;
	body->len -= len;
	return at;
}

/* Returns the next option's code, or OPT_END. */
static u16 take_option(struct pcapng *file, struct body *body, struct body *value)
{
	const u8 *header = take(body, 4);

	if (!header)
		return OPT_END;
	value->len = load16(header + 2, file->capture.big);
	value->at = take(body, value->len);
	if (!value->at)
		return reject(file, "an option is longer than its block");
	return load16(header, file->capture.big);
}

static bool read_section(struct pcapng *file, struct body body)
{
	const u8 *header = take(&body, 16);

	if (!header || load16(header + 4, file->capture.big) != 1)
		return reject(file, "a section is not of pcapng version 1");
	file->earlier += file->count;
	file->count = 0;
	return true;
}

static u64 ticks_of(u8 resolution)
{
	u64 ticks = 1;

	for (unsigned int i = 0; i < (resolution & 0x7f); i++)
		if (__builtin_mul_overflow(ticks, resolution & 0x80 ? 2 : 10, &ticks))
			return 0;
	return ticks;
}

static bool read_interface(struct pcapng *file, struct body body)
{
	struct interface new = { .port.dev = CAPTURE_DEV, .ticks = 1000000 };
	const u8 *header = take(&body, 8);
	bool big = file->capture.big;
	struct body value;
	u16 code;

	if (!header)
		return reject(file, "an interface's block is too short");
	if (file->count == INTERFACES_MAX)
		return reject(file, "more than 65536 interfaces");
	new.link_type = load16(header, big);
	new.snap = load32(header + 4, big);
	while ((code = take_option(file, &body, &value))) {
		if (code == IF_NAME && value.len) {
			memset(new.port.dev, 0, sizeof(new.port.dev));
			memcpy(new.port.dev, value.at, value.len < FIELDTRACE_NAME_SIZE ?
						       value.len : FIELDTRACE_NAME_SIZE - 1);
		} else if (code == IF_TSRESOL && value.len == 1) {
			new.ticks = ticks_of(*value.at);
		} else if (code == IF_TSOFFSET && value.len == 8) {
			if (__builtin_mul_overflow((s64)load64(value.at, big), NSEC_PER_SEC,
						   &new.offset))
				new.ticks = 0;
		}
	}
	if (!new.ticks)
		return reject(file, "an interface has an impossible clock");
	new.tick_ns = NSEC_PER_SEC % new.ticks ? 0 : NSEC_PER_SEC / new.ticks;
	file->interfaces = xgrow(file->interfaces, file->count, sizeof(new));
	file->interfaces[file->count++] = new;
	return true;
}

static s64 time_of(struct pcapng *file, const struct interface *interface, const u8 *stamp)
{
	u64 ticks = (u64)load32(stamp, file->capture.big) << 32 | load32(stamp + 4, file->capture.big);
	s64 time, fraction = 0;
	bool overflow;

	if (likely(interface->tick_ns)) {
		overflow = __builtin_mul_overflow(ticks, interface->tick_ns, &time);
	} else {
		overflow = __builtin_mul_overflow(ticks / interface->ticks, NSEC_PER_SEC, &time);
		fraction = (s64)((long double)(ticks % interface->ticks) * NSEC_PER_SEC /
				 interface->ticks);
	}
	if (likely(!overflow))
		return time_add(time_add(time, fraction), interface->offset);
	reject(file, "a packet has an impossible time");
	return file->capture.time;
}

static struct interface *interface_of(struct pcapng *file, u32 number)
{
	if (likely(number < file->count))
		return &file->interfaces[number];
	reject(file, "a block names an interface that the file does not have");
	return NULL;
}

static void deliver(struct pcapng *file, struct interface *interface, struct frame *frame)
{
	frame->link_type = interface->link_type;
	frame->interface = file->earlier + (interface - file->interfaces);
	frame->port = &interface->port;
	interface->dropped += frame->dropped;
	capture_frame(&file->capture, frame);
}

/* The obsolete block differs in its first word alone: 16 bits of interface, 16 of drops. */
static bool read_packet(struct pcapng *file, struct body body, bool old)
{
	const u8 *header = take(&body, 20);
	bool big = file->capture.big;
	struct interface *interface;
	struct frame frame = {};
	struct body value;
	u16 code;

	frame.len = header ? load32(header + 12, big) : 0;
	frame.bytes = take(&body, frame.len);
	if (unlikely(!header || !frame.bytes))
		return reject(file, "a packet is longer than its block");
	interface = interface_of(file, old ? load16(header, big) : load32(header, big));
	if (!interface)
		return false;
	frame.time = time_of(file, interface, header + 4);
	frame.wire_len = load32(header + 16, big);
	if (old && load16(header + 2, big) != 0xffff)
		frame.dropped = load16(header + 2, big);
	while (body.len && (code = take_option(file, &body, &value))) {
		if (code == EPB_FLAGS && value.len == 4)
			frame.direction = (load32(value.at, big) & 3) % 3;
		else if (code == EPB_DROPCOUNT && value.len == 8)
			frame.dropped = load64(value.at, big);
	}
	deliver(file, interface, &frame);
	return true;
}

static bool read_simple_packet(struct pcapng *file, struct body body)
{
	struct frame frame = { .time = file->capture.time };
	struct interface *interface = interface_of(file, 0);
	const u8 *header = take(&body, 4);

	if (!header || !interface)
		return reject(file, "a packet's block is too short");
	frame.bytes = body.at;
	frame.wire_len = load32(header, file->capture.big);
	frame.len = frame.wire_len < body.len ? frame.wire_len : body.len;
	if (interface->snap && frame.len > interface->snap)
		frame.len = interface->snap;
	deliver(file, interface, &frame);
	return true;
}

/* The counts run from the start of the capture. dumpcap's time here is not in the file's unit. */
static bool read_statistics(struct pcapng *file, struct body body)
{
	const u8 *header = take(&body, 12);
	struct interface *interface = header ? interface_of(file, load32(header, file->capture.big)) :
					       NULL;
	struct body value;
	u64 dropped = 0;
	u16 code;

	if (!interface)
		return reject(file, "a statistics block is too short");
	while ((code = take_option(file, &body, &value)))
		if ((code == ISB_IFDROP || code == ISB_OSDROP) && value.len == 8 &&
		    load64(value.at, file->capture.big) != ~0ULL)
			dropped += load64(value.at, file->capture.big);
	if (dropped > interface->dropped) {
		capture_dropped(&file->capture, file->earlier + (interface - file->interfaces),
				dropped - interface->dropped, -1);
		interface->dropped = dropped;
	}
	return true;
}

static bool read_block(struct pcapng *file, u32 type, struct body body)
{
	switch (type) {
	case BLOCK_PACKET:
	case BLOCK_OLD_PACKET:
		return read_packet(file, body, type == BLOCK_OLD_PACKET);
	case BLOCK_SIMPLE_PACKET:
		return read_simple_packet(file, body);
	case BLOCK_SECTION:
		return read_section(file, body);
	case BLOCK_INTERFACE:
		return read_interface(file, body);
	case BLOCK_STATISTICS:
		return read_statistics(file, body);
	default:
		return true;
	}
}

static bool pcapng_read(struct capture *capture)
{
	struct pcapng *file = (struct pcapng *)capture;
	const u8 *block = input_peek(capture->input, FRAMING_BYTES);
	u32 len;

	if (!block)
		return capture_ended(capture);
	file->block_at = input_offset(capture->input);
	if (unlikely(pcapng_probe(block))) {
		capture->big = ft_be32(block + 8) == BYTE_ORDER_MAGIC;
		if (load32(block + 8, capture->big) != BYTE_ORDER_MAGIC)
			return reject(file, "a section has no byte order");
	}
	len = load32(block + 4, capture->big);
	if (unlikely(len < FRAMING_BYTES || len % 4 || len > INPUT_PEEK_MAX))
		return reject(file, "a block has an impossible length");
	block = input_peek(capture->input, len);
	if (!block)
		return capture_ended(capture);
	if (unlikely(load32(block + len - 4, capture->big) != len))
		return reject(file, "a block's two lengths differ");
	input_skip(capture->input, len);
	return read_block(file, load32(block, capture->big),
			  (struct body){ block + 8, len - FRAMING_BYTES });
}

static void pcapng_close(struct reader *reader)
{
	free(((struct pcapng *)reader)->interfaces);
	capture_close(reader);
}

static struct reader *pcapng_open(struct input *input)
{
	struct pcapng *file = xcalloc(1, sizeof(*file));

	capture_init(&file->capture, input, pcapng_read);
	file->capture.reader.close = pcapng_close;
	return &file->capture.reader;
}

const struct reader_kind pcapng_reader = { pcapng_probe, pcapng_open, CAPTURE_KINDS };
