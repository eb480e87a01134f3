/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_EXPORT_H
#define FIELDTRACE_EXPORT_H

#include "tools/lib/stream/stream.h"
#include "tools/lib/util/output.h"

/* Each writes all of @stream. */
void export_pcapng(struct stream *stream, struct output *out);
void export_perfetto(struct stream *stream, struct output *out);

/* Room for a packet's headers, even with all the IPv6 extension headers that 64 KiB can hold. */
#define HEADERS_MAX	(66 << 10)

/*
 * Writes an InfiniBand packet's headers from its LRH on, or a RoCE packet's
 * from its Ethernet header on. Returns how many bytes, or 0 if too little of
 * the packet is known, and sets @wire_len to the whole packet's.
 */
size_t headers_write(u8 *to, const struct item *item, u32 *wire_len);

#endif
