// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/capture/sflow.h"

enum { SFLOW_VERSION = 5 };
enum { ADDRESS_UNKNOWN, ADDRESS_IPV4, ADDRESS_IPV6 };
enum { SAMPLE_FLOW = 1, SAMPLE_FLOW_EXPANDED = 3 };
enum { RECORD_HEADER = 1 };
enum { HEADER_ETHERNET = 1, HEADER_IPV4 = 11, HEADER_IPV6 = 12 };

static u32 word(const u8 *words, size_t index)
{
	return ft_be32(words + 4 * index);
}

bool sflow_begin(struct sflow *sflow, const struct frame *datagram, struct mirror *agent)
{
	struct frame *rest = &sflow->rest;
	const u8 *header = datagram->bytes;
	u32 address_len;

	*rest = *datagram;
	if (!frame_strip(rest, 8) || word(header, 0) != SFLOW_VERSION || word(header, 1) > ADDRESS_IPV6)
		return false;
	address_len = word(header, 1) == ADDRESS_IPV6 ? 16 : word(header, 1) == ADDRESS_IPV4 ? 4 : 0;
	/* The agent's address, then the sub-agent, a sequence number, the uptime and the count. */
	if (!frame_strip(rest, address_len + 16))
		return false;
	if (address_len == 4)
		ft_gid_from_ipv4(agent->sender, header + 8);
	else
		memcpy(agent->sender, header + 8, address_len);
	agent->kind = MIRROR_SFLOW;
	agent->id = word(header + 8 + address_len, 0);
	sflow->count = word(header + 8 + address_len, 3);
	return true;
}

/* Moves @len bytes and their padding from @from to @part, or as many as were captured. */
static void take_opaque(struct frame *from, u32 len, struct frame *part)
{
	*part = *from;
	frame_limit(part, len);
	if (len > from->len || !frame_strip(from, (len + 3) & ~3U))
		from->len = 0;
}

/* A sample and a record each begin with a format and a length. */
static bool take_tagged(struct frame *from, u32 *format, struct frame *body)
{
	const u8 *header = from->bytes;

	if (!frame_strip(from, 8))
		return false;
	*format = word(header, 0);
	take_opaque(from, word(header, 1), body);
	return true;
}

/* The protocol, the frame's length, how many bytes of that were stripped, and the header. */
static bool read_header(struct frame *record, struct frame *frame)
{
	const u8 *words = record->bytes;

	if (!frame_strip(record, 16))
		return false;
	take_opaque(record, word(words, 3), frame);
	frame->wire_len = word(words, 1) > word(words, 2) ? word(words, 1) - word(words, 2) : 0;
	frame->macs = NULL;
	frame->sender = NULL;
	frame->ethertype = word(words, 0) == HEADER_ETHERNET ? ETHERTYPE_ETHERNET :
			   word(words, 0) == HEADER_IPV4 ? FT_ETHERTYPE_IPV4 :
			   word(words, 0) == HEADER_IPV6 ? FT_ETHERTYPE_IPV6 : 0;
	return true;
}

/* The expanded form has two words where the other has one, for the source and each interface. */
static bool read_sample(struct frame *sample, bool expanded, struct frame *frame)
{
	size_t word_count = expanded ? 11 : 8;
	const u8 *words = sample->bytes;
	struct frame record;
	u32 format;

	if (!frame_strip(sample, 4 * word_count))
		return false;
	sample->sampling = word(words, expanded ? 3 : 2);
	for (u32 left = word(words, word_count - 1); left && take_tagged(sample, &format, &record); left--)
		if (format == RECORD_HEADER)
			return read_header(&record, frame);
	return false;
}

bool sflow_next(struct sflow *sflow, struct frame *frame)
{
	struct frame sample;
	u32 format;

	while (sflow->count && take_tagged(&sflow->rest, &format, &sample)) {
		sflow->count--;
		if ((format == SAMPLE_FLOW || format == SAMPLE_FLOW_EXPANDED) &&
		    read_sample(&sample, format == SAMPLE_FLOW_EXPANDED, frame))
			return true;
	}
	sflow->count = 0;
	return false;
}
