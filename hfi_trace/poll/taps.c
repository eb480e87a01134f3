// SPDX-License-Identifier: GPL-2.0
/*
 * Wasted polls on a stock kernel. Its tracepoints give no place for a queue's
 * state and never say that polling has stopped, so the state lives in a table,
 * and a gap between polls ends a span.
 */
#include <linux/hash.h>
#include <linux/moduleparam.h>
#include <linux/netdevice.h>
#include <linux/slab.h>
#include <trace/events/napi.h>

#include "core/claim.h"
#include "core/ib_core.h"
#include "core/source.h"
#include "hfi_trace/poll/record.h"

#define TABLE_BITS	12
#define TABLE_SIZE	BIT(TABLE_BITS)
#define WAYS		16	/* places where one queue may be */
#define SWEEP_PERIOD	msecs_to_jiffies(10)

static unsigned int poll_gap_us = 100;
module_param(poll_gap_us, uint, 0644);
MODULE_PARM_DESC(poll_gap_us, "a longer pause between NAPI or CQ polls is sleep, not waste (100)");

struct slot {
	unsigned long busy;	/* bit 0: in use. Nobody waits for it */
	u64 last;		/* when it was polled; 0 in a new slot */
	enum ft_poll_kind kind;
	struct fieldtrace_queue poll;
	char dev[FT_DEV_MAX];
};

static struct table {
	const void *queues[TABLE_SIZE];	/* whose each slot is; compared, never followed */
	struct slot slots[TABLE_SIZE];
	atomic64_t missed;
	bool settled;		/* every queue that was spinning at the start has been seen */
} *table;

static bool is_gap(u64 then, u64 now)
{
	return (s64)(now - then) > (s64)READ_ONCE(poll_gap_us) * NSEC_PER_USEC;
}

static struct slot *take_slot(const void *queue)
{
	unsigned int home = hash_ptr(queue, TABLE_BITS), i, way;

	for (way = 0; way < 2 * WAYS; way++) {
		const void *owner;

		/* Once round for the queue's own slot, and again for a free one. */
		i = (home + way % WAYS) % TABLE_SIZE;
		owner = READ_ONCE(table->queues[i]);
		if (owner == queue || (way >= WAYS && !owner && !cmpxchg(&table->queues[i], NULL, queue)))
			break;
	}
	if (way == 2 * WAYS || test_and_set_bit_lock(0, &table->slots[i].busy))
		return NULL;
	if (READ_ONCE(table->queues[i]) == queue)
		return &table->slots[i];
	clear_bit_unlock(0, &table->slots[i].busy);
	return NULL;
}

static void end_at_last_poll(struct slot *slot, u64 now)
{
	if (ft_span_is_open(&slot->poll))
		ft_span_end(&slot->poll, slot->kind, FT_POLL_GAP, slot->last, now);
	ft_span_clear(&slot->poll);
}

static void note_poll(const void *queue, enum ft_poll_kind kind, const char *dev, u32 number,
		      int work)
{
	struct slot *slot = take_slot(queue);
	u64 now;

	if (!slot) {
		atomic64_inc(&table->missed);
		return;
	}
	now = ft_poll_clock();
	/* A queue first seen as tracing starts may have been in a span already. */
	if (slot->last ? is_gap(slot->last, now) : READ_ONCE(table->settled))
		end_at_last_poll(slot, now);

	if (!ft_span_is_open(&slot->poll) && work > 0) {
		ft_span_clear(&slot->poll);
	} else if (work > 0) {
		ft_span_end(&slot->poll, slot->kind, FT_POLL_WORK, now, now);
	} else if (ft_span_is_open(&slot->poll)) {
		slot->poll.polls++;
	} else {
		strscpy(slot->dev, dev, sizeof(slot->dev));
		slot->kind = kind;
		slot->poll.dev = slot->dev;
		slot->poll.queue = number;
		ft_span_begin(&slot->poll, kind, now);
	}
	WRITE_ONCE(slot->last, now);
	clear_bit_unlock(0, &slot->busy);
}

static noinline void note_napi(const struct napi_struct *napi, int work)
{
	if (!ft_claimed(&napi->dev->dev, FIELDTRACE_CLAIM_POLLS))
		note_poll(napi, FT_POLL_NAPI, napi->dev->name, napi->napi_id, work);
}

static void on_napi_poll(void *unused, struct napi_struct *napi, int work, int budget)
{
	/* Not receive queues: the backlog, netpoll's transmit clean-up, and transmit-only NAPIs. */
	if (napi->dev && budget && !test_bit(NAPI_STATE_NO_BUSY_POLL, &napi->state))
		note_napi(napi, work);
}

static void on_cq_poll(void *unused, const struct ib_cq *cq, int requested, int found)
{
	if (found >= 0 && !ft_claimed(&cq->device->dev, FIELDTRACE_CLAIM_POLLS))
		note_poll(cq, FT_POLL_CQ, cq->device->name, cq->res.id, found);
}

static void sweep(struct work_struct *work);
static DECLARE_DELAYED_WORK(sweeper, sweep);

/* Ends the spans of queues that have gone quiet, and frees their slots. */
static void sweep(struct work_struct *work)
{
	u64 missed;

	for (unsigned int i = 0; i < TABLE_SIZE; i++) {
		struct slot *slot = &table->slots[i];
		u64 now;

		if (!READ_ONCE(table->queues[i]))
			continue;
		/* A poll that interrupted this would find its slot busy. */
		local_irq_disable();
		now = ft_poll_clock();
		if (is_gap(READ_ONCE(slot->last), now) && !test_and_set_bit_lock(0, &slot->busy)) {
			if (slot->last && is_gap(slot->last, now)) {
				end_at_last_poll(slot, now);
				slot->last = 0;
				WRITE_ONCE(table->queues[i], NULL);
			}
			clear_bit_unlock(0, &slot->busy);
		}
		local_irq_enable();
	}
	WRITE_ONCE(table->settled, true);
	missed = atomic64_xchg(&table->missed, 0);
	if (missed)
		ft_polls_missed(missed);
	schedule_delayed_work(&sweeper, SWEEP_PERIOD);
}

static int start(void)
{
	table = kvzalloc(sizeof(*table), GFP_KERNEL);
	return table ? 0 : -ENOMEM;
}

static void attached(void)
{
	schedule_delayed_work(&sweeper, SWEEP_PERIOD);
}

static void stop(void)
{
	cancel_delayed_work_sync(&sweeper);
	kvfree(table);
}

static struct ft_tap taps[] = {
	FT_TRACEPOINT_TAP(vmlinux, napi_poll, on_napi_poll, FT_READS_KERNEL),
	FT_TRACEPOINT_TAP(ib_core, cq_poll, on_cq_poll, FT_READS_IB_CORE),
};

struct ft_source ft_poll_source = {
	.key = &fieldtrace_poll_key, FT_TAPS(taps), .start = start, .attached = attached,
	.stop = stop,
};
