/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An InfiniBand adapter for tests, "loop0", whose two ports are cabled to each
 * other. It has QP0 and QP1 and carries nothing but MADs, which is enough for
 * ib_core, ib_umad, opensm and the diagnostic tools to run on it unchanged.
 * A kernel module can also make RC QPs, whose requests complete and move no data.
 *
 * Its management agents are in the driver, as qib's are, and qib is the one
 * driver that implements PortSamplesControl. So the module and its process_mad
 * function take qib's names, and the tap on that driver attaches to them.
 *
 * One lock guards all state, so a MAD is sent, counted and received in one step.
 */
#ifndef TEST_ADAPTER_H
#define TEST_ADAPTER_H

#include <linux/kfifo.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>
#include <rdma/ib_smi.h>

#include "compat.h"

#define LOOP_PORTS		2
#define LOOP_PKEYS		32	/* one block of the P_Key table */
#define LOOP_QUEUE_DEPTH	16384
#define LOOP_FIRST_RC_QPN	0x100
/* A locally administered EUI-64. A port's GUID is this plus its number. */
#define LOOP_NODE_GUID		0x0200000000c0de00ULL

/* In the order of CounterSelect's values, from 1, and of both counter attributes. */
enum loop_counter { XMIT_DATA, RCV_DATA, XMIT_PKTS, RCV_PKTS, LOOP_COUNTERS };

/* What a Set of PortSamplesControl asks for, in the attribute's own order. */
struct loop_sample_request {
	__be32 start;
	__be32 interval;
	__be16 tag;
	__be16 selects[LOOP_COUNTERS];
} __packed;

struct loop_sample {
	struct loop_sample_request request;
	ktime_t begin, end;
	u64 counters[LOOP_COUNTERS];
};

struct loop_port {
	struct loop_adapter *adapter;
	struct loop_port *peer;
	u8 number;
	struct loop_qp *qps[2];		/* QP0 and QP1 */
	struct ib_port_info info;
	__be16 pkeys[LOOP_PKEYS];
	u64 counters[LOOP_COUNTERS];
	u16 xmit_discards;
	struct loop_sample sample;
};

struct loop_adapter {
	struct ib_device device;
	spinlock_t lock;	/* guards the ports and every queue */
	struct loop_port ports[LOOP_PORTS];
	atomic_t rc_qps;	/* made so far */
};

struct loop_cq {
	struct ib_cq cq;
	bool armed;

	DECLARE_KFIFO_PTR(completions, struct ib_wc);
};

struct loop_receive {
	struct ib_cqe *cqe;
	struct ib_sge buffer;
};

struct loop_qp {
	struct ib_qp qp;
	struct loop_port *port;		/* of QP0 or QP1 */
	enum ib_qp_state state;
	u32 dest_qpn;			/* of an RC QP */

	DECLARE_KFIFO_PTR(receives, struct loop_receive);
};

struct loop_ah {
	struct ib_ah ah;
	struct rdma_ah_attr attr;
};

static inline struct loop_adapter *to_adapter(struct ib_device *device)
{
	return container_of(device, struct loop_adapter, device);
}

static inline struct loop_port *to_port(struct ib_device *device, u32 number)
{
	return &to_adapter(device)->ports[number - 1];
}

static inline enum ib_port_state port_state(const struct loop_port *port)
{
	return port->info.linkspeed_portstate & 0xf;
}

static inline __be64 port_guid(const struct loop_port *port)
{
	return cpu_to_be64(LOOP_NODE_GUID + port->number);
}

/* verbs.c makes and destroys the objects, and link.c moves MADs and completions through them. */
extern const struct ib_device_ops loop_object_ops, loop_link_ops;

/* A port as it is when its link has trained and no subnet manager has seen it. */
void sma_init_port(struct loop_port *port);

/*
 * The agents turn a Get or a Set into its reply, in place and under the lock,
 * and return the reply's status. @events gains a bit for each enum
 * ib_event_type that the port is to raise.
 */
u16 sma_answer(struct loop_port *port, struct ib_smp *smp, unsigned long *events);
u16 pma_answer(struct loop_port *port, struct ib_pma_mad *mad);

/* Adds @amount to a counter of the port, and of its sample if one is running. */
void pma_count(struct loop_port *port, enum loop_counter counter, u32 amount);

#endif
