// SPDX-License-Identifier: GPL-2.0
/*
 * The files of i915-perf-recorder and xe-perf-recorder. A report's time comes
 * from the correlations on both sides of it, so those are gathered first.
 */
#include "tools/lib/stream/input/cursor.h"
#include "tools/lib/stream/input/reader.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* The recorders' own records, counted from the type of the first. */
enum { I915_FIRST = 65536, XE_FIRST = 4 };
enum { RECORD_VERSION, RECORD_DEVICE, RECORD_TOPOLOGY, RECORD_CORRELATION };
enum { VERSION_BYTES = 16, DEVICE_BYTES = 344, CORRELATION_BYTES = 24 };

/* Far past any real clock, and small enough for sums of them. */
#define TICKS_MAX	(1LL << 60)

struct correlation {
	s64 time;
	s64 ticks;		/* as if the GPU's clock never wrapped */
};

struct oa {
	struct reader reader;
	struct cursor cursor;
	struct fieldtrace_oa_stream stream;
	u32 first_type;
	u64 hz;
	unsigned int shift;	/* from a report's clock to the correlations' */
	struct correlation *points;
	size_t count;
	u64 raw_ticks;		/* of the last point, as the file has it */
	size_t passed;		/* points that lie before the cursor */
	size_t near;		/* the last point not after the latest report */
	bool any_report;
	s64 ticks, time;	/* of the latest report */
	struct item item;
	struct ft_record record;
};

static bool oa_probe(const u8 *head)
{
	return (ft_oa_record_type(head) == I915_FIRST || ft_oa_record_type(head) == XE_FIRST) &&
	       ft_oa_record_size(head) == VERSION_BYTES;
}

/* Returns what follows the record's header, or NULL at the end. */
static const u8 *next_record(struct oa *oa, u32 *type, size_t *len)
{
	const u8 *header = oa->cursor.at < oa->cursor.end ?
			   cursor_take(&oa->cursor, FT_OA_RECORD_BYTES) : NULL;

	if (!header)
		return NULL;
	*type = ft_oa_record_type(header);
	*len = ft_oa_record_size(header);
	if (*len < FT_OA_RECORD_BYTES) {
		source_fail(oa->cursor.input->source, "damaged at byte %llu: a record has a size of %zu",
			    oa->cursor.at - FT_OA_RECORD_BYTES, *len);
		return NULL;
	}
	*len -= FT_OA_RECORD_BYTES;
	return cursor_take(&oa->cursor, *len);
}

static s64 clamped(double value)
{
	if (value > (double)TICKS_MAX || value < (double)-TICKS_MAX)
		return value < 0 ? -TICKS_MAX : TICKS_MAX;
	return (s64)(value + (value < 0 ? -0.5 : 0.5));
}

/* The register has 32 bits or more. Where it seems to wrap, the CPU's clock says how often. */
static void add_point(struct oa *oa, s64 time, u64 raw)
{
	struct correlation point = { time, (s64)(raw % TICKS_MAX) };

	if (oa->count) {
		const struct correlation *last = &oa->points[oa->count - 1];
		double due = (double)time_sub(time, last->time) * (double)oa->hz / NSEC_PER_SEC;
		double step = (u32)(raw - oa->raw_ticks);

		if (raw > oa->raw_ticks && raw >> 32)
			step = (double)(raw - oa->raw_ticks);
		else if (due > step)
			step += 0x1p32 * (double)clamped((due - step) / 0x1p32);
		point.ticks = (last->ticks + clamped(step)) % TICKS_MAX;
	}
	oa->points = xgrow(oa->points, oa->count, sizeof(point));
	oa->points[oa->count++] = point;
	oa->raw_ticks = raw;
}

static void read_device(struct oa *oa, const u8 *device)
{
	u32 format = ft_le32(device + 32);
	bool xe = oa->first_type == XE_FIRST;

	oa->hz = ft_le64(device);
	oa->stream.version = ft_oa_version(ft_le32(device + 8));
	/* The two drivers number their formats differently. */
	oa->stream.header_bits = format >= (xe ? 7 : 13) ? 64 : 32;
	/* From DG2 until Xe2, reports count twice as fast as the command streamer. */
	oa->shift = oa->stream.version >= 1255 && oa->stream.version < 2000;
}

static bool survey(struct oa *oa)
{
	struct source *source = oa->cursor.input->source;
	const u8 *body;
	size_t len;
	u32 type;

	while ((body = next_record(oa, &type, &len))) {
		type -= oa->first_type;
		len += FT_OA_RECORD_BYTES;
		if (type == RECORD_VERSION && len == VERSION_BYTES && ft_le32(body) != 1)
			return source_fail(source, "OA recording version %u is not known", ft_le32(body));
		if (type == RECORD_DEVICE && len >= DEVICE_BYTES)
			read_device(oa, body);
		else if (type == RECORD_CORRELATION && len >= CORRELATION_BYTES)
			add_point(oa, (s64)ft_le64(body), ft_le64(body + 8));
		else if (type == RECORD_CORRELATION)
			return source_fail(source, "damaged: a correlation record is too short");
	}
	if (!oa->hz)
		return source_fail(source, "cut short or damaged: no record gives the GPU and its clock");
	if (oa->count < 2)
		source_cut(source, "it lacks the clock correlation that ends a recording");
	return true;
}

/*
 * A report has the low bits alone. It comes no earlier than the report before,
 * and in the file it lies between two correlations, give or take the time that
 * it waited in the GPU's buffer.
 */
static s64 unwrap(const struct oa *oa, u64 stamp)
{
	s64 wrap = 1LL << (32 - oa->shift), slack = wrap / 256;
	s64 from = oa->any_report ? oa->ticks : -TICKS_MAX, to, ticks;

	if (oa->passed && oa->points[oa->passed - 1].ticks > from)
		from = oa->points[oa->passed - 1].ticks;
	else if (!oa->any_report)
		from = oa->count ? oa->points[0].ticks - wrap + 2 * slack : slack;
	to = oa->passed < oa->count ? oa->points[oa->passed].ticks : from;
	ticks = from - slack + (s64)(((stamp >> oa->shift) - (u64)(from - slack)) & (wrap - 1));
	if (oa->count && ticks > to && ticks - to > from - (ticks - wrap))
		ticks -= wrap;
	return ticks < TICKS_MAX ? ticks : TICKS_MAX;
}

static s64 time_at(struct oa *oa, s64 ticks)
{
	static const struct correlation origin;
	const struct correlation *from = &origin;
	double tick = (double)NSEC_PER_SEC / (double)oa->hz;

	while (oa->near && oa->points[oa->near].ticks > ticks)
		oa->near--;
	while (oa->near + 2 < oa->count && oa->points[oa->near + 1].ticks <= ticks)
		oa->near++;
	if (oa->count)
		from = &oa->points[oa->near];
	if (oa->count > 1 && from[1].ticks > from->ticks)
		tick = (double)time_sub(from[1].time, from->time) / (double)(from[1].ticks - from->ticks);
	return time_add(from->time, clamped(tick * (double)(ticks - from->ticks)));
}

static void read_report(struct oa *oa, const u8 *report, size_t len)
{
	ft_decode_oa(&oa->record.oa_report, &oa->stream, report, len);
	ft_record_set(&oa->record, &ft_type_oa_report, 0);
	if (oa->record.oa_report.defect) {
		source_fail(oa->cursor.input->source, "damaged: a report has only %zu bytes", len);
		return;
	}
	oa->ticks = unwrap(oa, oa->record.oa_report.timestamp);
	oa->time = time_at(oa, oa->ticks);
	oa->any_report = true;
	if (oa->count && oa->passed == oa->count && oa->ticks > oa->points[oa->count - 1].ticks)
		source_cut(oa->cursor.input->source, "it lacks the clock correlation that ends a recording");
}

static struct item *oa_next(struct reader *reader)
{
	struct oa *oa = (struct oa *)reader;
	const u8 *body;
	size_t len;
	u32 type;

	while ((body = next_record(oa, &type, &len))) {
		if (type == FT_OA_SAMPLE) {
			read_report(oa, body, len);
		} else if (type == FT_OA_REPORT_LOST || type == FT_OA_BUFFER_LOST) {
			ft_decode_oa_lost(&oa->record.oa_lost, &oa->stream, type == FT_OA_REPORT_LOST ?
					  FIELDTRACE_OA_REPORT_LOST : FIELDTRACE_OA_BUFFER_LOST);
			ft_record_set(&oa->record, &ft_type_oa_lost, 0);
		} else {
			oa->passed += type == oa->first_type + RECORD_CORRELATION && oa->passed < oa->count;
			continue;
		}
		oa->item.event = oa->record.event;
		oa->item.time = oa->time;
		return &oa->item;
	}
	return NULL;
}

static void oa_close(struct reader *reader)
{
	struct oa *oa = (struct oa *)reader;

	cursor_close(&oa->cursor);
	free(oa->points);
	free(oa);
}

static struct reader *oa_open(struct input *input)
{
	struct oa *oa = xcalloc(1, sizeof(*oa));
	bool usable;

	oa->reader = (struct reader){ .next = oa_next, .close = oa_close };
	oa->first_type = ft_oa_record_type(input->at);
	oa->stream = oa->first_type == XE_FIRST ? (struct fieldtrace_oa_stream){ .dev = "xe" } :
						  (struct fieldtrace_oa_stream){ .dev = "i915" };
	item_init(&oa->item, input->source);
	usable = input_make_seekable(input);
	oa->cursor = cursor_at(input, 0, false, "a record");
	if (!usable || !survey(oa)) {
		oa_close(&oa->reader);
		return NULL;
	}
	cursor_close(&oa->cursor);
	oa->cursor = cursor_at(input, 0, false, "a record");
	oa->time = oa->count ? oa->points[0].time : 0;
	input->done = 0;
	return &oa->reader;
}

const struct reader_kind oa_reader = {
	oa_probe, oa_open, KIND_BIT(FT_KIND_OA_REPORT) | KIND_BIT(FT_KIND_OA_LOST),
};
