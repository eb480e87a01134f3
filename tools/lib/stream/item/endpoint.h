/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a packet or MAD came from or went to. An IP address, a GID and a LID all
 * become one type, so that the rest of the library need not know the link.
 */
#ifndef FIELDTRACE_ENDPOINT_H
#define FIELDTRACE_ENDPOINT_H

#include "tools/lib/record/record.h"

/* Zero if not known; no holes, so it can be a key. */
struct endpoint {
	u8 gid[16];		/* an IPv4 address as ::ffff:a.b.c.d; zero if lid stands for it */
	u32 lid;
};

/* Sets the source and destination of a packet event, or of a MAD. */
void packet_endpoints(const struct ft_event *event, const struct ft_packet_view *view,
		      struct endpoint ends[2]);
void mad_endpoints(const struct ft_mad_rec *mad, struct endpoint ends[2]);

/* "192.0.2.1", "fe80::1", "lid 0x0002" or "local", with no NUL. */
#define ENDPOINT_TEXT_MAX	64
char *endpoint_put(char *p, const struct endpoint *end);

#endif
