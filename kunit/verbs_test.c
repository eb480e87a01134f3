// SPDX-License-Identifier: GPL-2.0
/* Numbers are those of libibverbs' <infiniband/verbs.h>. */
#include "verbs_trace/fields.h"

#include "cases.h"

#define IPV4_GID(last)	{ [10] = 0xff, 0xff, 192, 0, 2, last }
#define CASE(name, event, line, ...)						\
	{ name, &ft_type_##event, &(const struct ft_##event##_rec){ __VA_ARGS__ }, "[mlx5_0] " line }

/* Every setting has a value, so a line shows which ones the mask let through. */
#define MODIFY(name, line, ...)							\
	CASE(name, qp_modify, "port:1 qpn:0x000011 qp_type:RC " line,		\
	     .port = 1, .qpn = 0x11, .qp_type = 2, .mtu = 3, .dest_qpn = 0x12, .rq_psn = 0xabc,	\
	     .sq_psn = 0xdef, .timeout = 14, .retry_cnt = 7, .rnr_retry = 7, .min_rnr_timer = 12, \
	     .max_rd_atomic = 16, .max_dest_rd_atomic = 4, .pkey_index = 1, .access = 6,	\
	     .dgid = IPV4_GID(2), .sgid_index = 3, .traffic_class = 106, .hop_limit = 64,	\
	     .sl = 5, __VA_ARGS__)

static const struct verbs_case {
	const char *name;
	const struct ft_type *type;
	const void *rec;
	const char *line;
} events[] = {
	CASE("a program's QP", qp_create,
	     "qpn:0x000011 qp_type:RC max_send_wr:1 max_recv_wr:2 max_send_sge:3 max_recv_sge:4 max_inline_data:5 err:0 pid:7 comm:a\\x20b",
	     .qpn = 0x11, .qp_type = 2, .max_send_wr = 1, .max_recv_wr = 2, .max_send_sge = 3,
	     .max_recv_sge = 4, .max_inline_data = 5, .pid = 7, .comm = "a b"),
	CASE("a QP that was not made has no number", qp_create,
	     "port:2 qp_type:UD max_send_wr:0 max_recv_wr:0 max_send_sge:0 max_recv_sge:0 max_inline_data:0 err:12,ENOMEM module:ib_ipoib",
	     .port = 2, .qp_type = 4, .err = 12, .module = "ib_ipoib"),
	MODIFY("to INIT",
	       "state:INIT pkey_index:1 access:remote_write|remote_read err:0 duration_ns:0 mask:0x000039",
	       .state = 1, .mask = 0x39),
	MODIFY("to RTR over RoCE",
	       "state:RTR mtu:3,1024B dest_qpn:0x000012 rq_psn:0x00000abc min_rnr_timer:12,0.64ms max_dest_rd_atomic:4 sl:5 dgid:::ffff:192.0.2.2 sgid:::ffff:192.0.2.1 sgid_index:3 gid_type:RoCEv2 traffic_class:106 hop_limit:64 err:0 duration_ns:0 mask:0x129181",
	       .state = 2, .mask = 0x129181, .global = 1, .sgid = IPV4_GID(1),
	       .gid_type = FT_GID_ROCE_V2),
	MODIFY("a path with no GRH, refused",
	       "dlid:0x0007 sl:5 err:110,ETIMEDOUT duration_ns:5000000000 mask:0x000080",
	       .mask = 0x80, .dlid = 7, .err = 110, .duration_ns = 5000000000),
	MODIFY("to RTS",
	       "state:RTS sq_psn:0x00000def timeout:14,67.1ms retry_cnt:7 rnr_retry:7,infinite max_rd_atomic:16 err:0 duration_ns:0 mask:0x012e01",
	       .state = 3, .mask = 0x12e01),
	MODIFY("to RESET, which is 0", "state:RESET err:0 duration_ns:0 mask:0x000001", .mask = 1),
	CASE("a port that the device lacks", qp_modify,
	     "port:0 state:INIT err:22,EINVAL duration_ns:0 mask:0x000021 pid:7",
	     .mask = 0x21, .state = 1, .err = 22, .pid = 7),
	CASE("after a crash", qp_destroy,
	     "port:1 qpn:0x000011 qp_type:RC cause:killed signal:11,SIGSEGV err:0 pid:7 comm:a",
	     .port = 1, .qpn = 0x11, .qp_type = 2, .cause = FT_QP_OWNER_KILLED, .signal = 11,
	     .pid = 7, .comm = "a"),
	CASE("a port's event has no QP", async_event, "port:1 event_type:10,PORT_ERR",
	     .event_type = 10, .port = 1),
	CASE("QP 0 is a QP", async_event,
	     "port:1 qpn:0x000000 qp_type:SMI event_type:1,QP_FATAL module:ib_core",
	     .event_type = 1, .port = 1, .module = "ib_core"),
	CASE("an event of a later kernel", async_event, "event_type:99", .event_type = 99),
	CASE("a run of flushes", completion_error,
	     "port:1 qpn:0x000011 qp_type:RC status:5,WR_FLUSH_ERR vendor_err:0xf9 count:16 module:nvme_rdma",
	     .port = 1, .qpn = 0x11, .qp_type = 2, .status = 5, .vendor_err = 0xf9, .count = 16,
	     .module = "nvme_rdma"),
	CASE("a completion whose QP is gone", completion_error,
	     "status:12,RETRY_EXC_ERR vendor_err:0x00 count:1", .status = 12, .count = 1),
	CASE("a program's completion names no type", completion_error,
	     "qpn:0x000011 status:4,LOC_PROT_ERR vendor_err:0x00 count:1 pid:7 comm:a",
	     .qpn = 0x11, .status = 4, .count = 1, .pid = 7, .comm = "a"),
	CASE("past the limit", mr_failed,
	     "size:8589934592 pinned:4096 limit:65536 over_limit:1 access:local_write err:12,ENOMEM pid:7 comm:a",
	     .size = 8589934592, .pinned = 4096, .limit = 65536, .over_limit = 1, .access = 1,
	     .err = 12, .pid = 7, .comm = "a"),
	{ "a QP from before the recording", &ft_type_qp_exists,
	  &(const struct ft_qp_modify_rec){ .qpn = 0x11, .qp_type = 2, .mask = 0x100001, .state = 3,
					    .dest_qpn = 0x12, .dgid = IPV4_GID(2) },
	  "[mlx5_0] qpn:0x000011 qp_type:RC state:RTS dest_qpn:0x000012 dgid:::ffff:192.0.2.2" },
};

NAMED_CASES(events);

static void line(struct kunit *test)
{
	const struct verbs_case *c = test->param_value;

	KUNIT_EXPECT_STREQ(test, case_line(test, c->type, c->rec, "mlx5_0", 7), c->line);
}

static struct kunit_case verbs_cases[] = {
	KUNIT_CASE_PARAM(line, events_gen_params),
	{}
};

static struct kunit_suite verbs_suite = { .name = "fieldtrace_verbs", .test_cases = verbs_cases };
kunit_test_suite(verbs_suite);
