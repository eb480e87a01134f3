/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A receive callback on each queue of a DPDK port. It is the first of the queue's
 * callbacks, so it sees what the device gave, whatever the others then drop.
 */
#ifndef FIELDTRACE_POLL_DPDK_PORTS_H
#define FIELDTRACE_POLL_DPDK_PORTS_H

#include <fieldtrace/ethdev.h>

/* Follows each queue that @port has now. It may be called again, even while they are polled. */
void port_attach(const struct fieldtrace_ethdev *ethdev, uint16_t port);

#endif
