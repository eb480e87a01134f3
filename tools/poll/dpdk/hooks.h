/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of DPDK that the preload replaces, as rte_eal.h and rte_ethdev.h have them. */
#ifndef FIELDTRACE_POLL_DPDK_HOOKS_H
#define FIELDTRACE_POLL_DPDK_HOOKS_H

#include "tools/poll/process.h"

EXPORTED int rte_eal_init(int argc, char **argv);
EXPORTED int rte_eth_dev_start(uint16_t port);

#endif
