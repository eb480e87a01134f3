// SPDX-License-Identifier: GPL-2.0
/*
 * Wasted polls on a stock kernel. Only a queue that is known to be spun on can
 * waste a poll. The kernel's tracepoints give no place for a queue's state and
 * never say that polling has stopped, so the state lives in a table, and a gap
 * between polls ends a span. A sweeper notices gaps and frees those places.
 *
 * Nobody waits for a place: one word says whose it is and whether it is in use.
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

/* An owner is the address of a NAPI or a CQ, which is compared and never followed, or: */
#define FREE		0UL
#define IN_USE		1UL	/* added to an address while a poll is being noted */
#define BEING_FREED	2UL

static unsigned int poll_gap_us = 100;
module_param(poll_gap_us, uint, 0644);
MODULE_PARM_DESC(poll_gap_us, "a longer pause between NAPI or CQ polls is sleep, not waste (100)");

struct slot {
	u64 last;		/* when it was polled; 0 in a new slot */
	atomic_t worked;	/* a poll found work while the slot was in use */
	enum ft_poll_kind kind;
	struct fieldtrace_queue poll;
	char dev[FT_DEV_MAX];
};

static struct table {
	unsigned long owners[TABLE_SIZE];
	struct slot slots[TABLE_SIZE];
	atomic64_t missed;
	bool settled;		/* every queue that was spinning at the start has been seen */
} *table;

static bool is_gap(u64 then, u64 now)
{
	return (s64)(now - then) > (s64)READ_ONCE(poll_gap_us) * NSEC_PER_USEC;
}

/* The first of @queue's places whose owner is @wanted, in use or not; or -1. */
static int find_place(unsigned long queue, unsigned long wanted)
{
	unsigned int home = hash_long(queue, TABLE_BITS);

	for (unsigned int way = 0; way < WAYS; way++) {
		unsigned int i = (home + way) % TABLE_SIZE;

		if ((READ_ONCE(table->owners[i]) & ~IN_USE) == wanted)
			return i;
	}
	return -1;
}

/*
 * Returns @queue's place, which is then in use, and with @create gives it one
 * if it has none. Else -1, and the poll has been accounted for. It goes round
 * again only if another CPU has just taken or freed the place that it found.
 */
static int take_place(unsigned long queue, int work, bool create)
{
	for (;;) {
		unsigned long expected = queue, owner;
		int i = find_place(queue, queue);

		if (i < 0 && !create)
			return -1;
		if (i < 0) {
			expected = FREE;
			i = find_place(queue, FREE);
		}
		if (i < 0) {
			atomic64_inc(&table->missed);
			return -1;
		}

		owner = cmpxchg(&table->owners[i], expected, queue | IN_USE);
		if (owner == expected)
			return i;
		/* Several threads may spin on one CQ. Empty polls at one instant count as one. */
		if (owner == (queue | IN_USE)) {
			if (work > 0)
				atomic_set(&table->slots[i].worked, 1);
			return -1;
		}
	}
}

/* Ends the slot's span, if it has one, where it is last known to have been idle. */
static void end_at_last_poll(struct slot *slot, u64 now)
{
	enum ft_poll_cause cause = atomic_xchg(&slot->worked, 0) ? FT_POLL_WORK : FT_POLL_GAP;

	if (ft_span_is_open(&slot->poll))
		ft_span_end(&slot->poll, slot->kind, cause, slot->last, now);
	ft_span_clear(&slot->poll);
}

static void add_poll(struct slot *slot, enum ft_poll_kind kind, const char *dev, u32 number,
		     int work)
{
	u64 now = ft_poll_clock();

	/* A queue first seen as tracing starts may have been in a span already. */
	if (atomic_read(&slot->worked) ||
	    (slot->last ? is_gap(slot->last, now) : READ_ONCE(table->settled)))
		end_at_last_poll(slot, now);

	switch (ft_span_step(ft_span_is_open(&slot->poll), work)) {
	case FT_SPAN_BUSY:
		ft_span_clear(&slot->poll);
		break;
	case FT_SPAN_BEGIN:
		strscpy(slot->dev, dev, sizeof(slot->dev));
		slot->kind = kind;
		slot->poll.dev = slot->dev;
		slot->poll.queue = number;
		ft_span_begin(&slot->poll, kind, now);
		break;
	case FT_SPAN_COUNT:
		slot->poll.polls++;
		break;
	case FT_SPAN_END:
		ft_span_end(&slot->poll, slot->kind, FT_POLL_WORK, now, now);
		break;
	}
	WRITE_ONCE(slot->last, now);
}

/* Unless it is @spinning, a poll must have found work, and can only end a span. */
static void note_poll(const void *queue, enum ft_poll_kind kind, const char *dev, u32 number,
		      int work, bool spinning)
{
	int i;

	/* From Linux 7.0 a probe can be preempted, which would leave the place in use. */
	preempt_disable_notrace();
	i = take_place((unsigned long)queue, work, spinning);
	if (i >= 0) {
		add_poll(&table->slots[i], kind, dev, number, work);
		/* Pairs with the cmpxchg() of whoever takes the place next. */
		smp_store_release(&table->owners[i], (unsigned long)queue);
	}
	preempt_enable_notrace();
}

static noinline void note_napi(const struct napi_struct *napi, int work, bool spinning)
{
	if (!ft_claimed(&napi->dev->dev, FIELDTRACE_CLAIM_POLLS))
		note_poll(napi, FT_POLL_NAPI, napi->dev->name, napi->napi_id, work, spinning);
}

/*
 * A NAPI counts only what it receives. When an interrupt has it clean its
 * transmit ring it returns 0, and that is no waste. Only a busy poll spins.
 */
static void on_napi_poll(void *unused, struct napi_struct *napi, int work, int budget)
{
	bool spinning = test_bit(NAPI_STATE_IN_BUSY_POLL, &napi->state);

	/* The backlog has no device, and netpoll's clean-up of the transmit ring no budget. */
	if (napi->dev && budget && (spinning || work > 0))
		note_napi(napi, work, spinning);
}

/*
 * ib_core polls most CQs after an interrupt, until one poll comes up short.
 * The others are polled by their owners, who spin on them, but for SRP: it
 * looks at its send queue once before each command.
 */
static bool is_spun_on(const struct ib_cq *cq)
{
	return cq->poll_ctx == IB_POLL_DIRECT && strcmp(cq->res.kern_name ?: "", "ib_srp");
}

static void on_cq_poll(void *unused, const struct ib_cq *cq, int requested, int found)
{
	if (found >= 0 && is_spun_on(cq) && !ft_claimed(&cq->device->dev, FIELDTRACE_CLAIM_POLLS))
		note_poll(cq, FT_POLL_CQ, cq->device->name, cq->res.id, found, true);
}

/* A poll that comes meanwhile finds that its queue has no place, and takes another. */
static void free_if_quiet(unsigned int i)
{
	unsigned long owner = READ_ONCE(table->owners[i]);
	struct slot *slot = &table->slots[i];

	if (owner == FREE || owner & IN_USE)
		return;
	/* Keeps the end of this span ahead of the beginning of the next. */
	local_irq_disable();
	if (is_gap(READ_ONCE(slot->last), ft_poll_clock()) &&
	    cmpxchg(&table->owners[i], owner, BEING_FREED) == owner) {
		end_at_last_poll(slot, ft_poll_clock());
		slot->last = 0;
		/* Pairs with the cmpxchg() in take_place(). */
		smp_store_release(&table->owners[i], FREE);
	}
	local_irq_enable();
}

static void sweep(struct work_struct *work);
static DECLARE_DELAYED_WORK(sweeper, sweep);

static void sweep(struct work_struct *work)
{
	u64 missed;

	for (unsigned int i = 0; i < TABLE_SIZE; i++)
		free_if_quiet(i);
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
