// SPDX-License-Identifier: GPL-2.0
/* Packets as pcapng, in this machine's byte order and with times in nanoseconds. */
#include <endian.h>
#include <stdio.h>

#include <fieldtrace/version.h>

#include "tools/fieldtrace/export/export.h"
#include "tools/lib/stream/input/capture/formats.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define ZEROS	"Headers only, with true lengths; a capture's MADs too, with keys and private data zeroed, " \
		"a new ICRC and a zero VCRC. " \
		"Bytes that the source did not hold are zero: " \
		"MAC addresses, unless it was an Ethernet capture; and from a trace, " \
		"checksums, IP IDs and flags, flow labels, an InfiniBand GRH's class and hop limit, " \
		"and reserved bits."

struct interface {
	struct {
		char dev[FIELDTRACE_NAME_SIZE];
		u32 source;
		u32 point;
		u32 overlay;
		u32 sampling;
		u32 erf;
		u32 netns;
	} key;
	u32 number;
	u64 dropped;
};

struct writer {
	struct output *out;
	struct table interfaces;
	struct interface *last;
	u64 time;
	const struct source *source;	/* these two are of the last packet */
	u64 frame;
	/* Losses wait for the next packet. */
	u64 lost;
	bool uncounted;
	const struct source *unread;	/* the first file that failed, or NULL */
	u64 packets, others, bypass, unfit, early, zeroed;
};

static u8 *put32(u8 *p, u32 value)
{
	return mempcpy(p, &value, sizeof(value));
}

static u8 *put_pair(u8 *p, u16 first, u16 second)
{
	return mempcpy(p, (u16[]){ first, second }, 2 * sizeof(u16));
}

static u8 *pad(u8 *p, size_t len)
{
	memset(p + len, 0, 3);
	return p + ((len + 3) & ~3UL);
}

static u8 *put_option(u8 *p, u16 code, const void *value, size_t len)
{
	return pad(memcpy(put_pair(p, code, len), value, len), len);
}

static u8 *put_text_option(u8 *p, u16 code, const char *text)
{
	return put_option(p, code, text, strlen(text));
}

static u8 *begin_block(struct writer *writer, u32 type)
{
	return put32((u8 *)output_room(writer->out), type) + 4;
}

/* @options is where the block's options begin. */
static void end_block(struct writer *writer, const u8 *options, u8 *p)
{
	u8 *start = (u8 *)writer->out->at;

	if (p > options)
		p = put_pair(p, OPT_END, 0);
	put32(start + 4, p + 4 - start);
	writer->out->at = (char *)put32(p, p + 4 - start);
}

static void write_section(struct writer *writer)
{
	u8 *p = put_pair(put32(begin_block(writer, BLOCK_SECTION), BYTE_ORDER_MAGIC), 1, 0);
	u8 *options = put32(put32(p, ~0U), ~0U);

	p = put_text_option(options, OPT_COMMENT, ZEROS);
	end_block(writer, options, put_text_option(p, SHB_USERAPPL, "fieldtrace " FIELDTRACE_VERSION));
}

/* What tells an interface from others of its name. */
static u8 *put_wrapping(u8 *p, const struct interface *interface, const struct source *source)
{
	const char *mirror = source_mirror(source, interface->key.point);
	char text[64];

	if (mirror)
		p = put_text_option(p, OPT_COMMENT, mirror);
	if (interface->key.overlay) {
		snprintf(text, sizeof(text), "overlay %u", interface->key.overlay - 1);
		p = put_text_option(p, OPT_COMMENT, text);
	}
	if (interface->key.netns) {
		snprintf(text, sizeof(text), "netns %u", interface->key.netns);
		p = put_text_option(p, OPT_COMMENT, text);
	}
	if (interface->key.sampling > 1) {
		snprintf(text, sizeof(text), "sampled: one packet in %u", interface->key.sampling);
		p = put_text_option(p, OPT_COMMENT, text);
	}
	return p;
}

static struct interface *interface_get(struct writer *writer, const struct interface *wanted,
				       const struct source *source)
{
	bool added;
	struct interface *interface = table_get(&writer->interfaces, &wanted->key, &added);
	const char *dev = interface->key.dev;
	u8 *options, *p;

	if (!added)
		return interface;
	interface->number = writer->interfaces.count - 1;
	p = begin_block(writer, BLOCK_INTERFACE);
	options = put32(put_pair(p, wanted->key.erf ? LINKTYPE_ERF : LINKTYPE_ETHERNET, 0), 0);
	p = put_option(options, IF_NAME, dev, strnlen(dev, sizeof(interface->key.dev)));
	p = put_text_option(p, OPT_COMMENT, source->label);
	p = put_wrapping(p, wanted, source);
	end_block(writer, options, put_option(p, IF_TSRESOL, &(u8){ 9 }, 1));
	return interface;
}

static void put_erf(u8 *p, const struct ft_packet_rec *rec, u64 time, size_t len, u32 wire_len)
{
	u64 fraction = ((time % NSEC_PER_SEC << 32) + NSEC_PER_SEC / 2) / NSEC_PER_SEC;

	p = put32(put32(p, htole32(fraction)), htole32(time / NSEC_PER_SEC));
	*p++ = rec->link == FIELDTRACE_LINK_9B ? ERF_OPA_9B : ERF_INFINIBAND;
	*p++ = ERF_VARYING_LENGTH;
	p = put_pair(p, htobe16(ERF_BYTES + len), 0);
	memcpy(p, &(u16){ htobe16(wire_len < 0xffff ? wire_len : 0xffff) }, sizeof(u16));
}

/* The format has no way to say "some", so that is one, and a comment. */
static u8 *put_loss(struct writer *writer, u8 *p, u16 code, u64 earlier)
{
	u64 total = earlier + writer->lost;

	if (writer->unread) {
		char *comment = xasprintf("Not all of the input was read. %s: %s", writer->unread->label,
					  writer->unread->error);

		p = put_text_option(p, OPT_COMMENT, comment);
		free(comment);
	}
	if (writer->uncounted)
		p = put_text_option(p, OPT_COMMENT, "More events may have been lost here than are counted.");
	writer->last->dropped += writer->lost;
	writer->lost = 0;
	writer->uncounted = false;
	return put_option(p, code, &total, sizeof(total));
}

static void write_packet(struct writer *writer, const struct item *item)
{
	bool pause = item->event.type->kind == FT_KIND_PAUSE;
	const struct ft_packet_rec *rec = item->event.rec;
	const char *dev = pause ? ((const struct ft_pause_rec *)item->event.rec)->dev : rec->dev;
	struct interface wanted = {
		.key = { "", item->source->index, item->interface, item->overlay, item->sampling,
			 item->event.type->kind == FT_KIND_IB, ft_packet_netns(&item->event) },
	};
	size_t before = wanted.key.erf ? ERF_BYTES : 0, len;
	u8 *p, *data, *options;
	u32 wire_len;

	memcpy(wanted.key.dev, dev, strnlen(dev, sizeof(wanted.key.dev)));
	writer->last = interface_get(writer, &wanted, item->source);
	p = begin_block(writer, BLOCK_PACKET);
	data = p + 20;
	if (pause) {
		len = ft_encode_pause(data, &item->event);
		wire_len = len;
	} else {
		len = headers_write(data + before, item, &wire_len);
	}
	if (!len) {
		writer->unfit++;
		return;
	}
	writer->packets++;
	writer->source = item->source;
	writer->frame = item->frame;
	writer->early += item->time < 0;
	writer->zeroed += !pause && (!item->captured || (!before && !item->captured->macs));
	writer->time = item->time < 0 ? 0 : item->time;
	if (before)
		put_erf(data, rec, writer->time, len, wire_len);
	p = put32(put32(put32(p, writer->last->number), writer->time >> 32), writer->time);
	put32(put32(p, before + len), before + wire_len);

	options = pad(data, before + len);
	p = options;
	if (item->directed)
		p = put_option(p, EPB_FLAGS, &(u32){ item->event.type->out ? DIRECTION_OUT : DIRECTION_IN },
			       sizeof(u32));
	if (writer->lost)
		p = put_loss(writer, p, EPB_DROPCOUNT, 0);
	end_block(writer, options, p);
}

static void write_last_loss(struct writer *writer)
{
	u8 *p = put32(begin_block(writer, BLOCK_STATISTICS), writer->last->number);
	u8 *options = put32(put32(p, writer->time >> 32), writer->time);

	end_block(writer, options, put_loss(writer, options, ISB_IFDROP, writer->last->dropped));
}

static void report(const struct writer *writer)
{
	warnx("%llu packet%s to export", writer->packets, writer->packets == 1 ? "" : "s");
	if (writer->zeroed)
		warnx("bytes that the source did not hold, such as MAC addresses, are zero");
	if (writer->others)
		warnx("left out %llu events that are not packets", writer->others);
	if (writer->bypass)
		warnx("left out %llu Omni-Path 16B packets, which have no link type", writer->bypass);
	if (writer->unfit)
		warnx("left out %llu packets whose first header is not whole", writer->unfit);
	if (writer->early)
		warnx("%llu packets had a negative time, and have zero", writer->early);
}

void export_pcapng(struct stream *stream, struct output *out)
{
	struct writer writer = { .out = out, .interfaces = TABLE_OF(struct interface) };

	write_section(&writer);
	for (const struct item *item; (item = stream_next(stream));) {
		if (item->kind == ITEM_LOSS) {
			if (item->loss.kind == LOSS_INPUT && !writer.unread)
				writer.unread = item->source;
			writer.lost += item->loss.count ?: 1;
			writer.uncounted |= !item->loss.count;
		} else if (!item_is_packet(item) && item_event_kind(item) != FT_KIND_PAUSE) {
			/* A captured MAD's events follow its packet, which has its bytes. */
			writer.others += item->source != writer.source || item->frame != writer.frame ||
					 item->kind != ITEM_EVENT || !item->captured;
		} else if (item->event.type->kind == FT_KIND_16B) {
			writer.bypass++;
		} else {
			write_packet(&writer, item);
		}
	}
	/* libpcap refuses a file with no interface. */
	if (!writer.last)
		writer.last = interface_get(&writer, &(struct interface){ .key.dev = "none" },
					    stream_source(stream, 0));
	if (writer.lost)
		write_last_loss(&writer);
	output_flush(out);
	report(&writer);
	table_free(&writer.interfaces);
}
