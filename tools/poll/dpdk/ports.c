// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <stdlib.h>

#include "tools/poll/dpdk/ports.h"
#include "tools/poll/spans.h"

/* RTE_ETH_NAME_MAX_LEN. */
#define PORT_NAME_SIZE	64

/* DPDK may call a callback for a while after it is removed, so none of these is ever freed. */
struct rx_queue {
	struct fieldtrace_queue poll;
	const struct rte_eth_rxtx_callback *callback;
	struct rx_queue *next;		/* the port's next queue */
};

struct port {
	struct port *next;
	uint16_t id;
	char name[PORT_NAME_SIZE];
	struct rx_queue *queues;
};

static struct port *ports;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define UNUSED	__attribute__((unused))

static noinline uint16_t note_burst(struct fieldtrace_queue *poll, uint16_t count)
{
	fieldtrace_do_poll(poll, count);
	return count;
}

static uint16_t on_burst(uint16_t port UNUSED, uint16_t queue UNUSED, struct rte_mbuf **packets UNUSED,
			 uint16_t count, uint16_t room UNUSED, void *context)
{
	struct fieldtrace_queue *poll = context;

	return likely(fieldtrace_count_poll(poll->counts, count)) ? count : note_burst(poll, count);
}

static struct port *find_port(uint16_t id)
{
	struct port *port = ports;

	while (port && port->id != id)
		port = port->next;
	if (port)
		return port;
	port = calloc(1, sizeof(*port));
	if (port) {
		*port = (struct port){ .next = ports, .id = id };
		ports = port;
	}
	return port;
}

/* The ID has passed to another device. Its old queues are closed, so nothing polls them. */
static void rename_port(struct port *port, const char *name)
{
	for (struct rx_queue *queue = port->queues; queue; queue = queue->next)
		slot_park(&queue->poll);
	memcpy(port->name, name, sizeof(port->name));
}

/* False if the port has no such queue. */
static bool attach_queue(const struct fieldtrace_ethdev *ethdev, uint16_t port, struct rx_queue *queue)
{
	const struct rte_eth_rxtx_callback *added;

	/* Nothing says whether a callback outlasts a port's closing, so make sure of just one. */
	if (queue->callback)
		ethdev->remove_rx_callback(port, queue->poll.queue, queue->callback);
	added = ethdev->add_first_rx_callback(port, queue->poll.queue, on_burst, &queue->poll);
	if (added)
		queue->callback = added;
	return added;
}

/* Until DPDK refuses one: the struct that has their number differs between its releases. */
static void attach_queues(const struct fieldtrace_ethdev *ethdev, struct port *port)
{
	struct rx_queue **link = &port->queues;

	for (u32 number = 0; number <= UINT16_MAX; number++, link = &(*link)->next) {
		if (!*link) {
			*link = calloc(1, sizeof(**link));
			if (!*link)
				return;
			spans_init(&(*link)->poll, FT_POLL_DPDK, port->name, number);
		}
		if (!attach_queue(ethdev, port->id, *link))
			return;
	}
}

void port_attach(const struct fieldtrace_ethdev *ethdev, uint16_t id)
{
	char name[PORT_NAME_SIZE] = "";
	struct port *port;

	if (!process_attach() || !ethdev->dev_is_valid_port(id) || ethdev->dev_get_name_by_port(id, name))
		return;
	pthread_mutex_lock(&lock);
	port = find_port(id);
	if (port) {
		if (strcmp(port->name, name) != 0)
			rename_port(port, name);
		attach_queues(ethdev, port);
	}
	pthread_mutex_unlock(&lock);
}

EXPORTED void fieldtrace_do_dpdk_attach(const struct fieldtrace_ethdev *ethdev)
{
	for (u32 id = 0; id <= UINT16_MAX; id++)
		port_attach(ethdev, id);
}
