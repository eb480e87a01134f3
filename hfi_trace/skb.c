// SPDX-License-Identifier: GPL-2.0
/* Packets in socket buffers, which are never pulled or made linear. */
#include <linux/if_vlan.h>
#include <linux/netdevice.h>

#include "core/claim.h"
#include "hfi_trace/netdev.h"
#include "hfi_trace/record.h"

/* The bytes from @offset on, as far as headers reach. @buffer is used if they are not linear. */
static const u8 *window(const struct sk_buff *skb, int offset, void *buffer, int size, size_t *len)
{
	int left = (int)skb->len - offset, linear = (int)skb_headlen(skb) - offset;

	*len = 0;
	if (left <= 0 || offset < -(int)skb_headroom(skb))
		return buffer;
	if (linear >= min(left, size)) {
		*len = linear;
		return skb->data + offset;
	}
	if (!skb_copy_bits(skb, offset, buffer, min(left, size)))
		*len = min(left, size);
	return buffer;
}

/* A tag that is kept beside the frame is its outermost, and so comes before the scan. */
static void begin(struct ft_packet *packet, const struct fieldtrace_port *port, unsigned int flags,
		  const struct sk_buff *skb)
{
	ft_scan_begin(packet, port, flags);
	if (skb_vlan_tag_present(skb))
		ft_add_tag(packet, skb_vlan_tag_get(skb));
}

/* Under GSO and GRO one set of IP and UDP headers stands for many packets. */
static void trace_segments(const struct ft_packet *first, const struct sk_buff *skb, int offset)
{
	int size = skb_shinfo(skb)->gso_size;

	for (; offset < (int)skb->len; offset += size) {
		u8 buffer[FT_BTH_BYTES + FT_HLEN_MAX];
		struct ft_packet packet = *first;
		const u8 *bth;
		size_t len;

		packet.bth = ft_no_header;
		packet.ext_len = 0;
		packet.defect = FT_PACKET_WHOLE;
		bth = window(skb, offset, buffer, sizeof(buffer), &len);
		ft_set_roce_len(&packet, min(size, (int)skb->len - offset));
		ft_scan_roce_bth(&packet, bth, len);
		ft_trace_if_selected(&packet);
	}
}

/* @packet was scanned from @bytes, which are @skb's from @offset on. */
static void trace_skb(const struct ft_packet *packet, const struct sk_buff *skb, int offset,
		      const u8 *bytes)
{
	if (packet->link == FIELDTRACE_LINK_ROCE_V2 && packet->head != ft_no_header &&
	    skb_is_gso(skb) && skb_shinfo(skb)->gso_type & SKB_GSO_UDP_L4)
		trace_segments(packet, skb, offset + (packet->head - bytes) + packet->bth_offset);
	else
		ft_trace_if_selected(packet);
}

void fieldtrace_do_skb(const struct fieldtrace_port *port, unsigned int flags,
		       const struct sk_buff *skb, int offset)
{
	u8 buffer[FT_HEADERS_MAX];
	struct ft_packet packet;
	size_t len;
	const u8 *bytes = window(skb, offset, buffer, sizeof(buffer), &len);

	begin(&packet, port, flags, skb);
	if (ft_scan(&packet, bytes, len))
		trace_skb(&packet, skb, offset, bytes);
}
EXPORT_SYMBOL_GPL(fieldtrace_do_skb);

static int upper_is_claimed(struct net_device *upper, struct netdev_nested_priv *priv)
{
	const struct ft_packet *packet = priv->data;

	if (is_vlan_dev(upper) && vlan_dev_vlan_id(upper) != packet->vlan)
		return false;
	return ft_claimed(&upper->dev, FIELDTRACE_CLAIM_PACKETS);
}

/* The tap sits at the lowest device, but a driver may use a VLAN or a bond above it. */
static bool is_claimed(const struct net_device *dev, struct ft_packet *packet)
{
	struct netdev_nested_priv priv = { .data = packet };
	bool claimed;

	if (!ft_any_claim())
		return false;
	/* Soft-RoCE sits beneath a VLAN, yet loops packets back under the VLAN's name. */
	if (is_vlan_dev(dev) && ft_claimed(&vlan_dev_real_dev(dev)->dev, FIELDTRACE_CLAIM_PACKETS))
		return true;
	rcu_read_lock();
	claimed = ft_claimed(&dev->dev, FIELDTRACE_CLAIM_PACKETS) ||
		  netdev_walk_all_upper_dev_rcu((struct net_device *)dev, upper_is_claimed, &priv);
	rcu_read_unlock();
	return claimed;
}

void ft_tap_skb(const struct sk_buff *skb, const struct ft_netdev *netdev, unsigned int flags,
		int offset, u16 ethertype)
{
	u8 buffer[FT_HEADERS_MAX];
	struct ft_packet packet;
	size_t len;
	const u8 *bytes = window(skb, offset, buffer, sizeof(buffer), &len);

	begin(&packet, &netdev->port, flags, skb);
	packet.netns = netdev->netns;
	if (ft_scan_ethertype(&packet, ethertype, bytes, len) && !is_claimed(netdev->dev, &packet))
		trace_skb(&packet, skb, offset, bytes);
}
