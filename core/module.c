// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include <fieldtrace/version.h>

#include "core/source.h"
#include "core/trace.h"
#include "hfi_trace/netdev.h"

static int __init fieldtrace_init(void)
{
	int err;

	ft_hook_packets();
	ft_hook_polls();
	ft_hook_mads();
	ft_hook_oa();
	ft_hook_verbs();
	err = ft_netdevs_init();
	if (err)
		return err;
	err = ft_sources_init();
	if (err)
		ft_netdevs_exit();
	return err;
}
module_init(fieldtrace_init);

static void __exit fieldtrace_exit(void)
{
	ft_sources_exit();
	ft_netdevs_exit();
}
module_exit(fieldtrace_exit);

MODULE_DESCRIPTION("Trace events for RDMA packet headers, MADs, verbs, OA reports and wasted polls");
MODULE_VERSION(FIELDTRACE_VERSION);
MODULE_LICENSE("GPL");
