/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The invariant CRC: Ethernet's CRC-32 over a packet, with ones in place of the
 * fields that a switch or a router may change (InfiniBand volume 1, section
 * 7.8.1, and annexes A16 and A17). It is stored little-endian.
 */
#ifndef FIELDTRACE_ICRC_H
#define FIELDTRACE_ICRC_H

#include "tools/lib/stream/item/item.h"

/*
 * Of the @len bytes at @packet, which stop before the ICRC. They begin as
 * @item->captured->headers does, which must not be NULL, and hold its whole BTH.
 */
u32 icrc_of(const struct item *item, const u8 *packet, size_t len);

#endif
