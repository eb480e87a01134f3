// SPDX-License-Identifier: GPL-2.0
/*
 * The performance management agent. Its counters count the MADs that cross the
 * cable. A Set of PortSamplesControl starts a sample, unless one is under way:
 * after SampleStart ticks it counts for SampleInterval ticks, and then
 * PortSamplesResult has what it counted.
 */
#include "adapter.h"

/* A tick is Tick + 1 transfer periods of the link, which are 4 ns at 2.5 Gb/s. */
#define TICK			249
#define TICK_NS			((TICK + 1) * 4)
#define COUNTER_WIDTH_32_BITS	4
/* Three bits for each counter, from bit 29 down. 1 says that it can sample what all ports must. */
#define FOUR_SAMPLE_COUNTERS	(1 << 27 | 1 << 24 | 1 << 21 | 1 << 18)

enum { SAMPLE_DONE, SAMPLE_STARTED, SAMPLE_RUNNING };

/* The kernel's struct is not packed, so from OptionMask on it is four bytes off the wire's. */
struct samples_control {
	u8 opcode;
	u8 port_select;
	u8 tick;
	u8 counter_width;
	__be32 counter_mask0_9;
	__be16 counter_mask10_14;
	u8 sample_mechanisms;
	u8 sample_status;
	__be64 option_mask;
	__be64 vendor_mask;
	struct loop_sample_request request;
} __packed;

/* Each attribute about one port begins so. */
struct selection {
	u8 reserved;
	u8 port;
	__be16 counters;
};

static u8 sample_status(const struct loop_sample *sample)
{
	ktime_t now = ktime_get();

	if (ktime_before(now, sample->begin))
		return SAMPLE_STARTED;
	return ktime_before(now, sample->end) ? SAMPLE_RUNNING : SAMPLE_DONE;
}

void pma_count(struct loop_port *port, enum loop_counter counter, u32 amount)
{
	port->counters[counter] += amount;
	if (sample_status(&port->sample) == SAMPLE_RUNNING)
		port->sample.counters[counter] += amount;
}

static void start_sample(struct loop_sample *sample, const struct loop_sample_request *request)
{
	*sample = (struct loop_sample){ .request = *request };
	sample->begin = ktime_add_ns(ktime_get(), (u64)be32_to_cpu(request->start) * TICK_NS);
	sample->end = ktime_add_ns(sample->begin, (u64)be32_to_cpu(request->interval) * TICK_NS);
}

static void answer_samples_control(struct loop_port *port, bool set, struct samples_control *control)
{
	struct loop_sample *sample = &port->sample;

	if (set && sample_status(sample) == SAMPLE_DONE)
		start_sample(sample, &control->request);
	*control = (struct samples_control){
		.port_select = port->number,
		.tick = TICK,
		.counter_width = COUNTER_WIDTH_32_BITS,
		.counter_mask0_9 = cpu_to_be32(FOUR_SAMPLE_COUNTERS),
		.sample_status = sample_status(sample),
		.request = sample->request,
	};
}

static void get_samples_result(const struct loop_sample *sample,
			       struct ib_pma_portsamplesresult *result)
{
	result->tag = sample->request.tag;
	result->sample_status = cpu_to_be16(sample_status(sample));
	for (int i = 0; i < LOOP_COUNTERS; i++) {
		u16 select = be16_to_cpu(sample->request.selects[i]);

		if (select >= 1 && select <= LOOP_COUNTERS)
			result->counter[i] = cpu_to_be32(sample->counters[select - 1]);
	}
}

/* Bit 0 of @which is XMIT_DATA. */
static void clear_counters(struct loop_port *port, u16 which)
{
	for (int i = 0; i < LOOP_COUNTERS; i++)
		if (which & BIT(i))
			port->counters[i] = 0;
}

static void answer_counters(struct loop_port *port, bool set, struct ib_pma_portcounters *counters)
{
	if (set && counters->counter_select & IB_PMA_SEL_PORT_XMIT_DISCARDS)
		port->xmit_discards = 0;
	if (set)
		clear_counters(port, be16_to_cpu(counters->counter_select) /
				     be16_to_cpu(IB_PMA_SEL_PORT_XMIT_DATA));
	counters->port_xmit_discards = cpu_to_be16(port->xmit_discards);
	counters->port_xmit_data = cpu_to_be32(port->counters[XMIT_DATA]);
	counters->port_rcv_data = cpu_to_be32(port->counters[RCV_DATA]);
	counters->port_xmit_packets = cpu_to_be32(port->counters[XMIT_PKTS]);
	counters->port_rcv_packets = cpu_to_be32(port->counters[RCV_PKTS]);
}

static void answer_extended_counters(struct loop_port *port, bool set,
				     struct ib_pma_portcounters_ext *counters)
{
	if (set)
		clear_counters(port, be16_to_cpu(counters->counter_select));
	counters->port_xmit_data = cpu_to_be64(port->counters[XMIT_DATA]);
	counters->port_rcv_data = cpu_to_be64(port->counters[RCV_DATA]);
	counters->port_xmit_packets = cpu_to_be64(port->counters[XMIT_PKTS]);
	counters->port_rcv_packets = cpu_to_be64(port->counters[RCV_PKTS]);
}

/* Zeroes the data from byte @kept on, since what a request has there is not the reply's. */
static void *clear_data(struct ib_pma_mad *mad, size_t kept)
{
	memset(mad->data + kept, 0, sizeof(mad->data) - kept);
	return mad->data;
}

static u16 answer_about_port(struct loop_port *port, bool set, struct ib_pma_mad *mad)
{
	const struct selection *selection = (void *)mad->data;
	__be16 attribute = mad->mad_hdr.attr_id;

	if (selection->port != port->number)
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;
	if (attribute == IB_PMA_PORT_SAMPLES_CONTROL)
		answer_samples_control(port, set, clear_data(mad, sizeof(struct samples_control)));
	else if (attribute == IB_PMA_PORT_COUNTERS)
		answer_counters(port, set, clear_data(mad, sizeof(*selection)));
	else
		answer_extended_counters(port, set, clear_data(mad, sizeof(*selection)));
	return 0;
}

u16 pma_answer(struct loop_port *port, struct ib_pma_mad *mad)
{
	bool set = mad->mad_hdr.method == IB_MGMT_METHOD_SET;
	__be16 attribute = mad->mad_hdr.attr_id;
	const struct ib_class_port_info class_info = {
		.base_version = IB_MGMT_BASE_VERSION,
		.class_version = 1,
		.capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH_NOIETF | IB_PMA_CLASS_CAP_XMIT_WAIT,
	};

	if (attribute == IB_PMA_PORT_SAMPLES_CONTROL || attribute == IB_PMA_PORT_COUNTERS ||
	    attribute == IB_PMA_PORT_COUNTERS_EXT)
		return answer_about_port(port, set, mad);
	if (attribute == IB_PMA_PORT_SAMPLES_RESULT && !set)
		get_samples_result(&port->sample, clear_data(mad, 0));
	else if (attribute == IB_PMA_CLASS_PORT_INFO && !set)
		memcpy(clear_data(mad, 0), &class_info, sizeof(class_info));
	else
		return IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
	return 0;
}
