/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one call that a program adds if DPDK is linked into it statically, where no
 * preload can reach. Build with "pkg-config libdpdk fieldtrace-poll".
 */
#ifndef FIELDTRACE_DPDK_H
#define FIELDTRACE_DPDK_H

#include <rte_ethdev.h>

#include <fieldtrace/ethdev.h>

/**
 * fieldtrace_dpdk_attach() - follow every receive queue of every port
 *
 * Call it once the ports are configured, and again after adding ports or queues.
 * It does nothing unless the program runs under "fieldtrace record --polls".
 */
static inline void fieldtrace_dpdk_attach(void)
{
	static const struct fieldtrace_ethdev ethdev = {
		rte_eth_dev_is_valid_port, rte_eth_dev_get_name_by_port,
		rte_eth_add_first_rx_callback, rte_eth_remove_rx_callback,
	};

	fieldtrace_do_dpdk_attach(&ethdev);
}

#endif
