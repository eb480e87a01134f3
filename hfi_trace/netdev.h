/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is the same for every packet of a network device. It is worked out when
 * the device or the selection changes, so that a tap only has to look it up.
 */
#ifndef FIELDTRACE_HFI_NETDEV_H
#define FIELDTRACE_HFI_NETDEV_H

#include <linux/hashtable.h>

#include <fieldtrace/descriptors.h>

struct net_device;

struct ft_netdev {
	struct hlist_node node;
	const struct net_device *dev;
	struct fieldtrace_port port;
	bool stacked;		/* its packets pass a device beneath it too */
	bool tapped;		/* it is not stacked, and only_dev does not turn it down */
	u32 netns;		/* as in a record */
	struct rcu_head rcu;
};

extern struct hlist_head ft_netdevs[1024];

/* NULL unless @dev is registered. The caller is in an RCU read-side section of any kind. */
static __always_inline struct ft_netdev *ft_netdev_of(const struct net_device *dev)
{
	struct ft_netdev *netdev;

	hash_for_each_possible_rcu(ft_netdevs, netdev, node, (unsigned long)dev,
				   rcu_read_lock_any_held())
		if (likely(netdev->dev == dev))
			return netdev;
	return NULL;
}

/* Call it after each change to only_dev. It sleeps. */
void ft_netdevs_select(void);

/* The devices are followed from before the first tap attaches until after the last has gone. */
int ft_netdevs_init(void);
void ft_netdevs_exit(void);

#endif
