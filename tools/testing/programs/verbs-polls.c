// SPDX-License-Identifier: GPL-2.0
/*
 * usage: verbs-polls DEVICE plain|extended SCENE
 *
 * A verbs program that knows nothing of fieldtrace, and prints its own tallies. Like
 * NCCL, it is not linked to libibverbs, but opens it and looks its functions up.
 */
#include <dlfcn.h>
#include <err.h>
#include <infiniband/verbs.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "tools/testing/programs/tally.h"

#define THREADS		3
#define FLUSHED		500

#define VERB(name)	((typeof(name) *)need(dlvsym(library, #name, "IBVERBS_1.1"), #name))

static void *library;
static struct ibv_context *context;
static struct ibv_pd *pd;
static const char *dev;
static bool extended;

static void *need(void *result, const char *what)
{
	if (!result)
		err(1, "%s", what);
	return result;
}

static struct ibv_cq *make_cq(struct ibv_comp_channel *channel)
{
	struct ibv_cq_init_attr_ex attr = { .cqe = 2 * FLUSHED, .channel = channel };

	if (extended)
		return need(ibv_create_cq_ex(context, &attr), "ibv_create_cq_ex");
	return need(VERB(ibv_create_cq)(context, attr.cqe, NULL, channel, 0), "ibv_create_cq");
}

/* Takes up to two completions. @status, unless NULL, is set by any that is not a flush. */
static int poll_once(struct ibv_cq *cq, struct tally *tally, enum ibv_wc_status *status)
{
	struct ibv_cq_ex *ex = (struct ibv_cq_ex *)cq;
	struct ibv_wc wc[2];
	int found = 0;

	if (!extended) {
		found = ibv_poll_cq(cq, 2, wc);
	} else if (!ibv_start_poll(ex, &(struct ibv_poll_cq_attr){})) {
		wc[0].status = ex->status;
		found = ibv_next_poll(ex) ? 1 : 2;
		wc[1].status = ex->status;
		ibv_end_poll(ex);
	}
	tally_poll(tally, found);
	for (int i = 0; status && i < found; i++)
		if (wc[i].status != IBV_WC_WR_FLUSH_ERR)
			*status = wc[i].status;
	return found;
}

static void spin(struct ibv_cq *cq, struct tally *tally, int polls)
{
	while (polls--)
		poll_once(cq, tally, NULL);
}

/* An RC QP that is connected to itself. */
static struct ibv_qp *make_qp(struct ibv_cq *cq)
{
	struct ibv_qp_init_attr init = {
		.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC, .sq_sig_all = 1,
		.cap = { .max_send_wr = 4, .max_recv_wr = FLUSHED, .max_send_sge = 1, .max_recv_sge = 1 },
	};
	struct ibv_qp *qp = need(VERB(ibv_create_qp)(pd, &init), "ibv_create_qp");
	struct ibv_qp_attr attr = {
		.port_num = 1, .path_mtu = IBV_MTU_1024, .dest_qp_num = qp->qp_num, .timeout = 20,
		.qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
		.ah_attr = { .is_global = 1, .port_num = 1, .grh = { .sgid_index = 1, .hop_limit = 1 } },
	};
	static const int masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
		[IBV_QPS_RTR] = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
		[IBV_QPS_RTS] = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN |
				IBV_QP_MAX_QP_RD_ATOMIC,
	};

	VERB(ibv_query_gid)(context, 1, 1, &attr.ah_attr.grh.dgid);
	for (attr.qp_state = IBV_QPS_INIT; attr.qp_state <= IBV_QPS_RTS; attr.qp_state++)
		if (VERB(ibv_modify_qp)(qp, &attr, IBV_QP_STATE | masks[attr.qp_state]))
			err(1, "ibv_modify_qp");
	return qp;
}

/* A WRITE of nothing succeeds; one of some bytes fails, since no memory has its lkey. */
static void post_write(struct ibv_qp *qp, bool bad)
{
	struct ibv_sge sge = { .addr = (uintptr_t)&sge, .length = sizeof(sge), .lkey = 0xbad };
	struct ibv_send_wr wr = { .opcode = IBV_WR_RDMA_WRITE, .sg_list = &sge, .num_sge = bad }, *refused;

	if (ibv_post_send(qp, &wr, &refused))
		err(1, "ibv_post_send");
}

static void bad_lkey(void)
{
	struct ibv_cq *cq = make_cq(NULL);
	struct ibv_qp *qp = make_qp(cq);
	struct ibv_recv_wr wr = {}, *refused;
	enum ibv_wc_status status = IBV_WC_WR_FLUSH_ERR;
	struct tally tally = {};
	int left = FLUSHED + 1;

	for (int i = 0; i < FLUSHED; i++)
		ibv_post_recv(qp, &wr, &refused);
	spin(cq, &tally, 1000);
	post_write(qp, true);
	while (left)
		left -= poll_once(cq, &tally, &status);
	printf("failed %u %d %d\n", qp->qp_num, status, FLUSHED + 1);
	tally_print(&tally, dev, 0);
}

static void *write_later(void *qp)
{
	usleep(100000);
	post_write(qp, false);
	return NULL;
}

/* Waits in each way that is not spinning: on a channel, in poll(), asleep, and at other work. */
static void sleeps(void)
{
	typeof(ibv_create_comp_channel) *make_channel = dlsym(library, "ibv_create_comp_channel");
	struct ibv_comp_channel *channel = need(make_channel(context), "ibv_create_comp_channel");
	struct ibv_cq *cq = make_cq(channel), *woken;
	struct ibv_qp *qp = make_qp(cq);
	struct tally tally = {};
	void *unused;

	for (int way = 0; way < 3; way++) {
		pthread_t writer;

		pthread_create(&writer, NULL, write_later, qp);
		if (way < 2)
			ibv_req_notify_cq(cq, 0);
		poll_once(cq, &tally, NULL);
		if (way == 1)
			poll(&(struct pollfd){ .fd = channel->fd, .events = POLLIN }, 1, -1);
		if (way < 2)
			VERB(ibv_get_cq_event)(channel, &woken, &unused);
		do
			usleep(way < 2 ? 0 : 20000);
		while (!poll_once(cq, &tally, NULL));
		pthread_join(writer, NULL);
	}
	spin(cq, &tally, 20);
	for (clock_t began = clock(); clock() - began < CLOCKS_PER_SEC / 5;)
		continue;
	post_write(qp, false);
	while (!poll_once(cq, &tally, NULL))
		continue;
	tally_print(&tally, dev, 0);
}

/* Spins, leaves the CQ alone for longer than the collector waits, and spins again. */
static void pauses(void)
{
	struct ibv_cq *cq = make_cq(NULL);
	struct tally tally = {};

	spin(cq, &tally, 50000);
	usleep(1500000);
	spin(cq, &tally, 50000);
	tally_print(&tally, dev, 0);
}

static struct ibv_cq *shared_cq;
static pthread_barrier_t turn;

static void *share_cqs(void *rounds)
{
	struct tally tally = {};

	for (uintptr_t round = 0; round < (uintptr_t)rounds; round++) {
		pthread_barrier_wait(&turn);
		spin(shared_cq, &tally, 300);
		pthread_barrier_wait(&turn);
	}
	tally_print(&tally, dev, 0);
	return NULL;
}

/* Threads poll one CQ at once, which another destroys and makes again. Then the process forks. */
static void churn(void)
{
	const uintptr_t rounds = 10;
	pthread_t ids[THREADS];
	struct tally tally = {};
	int status;

	pthread_barrier_init(&turn, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++)
		pthread_create(&ids[i], NULL, share_cqs, (void *)rounds);
	for (uintptr_t round = 0; round < rounds; round++) {
		shared_cq = make_cq(NULL);
		pthread_barrier_wait(&turn);
		pthread_barrier_wait(&turn);
		VERB(ibv_destroy_cq)(shared_cq);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(ids[i], NULL);

	shared_cq = make_cq(NULL);
	spin(shared_cq, &tally, 100);
	if (!fork())
		tally = (struct tally){};
	spin(shared_cq, &tally, 1000);
	tally_print(&tally, dev, 0);
	if (wait(&status) > 0 && status)
		errx(1, "the child failed");
}

/* The least nanoseconds that a poll takes; if @qp is not NULL, one that finds two completions. */
static double time_poll(struct ibv_cq *cq, struct ibv_qp *qp)
{
	struct tally tally = {};
	uint64_t least = ~0ULL;

	for (int batch = 0; batch < 50; batch++) {
		uint64_t began, took;

		if (qp) {
			for (int i = 0; i < 4; i++)
				post_write(qp, false);
			usleep(2000);
			poll_once(cq, &tally, NULL);
		}
		began = now_ns();
		spin(cq, &tally, qp ? 1 : 1024);
		took = now_ns() - began;
		least = took < least ? took : least;
	}
	return least / (qp ? 1.0 : 1024);
}

static void cost(void)
{
	struct ibv_cq *cq = make_cq(NULL);

	printf("empty %.1f\n", time_poll(cq, NULL));
	printf("productive %.1f\n", time_poll(cq, make_qp(cq)));
}

static const struct scene {
	const char *name;
	void (*play)(void);
} scenes[] = {
	{ "bad-lkey", bad_lkey }, { "sleeps", sleeps }, { "pauses", pauses }, { "churn", churn },
	{ "cost", cost }, {}
};

int main(int argc, char **argv)
{
	const struct scene *scene = scenes;
	struct ibv_device **list, **device;

	while (argc == 4 && scene->name && strcmp(scene->name, argv[3]))
		scene++;
	if (argc != 4 || !scene->name)
		errx(2, "usage: verbs-polls DEVICE plain|extended SCENE");
	library = need(dlopen("libibverbs.so.1", RTLD_NOW), "dlopen");
	dev = argv[1];
	extended = !strcmp(argv[2], "extended");
	list = need(VERB(ibv_get_device_list)(NULL), "ibv_get_device_list");
	for (device = list; *device && strcmp((*device)->name, dev); device++)
		continue;
	context = need(VERB(ibv_open_device)(need(*device, dev)), "ibv_open_device");
	VERB(ibv_free_device_list)(list);
	pd = need(VERB(ibv_alloc_pd)(context), "ibv_alloc_pd");
	scene->play();
	return 0;
}
