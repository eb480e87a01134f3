/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads the counters of every RDMA port at intervals, and writes a port_counter
 * event for each that rose: those in sysfs, and the pause counters of the port's
 * network device. It takes in devices as they come, and has a thread of its
 * own, since a reading may wait for an adapter's firmware.
 */
#ifndef FIELDTRACE_SESSION_SAMPLER_H
#define FIELDTRACE_SESSION_SAMPLER_H

#include "tools/fieldtrace/session/scope.h"

/* Returns once it has the first reading, with which the next is compared. */
struct sampler *sampler_start(const struct scope *scope, int marker_fd);

/* Takes a last reading, and frees @sampler. */
void sampler_stop(struct sampler *sampler);

#endif
