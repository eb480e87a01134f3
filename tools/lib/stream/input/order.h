/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Loads in the byte order of a file: big-endian if @big, and else little-endian. @p
 * need not be aligned.
 */
#ifndef FIELDTRACE_ORDER_H
#define FIELDTRACE_ORDER_H

#include <fieldtrace/base.h>

static inline u16 load16(const void *p, bool big)
{
	return big ? ft_be16(p) : ft_le16(p);
}

static inline u32 load32(const void *p, bool big)
{
	return big ? ft_be32(p) : ft_le32(p);
}

static inline u64 load64(const void *p, bool big)
{
	return big ? ft_be64(p) : ft_le64(p);
}

#endif
