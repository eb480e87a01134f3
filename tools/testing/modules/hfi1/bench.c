// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a loop's name to the parameter "run" runs it. Reading gives the
 * hundredths of a nanosecond that one turn took in the quickest batch, which
 * under QEMU's -icount are hundredths of an instruction.
 */
#include <linux/prandom.h>

#include <fieldtrace/fieldtrace.h>

#include "peer.h"

#undef CREATE_TRACE_POINTS
#define CREATE_TRACE_POINTS
#include "bench_events.h"

#define DEVICE	"0000:05:00.0"
#define TURNS	1000
#define BATCHES	10
#define QPS	64

static const u8 ud_example[] = {
	0x00, 0x02, 0x00, 0x01, 0x00, 0x7c, 0x00, 0x02,
	0x64, 0x00, 0x7f, 0xff, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x36,
	0x80, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x01,
};

/* The same packet after a GRH, and under a 16B header. */
static const u8 grh_example[8 + 40 + 12 + 8] = { 0x00, 0x03, [8] = 0x60, [48] = 0x64 };
static const u8 bypass_example[16 + 12 + 8] = { [8] = 0x09, [16] = 0x64 };

/* A MAD whose data is decoded. It is sent, so that its record has a process's name too. */
#define MAD(class, method, attribute)	{ 1, (class), 1, (method), [7] = 3, [17] = (attribute) }
static const u8 samples_control[256] = MAD(0x04, 0x81, 0x10), port_counters[256] = MAD(0x04, 0x81, 0x12),
	cm_request[256] = MAD(0x07, 0x03, 0x10), directed_smp[256] = MAD(0x81, 0x01, 0x15);
static const struct fieldtrace_mad_path path = { .dev = "mlx5_0", .port = 1, .dlid = 2 };

static const u8 oa_report[256] = { [2] = 0x09 };
static const struct fieldtrace_oa_stream oa_stream = { DEVICE, 1200, sizeof(oa_report), 32 };

static const struct fieldtrace_port bypass_port = { DEVICE, FIELDTRACE_LINK_16B, 1 };
static const struct fieldtrace_port port = { DEVICE, FIELDTRACE_LINK_IB, 1 };
static const struct fieldtrace_port opa_port = { DEVICE, FIELDTRACE_LINK_9B, 1 };
static struct fieldtrace_queue poll = { .dev = DEVICE };
static struct peer_packet packet;
static struct peer *peer;
static unsigned long result;

/* The floor, reached as peer_trace() reaches hfi1's probe, so that hfi1 is not charged for that. */
static __always_inline void floor_as_peer(void)
{
	struct tracepoint_func *func;

	preempt_disable_notrace();
	func = rcu_dereference_raw(__tracepoint_floor.funcs);
	for (; func && func->func; func++)
		((void (*)(void *, u8))func->func)(func->data, 1);
	preempt_enable_notrace();
}

#define LOOP(name, statement)				\
	static noinline void loop_##name(void)		\
	{						\
		for (int i = 0; i < TURNS; i++) {	\
			statement;			\
			barrier();			\
		}					\
	}

#define LOOPS(L)										\
	L(empty, (void)0)									\
	L(floor, trace_floor(1))								\
	L(floor_as_peer, floor_as_peer())							\
	L(ours, fieldtrace_packet(&port, FIELDTRACE_IN, &packet.header, sizeof(ud_example)))	\
	L(ours_9b, fieldtrace_packet(&opa_port, FIELDTRACE_IN, &packet.header, sizeof(ud_example))) \
	L(hfi1, peer_trace(peer, PEER_INPUT, &packet, false))					\
	L(grh, fieldtrace_packet(&port, FIELDTRACE_IN, grh_example, sizeof(grh_example)))	\
	L(bypass, fieldtrace_packet(&bypass_port, FIELDTRACE_IN, bypass_example, sizeof(bypass_example))) \
	L(samples_control, fieldtrace_mad(&path, FIELDTRACE_OUT, samples_control, 256))		\
	L(port_counters, fieldtrace_mad(&path, FIELDTRACE_OUT, port_counters, 256))		\
	L(cm_request, fieldtrace_mad(&path, FIELDTRACE_OUT, cm_request, 256))			\
	L(directed_smp, fieldtrace_mad(&path, FIELDTRACE_OUT, directed_smp, 256))		\
	L(oa, fieldtrace_oa_report(&oa_stream, oa_report, sizeof(oa_report)))			\
	L(poll, fieldtrace_poll(&poll, 0))

LOOPS(LOOP)

#define LOOP_NAME(name, statement)	#name,
#define LOOP_FUNCTION(name, statement)	loop_##name,

static void time_loop(void (*loop)(void))
{
	peer_packet_init(&packet, false, ud_example, sizeof(ud_example));
	result = ULONG_MAX;
	for (int batch = 0; batch < BATCHES; batch++) {
		u64 start = ktime_get_ns();

		loop();
		result = min_t(u64, result, (ktime_get_ns() - start) * 100 / TURNS);
	}
}

/* A million packets of mixed opcodes, the same each time, to whichever tracer is on. */
static void million(void)
{
	static const u8 opcodes[] = {
		0x00, 0x01, 0x02, 0x04, 0x05, 0x06, 0x07, 0x08, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x10,
		0x11, 0x11, 0x11, 0x11, 0x12, 0x13, 0x14, 0x17, 0x24, 0x2a, 0x64, 0x65,
	};
	struct rnd_state random;
	u32 psns[QPS] = {};

	prandom_seed_state(&random, 1);
	for (int i = 0; i < 1000000; i++) {
		u32 pick = prandom_u32_state(&random), qp = pick % QPS;
		u8 op = opcodes[(pick >> 8) % ARRAY_SIZE(opcodes)];
		__be32 words[12];

		prandom_bytes_state(&random, words, sizeof(words));
		words[0] = cpu_to_be32(2 << 16 | (1 + qp % 8));
		words[1] = cpu_to_be32((12 + (pick >> 22)) << 16 | 9);
		words[2] = cpu_to_be32(op << 24 | 0xffff);
		words[3] = cpu_to_be32(0x100 + qp);
		words[4] = cpu_to_be32(psns[qp]++);
		/* An AETH is an ACK, and a DETH has no entropy. */
		words[5] &= cpu_to_be32(0x1fffffff);
		words[6] &= cpu_to_be32(0x00ffffff);

		fieldtrace_packet(&port, FIELDTRACE_IN, words, sizeof(words));
		peer_packet_init(&packet, false, words, sizeof(words));
		peer_trace(peer, PEER_INPUT, &packet, false);
		cond_resched();
	}
}

static int run(const char *name, const struct kernel_param *param)
{
	static const char *const names[] = { LOOPS(LOOP_NAME) };
	static typeof(loop_empty) *const loops[] = { LOOPS(LOOP_FUNCTION) };
	int which = sysfs_match_string(names, name);

	if (!peer)
		return -ENODEV;
	if (sysfs_streq(name, "million"))
		million();
	else if (which >= 0)
		time_loop(loops[which]);
	else
		return which;
	return 0;
}

static const struct kernel_param_ops run_ops = { .set = run, .get = param_get_ulong };
module_param_cb(run, &run_ops, &result, 0600);

static int __init bench_init(void)
{
	peer = peer_open(DEVICE);
	return peer ? 0 : -ENODEV;
}
module_init(bench_init);

static void __exit bench_exit(void)
{
	peer_close(peer);
}
module_exit(bench_exit);

MODULE_DESCRIPTION("Counts the instructions of fieldtrace's and hfi1's events");
MODULE_LICENSE("GPL");
