// SPDX-License-Identifier: GPL-2.0
/* The adapter as ib_core sees it: its ports, and the way in to its agents. */
#include <linux/module.h>

#include "adapter.h"

static struct loop_adapter *adapter;

static int query_device(struct ib_device *device, struct ib_device_attr *attr,
			struct ib_udata *udata)
{
	attr->sys_image_guid = device->node_guid;
	attr->max_qp_wr = LOOP_QUEUE_DEPTH;
	attr->max_cqe = LOOP_QUEUE_DEPTH;
	attr->max_pkeys = LOOP_PKEYS;
	return 0;
}

static int get_port_immutable(struct ib_device *device, port_number_t number,
			      struct ib_port_immutable *immutable)
{
	immutable->core_cap_flags = RDMA_CORE_PORT_IBA_IB;
	immutable->max_mad_size = IB_MGMT_MAD_SIZE;
	immutable->pkey_tbl_len = LOOP_PKEYS;
	immutable->gid_tbl_len = 1;
	return 0;
}

static int query_port(struct ib_device *device, port_number_t number, struct ib_port_attr *attr)
{
	const struct loop_port *port = to_port(device, number);
	const struct ib_port_info *info = &port->info;

	spin_lock_irq(&adapter->lock);
	attr->state = port_state(port);
	attr->phys_state = info->portphysstate_linkdown >> 4;
	attr->lid = be16_to_cpu(info->lid);
	attr->sm_lid = be16_to_cpu(info->sm_lid);
	attr->sm_sl = info->neighbormtu_mastersmsl & 0xf;
	attr->subnet_timeout = info->clientrereg_resv_subnetto & 0x1f;
	attr->port_cap_flags = be32_to_cpu(info->cap_mask);
	attr->max_mtu = info->inittypereply_mtucap & 0xf;
	attr->active_mtu = info->neighbormtu_mastersmsl >> 4;
	attr->active_width = info->link_width_active;
	attr->active_speed = info->linkspeedactive_enabled >> 4;
	attr->max_vl_num = info->vlcap_inittype >> 4;
	attr->pkey_tbl_len = LOOP_PKEYS;
	attr->gid_tbl_len = 1;
	spin_unlock_irq(&adapter->lock);
	return 0;
}

static int query_gid(struct ib_device *device, port_number_t number, int index, union ib_gid *gid)
{
	const struct loop_port *port = to_port(device, number);

	gid->global.subnet_prefix = READ_ONCE(port->info.gid_prefix);
	gid->global.interface_id = port_guid(port);
	return 0;
}

static int query_pkey(struct ib_device *device, port_number_t number, u16 index, u16 *pkey)
{
	if (index >= LOOP_PKEYS)
		return -EINVAL;
	*pkey = be16_to_cpu(READ_ONCE(to_port(device, number)->pkeys[index]));
	return 0;
}

/* A subnet manager sets IsSM in its port's capabilities through this. */
static int modify_port(struct ib_device *device, port_number_t number, int mask,
		       struct ib_port_modify *change)
{
	struct ib_port_info *info = &to_port(device, number)->info;

	spin_lock_irq(&adapter->lock);
	info->cap_mask |= cpu_to_be32(change->set_port_cap_mask);
	info->cap_mask &= ~cpu_to_be32(change->clr_port_cap_mask);
	spin_unlock_irq(&adapter->lock);
	return 0;
}

static void raise_events(struct loop_port *port, unsigned long events)
{
	struct ib_event event = { .device = &adapter->device, .element.port_num = port->number };
	unsigned int type;

	for_each_set_bit(type, &events, BITS_PER_LONG) {
		event.event = type;
		ib_dispatch_event(&event);
	}
}

/* Replies, traps, other classes and SMInfo are for whichever program has asked for them. */
static bool is_for_an_agent(const struct ib_mad_hdr *header)
{
	if (header->method != IB_MGMT_METHOD_GET && header->method != IB_MGMT_METHOD_SET)
		return false;
	if (header->mgmt_class == IB_MGMT_CLASS_SUBN_LID_ROUTED ||
	    header->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE)
		return header->attr_id != IB_SMP_ATTR_SM_INFO;
	return header->mgmt_class == IB_MGMT_CLASS_PERF_MGMT;
}

static int qib_process_mad(struct ib_device *device, int flags, port_number_t number,
			   const struct ib_wc *wc, const struct ib_grh *grh,
			   const struct ib_mad *request, struct ib_mad *reply, size_t *reply_size,
			   u16 *pkey_index)
{
	struct loop_port *port = to_port(device, number);
	struct ib_mad_hdr *header = &reply->mad_hdr;
	unsigned long events = 0, irq_flags;
	u16 status;

	if (!is_for_an_agent(&request->mad_hdr))
		return IB_MAD_RESULT_SUCCESS;

	*reply = *request;
	spin_lock_irqsave(&adapter->lock, irq_flags);
	if (header->class_version != 1)
		status = IB_MGMT_MAD_STATUS_BAD_VERSION;
	else if (header->mgmt_class == IB_MGMT_CLASS_PERF_MGMT)
		status = pma_answer(port, (struct ib_pma_mad *)reply);
	else
		status = sma_answer(port, (struct ib_smp *)reply, &events);
	spin_unlock_irqrestore(&adapter->lock, irq_flags);
	raise_events(port, events);

	header->method = IB_MGMT_METHOD_GET_RESP;
	header->status = cpu_to_be16(status);
	if (header->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE)
		header->status |= IB_SMP_DIRECTION;
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

static const struct ib_device_ops device_ops = {
	.owner = THIS_MODULE,
	.get_port_immutable = get_port_immutable,
	.modify_port = modify_port,
	.process_mad = qib_process_mad,
	.query_device = query_device,
	.query_gid = query_gid,
	.query_pkey = query_pkey,
	.query_port = query_port,
};

static int __init loop_init(void)
{
	struct ib_device *device;
	int err;

	adapter = ib_alloc_device(loop_adapter, device);
	if (!adapter)
		return -ENOMEM;
	spin_lock_init(&adapter->lock);
	for (int i = 0; i < LOOP_PORTS; i++) {
		struct loop_port *port = &adapter->ports[i];

		port->adapter = adapter;
		port->peer = &adapter->ports[!i];
		port->number = i + 1;
		sma_init_port(port);
	}

	device = &adapter->device;
	device->node_type = RDMA_NODE_IB_CA;
	device->node_guid = cpu_to_be64(LOOP_NODE_GUID);
	device->phys_port_cnt = LOOP_PORTS;
	device->num_comp_vectors = 1;
	strscpy(device->node_desc, "fieldtrace test adapter", sizeof(device->node_desc));
	ib_set_device_ops(device, &device_ops);
	ib_set_device_ops(device, &loop_object_ops);
	ib_set_device_ops(device, &loop_link_ops);
	/* With no DMA device, the addresses in work requests are the kernel's own. */
	err = ib_register_device(device, "loop%d", NULL);
	if (err)
		ib_dealloc_device(device);
	return err;
}
module_init(loop_init);

static void __exit loop_exit(void)
{
	ib_unregister_device(&adapter->device);
	ib_dealloc_device(&adapter->device);
}
module_exit(loop_exit);

MODULE_DESCRIPTION("Test adapter with two linked InfiniBand ports that carry MADs");
MODULE_LICENSE("GPL");
