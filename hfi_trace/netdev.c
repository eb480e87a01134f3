// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/if_vlan.h>
#include <linux/netdevice.h>
#include <net/rtnetlink.h>

#include <fieldtrace/fieldtrace.h>

#include "hfi_trace/netdev.h"
#include "hfi_trace/select.h"

struct hlist_head ft_netdevs[ARRAY_SIZE(ft_netdevs)];

/* Guards changes to the table. It nests inside the RTNL, and inside the parameters' lock. */
static DEFINE_MUTEX(netdevs_lock);

static bool is_stacked(const struct net_device *dev)
{
	/* ipvlan has no flag of its own. */
	const char *kind = dev->rtnl_link_ops ? dev->rtnl_link_ops->kind : "";

	return is_vlan_dev(dev) || netif_is_lag_master(dev) || netif_is_bridge_master(dev) ||
	       netif_is_macvlan(dev) || netif_is_ovs_master(dev) || netif_is_l3_master(dev) ||
	       netif_is_failover(dev) || !strcmp(kind, "ipvlan") || !strcmp(kind, "ipvtap");
}

static void apply_selection(struct ft_netdev *netdev)
{
	rcu_read_lock();
	WRITE_ONCE(netdev->tapped,
		   !netdev->stacked && ft_selects_dev(ft_current_selection(), netdev->port.dev));
	rcu_read_unlock();
}

void ft_netdevs_select(void)
{
	struct ft_netdev *netdev;
	unsigned int bucket;

	mutex_lock(&netdevs_lock);
	hash_for_each(ft_netdevs, bucket, netdev, node)
		apply_selection(netdev);
	mutex_unlock(&netdevs_lock);
}

/* A tap may be reading the old entry, so a new one goes in ahead of it. */
static bool add_entry(const struct net_device *dev)
{
	struct ft_netdev *netdev = kzalloc(sizeof(*netdev), GFP_KERNEL);

	if (!netdev)
		return false;
	netdev->dev = dev;
	fieldtrace_port_init(&netdev->port, dev->name, 1, FIELDTRACE_LINK_ETHERNET);
	netdev->stacked = is_stacked(dev);
	if (!net_eq(dev_net(dev), &init_net))
		netdev->netns = dev_net(dev)->ns.inum;
	apply_selection(netdev);
	hash_add_rcu(ft_netdevs, &netdev->node, (unsigned long)dev);
	return true;
}

/*
 * A device that moves to another namespace is unregistered and registered. A
 * failover device gets its flag only after it is registered, but before it is up.
 */
static int device_changed(struct notifier_block *nb, unsigned long event, void *info)
{
	const struct net_device *dev = netdev_notifier_info_to_dev(info);
	struct ft_netdev *old;

	if (event != NETDEV_REGISTER && event != NETDEV_UP && event != NETDEV_CHANGENAME &&
	    event != NETDEV_UNREGISTER)
		return NOTIFY_DONE;

	mutex_lock(&netdevs_lock);
	rcu_read_lock();
	old = ft_netdev_of(dev);
	rcu_read_unlock();
	if (event != NETDEV_UNREGISTER && !add_entry(dev)) {
		pr_warn("no memory to follow %s: its packets may be missed\n", dev->name);
	} else if (old) {
		hash_del_rcu(&old->node);
		kfree_rcu(old, rcu);
	}
	mutex_unlock(&netdevs_lock);
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = device_changed };

/* Each of these replays its event for every device that there is. */
int ft_netdevs_init(void)
{
	return register_netdevice_notifier(&notifier);
}

void ft_netdevs_exit(void)
{
	unregister_netdevice_notifier(&notifier);
}
