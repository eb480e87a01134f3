// SPDX-License-Identifier: GPL-2.0
/* RoCE on a stock kernel: every network device, and Soft-RoCE's loopback. */
#include <linux/if_arp.h>
#include <linux/if_vlan.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/netdevice.h>
#include <net/rtnetlink.h>
#include <trace/events/net.h>

#include "core/source.h"
#include "hfi_trace/record.h"

/*
 * All the machine's traffic comes through here, so rule the common kinds out
 * from the linear bytes alone. Whatever leaves a doubt goes on to the scan.
 */
static __always_inline bool may_be_roce(const struct sk_buff *skb, int offset, __be16 type)
{
	const u8 *ip = skb->data + offset;
	int linear = skb_headlen(skb) - offset;

	if (unlikely(type != htons(ETH_P_IP)) && type == htons(ETH_P_8021Q) && linear >= VLAN_HLEN) {
		type = ((const struct vlan_hdr *)ip)->h_vlan_encapsulated_proto;
		ip += VLAN_HLEN;
		linear -= VLAN_HLEN;
	}
	if (likely(type == htons(ETH_P_IP))) {
		if (unlikely(linear < (int)sizeof(struct iphdr) + 4))
			return true;
		return ip[offsetof(struct iphdr, protocol)] == IPPROTO_UDP &&
		       (ip[0] != 0x45 || ft_be16(ip + sizeof(struct iphdr) + 2) == FT_ROCE_UDP_PORT);
	}
	if (type == htons(ETH_P_IPV6)) {
		if (unlikely(linear < (int)sizeof(struct ipv6hdr) + 4))
			return true;
		if (ip[offsetof(struct ipv6hdr, nexthdr)] == IPPROTO_UDP)
			return ft_be16(ip + sizeof(struct ipv6hdr) + 2) == FT_ROCE_UDP_PORT;
		return ip[offsetof(struct ipv6hdr, nexthdr)] != IPPROTO_TCP;
	}
	return type == htons(ETH_P_IBOE) || eth_type_vlan(type);
}

/* The same packet passes a device beneath one of these, and is recorded there. */
static bool is_stacked(const struct net_device *dev)
{
	/* ipvlan has no flag of its own. */
	const char *kind = dev->rtnl_link_ops ? dev->rtnl_link_ops->kind : "";

	return is_vlan_dev(dev) || netif_is_lag_master(dev) || netif_is_bridge_master(dev) ||
	       netif_is_macvlan(dev) || netif_is_ovs_master(dev) || netif_is_l3_master(dev) ||
	       netif_is_failover(dev) || !strcmp(kind, "ipvlan") || !strcmp(kind, "ipvtap");
}

static noinline void tap(const struct net_device *dev, unsigned int flags,
			 const struct sk_buff *skb, int offset, __be16 type)
{
	if (!is_stacked(dev))
		ft_tap_skb(dev, flags, skb, offset, ntohs(type));
}

static void on_receive(void *unused, struct sk_buff *skb)
{
	if (may_be_roce(skb, 0, skb->protocol))
		tap(skb->dev, FIELDTRACE_IN, skb, 0, skb->protocol);
}

static void on_transmit(void *unused, const struct sk_buff *skb, const struct net_device *dev)
{
	__be16 type;
	int offset;

	/* A frame from a raw socket need not agree with skb->protocol. */
	if (likely(dev->type == ARPHRD_ETHER && skb_headlen(skb) >= ETH_HLEN)) {
		type = ((const struct ethhdr *)skb->data)->h_proto;
		offset = ETH_HLEN;
	} else {
		type = skb->protocol;
		offset = skb_network_offset(skb);
		if (offset < 0)
			return;
	}
	if (may_be_roce(skb, offset, type))
		tap(dev, FIELDTRACE_OUT, skb, offset, type);
}

/* A packet that rxe loops back reaches no network device, so it has no input interface. */
static void on_rxe_receive(void *arg)
{
	const struct sk_buff *skb = arg;

	if (skb->skb_iif || !skb->dev)
		return;
	ft_tap_skb(skb->dev, FIELDTRACE_OUT, skb, skb_network_offset(skb), ntohs(skb->protocol));
	ft_tap_skb(skb->dev, FIELDTRACE_IN, skb, skb_network_offset(skb), ntohs(skb->protocol));
}

static struct ft_tap taps[] = {
	FT_TRACEPOINT_TAP(vmlinux, netif_receive_skb, on_receive, FT_READS_KERNEL),
	FT_TRACEPOINT_TAP(vmlinux, net_dev_start_xmit, on_transmit, FT_READS_KERNEL),
	FT_ENTRY_TAP(rdma_rxe, rxe_rcv, on_rxe_receive, FT_READS_KERNEL),
};

struct ft_source ft_roce_source = { .key = &fieldtrace_packet_key, FT_TAPS(taps) };
