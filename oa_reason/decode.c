// SPDX-License-Identifier: GPL-2.0
#include "oa_reason/decode.h"

#define REASON_SHIFT	19

/* What the first word of a report means, from each version on. */
static const struct generation {
	u16 version;
	u8 reasons;		/* the flags that exist */
	u32 context_valid;
} generations[] = {
	{ 1200,	0x7f, 1U << 16 },
	{ 900,	0x3f, 1U << 16 },
	{ 800,	0x1f, 1U << 25 },
	{ 700,	0, 0 },
	/* An unknown GPU: only what all of version 8 and later agree on. */
	{ 0,	0x1f, 0 },
};

void ft_decode_oa(struct ft_oa_report_rec *rec, const struct fieldtrace_oa_stream *stream,
		  const u8 *report, size_t len)
{
	const struct generation *gen = generations;
	bool wide = stream->header_bits == 64;
	u32 id;

	*rec = (struct ft_oa_report_rec){
		.ver = stream->version, .ctx = FT_OA_NO_CONTEXT, .stream = stream->number,
	};
	memcpy(rec->dev, stream->dev, sizeof(rec->dev));
	if (len < (wide ? FT_OA_HEADER_MAX : FT_OA_HEADER_MAX / 2)) {
		rec->defect = FT_OA_TRUNCATED;
		return;
	}

	while (gen->version > stream->version)
		gen++;
	id = ft_le32(report);
	rec->timestamp = wide ? ft_le64(report + 8) : ft_le32(report + 4);
	/* Version 7 has no reason, context or clock: it reports on its timer alone. */
	if (!gen->reasons) {
		rec->reason = FT_OA_TIMER;
		return;
	}
	rec->reason = id >> REASON_SHIFT & gen->reasons;
	rec->clock = wide ? ft_le64(report + 24) : ft_le32(report + 12);
	if (id & gen->context_valid)
		rec->ctx = ft_le32(report + (wide ? 16 : 8));
}

void ft_decode_oa_lost(struct ft_oa_lost_rec *rec, const struct fieldtrace_oa_stream *stream,
		       enum fieldtrace_oa_loss lost)
{
	rec->lost = lost;
	rec->stream = stream->number;
	memcpy(rec->dev, stream->dev, sizeof(rec->dev));
}
