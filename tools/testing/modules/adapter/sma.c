// SPDX-License-Identifier: GPL-2.0
/*
 * The subnet management agent: the attributes that a subnet manager needs to
 * find an adapter and make its ports active. With one data lane there are no
 * SL or arbitration tables. It checks no M_Key and sends no trap.
 */
#include "adapter.h"

#define DEFAULT_GID_PREFIX	0xfe80000000000000ULL
#define CLIENT_REREGISTER	0x80
#define SPEED_2_5_GBPS		1
#define ONE_DATA_LANE		1
#define DOWN_STATE_POLLING	2

void sma_init_port(struct loop_port *port)
{
	port->pkeys[0] = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	port->info = (struct ib_port_info){
		.gid_prefix = cpu_to_be64(DEFAULT_GID_PREFIX),
		.cap_mask = cpu_to_be32(IB_PORT_SYS_IMAGE_GUID_SUP | IB_PORT_CLIENT_REG_SUP),
		.link_width_enabled = IB_WIDTH_1X | IB_WIDTH_4X,
		.link_width_supported = IB_WIDTH_1X | IB_WIDTH_4X,
		.link_width_active = IB_WIDTH_4X,
		.linkspeed_portstate = SPEED_2_5_GBPS << 4 | IB_PORT_INIT,
		.portphysstate_linkdown = IB_PORT_PHYS_STATE_LINK_UP << 4 | DOWN_STATE_POLLING,
		.linkspeedactive_enabled = SPEED_2_5_GBPS << 4 | SPEED_2_5_GBPS,
		.neighbormtu_mastersmsl = IB_MTU_256 << 4,
		.vlcap_inittype = ONE_DATA_LANE << 4,
		.inittypereply_mtucap = IB_MTU_2048,
		.operationalvl_pei_peo_fpi_fpo = ONE_DATA_LANE << 4,
		.guid_cap = 1,
	};
}

static void get_node_info(const struct loop_port *port, struct ib_node_info *node)
{
	*node = (struct ib_node_info){
		.base_version = IB_MGMT_BASE_VERSION,
		.class_version = 1,
		.node_type = RDMA_NODE_IB_CA,
		.num_ports = LOOP_PORTS,
		.sys_guid = cpu_to_be64(LOOP_NODE_GUID),
		.node_guid = cpu_to_be64(LOOP_NODE_GUID),
		.port_guid = port_guid(port),
		.partition_cap = cpu_to_be16(LOOP_PKEYS),
		.local_port_num = port->number,
	};
}

/* A subnet manager moves a port from Init to Armed to Active. Down makes the link train again. */
static bool set_state(struct loop_port *port, enum ib_port_state state, unsigned long *events)
{
	enum ib_port_state old = port_state(port);

	if (state == IB_PORT_NOP || state == old)
		return true;
	if (state == IB_PORT_DOWN)
		state = IB_PORT_INIT;
	else if (state != old + 1 || state > IB_PORT_ACTIVE)
		return false;

	port->info.linkspeed_portstate = SPEED_2_5_GBPS << 4 | state;
	if (state == IB_PORT_ACTIVE)
		*events |= BIT(IB_EVENT_PORT_ACTIVE);
	else if (old == IB_PORT_ACTIVE)
		*events |= BIT(IB_EVENT_PORT_ERR);
	return true;
}

static u16 set_port_info(struct loop_port *port, const struct ib_port_info *new,
			 unsigned long *events)
{
	struct ib_port_info *info = &port->info;

	if (!set_state(port, new->linkspeed_portstate & 0xf, events))
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;
	if (new->lid != info->lid)
		*events |= BIT(IB_EVENT_LID_CHANGE);
	if (new->sm_lid != info->sm_lid)
		*events |= BIT(IB_EVENT_SM_CHANGE);
	if (new->gid_prefix != info->gid_prefix)
		*events |= BIT(IB_EVENT_GID_CHANGE);
	if (new->clientrereg_resv_subnetto & CLIENT_REREGISTER)
		*events |= BIT(IB_EVENT_CLIENT_REREGISTER);

	info->mkey = new->mkey;
	info->mkey_lease_period = new->mkey_lease_period;
	WRITE_ONCE(info->gid_prefix, new->gid_prefix);
	info->lid = new->lid;
	info->sm_lid = new->sm_lid;
	info->neighbormtu_mastersmsl = new->neighbormtu_mastersmsl;
	info->clientrereg_resv_subnetto = new->clientrereg_resv_subnetto & ~CLIENT_REREGISTER;
	info->localphyerrors_overrunerrors = new->localphyerrors_overrunerrors;
	return 0;
}

/* The modifier names a port, and 0 the one that the SMP came through. */
static u16 answer_port_info(struct loop_port *port, struct ib_smp *smp, unsigned long *events)
{
	u32 number = be32_to_cpu(smp->attr_mod) ?: port->number;
	struct ib_port_info info;
	u16 status = 0;

	/* A port is configured only through itself. */
	if (number > LOOP_PORTS || (smp->method == IB_MGMT_METHOD_SET && number != port->number))
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;
	memcpy(&info, smp->data, sizeof(info));
	if (smp->method == IB_MGMT_METHOD_SET)
		status = set_port_info(port, &info, events);
	info = port->adapter->ports[number - 1].info;
	info.local_port_num = port->number;
	memcpy(smp->data, &info, sizeof(info));
	return status;
}

static u16 answer_pkeys(struct loop_port *port, struct ib_smp *smp, unsigned long *events)
{
	u16 block = be32_to_cpu(smp->attr_mod);

	if (block)
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;
	if (smp->method == IB_MGMT_METHOD_SET) {
		memcpy(port->pkeys, smp->data, sizeof(port->pkeys));
		*events |= BIT(IB_EVENT_PKEY_CHANGE);
	}
	memcpy(smp->data, port->pkeys, sizeof(port->pkeys));
	return 0;
}

u16 sma_answer(struct loop_port *port, struct ib_smp *smp, unsigned long *events)
{
	__be64 guid = port_guid(port);

	if (smp->attr_id == IB_SMP_ATTR_PORT_INFO)
		return answer_port_info(port, smp, events);
	if (smp->attr_id == IB_SMP_ATTR_PKEY_TABLE)
		return answer_pkeys(port, smp, events);
	if (smp->method != IB_MGMT_METHOD_GET)
		return IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;

	memset(smp->data, 0, sizeof(smp->data));
	if (smp->attr_id == IB_SMP_ATTR_NODE_INFO)
		get_node_info(port, (struct ib_node_info *)smp->data);
	else if (smp->attr_id == IB_SMP_ATTR_NODE_DESC)
		memcpy(smp->data, port->adapter->device.node_desc, sizeof(smp->data));
	else if (smp->attr_id == IB_SMP_ATTR_GUID_INFO)
		memcpy(smp->data, &guid, sizeof(guid));
	else
		return IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
	return 0;
}
