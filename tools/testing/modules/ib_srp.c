// SPDX-License-Identifier: GPL-2.0
/*
 * A kernel user of verbs with one RC QP on the test adapter, and a way to raise
 * any asynchronous event as a driver does. Before Linux 6.11 the taps know a
 * kernel user's event handler by name, so the module and its handler take SRP's.
 *
 * Write one command at a time to /sys/kernel/debug/verbs_user:
 *
 *	create DEPTH		make the QP, in place of any other
 *	connect QPN		bring it to RTS, with that peer
 *	send COUNT		post so many requests at once, and wait for them
 *	send-direct COUNT	the same, fetched with ib_process_cq_direct()
 *	time COUNT		log the least time that polling so many completions takes
 *	raise TYPE DEVICE QPN	an event of that QP, its CQ or SRQ, or its port
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <rdma/ib_verbs.h>

#define REQUESTS_MAX	1024
#define TIMED_ROUNDS	50

static struct ib_device *devices[8];
static struct ib_pd *pd;
static struct ib_cq *cq;
static struct ib_qp *qp;
static struct ib_rdma_wr requests[REQUESTS_MAX];
static unsigned int pending;
static DECLARE_COMPLETION(all_done);
static struct dentry *file;

static struct ib_device *find_device(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
		if (devices[i] && !strcmp(devices[i]->name, name))
			return devices[i];
	return NULL;
}

static void srp_qp_event(struct ib_event *event, void *context)
{
	pr_debug("QP event %d\n", event->event);
}

static void destroy(void)
{
	if (!IS_ERR_OR_NULL(qp))
		ib_destroy_qp(qp);
	if (!IS_ERR_OR_NULL(cq))
		ib_free_cq(cq);
	if (!IS_ERR_OR_NULL(pd))
		ib_dealloc_pd(pd);
	qp = NULL;
	cq = NULL;
	pd = NULL;
}

static int create(unsigned int depth)
{
	struct ib_qp_init_attr shape = {
		.qp_type = IB_QPT_RC, .event_handler = srp_qp_event, .sq_sig_type = IB_SIGNAL_ALL_WR,
		.cap = { .max_send_wr = depth, .max_recv_wr = 2, .max_send_sge = 3, .max_recv_sge = 4 },
	};
	struct ib_device *device = find_device("loop0");

	destroy();
	if (!device)
		return -ENODEV;
	pd = ib_alloc_pd(device, 0);
	if (IS_ERR(pd))
		return PTR_ERR(pd);
	cq = ib_alloc_cq(device, NULL, REQUESTS_MAX, 0, IB_POLL_WORKQUEUE);
	if (IS_ERR(cq))
		return PTR_ERR(cq);
	shape.send_cq = cq;
	shape.recv_cq = cq;
	qp = ib_create_qp(pd, &shape);
	return PTR_ERR_OR_ZERO(qp);
}

/* As in real callers, what a mask leaves out is whatever was on the stack. */
static int connect(u32 peer)
{
	struct ib_qp_attr attr;
	int err;

	memset(&attr, 0xa5, sizeof(attr));
	attr.qp_state = IB_QPS_INIT;
	attr.port_num = 2;
	attr.pkey_index = 0;
	attr.qp_access_flags = IB_ACCESS_REMOTE_READ;
	err = ib_modify_qp(qp, &attr, IB_QP_STATE | IB_QP_PORT | IB_QP_PKEY_INDEX | IB_QP_ACCESS_FLAGS);
	if (err)
		return err;

	attr.qp_state = IB_QPS_RTR;
	attr.path_mtu = IB_MTU_2048;
	attr.dest_qp_num = peer;
	attr.rq_psn = 0x111111;
	attr.ah_attr.type = RDMA_AH_ATTR_TYPE_IB;
	attr.ah_attr.ah_flags = 0;
	attr.ah_attr.grh.sgid_attr = NULL;
	attr.ah_attr.port_num = 2;
	attr.ah_attr.sl = 3;
	attr.ah_attr.ib.dlid = 1;
	err = ib_modify_qp(qp, &attr,
			   IB_QP_STATE | IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN | IB_QP_RQ_PSN);
	if (err)
		return err;

	attr.qp_state = IB_QPS_RTS;
	attr.sq_psn = 0x222222;
	attr.timeout = 18;
	attr.retry_cnt = 7;
	return ib_modify_qp(qp, &attr, IB_QP_STATE | IB_QP_SQ_PSN | IB_QP_TIMEOUT | IB_QP_RETRY_CNT);
}

static void request_done(struct ib_cq *unused, struct ib_wc *wc)
{
	if (!--pending)
		complete(&all_done);
}

static int post(unsigned int count)
{
	static struct ib_cqe cqe = { .done = request_done };

	if (!count || count > REQUESTS_MAX)
		return -EINVAL;
	for (unsigned int i = 0; i < count; i++)
		requests[i].wr = (struct ib_send_wr){
			.opcode = IB_WR_RDMA_WRITE, .wr_cqe = &cqe,
			.next = i + 1 < count ? &requests[i + 1].wr : NULL,
		};
	pending = count;
	reinit_completion(&all_done);
	return ib_post_send(qp, &requests->wr, NULL);
}

static int send(unsigned int count)
{
	int err = post(count);

	if (!err) {
		wait_for_completion(&all_done);
		flush_work(&cq->work);
	}
	return err;
}

static void ignore_interrupt(struct ib_cq *unused, void *context)
{
}

/* Posts requests whose completions wait in the CQ, since its poller is not woken. */
static int post_quietly(unsigned int count)
{
	ib_comp_handler handler = xchg(&cq->comp_handler, ignore_interrupt);
	int err = post(count);

	cq->comp_handler = handler;
	return err;
}

static int send_direct(unsigned int count)
{
	int err = post_quietly(count);

	ib_process_cq_direct(cq, -1);
	return err ?: ib_req_notify_cq(cq, IB_CQ_NEXT_COMP);
}

/* The poller's work item is run from here, so that the scheduler is not timed. */
static int time_polling(unsigned int count)
{
	u64 least = U64_MAX, start;

	for (int round = 0; round < TIMED_ROUNDS; round++) {
		int err = post_quietly(count);

		if (err)
			return err;
		start = ktime_get_ns();
		cq->work.func(&cq->work);
		least = min(least, ktime_get_ns() - start);
	}
	pr_info("verbs_user: %u completions took %llu ns\n", count, least);
	return 0;
}

static void raise_on(struct ib_qp *target, enum ib_event_type type)
{
	struct ib_event event = { .device = target->device, .event = type };

	switch (type) {
	case IB_EVENT_QP_FATAL ... IB_EVENT_PATH_MIG_ERR:
	case IB_EVENT_QP_LAST_WQE_REACHED:
		event.element.qp = target;
		target->event_handler(&event, target->qp_context);
		break;
	case IB_EVENT_CQ_ERR:
		event.element.cq = target->send_cq;
		target->send_cq->event_handler(&event, target->send_cq->cq_context);
		break;
	case IB_EVENT_SRQ_ERR:
	case IB_EVENT_SRQ_LIMIT_REACHED:
		event.element.srq = target->srq;
		target->srq->event_handler(&event, target->srq->srq_context);
		break;
	default:
		event.element.port_num = target->port;
		ib_dispatch_event(&event);
	}
}

static int raise(unsigned int type, const char *name, u32 qpn)
{
	struct ib_device *device = find_device(name);
	struct rdma_restrack_entry *res;

	if (!device)
		return -ENODEV;
	res = rdma_restrack_get_byid(device, RDMA_RESTRACK_QP, qpn);
	if (IS_ERR(res))
		return PTR_ERR(res);
	raise_on(container_of(res, struct ib_qp, res), type);
	rdma_restrack_put(res);
	return 0;
}

static int run(const char *line)
{
	unsigned int number, qpn;
	char name[16];

	if (sscanf(line, "raise %u %15s %i", &number, name, &qpn) == 3)
		return raise(number, name, qpn);
	if (sscanf(line, "create %u", &number) == 1)
		return create(number);
	if (IS_ERR_OR_NULL(qp))
		return -ENOENT;
	if (sscanf(line, "connect %i", &qpn) == 1)
		return connect(qpn);
	if (sscanf(line, "send-direct %u", &number) == 1)
		return send_direct(number);
	if (sscanf(line, "send %u", &number) == 1)
		return send(number);
	if (sscanf(line, "time %u", &number) == 1)
		return time_polling(number);
	return -EINVAL;
}

static ssize_t write_command(struct file *unused, const char __user *text, size_t len, loff_t *at)
{
	char line[64] = {};

	if (copy_from_user(line, text, min(len, sizeof(line) - 1)))
		return -EFAULT;
	return run(line) ?: (ssize_t)len;
}

static const struct file_operations command_operations = {
	.owner = THIS_MODULE, .write = write_command,
};

/* Puts @to in the place of @from among the devices. */
static int replace_device(struct ib_device *from, struct ib_device *to)
{
	for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
		if (cmpxchg(&devices[i], from, to) == from)
			return 0;
	return -ENOSPC;
}

static int add_device(struct ib_device *device)
{
	return replace_device(NULL, device);
}

static void remove_device(struct ib_device *device, void *data)
{
	if (!IS_ERR_OR_NULL(pd) && pd->device == device)
		destroy();
	replace_device(device, NULL);
}

static struct ib_client client = { .name = "verbs_user", .add = add_device, .remove = remove_device };

static int __init verbs_user_init(void)
{
	int err = ib_register_client(&client);

	if (!err)
		file = debugfs_create_file("verbs_user", 0200, NULL, NULL, &command_operations);
	return err;
}
module_init(verbs_user_init);

static void __exit verbs_user_exit(void)
{
	debugfs_remove(file);
	ib_unregister_client(&client);
}
module_exit(verbs_user_exit);

MODULE_DESCRIPTION("Test user of verbs in the kernel, which also raises asynchronous events");
MODULE_LICENSE("GPL");
