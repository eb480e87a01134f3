// SPDX-License-Identifier: GPL-2.0
/*
 * Gives napi_poll the polls that a guest's own devices cannot. Each is a write
 * to a parameter:
 *
 *   queues=N	one empty busy poll of each of N queues
 *   sends=N	N interrupts of a queue that only sends, as mlx5e_napi_poll() takes
 *		them: it cleans the transmit ring, completes, and returns 0
 *   race=EVENT	one empty busy poll, and another of the same queue in the middle of
 *		fieldtrace's next EVENT, as if from a second CPU. That one finds work
 *		if the event is poll_idle_begin, and none if it is poll_idle_end
 */
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/vmalloc.h>

#include "hfi_trace/poll/fields.h"
#include "tracepoints.h"

#define BUSY_POLLING	(NAPIF_STATE_SCHED | NAPIF_STATE_IN_BUSY_POLL)
#define COMPLETED	0

static struct tracepoint *napi_poll;
static struct napi_struct one_queue;
static DECLARE_COMPLETION(raced);
static int rival_work;
static bool rival_waits;

static void report_poll(struct napi_struct *napi, u32 id, unsigned long state, int work)
{
	typedef void probe(void *data, struct napi_struct *napi, int work, int budget);

	napi->dev = init_net.loopback_dev;
	napi->napi_id = id;
	napi->state = state;
	call_probes(napi_poll, probe, napi, work, NAPI_POLL_WEIGHT);
}

static int poll_queues(const char *text, const struct kernel_param *param)
{
	struct napi_struct *napis;
	u16 count;

	if (kstrtou16(text, 0, &count) || !count)
		return -EINVAL;
	napis = vzalloc(array_size(count, sizeof(*napis)));
	if (!napis)
		return -ENOMEM;
	for (unsigned int i = 0; i < count; i++)
		report_poll(&napis[i], i, BUSY_POLLING, 0);
	vfree(napis);
	return 0;
}
module_param_call(queues, poll_queues, NULL, NULL, 0200);

static int send_only(const char *text, const struct kernel_param *param)
{
	u16 count;

	if (kstrtou16(text, 0, &count))
		return -EINVAL;
	while (count--)
		report_poll(&one_queue, 1, COMPLETED, 0);
	return 0;
}
module_param_call(sends, send_only, NULL, NULL, 0200);

static void rival(void)
{
	if (!rival_waits)
		return;
	rival_waits = false;
	report_poll(&one_queue, 1, BUSY_POLLING, rival_work);
	complete(&raced);
}

/* Under kCFI a probe must have its tracepoint's own type. */
static void rival_at_begin(void *data, const struct ft_poll_begin_rec *record, const char *dev)
{
	rival();
}

static void rival_at_end(void *data, const struct ft_poll_end_rec *record, const char *dev)
{
	rival();
}

static int race(const char *text, const struct kernel_param *param)
{
	bool at_begin = sysfs_streq(text, "poll_idle_begin");
	const char *name = at_begin ? "poll_idle_begin" : "poll_idle_end";
	void *probe = at_begin ? (void *)rival_at_begin : rival_at_end;
	struct tracepoint *event;
	struct module *fieldtrace = find_tracepoints("fieldtrace", &name, &event, 1);
	int err;

	if (!fieldtrace)
		return -ENODEV;
	rival_work = at_begin;
	rival_waits = true;
	err = tracepoint_probe_register(event, probe, NULL);
	if (!err) {
		report_poll(&one_queue, 1, BUSY_POLLING, 0);
		err = wait_for_completion_killable(&raced);
		tracepoint_probe_unregister(event, probe, NULL);
		tracepoint_synchronize_unregister();
	}
	module_put(fieldtrace);
	return err;
}
module_param_call(race, race, NULL, NULL, 0200);

static void note(struct tracepoint *tp, void *unused)
{
	if (!strcmp(tp->name, "napi_poll"))
		napi_poll = tp;
}

static int __init feed_init(void)
{
	for_each_kernel_tracepoint(note, NULL);
	return napi_poll ? 0 : -ENODEV;
}
module_init(feed_init);

MODULE_DESCRIPTION("Polls NAPI queues as a guest's own devices do not");
MODULE_LICENSE("GPL");
