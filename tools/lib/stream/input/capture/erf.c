// SPDX-License-Identifier: GPL-2.0
/* ERF with no pcap around it: records, and no file header. */
#include "tools/lib/stream/input/capture/capture.h"
#include "tools/lib/util/util.h"

/* Above any link's MTU. */
#define FIRST_RECORD_MAX	(17 << 10)
#define ERF_TYPE_MAX		48

struct erf {
	struct capture capture;
	struct fieldtrace_port port;
};

static u32 record_len(const u8 *header)
{
	return ft_be16(header + 10);
}

static unsigned int record_type(const u8 *header)
{
	return header[8] & ~ERF_MORE_HEADERS;
}

/*
 * There is no magic number, so the first record must be a likely one.
 * One of the high bytes of its lengths and its loss counter is one that text never has.
 */
static bool erf_probe(const u8 *head)
{
	unsigned int type = record_type(head), wire_len = ft_be16(head + 14);

	if (type != ERF_INFINIBAND && type != ERF_OPA_9B && type != ERF_PROVENANCE &&
	    !erf_is_ethernet(type))
		return false;
	return !(head[9] & ERF_RESERVED_FLAGS) && record_len(head) > ERF_BYTES &&
	       record_len(head) < FIRST_RECORD_MAX && wire_len < FIRST_RECORD_MAX &&
	       (head[10] < '\t' || head[12] < '\t' || head[14] < '\t');
}

static bool erf_read(struct capture *capture)
{
	struct frame frame = {
		.time = capture->time,
		.link_type = LINKTYPE_ERF,
		.port = &((struct erf *)capture)->port,
	};
	const u8 *header = input_peek(capture->input, ERF_BYTES);

	if (!header)
		return capture_ended(capture);
	frame.len = record_len(header);
	if (frame.len < ERF_BYTES || !record_type(header) || record_type(header) > ERF_TYPE_MAX)
		return source_fail(capture->input->source,
				   "damaged at byte %llu: ERF record %llu has an impossible length or type",
				   input_offset(capture->input), capture->frames + 1);
	frame.bytes = input_peek(capture->input, frame.len);
	if (!frame.bytes)
		return capture_ended(capture);
	input_skip(capture->input, frame.len);
	capture_frame(capture, &frame);
	return true;
}

static struct reader *erf_open(struct input *input)
{
	struct erf *erf = xcalloc(1, sizeof(*erf));

	capture_init(&erf->capture, input, erf_read);
	erf->capture.erf_time = true;
	erf->port = (struct fieldtrace_port){ .dev = CAPTURE_DEV };
	return &erf->capture.reader;
}

const struct reader_kind erf_reader = { erf_probe, erf_open, CAPTURE_KINDS };
