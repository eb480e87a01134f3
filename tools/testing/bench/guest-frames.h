/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_GUEST_FRAMES_H
#define BENCH_GUEST_FRAMES_H

#include <stddef.h>

/*
 * Prepares an RDMA WRITE of @payload bytes to QP 0x12. @network is "ipv4",
 * "ipv6", or "vlan" for IPv4 with a tag. If the frame fills a page and @linear
 * is not 0, the kernel puts all but its first @linear bytes in pages.
 */
void frames_open(const char *device, const char *network, size_t payload, size_t linear);

/* Sends it @count times, each with the next PSN. */
void frames_send(int count);

#endif
