/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A network device's pause counters. Those for each priority, which RoCE relies
 * on, exist only among the driver's own statistics ("ethtool -S"), so they are
 * picked from there by name. There may be thousands of names, and they are kept.
 */
#ifndef FIELDTRACE_SESSION_PAUSES_H
#define FIELDTRACE_SESSION_PAUSES_H

#include <fieldtrace/base.h>

struct pauses *pauses_new(void);
void pauses_free(struct pauses *pauses);

/* Calls @take for each pause counter that @netdev has. */
void pauses_read(struct pauses *pauses, const char *netdev,
		 void (*take)(void *context, const char *counter, u64 value), void *context);

/* Drops the names of the devices that were not read since the last call. */
void pauses_forget_unread(struct pauses *pauses);

#endif
