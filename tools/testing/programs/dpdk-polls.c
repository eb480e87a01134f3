// SPDX-License-Identifier: GPL-2.0
/*
 * usage: dpdk-polls EAL-OPTION... [-- cost]
 *
 * Polls every queue of the ports that it is given, which must be net_ring's, sends
 * itself a packet now and then, and prints its own tallies. It restarts the ports
 * half way. With ONE_CALL defined, it is a program that no preload can reach.
 * With "cost", it only prints the least nanoseconds that a poll takes.
 */
#include <err.h>

#include <rte_eal.h>
#include <rte_ethdev.h>

#ifdef ONE_CALL
#include <fieldtrace/dpdk.h>
#endif

#include "tools/testing/programs/tally.h"

#define QUEUES	2
#define PORTS	2

static void start_ports(struct rte_mempool *pool, uint16_t queues)
{
	for (uint16_t port = 0; port < PORTS; port++) {
		int error = rte_eth_dev_configure(port, queues, queues, &(struct rte_eth_conf){});

		for (uint16_t queue = 0; !error && queue < queues; queue++)
			error = rte_eth_rx_queue_setup(port, queue, 64, SOCKET_ID_ANY, NULL, pool) ?:
				rte_eth_tx_queue_setup(port, queue, 64, SOCKET_ID_ANY, NULL);
		if (error || rte_eth_dev_start(port))
			errx(1, "cannot start port %u", port);
	}
#ifdef ONE_CALL
	fieldtrace_dpdk_attach();
#endif
}

static void poll_queue(struct rte_mempool *pool, uint16_t port, uint16_t queue, struct tally *tally)
{
	for (int i = 1; i <= 20000; i++) {
		struct rte_mbuf *packets[4];
		uint16_t count;

		if (i % (5 + 100 * port + 1000 * queue) == 0) {
			packets[0] = rte_pktmbuf_alloc(pool);
			rte_eth_tx_burst(port, queue, packets, 1);
		}
		count = rte_eth_rx_burst(port, queue, packets, 4);
		tally_poll(tally, count);
		rte_pktmbuf_free_bulk(packets, count);
	}
}

static double time_poll(struct rte_mbuf *packet)
{
	const int polls = 512;
	uint64_t least = ~0ULL;

	for (int batch = 0; batch < 50; batch++) {
		struct rte_mbuf *found;
		uint64_t began, took;

		for (int i = 0; packet && i < polls; i++)
			rte_eth_tx_burst(0, 0, &packet, 1);
		began = now_ns();
		for (int i = 0; i < polls; i++)
			rte_eth_rx_burst(0, 0, &found, 1);
		took = now_ns() - began;
		least = took < least ? took : least;
	}
	return (double)least / polls;
}

int main(int argc, char **argv)
{
	struct tally tallies[PORTS][QUEUES] = {};
	char name[RTE_ETH_NAME_MAX_LEN];
	struct rte_mempool *pool;

	if (rte_eal_init(argc, argv) < 0)
		errx(1, "cannot start DPDK");
	pool = rte_pktmbuf_pool_create("packets", 63, 0, 0, RTE_MBUF_DEFAULT_BUF_SIZE, SOCKET_ID_ANY);
	if (!pool)
		errx(1, "cannot make a pool");
	if (!strcmp(argv[argc - 1], "cost")) {
		start_ports(pool, 1);
		printf("empty %.1f\n", time_poll(NULL));
		printf("productive %.1f\n", time_poll(rte_pktmbuf_alloc(pool)));
		return 0;
	}
	for (uint16_t queues = 1; queues <= QUEUES; queues++) {
		start_ports(pool, queues);
		for (uint16_t port = 0; port < PORTS; port++) {
			for (uint16_t queue = 0; queue < queues; queue++)
				poll_queue(pool, port, queue, &tallies[port][queue]);
			rte_eth_dev_stop(port);
		}
	}
	for (uint16_t port = 0; port < PORTS; port++) {
		rte_eth_dev_get_name_by_port(port, name);
		for (uint16_t queue = 0; queue < QUEUES; queue++)
			tally_print(&tallies[port][queue], name, queue);
	}
	return rte_eal_cleanup();
}
