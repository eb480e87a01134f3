/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Not for programs, which include dpdk.h: the calls of DPDK that the library needs.
 * They are handed to it, so that it links to no DPDK and works with any release.
 */
#ifndef FIELDTRACE_ETHDEV_H
#define FIELDTRACE_ETHDEV_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct rte_mbuf;
struct rte_eth_rxtx_callback;

typedef uint16_t fieldtrace_rx_callback(uint16_t port, uint16_t queue, struct rte_mbuf **packets,
					uint16_t count, uint16_t room, void *context);

/* Each is rte_ethdev.h's function of that name, after "rte_eth_". */
struct fieldtrace_ethdev {
	int (*dev_is_valid_port)(uint16_t port);
	int (*dev_get_name_by_port)(uint16_t port, char *name);
	const struct rte_eth_rxtx_callback *(*add_first_rx_callback)(uint16_t port, uint16_t queue,
								     fieldtrace_rx_callback *call,
								     void *context);
	int (*remove_rx_callback)(uint16_t port, uint16_t queue, const struct rte_eth_rxtx_callback *added);
};

void fieldtrace_do_dpdk_attach(const struct fieldtrace_ethdev *ethdev);

#ifdef __cplusplus
}
#endif

#endif
