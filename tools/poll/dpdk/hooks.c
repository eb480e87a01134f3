// SPDX-License-Identifier: GPL-2.0
/* Where the preload meets a program that links to DPDK's shared libraries. */
#include <errno.h>

#include "tools/poll/dpdk/hooks.h"
#include "tools/poll/dpdk/ports.h"
#include "tools/poll/interpose.h"

static bool find_ethdev(struct fieldtrace_ethdev *ethdev)
{
	*ethdev = (struct fieldtrace_ethdev){
		.dev_is_valid_port = find_real("rte_eth_dev_is_valid_port"),
		.dev_get_name_by_port = find_real("rte_eth_dev_get_name_by_port"),
		.add_first_rx_callback = find_real("rte_eth_add_first_rx_callback"),
		.remove_rx_callback = find_real("rte_eth_remove_rx_callback"),
	};
	return ethdev->dev_is_valid_port && ethdev->dev_get_name_by_port &&
	       ethdev->add_first_rx_callback && ethdev->remove_rx_callback;
}

/* For a secondary process, whose ports the primary has started. */
int rte_eal_init(int argc, char **argv)
{
	typeof(rte_eal_init) *real = REAL(rte_eal_init);
	int result = real ? real(argc, argv) : -1;
	struct fieldtrace_ethdev ethdev;

	if (result >= 0 && find_ethdev(&ethdev))
		fieldtrace_do_dpdk_attach(&ethdev);
	return result;
}

int rte_eth_dev_start(uint16_t port)
{
	typeof(rte_eth_dev_start) *real = REAL(rte_eth_dev_start);
	int result = real ? real(port) : -ENOTSUP;
	struct fieldtrace_ethdev ethdev;

	if (!result && find_ethdev(&ethdev))
		port_attach(&ethdev, port);
	return result;
}
