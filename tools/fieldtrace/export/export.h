/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_EXPORT_H
#define FIELDTRACE_EXPORT_H

#include "tools/lib/stream/stream.h"
#include "tools/lib/util/output.h"

/* What a timeline shows of its items, which its stream must give them. */
#define PERFETTO_VERDICTS	\
	(VERDICT_RESENT | VERDICT_DUPLICATE | VERDICT_COPY | VERDICT_LOST | VERDICT_LATENCY)

/* Each writes all of @stream. */
void export_pcapng(struct stream *stream, struct output *out);
void export_perfetto(struct stream *stream, struct output *out);

/* Room for a packet's headers, even with all the IPv6 extension headers that 64 KiB can hold. */
#define HEADERS_MAX	(66 << 10)

/*
 * Writes an InfiniBand packet's headers from its LRH on, or a RoCE packet's
 * from its Ethernet header on. Returns how many bytes, or 0 if too little of
 * the packet is known, and sets @wire_len to the whole packet's. A captured
 * MAD follows its headers, with an ICRC that is computed anew.
 */
size_t headers_write(u8 *to, const struct item *item, u32 *wire_len);

/* Copies the first @len bytes of a MAD, at most FT_MAD_BYTES, with its keys and private data zero. */
void mad_write_public(u8 *to, const u8 *bytes, size_t len);

#endif
