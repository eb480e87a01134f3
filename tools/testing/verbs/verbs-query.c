// SPDX-License-Identifier: GPL-2.0
/*
 * usage: verbs-query COMMAND
 *
 * Makes a QP on rxe0 in which no two attributes are equal, and has some calls
 * refused. It prints what libibverbs says of each, as "WHAT key=number...". Then
 * it runs COMMAND with the QP's number in $QPN, prints the asynchronous events that
 * arrived meanwhile, and exits with status 3 and the QP still connected.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GID_IPV4	1

#define MUST(call)	({ __auto_type result = (call); if (!result) err(1, "%s", #call); result; })

static struct ibv_context *open_device(const char *name)
{
	struct ibv_device **device = MUST(ibv_get_device_list(NULL));

	while (strcmp(MUST(*device)->name, name))
		device++;
	return MUST(ibv_open_device(*device));
}

static struct ibv_qp *make_qp(struct ibv_pd *pd)
{
	struct ibv_srq_init_attr receives = { .attr = { .max_wr = 4, .max_sge = 1 } };
	struct ibv_qp_init_attr shape = { .qp_type = IBV_QPT_RC, .cap = { 1U << 30, 9, 2, 3, 0 } };

	shape.send_cq = MUST(ibv_create_cq(pd->context, 16, NULL, NULL, 0));
	shape.recv_cq = shape.send_cq;
	MUST(!ibv_create_qp(pd, &shape));
	printf("refused-create err=%d max_send_wr=%u\n", errno, 1U << 30);

	/* Soft-RoCE rounds other depths up, and some versions say so only when queried. */
	shape.cap.max_send_wr = 7;
	shape.srq = MUST(ibv_create_srq(pd, &receives));
	return MUST(ibv_create_qp(pd, &shape));
}

static void bring_up(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = {
		.port_num = 1, .qp_access_flags = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC,
		.path_mtu = IBV_MTU_512, .dest_qp_num = 0xabcdef, .rq_psn = 0x123456,
		.sq_psn = 0xfedcba, .timeout = 17, .retry_cnt = 5, .rnr_retry = 6,
		.min_rnr_timer = 21, .max_rd_atomic = 8, .max_dest_rd_atomic = 4,
		.ah_attr = { .is_global = 1, .port_num = 1, .sl = 3,
			     .grh = { .sgid_index = GID_IPV4, .hop_limit = 9, .traffic_class = 106 } },
	};
	const int init = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS;
	const int rtr = IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
			IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER;
	const int rts = IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
			IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC;

	MUST(!ibv_query_gid(open_device("rxe1"), 1, GID_IPV4, &attr.ah_attr.grh.dgid));
	attr.qp_state = IBV_QPS_RTS;
	printf("refused-modify err=%d mask=%d\n", ibv_modify_qp(qp, &attr, rts), rts);

	attr.qp_state = IBV_QPS_INIT;
	attr.port_num = 9;
	printf("refused-port err=%d port=9\n", ibv_modify_qp(qp, &attr, init));
	attr.port_num = 1;
	MUST(!ibv_modify_qp(qp, &attr, init));

	attr.qp_state = IBV_QPS_RTR;
	attr.ah_attr.port_num = 0;
	printf("refused-path err=%d port=0 dest_qpn=%u\n", ibv_modify_qp(qp, &attr, rtr), attr.dest_qp_num);
	attr.ah_attr.port_num = 1;
	MUST(!ibv_modify_qp(qp, &attr, rtr));
	attr.qp_state = IBV_QPS_RTS;
	MUST(!ibv_modify_qp(qp, &attr, rts));
}

static void print_qp(struct ibv_qp *qp)
{
	struct ibv_qp_init_attr shape;
	struct ibv_qp_attr attr;
	const struct ibv_global_route *grh = &attr.ah_attr.grh;

	MUST(!ibv_query_qp(qp, &attr, IBV_QP_STATE | IBV_QP_AV | IBV_QP_CAP, &shape));
	printf("sizes max_send_wr=%u max_send_sge=%u max_inline_data=%u\n", shape.cap.max_send_wr,
	       shape.cap.max_send_sge, shape.cap.max_inline_data);
	printf("qp qpn=%u pid=%d port=%u mtu=%u dest_qpn=%u rq_psn=%u sq_psn=%u timeout=%u", qp->qp_num,
	       getpid(), attr.port_num, attr.path_mtu, attr.dest_qp_num, attr.rq_psn, attr.sq_psn,
	       attr.timeout);
	printf(" retry_cnt=%u rnr_retry=%u min_rnr_timer=%u max_rd_atomic=%u max_dest_rd_atomic=%u",
	       attr.retry_cnt, attr.rnr_retry, attr.min_rnr_timer, attr.max_rd_atomic,
	       attr.max_dest_rd_atomic);
	printf(" pkey_index=%u sgid_index=%u traffic_class=%u hop_limit=%u\n", attr.pkey_index,
	       grh->sgid_index, grh->traffic_class, grh->hop_limit);
}

/* Nothing is mapped in the first pages of a process. */
static void register_badly(struct ibv_pd *pd)
{
	static char buffer[4096];

	MUST(ibv_reg_mr(pd, buffer, sizeof(buffer), IBV_ACCESS_LOCAL_WRITE));
	MUST(!ibv_reg_mr(pd, (void *)4096, 12345, IBV_ACCESS_LOCAL_WRITE));
	printf("refused-mr err=%d size=12345\n", errno);
}

static void print_events(struct ibv_context *context)
{
	struct ibv_async_event event;

	MUST(!fcntl(context->async_fd, F_SETFL, O_NONBLOCK));
	while (!ibv_get_async_event(context, &event)) {
		printf("event event_type=%d\n", event.event_type);
		ibv_ack_async_event(&event);
	}
}

int main(int argc, char **argv)
{
	struct ibv_pd *pd;
	struct ibv_qp *qp;
	char number[16];

	if (argc != 2)
		errx(2, "usage: verbs-query COMMAND");
	pd = MUST(ibv_alloc_pd(open_device("rxe0")));
	qp = make_qp(pd);
	bring_up(qp);
	print_qp(qp);
	register_badly(pd);

	snprintf(number, sizeof(number), "%u", qp->qp_num);
	MUST(!setenv("QPN", number, 1));
	fflush(stdout);
	MUST(!system(argv[1]));
	print_events(pd->context);
	return 3;
}
