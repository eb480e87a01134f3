// SPDX-License-Identifier: GPL-2.0
/*
 * RoCE on a stock kernel: every network device, and Soft-RoCE's loopback.
 *
 * All the machine's traffic comes through here. So the headers are first looked
 * at where they lie, which rules out nearly all that is not RoCE or is not
 * selected, and is enough to record a packet as adapters and stacks send them:
 * one tag at most, no IP options, and each header in one piece. Whatever leaves
 * a doubt goes to ft_tap_skb(), which copies the headers and scans them all.
 */
#include <linux/if_arp.h>
#include <linux/if_vlan.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/netdevice.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <trace/events/net.h>

#include "core/claim.h"
#include "core/source.h"
#include "hfi_trace/netdev.h"
#include "hfi_trace/record.h"

#define IPV4_WITHOUT_OPTIONS	0x45

/* A packet that is being looked at. It stays in registers, since all that takes it is inline. */
struct look {
	const struct sk_buff *skb;
	const struct net_device *dev;
	unsigned int flags;
	const u8 *at;		/* the next header */
	int left;		/* the bytes from there on that lie together */
	u16 tci;		/* of a tag in the frame, or 0 */
};

/* Returns the type of what follows the Ethernet header, and sets @offset to where that is. */
static __always_inline __be16 find_network(const struct sk_buff *skb, const struct net_device *dev,
					   unsigned int flags, int *offset)
{
	*offset = 0;
	if (!(flags & FIELDTRACE_OUT))
		return skb->protocol;
	/* A frame from a raw socket need not agree with skb->protocol. */
	if (likely(dev->type == ARPHRD_ETHER && skb_headlen(skb) >= ETH_HLEN)) {
		*offset = ETH_HLEN;
		return ((const struct ethhdr *)skb->data)->h_proto;
	}
	*offset = skb_network_offset(skb);
	return *offset < 0 ? 0 : skb->protocol;
}

/* NULL unless @dev's packets are to be recorded. The network stack holds RCU's read lock. */
static __always_inline const struct ft_netdev *tapped(const struct net_device *dev)
{
	const struct ft_netdev *netdev = ft_netdev_of(dev);

	return netdev && READ_ONCE(netdev->tapped) ? netdev : NULL;
}

static noinline void tap_in_full(const struct sk_buff *skb, const struct net_device *dev,
				 unsigned int flags)
{
	const struct ft_netdev *netdev = tapped(dev);
	int offset;
	__be16 type = find_network(skb, dev, flags, &offset);

	if (netdev)
		ft_tap_skb(skb, netdev, flags, offset, ntohs(type));
}

static __always_inline void in_doubt(const struct look *look)
{
	tap_in_full(look->skb, look->dev, look->flags);
}

/*
 * Whether the next @bytes lie together. Drivers split a packet between the linear
 * part and a page at some header, so at the end of the one it goes on in the other.
 */
static __always_inline bool holds(struct look *look, int bytes)
{
	const struct skb_shared_info *shared;

	if (likely(look->left >= bytes))
		return true;
	/* A page need not be mapped, and a fragment in a device's own memory has none. */
	if (IS_ENABLED(CONFIG_HIGHMEM) || look->at != skb_tail_pointer(look->skb))
		return false;
	shared = skb_shinfo(look->skb);
	if (!shared->nr_frags || !skb_frag_page(shared->frags))
		return false;
	look->at = skb_frag_address(shared->frags);
	look->left = skb_frag_size(shared->frags);
	return look->left >= bytes;
}

static __always_inline const void *take(struct look *look, int bytes)
{
	look->at += bytes;
	look->left -= bytes;
	return look->at - bytes;
}

static __always_inline void record(const struct ft_netdev *netdev, unsigned int flags, u16 tci,
				   const void *ip, const u8 *bth, long left, bool ipv6)
{
	struct ft_packet packet;

	ft_scan_begin(&packet, &netdev->port, flags);
	packet.netns = netdev->netns;
	if (tci)
		ft_add_tag(&packet, tci);
	if (likely(ft_scan_udp(&packet, ip, ipv6 ? sizeof(struct ipv6hdr) : sizeof(struct iphdr), ipv6)))
		ft_scan_roce_bth(&packet, bth, left);
	ft_trace_packet(&packet, FT_KIND_ROCE);
}

/* These two are out of line, so that other traffic does not pay for their stack frame. */
static noinline notrace void record_ipv4(const struct ft_netdev *netdev, unsigned int flags, u16 tci,
					 const void *ip, const u8 *bth, long left)
{
	record(netdev, flags, tci, ip, bth, left, false);
}

static noinline notrace void record_ipv6(const struct ft_netdev *netdev, unsigned int flags, u16 tci,
					 const void *ip, const u8 *bth, long left)
{
	record(netdev, flags, tci, ip, bth, left, true);
}

static __always_inline void look_at_bth(struct look *look, const void *ip, bool ipv6)
{
	const struct sk_buff *skb = look->skb;
	const struct ft_netdev *netdev;

	/* Under GSO and GRO each segment has its own. */
	if (unlikely(skb_is_gso(skb) || !holds(look, FT_BTH_BYTES)))
		return in_doubt(look);
	if (ft_selecting() && !ft_selects_bth(ft_current_selection(), look->at))
		return;
	if (unlikely(look->left < FT_BTH_BYTES + FT_HLEN_MAX) &&
	    unlikely(look->left < FT_BTH_BYTES + ft_opcode(FIELDTRACE_LINK_ROCE_V2, *look->at)->hlen))
		return in_doubt(look);
	if (ft_any_claim())
		return in_doubt(look);
	netdev = tapped(look->dev);
	if (!netdev)
		return;
	if (skb_vlan_tag_present(skb))
		look->tci = skb_vlan_tag_get(skb);
	(ipv6 ? record_ipv6 : record_ipv4)(netdev, look->flags, look->tci, ip, look->at, look->left);
}

static __always_inline bool is_to_roce(const void *udp)
{
	return ((const struct udphdr *)udp)->dest == htons(FT_ROCE_UDP_PORT);
}

static __always_inline void look_at_ipv4(struct look *look)
{
	const struct iphdr *ip;

	if (unlikely(!holds(look, sizeof(*ip) + sizeof(struct udphdr))))
		return in_doubt(look);
	ip = take(look, sizeof(*ip) + sizeof(struct udphdr));
	if (ip->protocol != IPPROTO_UDP)
		return;
	if (unlikely(*(const u8 *)ip != IPV4_WITHOUT_OPTIONS))
		return in_doubt(look);
	/* Only a first fragment has the UDP header. */
	if (is_to_roce(ip + 1) && !(ip->frag_off & htons(IP_OFFSET)))
		look_at_bth(look, ip, false);
}

static __always_inline void look_at_ipv6(struct look *look)
{
	const struct ipv6hdr *ip;

	if (unlikely(!holds(look, sizeof(*ip) + sizeof(struct udphdr))))
		return in_doubt(look);
	ip = take(look, sizeof(*ip) + sizeof(struct udphdr));
	if (ip->nexthdr == IPPROTO_UDP) {
		if (is_to_roce(ip + 1) && ip->version == 6)
			look_at_bth(look, ip, true);
	} else if (ip->nexthdr != IPPROTO_TCP) {
		in_doubt(look);
	}
}

static __always_inline void tap(const struct sk_buff *skb, const struct net_device *dev,
				unsigned int flags)
{
	int offset;
	__be16 type = find_network(skb, dev, flags, &offset);
	struct look look = { skb, dev, flags, skb->data + offset, skb_headlen(skb) - offset };

	if (unlikely(type != htons(ETH_P_IP)) && type == htons(ETH_P_8021Q) &&
	    !skb_vlan_tag_present(skb) && holds(&look, VLAN_HLEN)) {
		const struct vlan_hdr *tag = take(&look, VLAN_HLEN);

		look.tci = ntohs(tag->h_vlan_TCI);
		type = tag->h_vlan_encapsulated_proto;
	}
	if (likely(type == htons(ETH_P_IP)))
		look_at_ipv4(&look);
	else if (type == htons(ETH_P_IPV6))
		look_at_ipv6(&look);
	else if (type == htons(ETH_P_IBOE) || eth_type_vlan(type))
		in_doubt(&look);
}

static notrace void on_receive(void *unused, struct sk_buff *skb)
{
	tap(skb, skb->dev, FIELDTRACE_IN);
}

static notrace void on_transmit(void *unused, const struct sk_buff *skb, const struct net_device *dev)
{
	tap(skb, dev, FIELDTRACE_OUT);
}

/* A packet that rxe loops back reaches no network device, so it has no input interface. */
static void on_rxe_receive(void *arg)
{
	const struct sk_buff *skb = arg;
	const struct ft_netdev *netdev;

	if (skb->skb_iif)
		return;
	rcu_read_lock();
	netdev = ft_netdev_of(skb->dev);
	if (netdev) {
		ft_tap_skb(skb, netdev, FIELDTRACE_OUT, skb_network_offset(skb), ntohs(skb->protocol));
		ft_tap_skb(skb, netdev, FIELDTRACE_IN, skb_network_offset(skb), ntohs(skb->protocol));
	}
	rcu_read_unlock();
}

static struct ft_tap taps[] = {
	FT_TRACEPOINT_TAP(vmlinux, netif_receive_skb, on_receive, FT_READS_KERNEL),
	FT_TRACEPOINT_TAP(vmlinux, net_dev_start_xmit, on_transmit, FT_READS_KERNEL),
	FT_ENTRY_TAP(rdma_rxe, rxe_rcv, on_rxe_receive, FT_READS_KERNEL),
};

struct ft_source ft_roce_source = { .key = &fieldtrace_packet_key, FT_TAPS(taps) };
