// SPDX-License-Identifier: GPL-2.0
#include <linux/device.h>
#include <linux/export.h>
#include <linux/mutex.h>
#include <linux/rculist.h>

#include "core/claim.h"

DEFINE_STATIC_KEY_FALSE(ft_claims_key);
static LIST_HEAD(claims);
static DEFINE_MUTEX(claims_lock);

void fieldtrace_do_claim(struct fieldtrace_claim *claim, const struct device *dev,
			 unsigned int what)
{
	claim->dev = dev;
	claim->what = what;
	if (!dev)
		return;
	mutex_lock(&claims_lock);
	list_add_rcu(&claim->node, &claims);
	mutex_unlock(&claims_lock);
	static_branch_inc(&ft_claims_key);
}
EXPORT_SYMBOL_GPL(fieldtrace_do_claim);

void fieldtrace_do_release(struct fieldtrace_claim *claim)
{
	if (!claim->dev)
		return;
	mutex_lock(&claims_lock);
	list_del_rcu(&claim->node);
	mutex_unlock(&claims_lock);
	static_branch_dec(&ft_claims_key);
	synchronize_rcu();
	claim->dev = NULL;
}
EXPORT_SYMBOL_GPL(fieldtrace_do_release);

bool ft_claimed(const struct device *dev, unsigned int what)
{
	const struct fieldtrace_claim *claim;
	bool found = false;

	rcu_read_lock();
	list_for_each_entry_rcu(claim, &claims, node)
		found |= (claim->what & what) &&
			 (!dev || claim->dev == dev || claim->dev == dev->parent);
	rcu_read_unlock();
	return found;
}
