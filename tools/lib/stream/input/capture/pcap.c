// SPDX-License-Identifier: GPL-2.0
/* Classic pcap files. */
#include "tools/lib/stream/input/capture/capture.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define MAGIC_MICRO	0xa1b2c3d4
#define MAGIC_NANO	0xa1b23c4d
#define MAGIC_PATCHED	0xa1b2cd34	/* with eight more bytes in each record's header */

enum { FILE_BYTES = 24, RECORD_BYTES = 16, USUAL_SNAP_MAX = 262144 };

struct pcap {
	struct capture capture;
	struct fieldtrace_port port;
	u32 link_type;
	u32 len_max;
	u32 record_bytes;
	u32 tick_ns;
};

static bool is_magic(u32 word)
{
	return word == MAGIC_MICRO || word == MAGIC_NANO || word == MAGIC_PATCHED;
}

static bool pcap_probe(const u8 *head)
{
	return is_magic(ft_le32(head)) || is_magic(ft_be32(head));
}

static bool reject(struct capture *capture, const char *what)
{
	return source_fail(capture->input->source, "damaged at byte %llu: packet %llu has %s",
			   input_offset(capture->input), capture->frames + 1, what);
}

static bool pcap_read(struct capture *capture)
{
	struct pcap *pcap = (struct pcap *)capture;
	struct frame frame = { .link_type = pcap->link_type, .port = &pcap->port };
	const u8 *record = input_peek(capture->input, pcap->record_bytes);
	s64 fraction;

	if (!record)
		return capture_ended(capture);
	fraction = (s64)load32(record + 4, capture->big) * pcap->tick_ns;
	frame.time = load32(record, capture->big) * NSEC_PER_SEC + fraction;
	frame.len = load32(record + 8, capture->big);
	frame.wire_len = load32(record + 12, capture->big);
	if (unlikely(frame.len > pcap->len_max || frame.wire_len > INPUT_PEEK_MAX ||
		     !(frame.len | frame.wire_len)))
		return reject(capture, "an impossible length");
	if (unlikely(fraction > NSEC_PER_SEC))
		reject(capture, "an impossible time");

	record = input_peek(capture->input, pcap->record_bytes + frame.len);
	if (!record)
		return capture_ended(capture);
	input_skip(capture->input, pcap->record_bytes + frame.len);
	frame.bytes = record + pcap->record_bytes;
	capture_frame(capture, &frame);
	return true;
}

static struct reader *pcap_open(struct input *input)
{
	const u8 *header = input_peek(input, FILE_BYTES);
	bool big = header && is_magic(ft_be32(header));
	struct pcap *pcap;
	u32 snap;

	if (!header) {
		source_fail(input->source, "cut short: it ends inside its pcap header");
		return NULL;
	}
	if (load16(header + 4, big) != 2) {
		source_fail(input->source, "pcap version %u is not known", load16(header + 4, big));
		return NULL;
	}
	pcap = xcalloc(1, sizeof(*pcap));
	capture_init(&pcap->capture, input, pcap_read);
	pcap->capture.big = big;
	pcap->capture.erf_time = true;
	pcap->port = (struct fieldtrace_port){ .dev = CAPTURE_DEV };
	pcap->tick_ns = load32(header, big) == MAGIC_NANO ? 1 : 1000;
	pcap->record_bytes = RECORD_BYTES + (load32(header, big) == MAGIC_PATCHED ? 8 : 0);
	/* The upper bits describe the frame check sequence. */
	pcap->link_type = load32(header + 20, big) & 0xffff;
	/* Some writers pass their own snap length, so it only ever raises the bound. */
	snap = load32(header + 16, big);
	pcap->len_max = snap < USUAL_SNAP_MAX ? USUAL_SNAP_MAX :
			snap < INPUT_PEEK_MAX / 2 ? snap : INPUT_PEEK_MAX / 2;
	input_skip(input, FILE_BYTES);
	return &pcap->capture.reader;
}

const struct reader_kind pcap_reader = { pcap_probe, pcap_open, CAPTURE_KINDS };
