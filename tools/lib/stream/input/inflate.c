// SPDX-License-Identifier: GPL-2.0
#include <zlib.h>
#include <zstd.h>

#include "tools/lib/stream/input/inflate.h"
#include "tools/lib/util/util.h"

#define GZIP_WINDOW	(16 + MAX_WBITS)

struct inflater {
	z_stream gzip;
	ZSTD_DStream *zstd;	/* or NULL for gzip */
	bool whole;		/* at the end of a member or frame, of which there may be many */
	bool drained;		/* it has nothing more to give without more bytes */
	bool failed;
	ZSTD_inBuffer from;
	size_t room;
	u8 packed[];
};

struct inflater *inflater_open(struct input *input)
{
	u32 magic = input_peek(input, 4) ? ft_le32(input->at) : 0;
	bool gzip = (magic & 0xffffff) == 0x088b1f;
	struct inflater *inflater;

	if (!gzip && magic != ZSTD_MAGICNUMBER &&
	    (magic & ZSTD_MAGIC_SKIPPABLE_MASK) != ZSTD_MAGIC_SKIPPABLE_START)
		return NULL;
	inflater = xcalloc(1, sizeof(*inflater) + input->room);
	inflater->room = input->room;
	inflater->from = (ZSTD_inBuffer){ inflater->packed, input_left(input), 0 };
	memcpy(inflater->packed, input->at, input_left(input));
	if (!gzip)
		inflater->zstd = allocated(ZSTD_createDStream());
	else if (inflateInit2(&inflater->gzip, GZIP_WINDOW) != Z_OK)
		errx(EXIT_FAILURE, "cannot start zlib");
	return inflater;
}

void inflater_close(struct inflater *inflater)
{
	if (!inflater)
		return;
	if (inflater->zstd)
		ZSTD_freeDStream(inflater->zstd);
	else
		inflateEnd(&inflater->gzip);
	free(inflater);
}

/* Each returns NULL, or what is wrong with the data. */
static const char *step_gzip(struct inflater *inflater, ZSTD_outBuffer *to)
{
	ZSTD_inBuffer *from = &inflater->from;
	z_stream *z = &inflater->gzip;
	int result;

	if (inflater->whole)
		inflateReset(z);
	z->next_in = inflater->packed + from->pos;
	z->avail_in = from->size - from->pos;
	z->next_out = to->dst;
	z->avail_out = to->size;
	result = inflate(z, Z_NO_FLUSH);
	from->pos = from->size - z->avail_in;
	to->pos = to->size - z->avail_out;
	inflater->whole = result == Z_STREAM_END;
	return result >= 0 || result == Z_BUF_ERROR ? NULL : z->msg ?: zError(result);
}

static const char *step_zstd(struct inflater *inflater, ZSTD_outBuffer *to)
{
	size_t result = ZSTD_decompressStream(inflater->zstd, to, &inflater->from);

	inflater->whole = !result;
	return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

size_t inflater_read(struct input *input, void *buffer, size_t room)
{
	struct inflater *inflater = input->inflater;
	const char *name = inflater->zstd ? "zstd" : "gzip", *problem;
	ZSTD_inBuffer *from = &inflater->from;
	ZSTD_outBuffer to = { buffer, room, 0 };

	while (!to.pos && !inflater->failed) {
		if (from->pos == from->size && inflater->drained) {
			from->size = input_read_raw(input, inflater->packed, inflater->room);
			from->pos = 0;
			if (!from->size && !inflater->whole)
				source_cut(input->source, "its %s data ends early", name);
			if (!from->size)
				break;
		}
		problem = inflater->zstd ? step_zstd(inflater, &to) : step_gzip(inflater, &to);
		inflater->drained = inflater->whole || to.pos < room;
		inflater->failed = problem;
		if (problem)
			source_fail(input->source, "damaged %s data: %s", name, problem);
	}
	return to.pos;
}
