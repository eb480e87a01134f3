// SPDX-License-Identifier: GPL-2.0
#include <libmnl/libmnl.h>
#include <netinet/in.h>
#include <rdma/rdma_netlink.h>
#include <stdio.h>
#include <unistd.h>

#include "tools/fieldtrace/session/qps.h"
#include "tools/lib/record/marker.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/util.h"

/* The largest message that the kernel makes of a dump. */
#define DUMP_BYTES	32768

struct device {
	u32 index;
	char name[FT_DEV_MAX];
};

struct addresses {
	u32 key;		/* the local QP */
	u8 local[16], peer[16];
};

struct attributes {
	const struct nlattr *at[RDMA_NLDEV_ATTR_MAX];
};

struct walk {
	struct device *devices;
	size_t device_count;
	const struct device *device;	/* the one being dumped */
	struct table addresses;		/* of its connections */
	/* Of the dump in hand: the attribute that lists its entries, or 0, and what takes each. */
	u16 list;
	void (*take)(struct walk *walk, const struct attributes *entry);

	void (*found)(void *context, const char *dev, const struct ft_qp_modify_rec *qp);
	void *context;
};

static int keep_attribute(const struct nlattr *attribute, void *context)
{
	struct attributes *attributes = context;

	if (mnl_attr_get_type(attribute) < ARRAY_SIZE(attributes->at))
		attributes->at[mnl_attr_get_type(attribute)] = attribute;
	return MNL_CB_OK;
}

static u32 number(const struct attributes *attributes, u16 type)
{
	const struct nlattr *attribute = attributes->at[type];

	if (!attribute)
		return 0;
	return mnl_attr_get_payload_len(attribute) == 1 ? mnl_attr_get_u8(attribute) :
							  mnl_attr_get_u32(attribute);
}

static void copy_text(char *to, size_t size, const struct attributes *attributes, u16 type)
{
	if (attributes->at[type])
		snprintf(to, size, "%s", mnl_attr_get_str(attributes->at[type]));
}

static int take_message(const struct nlmsghdr *message, void *context)
{
	struct attributes top = {};
	struct walk *walk = context;
	const struct nlattr *list;
	struct nlattr *nested;

	mnl_attr_parse(message, 0, keep_attribute, &top);
	list = top.at[walk->list];
	if (!walk->list)
		walk->take(walk, &top);
	if (!walk->list || !list)
		return MNL_CB_OK;
	mnl_attr_for_each_nested(nested, list) {
		struct attributes entry = {};

		mnl_attr_parse_nested(nested, keep_attribute, &entry);
		walk->take(walk, &entry);
	}
	return MNL_CB_OK;
}

/* Each dump has its own socket, so that one which fails halfway leaves nothing for the next. */
static void dump(struct walk *walk, u16 command, u16 list,
		 void (*take)(struct walk *walk, const struct attributes *entry))
{
	struct mnl_socket *socket = mnl_socket_open2(NETLINK_RDMA, SOCK_CLOEXEC);
	char *buffer = xcalloc(DUMP_BYTES, 1);
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	ssize_t len;

	walk->list = list;
	walk->take = take;
	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
	request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	if (walk->device)
		mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, walk->device->index);
	len = socket ? mnl_socket_sendto(socket, request, request->nlmsg_len) : -1;
	while (len > 0) {
		len = mnl_socket_recvfrom(socket, buffer, DUMP_BYTES);
		if (len > 0)
			len = mnl_cb_run(buffer, len, 0, 0, take_message, walk);
	}
	if (len < 0)
		warn("cannot list the QPs that exist on %s", walk->device ? walk->device->name : "this machine");
	if (socket)
		mnl_socket_close(socket);
	free(buffer);
}

static void take_device(struct walk *walk, const struct attributes *entry)
{
	struct device device = { .index = number(entry, RDMA_NLDEV_ATTR_DEV_INDEX) };

	copy_text(device.name, sizeof(device.name), entry, RDMA_NLDEV_ATTR_DEV_NAME);
	walk->devices = xgrow(walk->devices, walk->device_count, sizeof(device));
	walk->devices[walk->device_count++] = device;
}

static bool gid_of_address(u8 *gid, const struct nlattr *attribute)
{
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} address;

	if (!attribute || mnl_attr_get_payload_len(attribute) < sizeof(address))
		return false;
	memcpy(&address, mnl_attr_get_payload(attribute), sizeof(address));
	if (address.v4.sin_family == AF_INET)
		ft_gid_from_ipv4(gid, (const u8 *)&address.v4.sin_addr);
	else
		memcpy(gid, &address.v6.sin6_addr, sizeof(address.v6.sin6_addr));
	return address.v4.sin_family == AF_INET || address.v4.sin_family == AF_INET6;
}

/* Only on RoCE is a connection's IP address also its GID. */
static bool is_ethernet(const char *dev, u32 port)
{
	char layer[16];

	return read_line(layer, sizeof(layer), RDMA_DEVICES "/%s/ports/%u/link_layer", dev, port) &&
	       !strcmp(layer, "Ethernet");
}

static void take_connection(struct walk *walk, const struct attributes *entry)
{
	struct addresses ends = { .key = number(entry, RDMA_NLDEV_ATTR_RES_LQPN) };

	if (ends.key && gid_of_address(ends.local, entry->at[RDMA_NLDEV_ATTR_RES_SRC_ADDR]) &&
	    gid_of_address(ends.peer, entry->at[RDMA_NLDEV_ATTR_RES_DST_ADDR]) &&
	    is_ethernet(walk->device->name, number(entry, RDMA_NLDEV_ATTR_PORT_INDEX)))
		*(struct addresses *)table_get(&walk->addresses, &ends.key, NULL) = ends;
}

static void take_qp(struct walk *walk, const struct attributes *entry)
{
	struct ft_qp_modify_rec qp = {
		.mask = FT_QP_STATE,
		.port = number(entry, RDMA_NLDEV_ATTR_PORT_INDEX),
		.qpn = number(entry, RDMA_NLDEV_ATTR_RES_LQPN),
		.qp_type = number(entry, RDMA_NLDEV_ATTR_RES_TYPE),
		.state = number(entry, RDMA_NLDEV_ATTR_RES_STATE),
		.dest_qpn = number(entry, RDMA_NLDEV_ATTR_RES_RQPN),
		.pid = number(entry, RDMA_NLDEV_ATTR_RES_PID),
	};
	const struct addresses *ends = table_find(&walk->addresses, &qp.qpn);

	if (qp.dest_qpn)
		qp.mask |= FT_QP_DEST_QPN;
	if (ends) {
		qp.mask |= FT_QP_AV;
		qp.global = true;
		memcpy(qp.sgid, ends->local, sizeof(qp.sgid));
		memcpy(qp.dgid, ends->peer, sizeof(qp.dgid));
	}
	if (qp.pid)
		read_line(qp.comm, sizeof(qp.comm), "/proc/%u/comm", qp.pid);
	copy_text(qp.module, sizeof(qp.module), entry, RDMA_NLDEV_ATTR_RES_KERN_NAME);
	walk->found(walk->context, walk->device->name, &qp);
}

static void walk_qps(const struct scope *scope,
		     void (*found)(void *context, const char *dev, const struct ft_qp_modify_rec *qp),
		     void *context)
{
	struct walk walk = { .addresses = TABLE_OF(struct addresses), .found = found, .context = context };

	/* Opening the socket would load ib_core. */
	if (access(RDMA_DEVICES, F_OK))
		return;
	dump(&walk, RDMA_NLDEV_CMD_GET, 0, take_device);
	for (size_t i = 0; i < walk.device_count; i++) {
		walk.device = &walk.devices[i];
		if (!scope_has_dev(scope, walk.device->name))
			continue;
		dump(&walk, RDMA_NLDEV_CMD_RES_CM_ID_GET, RDMA_NLDEV_ATTR_RES_CM_ID, take_connection);
		dump(&walk, RDMA_NLDEV_CMD_RES_QP_GET, RDMA_NLDEV_ATTR_RES_QP, take_qp);
		table_free(&walk.addresses);
	}
	free(walk.devices);
}

struct noting {
	const struct scope *scope;
	int marker_fd;
};

static void note(void *context, const char *dev, const struct ft_qp_modify_rec *qp)
{
	const struct noting *noting = context;

	if (scope_has_qpn(noting->scope, qp->qpn))
		ft_marker_write(noting->marker_fd,
				&(struct ft_event){ &ft_type_qp_exists, qp, (const u8 *)dev, strlen(dev) + 1 });
}

void qps_note(const struct scope *scope, int marker_fd)
{
	if (scope_has_event(scope, &ft_type_qp_exists))
		walk_qps(scope, note, &(struct noting){ scope, marker_fd });
}

struct pairing {
	const struct scope *named;
	struct scope peers;
};

static void add_peer(void *context, const char *dev, const struct ft_qp_modify_rec *qp)
{
	struct pairing *pairing = context;

	(void)dev;
	if (qp->dest_qpn && scope_has_qpn(pairing->named, qp->qpn))
		scope_add_qpns(&pairing->peers, qp->dest_qpn, qp->dest_qpn);
}

void qps_add_peers(struct scope *scope)
{
	struct pairing pairing = { .named = scope };

	walk_qps(scope, add_peer, &pairing);
	for (size_t i = 0; i < pairing.peers.qpn_count; i++) {
		u32 qpn = pairing.peers.qpns[i].first;

		if (!scope_has_qpn(scope, qpn))
			scope_add_qpns(scope, qpn, qpn);
	}
	scope_free(&pairing.peers);
}
