// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "verbs_trace/taps/owner.h"

void ft_fill_process(struct ft_verbs_owner *owner, struct task_struct *task)
{
	const char *comm;

	rcu_read_lock();
	/* A thread that has been released no longer keeps its leader from being freed. */
	comm = pid_alive(task) ? task->group_leader->comm : task->comm;
	memcpy(owner->comm, comm, strnlen(comm, sizeof(owner->comm) - 1));
	rcu_read_unlock();
	owner->pid = task_tgid_nr(task);
}

/* A module's name lies in the module itself, which a completion can outlive. */
static void copy_name(char *to, const char *name)
{
	for (size_t i = 0; name && i < FT_MODULE_SIZE - 1; i++)
		if (get_kernel_nofault(to[i], &name[i]) || !to[i])
			break;
}

void ft_fill_module(struct ft_verbs_owner *owner, const char *name, const struct ib_device *device,
		    const struct ib_pd *pd)
{
	struct ib_device *pd_device;
	const char *client;

	copy_name(owner->module, name);
	if (!pd || get_kernel_nofault(pd_device, &pd->device) || pd_device != device ||
	    get_kernel_nofault(client, &pd->res.kern_name))
		return;
	copy_name(owner->client, client);
	if (!strcmp(owner->client, owner->module))
		memset(owner->client, 0, sizeof(owner->client));
}

void ft_fill_owner(struct ft_verbs_owner *owner, const struct rdma_restrack_entry *res)
{
	if (res->task)
		ft_fill_process(owner, res->task);
	else
		copy_name(owner->module, res->kern_name);
}

void ft_fill_qp(struct ft_qp_id *id, struct ft_verbs_owner *owner, const struct ib_qp *qp)
{
	/* A shared XRC QP is reached through handles, which have neither port nor owner. */
	const struct ib_qp *real = qp->real_qp ?: qp;

	id->port = real->port;
	id->qpn = real->qp_num;
	id->qp_type = real->qp_type;
	if (real->res.task)
		ft_fill_process(owner, real->res.task);
	else
		ft_fill_module(owner, real->res.kern_name, real->device, real->pd);
}
