// SPDX-License-Identifier: GPL-2.0
/*
 * A network device, pause0, that has a few of mlx5's "ethtool -S" statistics and
 * drops what it is given. Each is the parameter "level" times its place, from 1.
 */
#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <linux/module.h>

static unsigned int level;
module_param(level, uint, 0644);

static const char names[][ETH_GSTRING_LEN] = {
	"rx_packets", "rx_prio3_pause", "rx_prio3_pause_duration", "rx_prio3_bytes", "tx_pause_ctrl_phy",
};

static struct net_device *device;

static int count_strings(struct net_device *dev, int set)
{
	return set == ETH_SS_STATS ? ARRAY_SIZE(names) : -EOPNOTSUPP;
}

static void get_strings(struct net_device *dev, u32 set, u8 *to)
{
	memcpy(to, names, sizeof(names));
}

static void get_statistics(struct net_device *dev, struct ethtool_stats *stats, u64 *to)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		to[i] = READ_ONCE(level) * (i + 1);
}

static void get_driver(struct net_device *dev, struct ethtool_drvinfo *info)
{
	strscpy(info->driver, KBUILD_MODNAME, sizeof(info->driver));
}

static netdev_tx_t transmit(struct sk_buff *skb, struct net_device *dev)
{
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

static const struct ethtool_ops ethtool_ops = {
	.get_drvinfo = get_driver,
	.get_sset_count = count_strings,
	.get_strings = get_strings,
	.get_ethtool_stats = get_statistics,
};

static const struct net_device_ops netdev_ops = { .ndo_start_xmit = transmit };

static int __init pause_feed_init(void)
{
	int err;

	device = alloc_netdev(0, "pause%d", NET_NAME_ENUM, ether_setup);
	if (!device)
		return -ENOMEM;
	device->netdev_ops = &netdev_ops;
	device->ethtool_ops = &ethtool_ops;
	eth_hw_addr_random(device);
	err = register_netdev(device);
	if (err)
		free_netdev(device);
	return err;
}

static void __exit pause_feed_exit(void)
{
	unregister_netdev(device);
	free_netdev(device);
}

module_init(pause_feed_init);
module_exit(pause_feed_exit);
MODULE_DESCRIPTION("A network device with pause counters");
MODULE_LICENSE("GPL");
