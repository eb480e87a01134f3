// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include <fieldtrace/version.h>

#include "core/source.h"
#include "core/trace.h"

static int __init fieldtrace_init(void)
{
	ft_hook_packets();
	ft_hook_polls();
	ft_hook_mads();
	ft_hook_oa();
	ft_hook_verbs();
	return ft_sources_init();
}
module_init(fieldtrace_init);

static void __exit fieldtrace_exit(void)
{
	ft_sources_exit();
}
module_exit(fieldtrace_exit);

MODULE_DESCRIPTION("Trace events for RDMA packet headers, MADs, verbs, OA reports and wasted polls");
MODULE_VERSION(FIELDTRACE_VERSION);
MODULE_LICENSE("GPL");
