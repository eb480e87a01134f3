/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The memory that the recorder shares with the programs that it runs.
 *
 * A program never writes to the trace. Each queue that it polls has a slot here,
 * with the open span, the sum of the short ones, and a ring of the long ones.
 * The recorder's collector reads the slots and writes the events. So a poll makes
 * no system call, and all that a program did is still here after it is killed.
 *
 * Neither side trusts the other: the memory holds no pointer, and every index is
 * taken modulo its array's size. Times are in the ticks of read_ticks().
 */
#ifndef FIELDTRACE_POLL_MEMORY_H
#define FIELDTRACE_POLL_MEMORY_H

#include <time.h>

#include <fieldtrace/field.h>
#include <fieldtrace/poll.h>

/* "FD:PID:FD": the memory's descriptor as programs inherit it; the recorder, and its own. */
#define POLLS_VARIABLE		"FIELDTRACE_POLLS"
#define POLLS_MEMORY_NAME	"fieldtrace-polls"

/* Programs may have an older library linked in: change this with anything in this file. */
#define POLLS_LAYOUT		1

#define POLL_SLOTS		4096
#define POLL_ENTRIES		128
#define CACHE_LINE		64
#define __aligned(bytes)	__attribute__((aligned(bytes)))

/* Spans shorter than this are only added up. */
#define LONG_SPAN_NS		100000

/* For what the other side may be reading or writing. */
#define PEEK(place)		__atomic_load_n(&(place), __ATOMIC_RELAXED)
#define POKE(place, value)	__atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define ACQUIRE(place)		__atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define RELEASE(place, value)	__atomic_store_n(&(place), value, __ATOMIC_RELEASE)

enum entry_kind { ENTRY_SPAN, ENTRY_FAILURE };

struct poll_entry {
	u16 kind;
	u16 code;		/* a span's enum ft_poll_cause, or a completion's status */
	u32 qpn;
	union {
		struct {
			u64 since, end, polls;
		} span;
		struct {
			u64 repeats;	/* the slot's, before this failure */
			u64 time;
			u32 vendor_err;
		} failure;
	};
};

struct poll_sums {
	u64 spans, ticks, polls;
};

/* Whose queue a slot holds. It does not change while the slot has an owner. */
struct poll_identity {
	char dev[FT_DEV_MAX];
	u32 queue, kind, pid, thread;
};

/* What getrusage() said of the polling thread, and when. */
struct poll_usage {
	u64 time, sleeps, cpu_us;
};

struct poll_slot {
	/* The program writes all but tail. The first line is all that a short span touches. */
	struct fieldtrace_counts counts;
	u64 since;		/* when the open span began, or 0 */
	u64 seen;		/* the latest empty poll whose time was read */
	u64 polls_before;	/* counts.polls before the open span */
	struct poll_sums sums;	/* of all the spans that have no entry */

	u64 first, parked;	/* when it was first polled, and last parked */
	u64 polls_seen;		/* counts.polls at seen, if that is not since */
	struct poll_usage usage;
	bool armed;		/* its program has asked to be woken by the next completion */

	struct poll_entry failure;	/* the latest */
	u64 repeats;		/* failures that were like the one before them */

	struct poll_identity identity;
	char comm[FT_COMM_SIZE];

	u32 head, tail;		/* entries written, and read */
	struct poll_entry entries[POLL_ENTRIES] __aligned(CACHE_LINE);
};

/*
 * A slot's owner word is 0 if it is free. Else it holds a state, a serial number
 * that makes it unique, and the life of the process that has it.
 *
 * A life is one process between exec or fork and exec or exit. The process holds a
 * lock on the byte of that number, and the kernel drops the lock when the life ends.
 */
enum slot_state {
	SLOT_CLAIMED,		/* being filled in by a program, or emptied by the collector */
	SLOT_POLLED,
	SLOT_PARKED,		/* its program may take it back, until the collector frees it */
};

#define OWNER_STATE_BITS	2
#define OWNER_STATE_MASK	((1ULL << OWNER_STATE_BITS) - 1)

static inline u64 owner_of(u32 life, u32 serial)
{
	return (u64)life << 32 | (u32)(serial << OWNER_STATE_BITS);
}

static inline u32 owner_life(u64 owner)
{
	return owner >> 32;
}

static inline enum slot_state owner_state(u64 owner)
{
	return owner & OWNER_STATE_MASK;
}

static inline u64 owner_in(u64 owner, enum slot_state state)
{
	return (owner & ~OWNER_STATE_MASK) | state;
}

/* False if the word at @owner was not @from. */
static inline bool owner_change(u64 *owner, u64 from, u64 to)
{
	return __atomic_compare_exchange_n(owner, &from, to, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

struct poll_clock {
	u32 counts_cycles;	/* else ticks are nanoseconds of CLOCK_MONOTONIC */
	u32 long_span;		/* LONG_SPAN_NS in ticks */
};

struct poll_memory {
	u32 layout;		/* first, in every layout */
	u32 other_layouts;	/* second: processes that found it was not theirs */
	struct poll_clock clock;
	u32 lives;		/* how many have been given out */
	u64 missed_polls;	/* for want of a slot */
	u64 missed_failures;	/* for want of a slot or an entry */
	u64 owners[POLL_SLOTS] __aligned(CACHE_LINE);
	struct poll_slot slots[POLL_SLOTS];
};

static inline u64 monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* clock_gettime() takes twice as long as the counter that it reads, and a span needs two. */
static __always_inline u64 read_ticks(const struct poll_clock *clock)
{
	if (unlikely(!clock->counts_cycles))
		return monotonic_ns();
#if defined(__x86_64__)
	return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
	u64 ticks;

	asm volatile("mrs %0, cntvct_el0" : "=r" (ticks));
	return ticks;
#else
	return monotonic_ns();
#endif
}

#endif
